/* The boundary search plays the scenarios that a sample all but never has. It varies those of a
 * corpus in two ways, and hands every probe's traces to its caller to judge:
 *
 *   thresholds  One number runs over its range. Where the outcomes' flags, words or list lengths
 *               change, the search halves down to the two values on either side of that edge.
 *   ties        One number is made equal to another, or to its neighbour; or an item is repeated.
 *
 * The same request makes the same probes, whatever -j is. */
#ifndef RT_SEARCH_BOUNDARY_BOUNDARY_H
#define RT_SEARCH_BOUNDARY_BOUNDARY_H

#include "input/corpus.h"
#include "model/fields.h"
#include "run/runner.h"

typedef struct {
    const rt_corpus *corpus;
    rt_shard shard;
    rt_words rules;         /* the entries of other rules are left out */
    rt_field_filter fields; /* the parts of an outcome in which to look for edges */
    int64_t max_probes;
    size_t longest_game; /* no probe has more steps */

    /* Judges a probe, and returns whether to pass it to `keep` should it be a tie or next to an
     * edge. */
    bool (*judge)(void *context, const rt_trace *traces[2]);
    void (*keep)(void *context, const rt_scenario *scenario);
    void *context;
} rt_boundary_search;

typedef struct {
    int64_t probes, edges;
} rt_boundary_counts;

/* It goes on for as long as the runner can. */
RT_MUST_USE rt_work_end rt_boundary_run(rt_runner *runner, const rt_boundary_search *search,
                                        rt_boundary_counts *counts, rt_error *err);

#endif

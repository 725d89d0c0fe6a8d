/* The search's oracle: it finds the behaviour of revisions, by building them or from the cache.
 *
 * A memo is believed only if it names a behaviour that a build has shown in this bisect. So each
 * behaviour has been seen afresh, and a memo that no build bears out is found to be stale. */
#ifndef RT_JOBS_BISECT_ORACLE_H
#define RT_JOBS_BISECT_ORACLE_H

#include "jobs/bisect/behaviour.h"
#include "jobs/bisect/builder.h"
#include "jobs/bisect/cache.h"
#include "jobs/bisect/measure_search.h"

typedef struct {
    rt_behaviour_summary summary;
    const char *path;            /* of its fields, if they are kept */
    const rt_game_value *values; /* as rt_behaviour has them */
} rt_known_behaviour;

/* What one search has learnt. Set the first part and zero the rest. All lives in the builder's
 * arena. */
typedef struct {
    rt_builder *builder;
    const rt_graph *graph;
    rt_bisect_cache cache;
    bool ignores_cache, builds_clean;
    bool keeps_fields; /* as a history with merges needs */

    rt_table revisions; /* by id, in the order that they came up */
    RT_ARRAY(rt_known_behaviour) behaviours;
    const uint64_t *baseline; /* the fingerprints of the first of them */
    int64_t recalled;         /* revisions that were not built, thanks to the cache */
    bool cache_was_stale;     /* an end showed it, before any memo had been believed */
} rt_bisect_oracle;

/* Its commit has only an id until it is tried or described. */
rt_revision *rt_oracle_revision(rt_bisect_oracle *oracle, size_t commit);
RT_MUST_USE const rt_revision *rt_oracle_describe(rt_bisect_oracle *oracle, size_t commit,
                                                  rt_error *err);

/* Tries an end of the line, always on a clean build. If it behaves as an earlier end, that is put
 * to the test many times, since no confirmation will follow. */
RT_MUST_USE rt_bisect_end rt_oracle_try_end(rt_bisect_oracle *oracle, int side, size_t commit,
                                            size_t left, rt_error *err);

/* For rt_bisect_search(). */
rt_oracle rt_oracle_for_search(rt_bisect_oracle *oracle);

/* For rt_bisect_search_measures(). */
RT_MUST_USE bool rt_oracle_for_measures(rt_bisect_oracle *oracle, rt_measure_search *search,
                                        rt_error *err);

/* What a verdict must survive: a sample of the scenarios that differ from `other`, or with NULL of
 * all, in many fresh processes. */
RT_MUST_USE rt_bisect_end rt_oracle_repeat_often(const rt_bisect_oracle *oracle,
                                                 const rt_revision *revision,
                                                 const rt_engine *engine, const rt_behaviour *seen,
                                                 const rt_behaviour *other, rt_error *err);

/* Removes the memos of all revisions that were tried. */
RT_MUST_USE bool rt_oracle_forget(const rt_bisect_oracle *oracle, rt_error *err);

#endif

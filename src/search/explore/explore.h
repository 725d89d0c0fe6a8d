/* Exploring: keep the shortest known way to each goal, go back to the least visited,
 * and play on from there with other moves and with dice forced. The idea is Go-Explore's
 * (arXiv 1901.10995).
 *
 * Going back means loading a checkpoint, or else playing the way again, and those steps count.
 * Every game is an ordinary scenario that its entry could have made, less some steps. The same
 * request makes the same search. */
#ifndef RT_SEARCH_EXPLORE_EXPLORE_H
#define RT_SEARCH_EXPLORE_EXPLORE_H

#include "input/corpus.h"
#include "run/rounds.h"

typedef struct {
    const rt_corpus *corpus;
    const rt_entry *entry;
    int64_t steps;    /* on each build, for all the entries whose rule every build announces */
    bool asks_ending; /* a trace is to tell whether its game ended at the very last step */

    /* Is given each game. The search follows the first build. */
    void (*take)(void *context, const rt_trace *traces[2]);
    rt_is_finding *is_finding; /* or NULL */
    /* If it is not NULL, a few games that between them cover what was reached are played once more
     * at the end, and given to it. One that crashes or hangs then goes to `take` instead. */
    void (*keep)(void *context, const rt_trace *trace);
    void *context;
} rt_exploration;

typedef struct {
    int64_t steps, games, situations;
    int64_t kept, uncovered; /* games given to `keep`, and the situations that they leave out */
    bool is_full;            /* the archive reached its limit, and later situations were not kept */
    bool is_given_up; /* an entry was left early, since so many of its games crashed or hung */
} rt_explored;

extern const rt_schema rt_explored_schema;

/* Adds to `counts`. An entry's cell that cannot be evaluated is an input error. */
RT_MUST_USE rt_work_end rt_explore(rt_runner *runner, const rt_exploration *exploration,
                                   rt_explored *counts, rt_error *err);

#endif

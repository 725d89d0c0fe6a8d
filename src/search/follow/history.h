/* A history: one way to have played the first steps of a log. It has all their dice and choices, so
 * it can always be played again from the start. Where the engine saves states, it is quicker to go
 * on from the last one. NULL is the history of no step. */
#ifndef RT_SEARCH_FOLLOW_HISTORY_H
#define RT_SEARCH_FOLLOW_HISTORY_H

#include "model/script.h"
#include "search/follow/misfit.h"

typedef struct rt_history {
    const struct rt_history *before;
    size_t length;
    rt_script_step last; /* its choices are among its input, so that none is open */
    rt_str state;        /* after that step; or empty */
    bool is_over;
} rt_history;

static inline size_t rt_history_length(const rt_history *history)
{
    return history ? history->length : 0;
}

/* One more step of the log. What it needs of the way is copied, but for the state. */
rt_history *rt_history_add(rt_arena *arena, const rt_log *log, const rt_history *before,
                           const rt_way *way);

/* The history's first steps. */
const rt_history *rt_history_cut(const rt_history *history, size_t length);

/* What a step after it costs. */
static inline int64_t rt_history_price(const rt_history *history, bool loads_states)
{
    return history && !(loads_states && history->state.len) ? (int64_t)history->length + 1 : 1;
}

/* A step of the log, with the draws that were seen. More may be forced on it. */
rt_script_step rt_log_script_step(rt_arena *arena, const rt_log *log, size_t step);

/* The scenario that plays `count` more steps after a history, and saves after each. They are its
 * last steps. */
rt_scenario rt_history_go_on(rt_arena *arena, const rt_log *log, const rt_history *history,
                             bool loads_states, const rt_script_step *steps, size_t count);

/* The scenario that plays a history from the start, and saves after each step if asked. */
rt_scenario rt_history_scenario(rt_arena *arena, const rt_log *log, const rt_history *history,
                                bool saves);

/* The trace of such a scenario, unpacked. It is no fault. */
typedef struct {
    const rt_trace *trace;
    rt_steps steps;
    const rt_str *states; /* or NULL */
} rt_played_ways;

rt_played_ways rt_played_ways_of(rt_arena *arena, const rt_trace *trace, rt_steps steps);
rt_way rt_played_way(const rt_played_ways *played, size_t step);

/* The first steps of a game from its start, as a history with no state. */
const rt_history *rt_history_of(rt_arena *arena, const rt_log *log, const rt_played_ways *played,
                                size_t length);

/* How many of the log's first steps, up to `most`, a game from its start fits. */
size_t rt_played_ways_fitting(const rt_played_ways *played, const rt_log *log, size_t most,
                              rt_arena *scratch);

#endif

/* The search for one history that fits a whole log. It costs a few runs for a step that has
 * thousands of ways, and can never show that there is none. */
#ifndef RT_SEARCH_FOLLOW_FIT_H
#define RT_SEARCH_FOLLOW_FIT_H

#include "run/runner.h"
#include "search/follow/history.h"

/* Set the first part and zero the rest. All that it finds lasts until rt_fit_free(). */
typedef struct {
    const rt_log *log;
    size_t length; /* of the steps that are to fit */
    uint64_t seed; /* of the dice that need no change */
    bool loads_states;
    int64_t patience; /* runs that may pass with no further step fitting */
    int64_t budget;   /* steps */

    const rt_history *best;  /* the longest that fits. It was played on states, if any are loaded */
    rt_nearest_ways nearest; /* to the step after it */
    double listing_steps;    /* that listing each way of the steps so far might take */
    int64_t steps;
    const rt_trace *fault; /* that has ended the search, or NULL */

    struct rt_fit_search *search;
    rt_arena arena;
} rt_fit;

static inline bool rt_fit_is_found(const rt_fit *fit)
{
    return rt_history_length(fit->best) == fit->length;
}

/* Works on all of them at once, on the runner's first build. One that has run out of patience or
 * steps goes on where it stopped, if it is given more. */
RT_MUST_USE rt_work_end rt_fit_search(rt_runner *build, rt_fit *const *fits, size_t count,
                                      rt_error *err);

/* The names of the forks in the step after the best history, and then of those before it. */
rt_words rt_fit_free_labels(const rt_fit *fit, rt_arena *arena);

/* It can then be begun anew. */
void rt_fit_free(rt_fit *fit);

#endif

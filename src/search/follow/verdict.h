/* Whether an engine can play a log. A search for a fit comes first, and listing only if that fails.
 *
 * A game is possible only once its dice have been played from the start, and impossible only once
 * every way has been listed. Where that merged states, some histories have been listed from the
 * start too. */
#ifndef RT_SEARCH_FOLLOW_VERDICT_H
#define RT_SEARCH_FOLLOW_VERDICT_H

#include "search/follow/follower.h"

typedef enum { RT_POSSIBLE, RT_IMPOSSIBLE, RT_UNDECIDED } rt_log_verdict;

typedef struct {
    rt_log log;
    rt_log_verdict verdict;
    bool is_spoilt;       /* it is undecided for a fault of the engine, and not for the budget */
    const rt_trace *game; /* if it is possible */
    double listing_steps; /* and then, what listing all its steps might take */
    size_t step;          /* otherwise the first that cannot happen, or for which no fit is known */
    rt_nearest_ways nearest; /* to that step */
    rt_words free_labels;    /* of the draws and choices there that the log leaves out */
} rt_followed_log;

/* Each game has a budget of its own, by its length. Those that need more share the reserve. */
typedef struct {
    double effort;
    int64_t reserve; /* steps */
} rt_following_budget;

rt_following_budget rt_following_budget_of(double effort);

/* What is found lives in the arena. If the follower cannot go on, the rest are left undecided. */
void rt_follow_logs(rt_follower *follower, rt_followed_log *logs, size_t count,
                    rt_following_budget *budget, rt_arena *arena);

/* What trying each of the log's first steps once costs. */
int64_t rt_log_price(const rt_follower *follower, size_t length);

#endif

/* Finding the stored games in which an expression holds at some step. */
#ifndef RT_JOBS_SHOW_SEARCH_H
#define RT_JOBS_SHOW_SEARCH_H

#include "jobs/show/result.h"
#include "model/expression/expression.h"

typedef struct {
    const rt_expr *where;
    const char *rule; /* or NULL for all */
    size_t most_listed;
} rt_game_query;

/* The result lives in the arena. NULL on error, as when the expression cannot be evaluated at some
 * step, or had nothing to judge at any. */
RT_MUST_USE const rt_shown_search *rt_search_games(rt_store *store, const rt_run *run,
                                                   const rt_game_query *query, rt_arena *arena,
                                                   rt_error *err);

#endif

/* Adding up chances by the values of a question's expressions. */
#ifndef RT_SEARCH_ODDS_TALLY_H
#define RT_SEARCH_ODDS_TALLY_H

#include "core/table.h"
#include "search/odds/question.h"

/* It lives in the arena that it was made with. */
typedef struct {
    const rt_odds_question *question;
    rt_arena *arena;
    rt_table *values;          /* for each expression */
    rt_unreduced *passed_over; /* the same */
    rt_unreduced rejected, not_ended;
} rt_odds_tally;

rt_odds_tally rt_odds_tally_of(const rt_odds_question *question, rt_arena *arena);

/* The value of each expression, in `scratch`. NULL, with a message in `keep`, if one has an error.
 */
const rt_expr_result *rt_odds_evaluate(const rt_odds_question *question, const rt_scope *scope,
                                       rt_arena *scratch, rt_arena *keep, const char **error);

/* `results` are those of rt_odds_evaluate(). */
void rt_odds_tally_add(rt_odds_tally *tally, const rt_expr_result *results,
                       const rt_unreduced *chance, rt_arena *scratch);

/* Adds all that another tally of the same question holds. */
void rt_odds_tally_merge(rt_odds_tally *tally, const rt_odds_tally *other);

/* The sums, in another arena. */
rt_step_odds rt_odds_tally_finish(const rt_odds_tally *tally, rt_arena *arena);

#endif

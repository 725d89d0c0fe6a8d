/* A question about the odds of a game, and its answer. */
#ifndef RT_SEARCH_ODDS_QUESTION_H
#define RT_SEARCH_ODDS_QUESTION_H

#include "core/array.h"
#include "model/expression/expression.h"
#include "search/odds/enumerate.h"

/* All of it is borrowed. */
typedef struct {
    RT_ARRAY(const rt_expr *) expressions; /* each is judged at the last step played */
    rt_words state;                        /* the fields of the outcome that decide the rest */
    rt_words ignored_draws;                /* globs over labels */
    bool by_step;                          /* answer as if the game were cut after each step */
    bool drops_early_ends; /* where states are merged: shorter games count for nothing */
    /* Where states are merged, `budget` bounds the leaves of one step, and also the states. */
    rt_enumeration_limits limits;
} rt_odds_question;

typedef struct {
    const rt_value *value;
    const rt_fraction *exact; /* NULL, or the computed number that `value` is only nearest to */
    rt_fraction chance;
} rt_value_chance;

typedef struct {
    RT_ARRAY(rt_value_chance) values; /* in order of value */
    rt_fraction passed_over;          /* the chance that the expression has no value */
} rt_expr_odds;

/* The chances of each expression's values, of a rejection and of what is unfollowed add up to 1. */
typedef struct {
    rt_expr_odds *of; /* for each expression */
    rt_fraction rejected, not_ended;
} rt_step_odds;

typedef struct {
    rt_enumerated enumerated;
    int64_t states;      /* that were merged; 0 if whole games were followed */
    bool tells_ending;   /* so `not_ended` is known */
    const char *unsaved; /* why states could not be merged after all, or NULL */
    rt_str rejection;    /* the message of one */

    const char *error; /* why an expression could not be evaluated, or a field is not there */

    RT_ARRAY(rt_step_odds) steps; /* for each step, or else only for the last */
} rt_odds_answer;

/* Then its odds, if it has any, cannot be relied on. */
static inline bool rt_odds_answer_is_spoilt(const rt_odds_answer *answer)
{
    return rt_enumerated_is_spoilt(&answer->enumerated) || answer->error;
}

#endif

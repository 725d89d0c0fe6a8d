/* The odds of expressions at the end of a game: exact where the budget allows, and else sampled.
 *
 * Where the rule saves its state, or the question names the fields that make it up, games that
 * reach the same state are merged, and that is tested. Otherwise every whole game is followed. */
#ifndef RT_SEARCH_ODDS_ODDS_H
#define RT_SEARCH_ODDS_ODDS_H

#include "search/odds/question.h"

/* Gives an answer for each scenario, in the arena. The scenarios are of one rule, and `build` has
 * one pool. Once an answer is spoilt, later ones may have no odds. */
RT_MUST_USE rt_work_end rt_odds_find(rt_runner *build, const rt_odds_question *question,
                                     const rt_scenario *scenarios, size_t count, rt_arena *arena,
                                     rt_odds_answer *answers, rt_error *err);

#endif

/* The words that the terminal and the page share. They live in the arena. */
#ifndef RT_REPORT_RESULTS_ODDS_WORDING_H
#define RT_REPORT_RESULTS_ODDS_WORDING_H

#include "jobs/odds/result.h"

/* What a row's games give: its value, "rejected" or "no value". */
const char *rt_odds_value_text(rt_arena *arena, const rt_odds_value *row);

/* Its fraction, or its interval. NULL is a value that never comes. */
const char *rt_odds_chance_text(rt_arena *arena, const rt_odds_value *row);

const char *rt_odds_mean_text(rt_arena *arena, const rt_odds_of *of);

/* What a reader must know so as not to take the figures for more than they are. */
rt_words rt_odds_warnings(rt_arena *arena, const rt_odds_result *odds);

/* How the odds were come by, if they are all exact. */
const char *rt_odds_exactness(rt_arena *arena, const rt_odds_result *odds);

#endif

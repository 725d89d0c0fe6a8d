/* The numbers that stand for a distribution in a sweep: one column of the table, or one curve. */
#ifndef RT_REPORT_RESULTS_ODDS_FIGURES_H
#define RT_REPORT_RESULTS_ODDS_FIGURES_H

#include "jobs/odds/result.h"

typedef struct {
    enum { RT_MEAN, RT_ONE_OF, RT_NONE_OF, RT_NO_RESULT, RT_REJECTS, RT_GOES_ON } kind;
    size_t expression;
    const rt_value *values; /* a list: the figure is the chance of one of them, or of none */
    const char *name;       /* "mean hp", or "chance of hp = 0" */
} rt_odds_figure;

typedef RT_ARRAY(rt_odds_figure) rt_odds_figures;

/* The mean of numbers, or the chance that a test is true. NULL for any other expression. */
const rt_odds_figure *rt_odds_sole_figure(rt_arena *arena, const rt_odds_result *odds,
                                          size_t expression);

/* That one, or else the chances of the commonest values and of all the rest. */
rt_odds_figures rt_odds_figures_of(rt_arena *arena, const rt_odds_result *odds, size_t expression);

/* Those of every expression, and then whichever other chances are ever above 0: that an expression
 * has no value, that the game is rejected, and that it has not ended. */
rt_odds_figures rt_odds_all_figures(rt_arena *arena, const rt_odds_result *odds);

typedef struct {
    double number;        /* NaN if the point has none */
    const char *fraction; /* NULL if it is sampled, or a sum */
    bool is_sampled;
    rt_odds_interval interval;
} rt_odds_reading;

rt_odds_reading rt_odds_figure_at(const rt_odds_figure *figure, const rt_odds_point *point);

/* The name, with that of the engine if there are two. */
const char *rt_odds_on_side(rt_arena *arena, const rt_odds_result *odds, const char *name,
                            size_t side);

/* A label for each value of a list. It is cut after `bytes`, unless it would then be like another.
 */
rt_words rt_odds_labels(rt_arena *arena, const rt_value *values, size_t bytes);

/* A value's row on each side, or NULL where it never comes. */
typedef struct {
    const rt_odds_value *sides[2];
} rt_odds_pair;

typedef RT_ARRAY(rt_odds_pair) rt_odds_pairs;

/* In order of value. The second side may be NULL. */
rt_odds_pairs rt_odds_pair_values(rt_arena *arena, const rt_odds_of *const of[2]);

/* Without --by: the distributions on one side. Whole outcomes count as one expression. */
rt_odds_point rt_odds_side(rt_arena *arena, const rt_odds_result *odds, size_t side);

#endif

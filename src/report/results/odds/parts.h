/* What the document of `odds` is made of. The words live in the arena. */
#ifndef RT_REPORT_RESULTS_ODDS_PARTS_H
#define RT_REPORT_RESULTS_ODDS_PARTS_H

#include "report/results/documents.h"
#include "report/results/odds/figures.h"

/* Rows of a table, and bars of a plot. A screen has all the points of a sweep, but only so many
 * values of one. */
enum { RT_ODDS_ROWS = 60, RT_ODDS_ROWS_ON_PAGE = 600 };

/* Of a mean in a table, and in a tooltip. */
enum { RT_ODDS_BRIEF_DIGITS = 5, RT_ODDS_FULL_DIGITS = 10 };

enum { RT_ODDS_VALUE_BYTES = 60, RT_ODDS_OUTCOME_BYTES = 400 };

/* Curves for one --by, and heat maps for two. Each plot has its table and its command. */
void rt_odds_plot_sweep(rt_doc *doc, const rt_odds_result *odds);

/* The same with bars, for one expression on each side. `of` has an item for each. */
void rt_odds_plot_distribution(rt_doc *doc, const rt_odds_result *odds,
                               const rt_odds_of *const of[2]);

/* The columns after the labels have figures. */
rt_block *rt_odds_add_table(rt_block *parent, size_t columns, size_t labels);

/* The tables of a sweep, and of one expression on two engines. */
void rt_odds_add_sweep(rt_doc *doc, const rt_odds_result *odds);
void rt_odds_add_side_by_side(rt_doc *doc, const rt_odds_result *odds,
                              const rt_odds_of *const of[2]);

/* What a row's games give: its value, "rejected" or "no value". */
const char *rt_odds_value_text(rt_arena *arena, const rt_odds_value *row);

/* Its fraction, or its interval. NULL is a value that never comes. */
const char *rt_odds_chance_text(rt_arena *arena, const rt_odds_value *row);

const char *rt_odds_mean_text(rt_arena *arena, const rt_odds_of *of);

/* What a reader must know so as not to take the figures for more than they are. */
void rt_odds_add_remarks(rt_doc *doc, const rt_odds_result *odds);

#endif

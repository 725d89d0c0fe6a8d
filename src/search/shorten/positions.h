/* The positions of a game, as far as its outcomes tell them.
 *
 * A position is what a step starts from: the outcome before it, and what the step then asks. It is
 * a row of numbers, with a column for each field that changes in the example. Which fields matter
 * is not known at first, so each has a weight, which is learnt from the edits that are tried. A
 * position is only ever a guide to what is tried next. */
#ifndef RT_SEARCH_SHORTEN_POSITIONS_H
#define RT_SEARCH_SHORTEN_POSITIONS_H

#include "core/table.h"
#include "model/steps.h"

typedef struct {
    double weight;
    double unit;   /* the usual change of a number that adds up, as gold does; otherwise 0 */
    bool is_clock; /* it only counts steps or turns */
} rt_column_use;

/* It lives in the arena of its table. */
typedef struct {
    rt_table by_path;
    rt_column_use *at;
    size_t count;
} rt_columns;

/* For the games that are edited from this one. */
rt_columns rt_columns_of(rt_arena *arena, rt_steps example);

typedef const double *rt_position_row;
enum {
    RT_ASKED = 2,
    RT_OFFERED,
    RT_FIRST_FIELD
}; /* the columns before it are of the step itself */

/* The position before a step, which may be the one after the last. */
rt_position_row rt_position_before(const rt_columns *columns, rt_arena *arena, rt_steps game,
                                   size_t step);

/* Equal for positions that differ in their clocks alone. */
uint64_t rt_position_digest(const rt_columns *columns, rt_position_row position);

/* The weight of the columns that differ. It may stop counting once that is above `enough`. */
double rt_positions_mismatch(const rt_columns *columns, rt_position_row a, rt_position_row b,
                             double enough);

/* Tells whether a game that went on from `a` did as well from `b`. */
void rt_columns_learn(rt_columns *columns, rt_position_row a, rt_position_row b, bool did_as_well);

#endif

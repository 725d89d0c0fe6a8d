/* Old and new as the cells of a row, for every report of a diff. */
#ifndef RT_REPORT_RESULTS_DIFF_CELLS_H
#define RT_REPORT_RESULTS_DIFF_CELLS_H

#include "jobs/diff/result.h"
#include "wording/contrast.h"

/* The path, told apart from that of a field which only the other side has. */
const char *rt_diff_change_name(rt_arena *arena, const rt_diff_example *example,
                                const rt_field_change *change);

rt_contrast rt_diff_draw_cells(rt_arena *arena, const rt_diff_draw *draw);

/* The row's value, told apart from that of a row next to it. */
const char *rt_diff_odds_value(rt_arena *arena, const rt_diff_group *group,
                               const rt_diff_odds_row *row, size_t width);

#endif

/* The branches of a draw, and how a draw is put into words. */
#include "model/steps.h"

#include "core/array.h"

#include <inttypes.h>

int64_t rt_draw_branch_count(const rt_draw *draw)
{
    return draw->cuts ? (int64_t)draw->cut_count + 1 : draw->hi - draw->lo + 1;
}

int64_t rt_draw_branch_taken(const rt_draw *draw)
{
    if (!draw->cuts)
        return draw->value - draw->lo;
    int64_t branch = 0;
    while (branch < draw->cut_count && draw->cuts[branch] <= draw->value)
        branch++;
    return branch;
}

void rt_draw_branch_bounds(const rt_draw *draw, int64_t branch, int64_t *first, int64_t *last)
{
    if (!draw->cuts) {
        *first = *last = draw->lo + branch;
        return;
    }
    *first = branch == 0 ? draw->lo : draw->cuts[branch - 1];
    *last = branch == draw->cut_count ? draw->hi : draw->cuts[branch] - 1;
}

void rt_draw_describe_odds(rt_buf *out, const rt_draw *draw)
{
    if (draw->cut_count == 0) {
        rt_buf_printf(out, "%" PRId64 "..%" PRId64 "%s", draw->lo, draw->hi,
                      draw->cuts ? ", one result" : "");
    } else if (draw->cut_count == 1) {
        rt_buf_printf(out, "%" PRId64 "/%" PRId64, draw->cuts[0] - draw->lo,
                      draw->hi - draw->lo + 1);
    } else {
        for (int64_t branch = 0, first, last; branch <= draw->cut_count; branch++) {
            rt_draw_branch_bounds(draw, branch, &first, &last);
            rt_buf_printf(out, "%s%" PRId64, branch ? ":" : "", last - first + 1);
        }
    }
}

const char *rt_draw_describe(rt_arena *arena, const rt_draw *draw)
{
    rt_buf text = {0};
    rt_buf_add(&text, draw->label);
    if (draw->n)
        rt_buf_printf(&text, "#%" PRIu32, draw->n + 1);
    rt_buf_printf(&text, " = %" PRId64 " (", draw->value);
    rt_draw_describe_odds(&text, draw);
    rt_buf_putc(&text, ')');
    return rt_buf_finish(&text, arena).at;
}

const rt_value *rt_steps_describe_draws(rt_arena *arena, rt_steps steps)
{
    rt_value *lists = rt_value_new(arena, RT_LIST);
    size_t total = 0;
    RT_FOR_EACH (rt_step, step, steps) {
        rt_value *list = rt_value_new(arena, RT_LIST);
        for (size_t i = 0; i < step->draw_count; i++)
            rt_list_add(arena, list,
                        rt_value_text(arena, rt_str_of(rt_draw_describe(arena, &step->draws[i]))));
        rt_list_add(arena, lists, list);
        total += step->draw_count;
    }
    return total ? lists : NULL;
}

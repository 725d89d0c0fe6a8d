/* A limit that was reached is never silent. */
#include "report/results/parts.h"

const char *rt_explored_text(rt_arena *arena, const rt_explored *explored)
{
    rt_buf line = {0};
    rt_buf_printf(&line, "explored %s more step%s, and reached %s situation%s",
                  rt_thousands(arena, explored->steps), rt_plural(explored->steps),
                  rt_thousands(arena, explored->situations), rt_plural(explored->situations));
    if (explored->is_full)
        rt_buf_puts(&line,
                    ", which is all that it can keep (name fewer with explore: {cells: ...})");
    if (explored->is_given_up)
        rt_buf_puts(&line, "; it stopped early, as so many games crashed or hung");
    if (explored->kept)
        rt_buf_printf(&line, "; %s game%s cover%s them", rt_thousands(arena, explored->kept),
                      rt_plural(explored->kept), explored->kept == 1 ? "s" : "");
    if (explored->uncovered)
        rt_buf_printf(&line, ", but for %s", rt_thousands(arena, explored->uncovered));
    return rt_buf_finish(&line, arena).at;
}

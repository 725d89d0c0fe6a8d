/* One line on standard error, redrawn in place. Work that ends quickly never shows it. */
#include "report/terminal/progress.h"

#include "os/clock.h"
#include "report/terminal/text.h"

enum { QUIET_US = 400000, REDRAW_US = 100000, BAR_WIDTH = 20 };

static struct {
    const char *task;
    int64_t began_us, began_at, drawn_us;
    bool visible;
} bar;

static void draw(int64_t done, int64_t total, double seconds)
{
    rt_arena arena = {0};
    rt_text text = rt_text_for_errors();
    double rate = (double)(done - bar.began_at) / seconds;
    rt_buf_puts(&text.out, "\r\x1b[K");
    rt_text_put(&text, RT_PLAIN, "%s ", bar.task);
    if (total > 0) {
        rt_text_put(&text, RT_FAINT, "[");
        rt_text_bar(&text, (double)done / (double)total, BAR_WIDTH);
        rt_text_put(&text, RT_FAINT, "] ");
    }
    rt_text_put(&text, RT_PLAIN, "%s, %s/s", rt_thousands(&arena, done),
                rate < 10 ? rt_format(&arena, "%.1f", rate) : rt_thousands(&arena, (int64_t)rate));
    if (total > done && rate > 0)
        rt_text_put(&text, RT_PLAIN, ", %s left",
                    rt_duration(&arena, (double)(total - done) / rate));
    rt_text_print_to_errors(&text);
    rt_arena_free(&arena);
    bar.visible = true;
}

void rt_progress_show(const char *task, int64_t done, int64_t total)
{
    int64_t now_us = rt_clock_us();
    if (task != bar.task || done < bar.began_at) {
        bar.task = task;
        bar.began_us = now_us;
        bar.began_at = done;
    }
    if (now_us - bar.began_us < QUIET_US || now_us - bar.drawn_us < REDRAW_US)
        return;
    bar.drawn_us = now_us;
    draw(done, total, (double)(now_us - bar.began_us) / 1e6);
}

void rt_progress_clear(void)
{
    if (bar.visible) {
        rt_text text = {0};
        rt_buf_puts(&text.out, "\r\x1b[K");
        rt_text_print_to_errors(&text);
    }
    bar.visible = false;
    bar.task = NULL;
}

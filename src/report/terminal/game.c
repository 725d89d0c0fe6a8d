/* The moves stand in one column, as wide as the widest, so that the narration lines up. */
#include "report/terminal/game.h"

#include "core/json.h"
#include "core/lookup.h"
#include "wording/contrast.h"
#include "wording/input.h"

enum { FIRST_STEPS = 4, LAST_STEPS = 12, SHOWN_NOTES = 8, WIDEST_MOVES = 48 };

static bool is_shown(const rt_text *text, size_t step, size_t count)
{
    return text->verbose || count <= FIRST_STEPS + LAST_STEPS + 1 || step < FIRST_STEPS ||
           step + LAST_STEPS >= count;
}

static void put_at(rt_text *text, const char *margin, size_t column, rt_style style, rt_str line)
{
    if (text->column == 0)
        rt_text_put(text, RT_PLAIN, "%s", margin);
    rt_text_tab(text, RT_MAX(column, text->column + 3));
    rt_text_str(text, style, line);
    rt_text_end(text);
}

static void put_narration(rt_text *text, const char *margin, size_t column, rt_game_rows game,
                          size_t step)
{
    const rt_value *notes = rt_item(game.notes, step);
    size_t count = rt_length(notes), shown = text->verbose ? count : RT_MIN(count, SHOWN_NOTES);
    shown += shown + 1 == count;
    for (size_t i = 0; i < shown; i++)
        put_at(text, margin, column, RT_FAINT, rt_value_str(notes->items[i]));
    if (shown < count)
        put_at(text, margin, column, RT_FAINT,
               rt_str_of(rt_format(text->arena, "and %zu more lines", count - shown)));
    if (game.remarks && game.remarks[step])
        put_at(text, margin, column, RT_PLAIN, rt_str_of(game.remarks[step]));
    if (text->column)
        rt_text_end(text);
}

void rt_text_game(rt_text *text, const char *margin, rt_game_rows game)
{
    size_t count = rt_length(game.inputs), width = 0;
    int digits = (int)strlen(rt_format(text->arena, "%zu", count - (count > 0)));
    const char **moves = RT_NEW(text->arena, const char *, count);
    for (size_t step = 0; step < count; step++) {
        if (is_shown(text, step, count)) {
            moves[step] = rt_step_input_text(text->arena, game.inputs->items[step]);
            width = RT_MAX(width, RT_MIN(strlen(moves[step]), WIDEST_MOVES));
        }
    }
    for (size_t step = 0; step < count; step++) {
        if (moves[step]) {
            rt_text_put(text, RT_FAINT, "%s%*zu", margin, digits, step);
            rt_text_put(text, RT_PLAIN, "%s%s", moves[step][0] ? "  " : "", moves[step]);
            put_narration(text, margin,
                          strlen(margin) + (size_t)digits + 2 + width + (width ? 3 : 0), game,
                          step);
        } else if (step == FIRST_STEPS) {
            rt_text_line(text, RT_FAINT, "%s%zu more steps; --verbose shows them", margin,
                         count - FIRST_STEPS - LAST_STEPS);
        }
    }
}

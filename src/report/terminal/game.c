/* The moves stand in one column, as wide as the widest, so that the narration lines up. */
#include "report/terminal/blocks.h"

#include "core/lookup.h"
#include "wording/input.h"

enum { FIRST_STEPS = 4, LAST_STEPS = 12, SHOWN_NOTES = 8, WIDEST_MOVES = 48, GAP = 3 };

static void put_at(rt_text *text, size_t column, rt_style style, rt_str line)
{
    rt_text_pad(text, text->column ? RT_MAX(column, text->column + GAP) : column);
    rt_text_str(text, style, line);
    rt_text_end(text);
}

static void put_notes(rt_text *text, size_t column, const rt_value *notes, bool is_verbose,
                      rt_arena *arena)
{
    size_t count = rt_length(notes), shown = is_verbose ? count : RT_MIN(count, SHOWN_NOTES);
    shown += shown + 1 == count;
    for (size_t i = 0; i < shown; i++)
        put_at(text, column, RT_FAINT, rt_value_str(notes->items[i]));
    if (shown < count)
        put_at(text, column, RT_FAINT,
               rt_str_of(rt_format(arena, "and %zu more lines", count - shown)));
}

void rt_text_game(rt_text *text, size_t indent, const rt_game_picture *game, bool is_verbose)
{
    rt_arena arena = {0};
    const rt_value *notes = game->sides[game->sides[0].notes ? 0 : 1].notes;
    size_t count = rt_length(game->inputs), width = 0;
    size_t digits = strlen(rt_format(&arena, "%zu", count - (count > 0)));
    bool is_whole = is_verbose || count <= FIRST_STEPS + LAST_STEPS + 1;
    const char **moves = RT_NEW(&arena, const char *, count);
    for (size_t step = 0; step < count; step++) {
        if (is_whole || step < FIRST_STEPS || step + LAST_STEPS >= count) {
            moves[step] = rt_step_input_text(&arena, game->inputs->items[step]);
            width = RT_MAX(width, RT_MIN(strlen(moves[step]), WIDEST_MOVES));
        }
    }
    size_t column = indent + digits + 2 + (width ? width + GAP : 0);
    for (size_t step = 0; step < count; step++) {
        if (moves[step]) {
            rt_text_pad(text, indent);
            rt_text_put(text, RT_FAINT, "%*zu", (int)digits, step);
            rt_text_put(text, RT_PLAIN, "%s%s", moves[step][0] ? "  " : "", moves[step]);
            put_notes(text, column, rt_item(notes, step), is_verbose, &arena);
            if (game->draws && game->draws[step])
                put_at(text, column, RT_PLAIN, rt_str_of(game->draws[step]));
            if (game->changes && game->changes[step])
                put_at(text, column, RT_PLAIN, rt_str_of(game->changes[step]));
            if (text->column)
                rt_text_end(text);
        } else if (step == FIRST_STEPS) {
            rt_text_pad(text, indent);
            rt_text_line(text, RT_FAINT, "%zu more steps; --verbose shows them",
                         count - FIRST_STEPS - LAST_STEPS);
        }
    }
    rt_arena_free(&arena);
}

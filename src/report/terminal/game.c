/* The moves stand in one column, as wide as the widest, so that the narration lines up. */
#include "report/terminal/blocks.h"

#include "core/lookup.h"
#include "report/terminal/fold.h"
#include "wording/input.h"

enum { SHOWN_NOTES = 8, WIDEST_MOVES = 48, GAP = 3 };

/* One step, or what stands for several. */
typedef struct {
    const char *steps, *moves;
    size_t told; /* the step whose notes and dice stand beside it, or RT_STEP_UNKNOWN */
} game_line;

typedef RT_ARRAY(game_line) game_lines;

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

static const char *name_steps(rt_arena *arena, const rt_game_picture *game, size_t first,
                              size_t count)
{
    first += game->first_step;
    return count == 1 ? rt_format(arena, "%zu", first)
                      : rt_format(arena, "%zu-%zu", first, first + count - 1);
}

/* A run of one step is told by its last, and a longer round by its first time. */
static void add_row(rt_arena *arena, const rt_game_picture *game, const rt_game_row *row,
                    game_lines *lines)
{
    size_t period = row->repeat.period, times = row->repeat.times;
    for (size_t step = row->first; step < row->first + period; step++) {
        const char *moves = rt_step_input_text(arena, game->inputs->items[step]);
        *RT_PUSH(arena, lines->at, lines->count) =
            period == 1 && times > 1
                ? (game_line){name_steps(arena, game, step, times),
                              rt_format(arena, "%s ×%zu", moves[0] ? moves : "no input", times),
                              step + times - 1}
                : (game_line){name_steps(arena, game, step, 1), moves, step};
    }
    if (period > 1)
        *RT_PUSH(arena, lines->at, lines->count) = (game_line){
            name_steps(arena, game, row->first + period, period * (times - 1)),
            rt_format(arena, "the last %zu steps again ×%zu", period, times - 1), RT_STEP_UNKNOWN};
}

static game_lines lines_of(rt_arena *arena, const rt_game_picture *game, bool is_verbose)
{
    const rt_game_rows rows = rt_game_fold(arena, game, is_verbose);
    game_lines lines = {0};
    size_t left_out = 0;
    for (size_t i = 0; i < rows.count; i++) {
        if (!rows.at[i].is_left_out) {
            add_row(arena, game, &rows.at[i], &lines);
            continue;
        }
        left_out += rt_game_row_steps(&rows.at[i]);
        if (i + 1 < rows.count && rows.at[i + 1].is_left_out)
            continue;
        *RT_PUSH(arena, lines.at, lines.count) =
            (game_line){NULL, rt_format(arena, "%zu more steps; --verbose shows them", left_out),
                        RT_STEP_UNKNOWN};
        left_out = 0;
    }
    return lines;
}

void rt_text_game(rt_text *text, size_t indent, const rt_game_picture *game, bool is_verbose)
{
    rt_arena arena = {0};
    const game_lines lines = lines_of(&arena, game, is_verbose);
    size_t digits = 0, width = 0;
    RT_FOR_EACH (game_line, line, lines) {
        digits = RT_MAX(digits, rt_str_of(line->steps).len);
        if (line->told != RT_STEP_UNKNOWN)
            width = RT_MAX(width, RT_MIN(rt_text_width(rt_str_of(line->moves)), WIDEST_MOVES));
    }
    size_t column = indent + digits + 2 + (width ? width + GAP : 0);
    RT_FOR_EACH (game_line, line, lines) {
        size_t step = line->told;
        rt_text_pad(text, indent);
        if (line->steps)
            rt_text_put(text, RT_FAINT, "%*s%s", (int)digits, line->steps,
                        line->moves[0] ? "  " : "");
        rt_text_put(text, step == RT_STEP_UNKNOWN ? RT_FAINT : RT_PLAIN, "%s", line->moves);
        if (step != RT_STEP_UNKNOWN) {
            put_notes(text, column, rt_item(rt_game_notes(game), step), is_verbose, &arena);
            if (game->draws && game->draws[step])
                put_at(text, column, RT_PLAIN, rt_str_of(game->draws[step]));
            if (game->changes && game->changes[step])
                put_at(text, column, RT_PLAIN, rt_str_of(game->changes[step]));
            if (game->is_lost && step == game->lost_at)
                put_at(text, column, RT_WARN, RT_STR("<- lost here"));
        }
        if (text->column)
            rt_text_end(text);
    }
    rt_arena_free(&arena);
}

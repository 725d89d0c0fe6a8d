/* First, steps that repeat are folded. While that leaves too many lines, less and less counts as a
 * difference between steps. Then rows are left out, except at the start, before the step that the
 * game is shown for, and where a step is marked, rare or one that the example depends on. */
#include "report/terminal/fold.h"

#include "core/lookup.h"

enum {
    FIRST_ROWS = 4,
    ROWS_BEFORE = 11, /* the step that the game is shown for */
    ROWS_AFTER = 2,
    FEWEST_SAVED_LINES = 3, /* by a fold; fewer are easier to read as they are */
    RARE_TIMES = 2,         /* that a step stands in the game, at most */
    MOST_RARE_STEPS = 12,   /* among more, none stands out */
    MOST_KEY_ROWS = 100,    /* more are a sign that shrinking did not get to them */
};

/* What two steps must share beyond their input and dice. */
typedef enum { ALL_TEXT, TEXT_BUT_NUMBERS, NO_TEXT } likeness;

static const char *line_of(const char *const *lines, size_t step)
{
    return lines && lines[step] ? lines[step] : "";
}

static void add_text(rt_buf *key, rt_str text, likeness like)
{
    for (size_t i = 0; i < text.len && like != NO_TEXT; i++)
        if (like == ALL_TEXT || !(text.at[i] >= '0' && text.at[i] <= '9'))
            rt_buf_putc(key, text.at[i]);
    rt_buf_puts(key, like == NO_TEXT ? "" : "\n");
}

/* Like steps get one number, which is less than the count of steps. */
static size_t *number_steps(rt_arena *arena, const rt_game_picture *game, likeness like)
{
    rt_table seen = {.arena = arena};
    rt_buf key = {0};
    size_t *numbers = RT_NEW(arena, size_t, game->inputs->count);
    RT_EACH (input, game->inputs) {
        key.len = 0;
        rt_json_write(&key, input);
        rt_buf_putc(&key, game->is_key[input_at] ? '!' : ' ');
        add_text(&key, rt_str_of(line_of(game->draws, input_at)), ALL_TEXT);
        add_text(&key, rt_str_of(line_of(game->changes, input_at)), like);
        RT_EACH (note, rt_item(rt_game_notes(game), input_at))
            add_text(&key, rt_value_str(note), like);
        numbers[input_at] = rt_number_of(&seen, rt_buf_str(&key));
    }
    rt_buf_free(&key);
    return numbers;
}

/* Marks the steps that are like hardly any other, if those are few. */
static void mark_rare(rt_arena *arena, const rt_game_picture *game, likeness like, bool *marks)
{
    size_t count = game->inputs->count, rare = 0;
    size_t *numbers = number_steps(arena, game, like), *times = RT_NEW(arena, size_t, count);
    for (size_t step = 0; step < count; step++)
        times[numbers[step]]++;
    for (size_t step = 0; step < count; step++)
        rare += times[numbers[step]] <= RARE_TIMES;
    for (size_t step = 0; step < count && rare <= MOST_RARE_STEPS; step++)
        marks[step] |= times[numbers[step]] <= RARE_TIMES;
}

static size_t lines_of(rt_repeat repeat)
{
    return repeat.period + (repeat.period > 1);
}

/* A marked step has a row to itself. Returns the count of lines. */
static size_t fold_repeats(rt_arena *arena, size_t *numbers, const bool *marks, size_t count,
                           rt_game_rows *rows)
{
    size_t lines = 0;
    *rows = (rt_game_rows){0};
    for (size_t step = 0; step < count; step++)
        numbers[step] = marks[step] ? count + step : numbers[step];
    for (size_t step = 0; step < count;) {
        rt_repeat repeat = rt_repeat_at(numbers + step, count - step);
        if (repeat.period * repeat.times < lines_of(repeat) + FEWEST_SAVED_LINES)
            repeat = (rt_repeat){1, 1};
        *RT_PUSH(arena, rows->at, rows->count) = (rt_game_row){step, repeat, false};
        lines += lines_of(repeat);
        step += repeat.period * repeat.times;
    }
    return lines;
}

static bool has_any(const rt_game_row *row, const bool *steps)
{
    for (size_t i = 0; i < rt_game_row_steps(row); i++)
        if (steps[row->first + i])
            return true;
    return false;
}

static void leave_out(const rt_game_picture *game, const bool *marks, rt_game_rows rows)
{
    size_t key_rows = 0, centre = 0;
    for (size_t i = 0; i < rows.count; i++) {
        key_rows += has_any(&rows.at[i], game->is_key);
        centre = rows.at[i].first <= game->step ? i : centre;
    }
    for (size_t i = FIRST_ROWS; i < rows.count; i++)
        rows.at[i].is_left_out = (i + ROWS_BEFORE < centre || i > centre + ROWS_AFTER) &&
                                 !has_any(&rows.at[i], marks) &&
                                 !(key_rows <= MOST_KEY_ROWS && has_any(&rows.at[i], game->is_key));
    for (size_t i = FIRST_ROWS; i < rows.count; i++) /* saying so would take a line as well */
        if (!rows.at[i - 1].is_left_out && (i + 1 == rows.count || !rows.at[i + 1].is_left_out))
            rows.at[i].is_left_out = false;
}

rt_game_rows rt_game_fold(rt_arena *arena, const rt_game_picture *game, bool is_verbose)
{
    size_t count = rt_length(game->inputs), lines = SIZE_MAX;
    rt_game_rows rows = {0};
    if (count == 0)
        return rows;
    bool *marks = RT_NEW(arena, bool, count);
    for (size_t step = 0; step < count; step++)
        marks[step] = is_verbose || step == game->step || (game->is_lost && step == game->lost_at);
    mark_rare(arena, game, TEXT_BUT_NUMBERS, marks);
    mark_rare(arena, game, NO_TEXT, marks);
    for (likeness like = ALL_TEXT; like <= NO_TEXT && lines > RT_SHORT_GAME_STEPS; like++) {
        rt_game_rows fewer;
        size_t left = fold_repeats(arena, number_steps(arena, game, like), marks, count, &fewer);
        if (left < lines) {
            rows = fewer;
            lines = left;
        }
    }
    if (lines > RT_SHORT_GAME_STEPS)
        leave_out(game, marks, rows);
    return rows;
}

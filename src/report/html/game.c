/* The log is the only copy of the game on the page. Its first step has a row for every field, and
 * each later one for those that changed on either side, so a long game stays small. assets/game.js
 * adds those rows up to show the whole outcome of any step. */
#include "report/html/page.h"

#include "core/lookup.h"
#include "model/fields.h"
#include "report/html/game_fields.h"
#include "wording/contrast.h"
#include "wording/input.h"

enum { MAX_FIELDS = 300, MAX_NOTES = 40, NOTE_WIDTH = 400, CELL_WIDTH = 120 };
enum { GAME_BYTES = 256 << 10, PAGE_BYTES = 2 << 20, GAME_BYTES_ON_A_FULL_PAGE = 16 << 10 };

typedef struct {
    const rt_game_picture *game;
    rt_words fields;
    size_t first; /* the first step in the log */
} game_log;

static const char *side_name(const rt_game_picture *game, size_t side)
{
    return game->side_count == 1 ? "value" : side ? "new" : "old";
}

static int64_t column_count(const rt_game_picture *game)
{
    return (int64_t)game->side_count + 1;
}

/* A side whose game has ended keeps its last outcome. */
static const rt_value *field_at(const rt_game_side *side, size_t step, const char *path)
{
    size_t count = rt_length(side->outcomes);
    return count ? rt_path_get(side->outcomes->items[RT_MIN(step, count - 1)], rt_str_of(path))
                 : NULL;
}

static void write_field(rt_page *page, const game_log *log, size_t step, const char *path)
{
    const rt_game_picture *game = log->game;
    const rt_value *values[2];
    bool changed[2], is_first = step == log->first;
    for (size_t i = 0; i < 2; i++) {
        const rt_game_side *side = &game->sides[RT_MIN(i, game->side_count - 1)];
        values[i] = field_at(side, step, path);
        changed[i] = step > 0 && !rt_value_equal(values[i], field_at(side, step - 1, path));
    }
    if (!changed[0] && !changed[1] && !(is_first && (values[0] || values[1])))
        return;
    bool differs = !rt_value_equal(values[0], values[1]) &&
                   rt_item(game->sides[0].outcomes, step) && rt_item(game->sides[1].outcomes, step);
    rt_contrast cells = rt_contrast_values(page->arena, values[0], values[1], CELL_WIDTH);
    rt_page_put(page,
                differs                    ? "<tr class='field differs'><th>%s"
                : changed[0] || changed[1] ? "<tr class=field><th>%s"
                                           : "<tr class='field start'><th>%s",
                rt_reveal(page->arena, rt_str_of(path)));
    for (size_t i = 0; i < game->side_count; i++)
        rt_page_put(page, changed[i] ? "<td><b>%s</b>" : "<td>%s", i ? cells.second : cells.first);
}

/* Lines are paired by position, and one that both sides have is written once. */
static void write_notes(rt_page *page, const rt_game_picture *game, size_t step)
{
    const rt_value *old = rt_item(game->sides[0].notes, step);
    const rt_value *new = rt_item(game->sides[game->side_count - 1].notes, step);
    size_t count = RT_MAX(rt_length(old), rt_length(new));
    for (size_t i = 0; i < RT_MIN(count, MAX_NOTES); i++) {
        const rt_value *first = rt_item(old, i), *second = rt_item(new, i);
        rt_contrast lines =
            rt_contrast_texts(page->arena, rt_value_str(first), rt_value_str(second), NOTE_WIDTH);
        rt_page_put(page, i ? "" : "<tr class=notes><td colspan=%d>", column_count(game));
        if (rt_value_equal(first, second)) {
            rt_page_put(page, "<p>%s", lines.first);
        } else {
            rt_page_put(page, first ? "<p class=old>old: %s" : "", lines.first);
            rt_page_put(page, second ? "<p class=new>new: %s" : "", lines.second);
        }
    }
    if (count > MAX_NOTES)
        rt_page_put(page, "<p>and %d more lines", (int64_t)(count - MAX_NOTES));
}

static void write_endings(rt_page *page, const rt_game_picture *game, size_t step)
{
    bool has_ended[2] = {false, false};
    for (size_t i = 0; i < game->side_count; i++)
        has_ended[i] = step >= rt_length(game->sides[i].outcomes);
    if (!has_ended[0] && !has_ended[1])
        return;
    rt_page_put(page, "<tr class=differs><th>result");
    for (size_t i = 0; i < game->side_count; i++)
        rt_page_put(page, "<td>%s", has_ended[i] ? game->sides[i].ending : "goes on");
}

static void write_step(rt_page *page, const game_log *log, size_t step)
{
    const rt_game_picture *game = log->game;
    rt_page_put(page,
                step == game->step ? "<tbody class=key><tr><th colspan=%d><i>%d</i> %s <em>%s</em>"
                                   : "<tbody><tr><th colspan=%d><i>%d</i> %s",
                column_count(game), (int64_t)step,
                rt_step_input_text(page->arena, rt_item(game->inputs, step)), game->remark);
    write_notes(page, game, step);
    if (game->draws && step < rt_length(game->inputs) && game->draws[step])
        rt_page_put(page, "<tr class=notes><td colspan=%d><p>forced: %s", column_count(game),
                    game->draws[step]);
    write_endings(page, game, step);
    for (size_t i = 0; i < log->fields.count; i++)
        write_field(page, log, step, log->fields.at[i]);
    rt_page_put(page, "</tbody>\n");
}

static size_t measure_step(const game_log *log, size_t step)
{
    rt_buf markup = {0};
    rt_arena scratch = {0};
    write_step(&(rt_page){.out = &markup, .arena = &scratch}, log, step);
    size_t bytes = markup.len;
    rt_buf_free(&markup);
    rt_arena_free(&scratch);
    return bytes;
}

/* Goes back from the step that matters, and then on from it, while there is room. Sets the first
 * step, and returns the one after the last. */
static size_t choose_steps(game_log *log, size_t count, size_t room)
{
    size_t first = log->game->step, end = first + 1, bytes = measure_step(log, first);
    while (first > 0 && (bytes += measure_step(log, first - 1)) <= room)
        first--;
    while (end < count && (bytes += measure_step(log, end)) <= room)
        end++;
    log->first = first;
    return end;
}

void rt_page_game(rt_page *page, const rt_game_picture *game)
{
    const rt_value *old = game->side_count == 2 ? game->sides[0].outcomes : NULL;
    const rt_value *new = game->sides[game->side_count - 1].outcomes;
    size_t count = RT_MAX(RT_MAX(rt_length(old), rt_length(new)), game->step + 1);
    game_log log = {game, rt_game_fields(page->arena, old, new, MAX_FIELDS, RT_BY_PLACE), 0};
    size_t end = choose_steps(&log, count,
                              page->out->len < PAGE_BYTES ? GAME_BYTES : GAME_BYTES_ON_A_FULL_PAGE);
    page->has_games = true;
    rt_page_put(page, "<div class=game data-first=%s>", rt_format(page->arena, "%zu", log.first));
    rt_page_timeline(page, old, new);
    rt_page_put(page, "<div class=panes><div class=log><table><thead><tr><th>step");
    for (size_t i = 0; i < game->side_count; i++)
        rt_page_put(page, "<th class=%s>%s", side_name(game, i), side_name(game, i));
    for (size_t step = log.first; step < end; step++)
        write_step(page, &log, step);
    rt_page_put(page, "</table></div></div><small><b>Bold</b> has changed since the step before.");
    if (game->side_count == 2)
        rt_page_put(page, " <span class=differs>Shaded</span> differs between the sides.");
    if (game->side_count == 2 && game->has_choices && end > game->step + 1)
        rt_page_put(page, " After step %d, the new side's moves may differ from those shown.",
                    (int64_t)game->step);
    if (end - log.first < count)
        rt_page_put(page, " Of %d steps, only %d to %d are shown.", (int64_t)count,
                    (int64_t)log.first, (int64_t)end - 1);
    if (log.fields.count == MAX_FIELDS)
        rt_page_put(page, " At most %d fields are shown.", (int64_t)MAX_FIELDS);
    rt_page_put(page, "</small></div>");
}

/* The log is the only copy of the game on the page. Its first step has a row for every field, and
 * each later one for those that changed on either side, so a long game stays small. The scripts add
 * those rows up to show the whole position after any step. */
#include "report/html/page.h"

#include "model/fields.h"
#include "report/html/board.h"
#include "report/html/game_fields.h"
#include "wording/contrast.h"
#include "wording/input.h"

enum { CELL_WIDTH = 120, SMALL_STATE = 24 }; /* in characters, and in fields */
enum { PAGE_BYTES = 2 << 20 };               /* past which a page is full */

typedef struct {
    size_t fields, bytes;
} game_room;

static const game_room ROOM = {1500, 256 << 10}, ROOM_ON_A_FULL_PAGE = {300, 16 << 10};

typedef struct {
    const rt_game_picture *game;
    rt_game_layout layout;
    size_t first; /* the first step in the log */
} game_log;

/* One field after one step. With one side, each pair has the same twice. */
typedef struct {
    const rt_game_field *field;
    const rt_value *now[2], *before[2];
    bool changed[2];
    bool differs, is_ignored, is_blamed;
    bool is_gone; /* neither side has it, or on both it has come to hold other fields */
} field_state;

static const char *side_name(const rt_game_picture *game, size_t side)
{
    return game->side_count == 1 ? "value" : side ? "new" : "old";
}

static int64_t step_number(const rt_game_picture *game, size_t step)
{
    return (int64_t)(game->first_step + step);
}

static bool has_ended(const rt_game_picture *game, size_t side, size_t step)
{
    return side < game->side_count && step >= rt_length(game->sides[side].outcomes);
}

static bool do_both_play(const rt_game_picture *game, size_t step)
{
    return game->side_count == 2 && !has_ended(game, 0, step) && !has_ended(game, 1, step);
}

static const rt_value *field_at(const rt_game_side *side, size_t step, rt_str path)
{
    const rt_value *outcome = rt_game_outcome(side, step);
    return outcome ? rt_path_get(outcome, path) : NULL;
}

static bool are_gone(const rt_game_field *field, const rt_value *const values[2])
{
    size_t holders = 0;
    for (size_t i = 0; i < 2 && !field->is_board_row; i++)
        holders += values[i] && values[i]->type >= RT_LIST && values[i]->count;
    return holders == 2 || (!values[0] && !values[1]);
}

static field_state state_of(const rt_game_picture *game, size_t step, const rt_game_field *field)
{
    field_state state = {.field = field, .is_blamed = field->is_blamed && step == game->step};
    for (size_t i = 0; i < 2; i++) {
        const rt_game_side *side = &game->sides[RT_MIN(i, game->side_count - 1)];
        state.now[i] = field_at(side, step, field->path);
        state.before[i] = step ? field_at(side, step - 1, field->path) : state.now[i];
    }
    state.is_gone = are_gone(field, state.now);
    for (size_t i = 0; i < 2 && !(state.is_gone && are_gone(field, state.before)); i++)
        state.changed[i] = !rt_value_equal(state.now[i], state.before[i]);
    return state;
}

static void judge(const game_log *log, size_t step, field_state *state)
{
    const rt_str path = state->field->path;
    const rt_value *old = field_at(&log->layout.counted[0], step, path),
                   *new = field_at(&log->layout.counted[1], step, path);
    state->is_ignored = !old && !new;
    state->differs = !state->is_gone && do_both_play(log->game, step) &&
                     !rt_compare_values_agree(log->game->compared.tolerances, path, old, new);
}

static bool stands_out(const field_state *state)
{
    return state->differs || state->is_blamed;
}

/* A value is marked where it differs from the other side's, or else from what it was. */
static void write_value(rt_page *page, const field_state *state, size_t side)
{
    const rt_value *value = state->now[side], *rival = state->now[!side];
    const rt_value *other = state->differs         ? rival
                            : state->changed[side] ? state->before[side]
                                                   : NULL;
    if (state->field->is_board_row && value) {
        rt_page_board_row(page, value, other);
        return;
    }
    if (!rt_value_is(value, RT_TEXT) || !rt_value_is(other, RT_TEXT)) {
        rt_page_put(page, "%t", rt_contrast_values(page->arena, value, rival, CELL_WIDTH).first);
    } else if (state->differs || rt_value_str(value).len > CELL_WIDTH) { /* cut around the marks */
        rt_contrast shown = rt_contrast_values(page->arena, value, other, CELL_WIDTH);
        rt_page_marked(page, shown.first, shown.second);
    } else {
        rt_page_marked(page, rt_contrast_values(page->arena, value, rival, CELL_WIDTH).first,
                       rt_contrast_values(page->arena, other, other, CELL_WIDTH).first);
    }
}

static void write_name(rt_page *page, const rt_game_picture *game, size_t step, rt_str item)
{
    const char *old = rt_game_item_name(page->arena, rt_game_outcome(game->sides, step), item);
    const char *new = rt_game_item_name(
        page->arena, rt_game_outcome(&game->sides[game->side_count - 1], step), item);
    if (old[0] && new[0] && strcmp(old, new) != 0)
        rt_page_put(page, "<q>%t / %t</q>", old, new);
    else if (old[0] || new[0])
        rt_page_put(page, "<q>%t</q>", old[0] ? old : new);
}

static void write_field(rt_page *page, const rt_game_picture *game, size_t step,
                        const field_state *state, bool has_name)
{
    const rt_str path = state->field->path, item = state->field->item;
    const char *kind = state->is_gone      ? " gone"
                       : state->differs    ? " differs"
                       : state->is_blamed  ? " blamed"
                       : state->is_ignored ? " ignored"
                                           : "";
    bool is_start = !stands_out(state) && !state->changed[0] && !state->changed[1];
    bool is_row = state->field->is_board_row;
    rt_page_put(page,
                kind[0] || is_start || is_row ? "<tr class='field%s%s%s'>" : "<tr class=field>",
                kind, is_start ? " start" : "", is_row ? " row" : "");
    rt_page_put(page, item.len ? "<th><i>" : "<th>");
    rt_page_name(page, rt_str_of(rt_reveal(page->arena, item)));
    rt_page_put(page, item.len ? "</i><wbr>" : "");
    rt_page_name(
        page, rt_str_of(rt_reveal(page->arena, (rt_str){path.at + item.len, path.len - item.len})));
    if (has_name)
        write_name(page, game, step, item);
    for (size_t i = 0; i < game->side_count; i++) {
        rt_page_put(page, state->now[i] ? "<td>" : "<td class=absent>");
        rt_page_put(page, state->changed[i] ? "<b>" : "");
        write_value(page, state, i);
        rt_page_put(page, state->changed[i] ? "</b>" : "");
    }
}

/* Those that stand out come first, except in the first step, which gives each field its place. An
 * item's name stands by the first of its fields. */
static void write_fields(rt_page *page, const game_log *log, size_t step)
{
    RT_ARRAY(field_state) states = {0};
    RT_FOR_EACH (rt_game_field, field, log->layout.fields) {
        field_state state = state_of(log->game, step, field);
        if (state.changed[0] || state.changed[1] || state.is_blamed ||
            (step == log->first && !state.is_gone)) {
            judge(log, step, &state);
            *RT_PUSH(page->arena, states.at, states.count) = state;
        }
    }
    rt_str named = {0};
    for (int is_early = 1; is_early >= 0; is_early--) {
        RT_FOR_EACH (field_state, state, states) {
            if (is_early != (stands_out(state) && step != log->first))
                continue;
            write_field(page, log->game, step, state,
                        stands_out(state) || !rt_str_equal(state->field->item, named));
            named = state->field->item;
        }
    }
}

static const rt_value *input_of(const rt_game_picture *game, size_t side, size_t step)
{
    const rt_value *own = game->sides[side].inputs;
    return rt_item(own ? own : game->inputs, step);
}

/* The heading, and rows for what sets the sides apart as a whole: their moves and their endings. */
static void write_heading(rt_page *page, const rt_game_picture *game, size_t step)
{
    const bool ended[2] = {has_ended(game, 0, step), has_ended(game, 1, step)};
    bool moves_differ = do_both_play(game, step) &&
                        !rt_value_equal(input_of(game, 0, step), input_of(game, 1, step));
    rt_page_put(page, "<tr><th colspan=%d><i>%d</i> %t", (int64_t)game->side_count + 1,
                step_number(game, step),
                moves_differ ? "the sides played different moves"
                             : rt_step_input_text(page->arena, rt_item(game->inputs, step)));
    if (game->side_count == 2 && ended[0] != ended[1])
        rt_page_put(page, " <small>the %s side has ended</small>", side_name(game, ended[1]));
    if (game->is_lost && step == game->lost_at)
        rt_page_put(page, " <small>lost here</small>");
    if (step == game->step)
        rt_page_put(page, " <em>%s</em>", game->remark);
    if (moves_differ)
        rt_page_put(page, "<tr class='event differs'><th>played<td>%t<td>%t",
                    rt_step_input_text(page->arena, input_of(game, 0, step)),
                    rt_step_input_text(page->arena, input_of(game, 1, step)));
    if (!ended[0] && !ended[1])
        return;
    bool is_news = step == game->step || step == rt_length(game->sides[ended[1]].outcomes);
    rt_page_put(page, "<tr class='event%s'><th>result", is_news ? " differs" : " start");
    for (size_t i = 0; i < game->side_count; i++)
        rt_page_put(page, ended[i] ? "<td class=ended>%s" : "<td>goes on", game->sides[i].ending);
}

static void write_step(rt_page *page, const game_log *log, size_t step)
{
    rt_arena scratch = {0};
    rt_page own = {.out = page->out, .arena = &scratch};
    rt_page_put(&own, step == log->game->step ? "<tbody class=key>" : "<tbody>");
    write_heading(&own, log->game, step);
    rt_page_step_lines(&own, log->game, step);
    write_fields(&own, log, step);
    rt_page_put(&own, "</tbody>\n");
    rt_arena_free(&scratch);
}

/* Whether the step fits the room beside the `bytes` that are taken, to which it is then added. */
static bool take_step(const game_log *log, size_t step, size_t *bytes, size_t room)
{
    rt_buf markup = {0};
    write_step(&(rt_page){.out = &markup}, log, step);
    bool fits = *bytes + markup.len <= room;
    *bytes += fits ? markup.len : 0;
    rt_buf_free(&markup);
    return fits;
}

/* The step that matters, and those around it while there is room, of which those that led to it get
 * three quarters. The first step's list of all fields takes none. Sets that step, and returns the
 * one after the last. */
static size_t choose_steps(game_log *log, size_t count, size_t room)
{
    size_t first = log->game->step, end = first + 1, bytes = 0;
    log->first = SIZE_MAX;
    while (first > 0 && take_step(log, first - 1, &bytes, room / 4 * 3))
        first--;
    while (end < count && take_step(log, end, &bytes, room))
        end++;
    while (first > 0 && take_step(log, first - 1, &bytes, room))
        first--;
    log->first = first;
    return end;
}

/* Neither an ignored field nor the cell of a board is worth a chart. Of a large state, any other
 * field than those that a failure names would be one by chance. */
static void write_charts(rt_page *page, const game_log *log)
{
    rt_arena scratch = {0};
    rt_field_filter filter = {0};
    rt_value *sides[2];
    RT_FOR_EACH (rt_game_field, field, log->layout.fields)
        if (field->is_blamed && log->layout.fields.count > SMALL_STATE)
            rt_words_add(&scratch, &filter.only, field->path.at);
    for (size_t i = 0; i < log->layout.boards.count; i++)
        rt_words_add(&scratch, &filter.ignored, log->layout.boards.entries[i].key.at);
    for (size_t i = 0; i < 2; i++) {
        sides[i] = rt_value_new(&scratch, RT_LIST);
        RT_EACH (outcome, i < log->game->side_count ? log->layout.counted[i].outcomes : NULL)
            rt_list_add(&scratch, sides[i], rt_fields_keep(&scratch, outcome, &filter));
    }
    bool has_old = log->game->side_count == 2;
    rt_page_timeline(page, has_old ? sides[0] : NULL, sides[has_old], log->game->first_step);
    rt_arena_free(&scratch);
}

static void write_legend(rt_page *page, const game_log *log, size_t end, size_t count)
{
    const rt_game_picture *game = log->game;
    rt_page_put(page,
                "<small><b>Bold</b> or <mark>marked</mark> has changed since the step before.");
    if (game->side_count == 2)
        rt_page_put(page, " <span class=differs>Shaded</span> differs between the sides.");
    if (end - log->first < count)
        rt_page_put(page, " Of %d steps, only %d to %d are shown.", (int64_t)count,
                    step_number(game, log->first), step_number(game, end - 1));
    if (log->layout.left_out)
        rt_page_put(page, " Of %d fields, the %d of most interest are shown.",
                    (int64_t)(log->layout.fields.count + log->layout.left_out),
                    (int64_t)log->layout.fields.count);
    rt_page_put(page, "</small>");
}

void rt_page_game(rt_page *page, const rt_game_picture *game)
{
    const game_room room = page->out->len < PAGE_BYTES ? ROOM : ROOM_ON_A_FULL_PAGE;
    size_t count = game->step + 1;
    for (size_t i = 0; i < game->side_count; i++)
        count = RT_MAX(count, rt_length(game->sides[i].outcomes));
    rt_arena scratch = {0};
    game_log log = {game, rt_game_lay_out(&scratch, game, room.fields), 0};
    size_t end = choose_steps(&log, count, room.bytes);
    page->has_games = true;
    if (game->first_step) /* the whole game stands above it */
        rt_page_put(
            page,
            "<details class=excerpt><summary>The game from that state, from step %d</summary>",
            step_number(game, 0));
    rt_page_put(page, "<div class=game data-first=%s data-start=%s>",
                rt_format(&scratch, "%zu", game->first_step + log.first),
                rt_format(&scratch, "%zu", game->first_step));
    write_charts(page, &log);
    rt_page_put(page, "<div class=panes><div class=log><table><thead><tr><th>step");
    for (size_t i = 0; i < game->side_count; i++)
        rt_page_put(page, "<th class=%s>%s", side_name(game, i), side_name(game, i));
    for (size_t step = log.first; step < end; step++)
        write_step(page, &log, step);
    rt_page_put(page, "</table></div></div>");
    write_legend(page, &log, end, count);
    rt_page_put(page, game->first_step ? "</div></details>" : "</div>");
    rt_arena_free(&scratch);
}

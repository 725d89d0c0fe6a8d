/* What the games of `check` and `diff` share: their dice in words, and their last position. */
#include "report/results/parts.h"

#include "model/fields.h"
#include "report/game_items.h"
#include "wording/contrast.h"

#include <inttypes.h>

enum {
    FEW_DRAWS = 6,           /* of one kind in a step are not folded */
    FEWEST_SET_UP_DRAWS = 5, /* fewer fit beside their step */
    SHOWN_DRAWS = 8,         /* of a step */
    DRAWS_OF_ONLY_STEP = 24,
    DRAWS_ON_PAGE = 100
};

enum {
    SOUGHT_ITEMS = 6,       /* in a large state; more would crowd out the steps */
    WHOLE_ITEM_BYTES = 4000 /* a larger map fills a screen, so its field is shown alone */
};

/* The draws of one step that have one label, less its numbers. */
typedef struct {
    size_t count;
    const rt_value *usual; /* the value that most of them have, if there is one */
    size_t lead, usual_count;
} draw_kind;

static draw_kind *kind_of(rt_table *kinds, const rt_value *draw)
{
    rt_buf label = {0};
    rt_label_fold(&label, rt_value_str(rt_item(draw, 1)));
    rt_table_entry *entry = rt_table_put(kinds, rt_buf_str(&label));
    rt_buf_free(&label);
    return entry->value = entry->value ? entry->value : RT_NEW(kinds->arena, draw_kind, 1);
}

static const char *draw_text(rt_arena *arena, const rt_value *draw)
{
    const rt_value *n = rt_item(draw, 2);
    bool is_later = rt_value_is(n, RT_INT) && n->integer > 0 && n->integer <= UINT32_MAX;
    return rt_format(arena, "%.*s%s = %s", RT_FMT(rt_value_str(rt_item(draw, 1))),
                     is_later ? rt_format(arena, "#%" PRId64, n->integer + 1) : "",
                     rt_value_json(arena, rt_item(draw, 3)).at);
}

/* The usual value is found by Boyer and Moore's majority vote. */
static rt_table kinds_of(rt_arena *arena, const rt_value *draws)
{
    rt_table kinds = {.arena = arena};
    RT_EACH (draw, draws) {
        draw_kind *kind = kind_of(&kinds, draw);
        kind->count++;
        kind->usual = kind->lead ? kind->usual : rt_item(draw, 3);
        kind->lead =
            rt_value_equal(kind->usual, rt_item(draw, 3)) ? kind->lead + 1 : kind->lead - 1;
    }
    RT_EACH (draw, draws) {
        draw_kind *kind = kind_of(&kinds, draw);
        kind->usual_count += rt_value_equal(kind->usual, rt_item(draw, 3));
    }
    return kinds;
}

typedef enum { FOLDS_NONE, FOLDS_USUAL, FOLDS_ALL } folding;

/* In a shrunk shuffle, the few draws that are not the usual one are those that matter. */
static folding folding_of(const rt_doc *doc, const draw_kind *kind, size_t room)
{
    if (doc->is_verbose)
        return FOLDS_NONE;
    if (kind->usual_count > FEW_DRAWS && kind->count - kind->usual_count <= FEW_DRAWS)
        return FOLDS_USUAL;
    return kind->count > room ? FOLDS_ALL : FOLDS_NONE;
}

/* "hit = 0, shuffle#9 = 3, shuffle = 0 ×50, noise ×200" */
static const char *describe_draws(const rt_doc *doc, const rt_value *draws, size_t on_screen)
{
    rt_arena *arena = doc->arena;
    rt_table kinds = kinds_of(arena, draws);
    rt_words parts = {0};
    RT_EACH (draw, draws) {
        const draw_kind *kind = kind_of(&kinds, draw);
        folding folds = folding_of(doc, kind, on_screen);
        if (folds == FOLDS_NONE ||
            (folds == FOLDS_USUAL && !rt_value_equal(kind->usual, rt_item(draw, 3))))
            rt_words_add(arena, &parts, draw_text(arena, draw));
    }
    for (size_t i = 0; i < kinds.count; i++) {
        const draw_kind *kind = kinds.entries[i].value;
        const char *label = kinds.entries[i].key.at;
        folding folds = folding_of(doc, kind, on_screen);
        if (folds == FOLDS_USUAL)
            rt_words_add(arena, &parts,
                         rt_format(arena, "%s = %s ×%zu", label,
                                   rt_value_json(arena, kind->usual).at, kind->usual_count));
        else if (folds == FOLDS_ALL)
            rt_words_add(arena, &parts, rt_format(arena, "%s ×%zu", label, kind->count));
    }
    size_t shown = rt_doc_fit(doc, parts.count, on_screen, DRAWS_ON_PAGE);
    const char *text = rt_words_join(arena, (rt_words){parts.at, shown}, ", ");
    return shown < parts.count ? rt_format(arena, "%s, and %zu more", text, parts.count - shown)
                               : text;
}

rt_game_dice rt_game_dice_of(const rt_doc *doc, const rt_value *forced, size_t step_count)
{
    rt_arena *arena = doc->arena;
    rt_value **lists = RT_NEW(arena, rt_value *, step_count);
    RT_EACH (draw, forced) {
        const rt_value *step = rt_item(draw, 0);
        if (!rt_value_is(step, RT_INT) || (uint64_t)step->integer >= step_count ||
            !rt_item(draw, 3))
            continue;
        rt_value **list = &lists[step->integer];
        rt_list_add(arena, *list = *list ? *list : rt_value_new(arena, RT_LIST), draw);
    }
    rt_game_dice dice = {RT_NEW(arena, const char *, step_count), NULL};
    size_t most_later = 0, on_screen = step_count == 1 ? DRAWS_OF_ONLY_STEP : SHOWN_DRAWS;
    for (size_t step = 0; step < step_count; step++) {
        dice.by_step[step] = lists[step] ? describe_draws(doc, lists[step], on_screen) : NULL;
        most_later = step ? RT_MAX(most_later, rt_length(lists[step])) : 0;
    }
    if (step_count > 1 && rt_length(lists[0]) >= RT_MAX(FEWEST_SET_UP_DRAWS, 2 * most_later + 1)) {
        dice.set_up = dice.by_step[0];
        dice.by_step[0] = NULL;
    }
    return dice;
}

void rt_doc_set_up(rt_block *section, rt_game_dice dice)
{
    if (dice.set_up)
        rt_doc_wrapped(rt_doc_row(section, RT_LABEL_WIDTH, "set-up"), dice.set_up);
}

const bool *rt_game_key_steps(rt_arena *arena, const rt_value *key_steps, size_t step_count)
{
    bool *is_key = RT_NEW(arena, bool, step_count);
    RT_EACH (step, key_steps)
        if (step->type == RT_INT && (uint64_t)step->integer < step_count)
            is_key[step->integer] = true;
    return is_key;
}

/* Of a list that may be NULL or short. */
static const rt_value *items_between(rt_arena *arena, const rt_value *list, size_t first,
                                     size_t end)
{
    rt_value *part = list ? rt_value_new(arena, RT_LIST) : NULL;
    for (size_t i = first; i < RT_MIN(end, rt_length(list)); i++)
        rt_list_add(arena, part, rt_item(list, i));
    return part;
}

/* The value at `path` in the map, or in a map within it. Its whole path is appended to `place`. */
static const rt_value *find_within(const rt_value *map, rt_str path, rt_buf *place)
{
    if (map->type != RT_MAP)
        return NULL;
    const rt_value *found = rt_path_get(map, path);
    if (found)
        rt_buf_printf(place, "%s%.*s", place->len ? "." : "", RT_FMT(path));
    for (size_t i = 0; i < map->count && !found; i++) {
        size_t len = rt_path_push_key(place, map->members[i].key);
        found = find_within(map->members[i].value, path, place);
        place->len = found ? place->len : len;
    }
    return found;
}

/* Adds "PATH: VALUE" for what the state has at an outcome's path, and returns whether it did.
 * Either may hold the other's fields under further keys. */
static bool add_part(rt_block *row, const rt_value *state, rt_str path)
{
    rt_arena *arena = row->doc->arena;
    rt_buf place = {0};
    const rt_value *part = NULL;
    for (size_t at = 0; at < path.len && !part; at++)
        if (at == 0 || path.at[at - 1] == '.')
            part = find_within(state, (rt_str){path.at + at, path.len - at}, &place);
    bool is_shown = part && rt_value_json(arena, part).len <= WHOLE_ITEM_BYTES;
    if (is_shown)
        rt_doc_wrapped(row, rt_format(arena, "%s: %s", rt_reveal(arena, rt_buf_str(&place)),
                                      rt_reveal_value(arena, part, SIZE_MAX)));
    rt_buf_free(&place);
    return is_shown;
}

/* Before a state that is cut short come its items that hold the outcome's `fields`. */
static void add_state(rt_block *row, const rt_value *state, const rt_value *outcome,
                      rt_words fields)
{
    rt_table judged = {.arena = row->doc->arena}, sought = judged;
    bool is_cut = outcome && !rt_doc_value_fits(row->doc, state);
    for (size_t i = 0; is_cut && i < fields.count && sought.count < SOUGHT_ITEMS; i++) {
        const rt_str path = rt_str_of(fields.at[i]), item = rt_game_item_of(&judged, outcome, path);
        if (rt_table_get(&sought, item))
            continue;
        bool is_whole = add_part(row, state, item);
        if (!is_whole)
            add_part(row, state, path);
        rt_table_put(&sought, is_whole ? item : path)->value = row;
    }
    rt_doc_value(row, state);
}

void rt_doc_position(rt_block *section, const rt_position *position, const rt_game_picture *whole,
                     rt_words fields)
{
    rt_arena *arena = section->doc->arena;
    size_t first = position ? (size_t)position->step : 0, end = whole->step + 1;
    if (first == 0 || first >= end || end > rt_length(whole->inputs))
        return;
    rt_game_picture *game = RT_NEW(arena, rt_game_picture, 1);
    *game = *whole;
    game->inputs = items_between(arena, whole->inputs, first, end);
    game->first_step = first;
    game->step -= first;
    game->is_lost &= whole->lost_at >= first;
    game->lost_at -= game->is_lost ? first : 0;
    rt_game_dice dice = rt_game_dice_of(section->doc, position->forced, end - first);
    game->draws = dice.by_step;
    game->draws[0] = dice.set_up ? dice.set_up : game->draws[0];
    game->is_key = whole->is_key + first;
    game->changes = whole->changes ? whole->changes + first : NULL;
    for (size_t side = 0; side < whole->side_count; side++) {
        rt_game_side *it = &game->sides[side];
        it->outcomes = items_between(arena, it->outcomes, first, end);
        it->notes = items_between(arena, it->notes, first, end);
        it->draws = items_between(arena, it->draws, first, end);
        it->inputs = items_between(arena, it->inputs, first, end);
    }
    rt_doc_line(rt_doc_row(section, RT_LABEL_WIDTH, "in short"), RT_PLAIN,
                "the same happens from the state that was saved before step %zu", first);
    add_state(rt_doc_row(section, RT_LABEL_WIDTH, "state"), position->state,
              rt_game_outcome(whole->sides, whole->step), fields);
    rt_doc_add(rt_doc_row(section, RT_LABEL_WIDTH, ""), RT_GAME, 0)->game = game;
}

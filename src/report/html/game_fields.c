/* Each rank lists its fields as they are met, so the first to differ is of greatest interest. */
#include "report/html/game_fields.h"

#include "model/changes.h"
#include "report/html/board.h"

typedef enum { MATTERS, ON_BOARD, DIFFERS, CHANGES, STAYS, RANKS } field_rank;

typedef struct {
    rt_arena *arena;
    rt_table all; /* of paths, each with the outcome in which it was met */
    rt_table ranks[RANKS];
    rt_table items;  /* of the paths of maps, each with itself if it is an item */
    rt_table blamed; /* the paths that the failure names */
    rt_table boards;
    rt_buf path;
} field_lists;

static field_lists empty_lists(rt_arena *arena, rt_table boards)
{
    field_lists lists = {.arena = arena,
                         .all.arena = arena,
                         .items.arena = arena,
                         .blamed.arena = arena,
                         .boards = boards};
    for (field_rank rank = MATTERS; rank < RANKS; rank++)
        lists.ranks[rank].arena = arena;
    return lists;
}

/* Adds the fields of the value, which the outcome has at `lists->path`. */
static void add_fields(field_lists *lists, const rt_value *outcome, const rt_value *value,
                       field_rank rank)
{
    rt_buf *path = &lists->path;
    rt_str row = rt_board_row_path(&lists->boards, rt_buf_str(path));
    bool is_map = rt_value_is(value, RT_MAP);
    size_t parts = row.len ? 0 : is_map ? value->count : rt_length(value);
    for (size_t i = 0; i < parts; i++) {
        size_t len =
            is_map ? rt_path_push_key(path, value->members[i].key) : rt_path_push_index(path, i);
        add_fields(lists, outcome, is_map ? value->members[i].value : value->items[i], rank);
        path->len = len;
    }
    if (parts || !value || path->len == 0)
        return;
    rt_table_entry *field = rt_table_put(&lists->all, row.len ? row : rt_buf_str(path));
    field->value = field->value ? field->value : (void *)outcome;
    rt_table_put(&lists->ranks[row.len ? RT_MIN(rank, ON_BOARD) : rank], field->key);
}

static void add_path(field_lists *lists, const rt_value *const outcomes[2], rt_str path,
                     field_rank rank)
{
    rt_buf_add(&lists->path, path);
    for (size_t i = 0; i < 2; i++)
        add_fields(lists, outcomes[i], outcomes[i] ? rt_path_get(outcomes[i], path) : NULL, rank);
    lists->path.len = 0;
}

static rt_field_changes changes_between(rt_arena *arena, const rt_value *a, const rt_value *b)
{
    return a && b ? rt_value_changes(arena, a, b) : (rt_field_changes){0};
}

static void add_changed(field_lists *lists, const rt_value *a, const rt_value *b, field_rank rank)
{
    rt_arena scratch = {0};
    const rt_field_changes changes = changes_between(&scratch, a, b);
    RT_FOR_EACH (rt_field_change, change, changes)
        add_path(lists, (const rt_value *[]){a, b}, rt_str_of(change->path), rank);
    rt_arena_free(&scratch);
}

/* What differs is judged by the `counted` outcomes. */
static void add_game(field_lists *lists, const rt_value *const sides[2],
                     const rt_value *const counted[2])
{
    for (size_t i = 0; i < 2; i++)
        add_fields(lists, rt_item(sides[i], 0), rt_item(sides[i], 0), STAYS);
    for (size_t step = 0; step < RT_MAX(rt_length(sides[0]), rt_length(sides[1])); step++) {
        for (size_t i = 0; i < 2; i++)
            add_changed(lists, rt_item(sides[i], step), rt_item(sides[i], step + 1), CHANGES);
        add_changed(lists, rt_item(counted[0], step), rt_item(counted[1], step), DIFFERS);
    }
}

/* The field, and then the rest of its item, unless that is among those `added` already. */
static void add_item(field_lists *lists, const rt_value *const outcomes[2], rt_str path,
                     rt_table *added)
{
    bool is_new = outcomes[RT_AFTER] && rt_path_get(outcomes[RT_AFTER], path);
    rt_str item = rt_game_item_of(&lists->items, outcomes[is_new], path);
    size_t known = added->count;
    add_path(lists, outcomes, path, MATTERS);
    rt_table_put(added, item);
    if (item.len && added->count > known)
        add_path(lists, outcomes, item, MATTERS);
}

/* The items of the fields that the failure names, and of those that differ in the `counted`. */
static void add_items(field_lists *lists, const char *failure, const rt_value *const outcomes[2],
                      const rt_value *const counted[2], size_t most)
{
    rt_table added = {.arena = lists->arena};
    const rt_words blamed = rt_game_blamed_fields(lists->arena, failure, outcomes[RT_AFTER]);
    for (size_t i = 0; i < blamed.count; i++) {
        const rt_str path = rt_str_of(blamed.at[i]);
        rt_str row = rt_board_row_path(&lists->boards, path);
        rt_table_put(&lists->blamed, row.len ? row : path)->value = lists;
        add_item(lists, outcomes, path, &added);
    }
    const rt_field_changes changes = changes_between(lists->arena, counted[0], counted[1]);
    for (size_t i = 0; i < changes.count && lists->ranks[MATTERS].count < most; i++)
        add_item(lists, outcomes, rt_str_of(changes.at[i].path), &added);
}

static rt_table choose(const field_lists *lists, rt_arena *arena, size_t most)
{
    rt_table chosen = {.arena = arena};
    for (field_rank rank = MATTERS; rank < RANKS; rank++)
        for (size_t i = 0; i < lists->ranks[rank].count && chosen.count < most; i++)
            rt_table_put(&chosen, lists->ranks[rank].entries[i].key)->value = arena;
    return chosen;
}

static rt_game_side counted_side(rt_arena *arena, const rt_game_picture *game, size_t side)
{
    rt_value *outcomes = rt_value_new(arena, RT_LIST);
    RT_EACH (outcome, game->sides[RT_MIN(side, game->side_count - 1)].outcomes)
        rt_list_add(arena, outcomes, rt_fields_keep(arena, outcome, &game->compared.fields));
    return (rt_game_side){.outcomes = outcomes};
}

rt_game_layout rt_game_lay_out(rt_arena *arena, const rt_game_picture *game, size_t most)
{
    rt_game_layout layout = {
        .boards = rt_game_boards(arena, game),
        .counted = {counted_side(arena, game, 0), counted_side(arena, game, 1)}};
    const rt_game_side *old = game->sides, *new = old + game->side_count - 1;
    size_t step = game->step, old_step = step - (old == new &&step > 0);
    rt_arena scratch = {0};
    field_lists lists = empty_lists(&scratch, layout.boards);
    add_game(&lists, (const rt_value *[]){old == new ? NULL : old->outcomes, new->outcomes},
             (const rt_value *[]){layout.counted[0].outcomes, layout.counted[1].outcomes});
    add_items(&lists, game->failure,
              (const rt_value *[]){rt_game_outcome(old, old_step), rt_game_outcome(new, step)},
              (const rt_value *[]){rt_game_outcome(&layout.counted[0], old_step),
                                   rt_game_outcome(&layout.counted[1], step)},
              most);

    const rt_table chosen = choose(&lists, &scratch, most);
    for (size_t i = 0; i < lists.all.count; i++) {
        const rt_table_entry *entry = &lists.all.entries[i];
        if (!rt_table_get(&chosen, entry->key))
            continue;
        rt_str path = rt_str_copy(arena, entry->key);
        *RT_PUSH(arena, layout.fields.at, layout.fields.count) =
            (rt_game_field){path, rt_game_item_of(&lists.items, entry->value, path),
                            rt_board_row_path(&layout.boards, path).len > 0,
                            rt_table_get(&lists.blamed, path) != NULL};
    }
    layout.left_out = lists.all.count - chosen.count;
    rt_buf_free(&lists.path);
    rt_arena_free(&scratch);
    return layout;
}

rt_words rt_game_fields(rt_arena *arena, const rt_value *old, const rt_value *new, size_t most)
{
    rt_arena scratch = {0};
    const rt_value *const sides[2] = {old, new};
    field_lists lists = empty_lists(&scratch, (rt_table){0});
    add_game(&lists, sides, sides);
    const rt_table chosen = choose(&lists, arena, most);
    rt_words paths = {0};
    for (size_t i = 0; i < chosen.count; i++)
        rt_words_add(arena, &paths, chosen.entries[i].key.at);
    rt_buf_free(&lists.path);
    rt_arena_free(&scratch);
    return paths;
}

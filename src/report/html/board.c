/* The page has only the rows, as fields. assets/position.js lays them out as a grid. */
#include "report/html/board.h"

#include "core/lookup.h"
#include "model/fields.h"
#include "wording/characters.h"
#include "wording/contrast.h"

/* Texts of two characters are more often cards or squares than rows. The largest board is as much
 * as can be read on a page, and a longer text in a cell makes its list a table. */
enum { SHORTEST_LIST = 2, SHORTEST_TEXT = 3, LONGEST_SIDE = 128, CELL_BYTES = 24 };

/* 0 if it cannot be a row. */
static size_t row_length(const rt_value *row)
{
    size_t length = 0;
    for (rt_str rest = rt_value_str(row); rest.len; length++) {
        size_t len = rt_character_length(rest);
        rest = (rt_str){rest.at + len, rest.len - len};
    }
    RT_EACH (cell, row)
        if (cell->type == RT_LIST || cell->type == RT_MAP || rt_value_str(cell).len > CELL_BYTES)
            return 0;
    length += rt_length(row);
    return length >= (row->type == RT_TEXT ? SHORTEST_TEXT : SHORTEST_LIST) &&
                   length <= LONGEST_SIDE
               ? length
               : 0;
}

static bool is_board(const rt_value *value)
{
    size_t rows = rt_length(value);
    size_t width = rows >= SHORTEST_LIST && rows <= LONGEST_SIDE ? row_length(value->items[0]) : 0;
    for (size_t i = 1; width && i < rows; i++)
        if (value->items[i]->type != value->items[0]->type || row_length(value->items[i]) != width)
            return false;
    return width > 0;
}

/* Before it is set up, it may be absent, null or empty. */
static bool is_always_board(const rt_game_picture *game, rt_str path)
{
    for (size_t side = 0; side < game->side_count; side++) {
        RT_EACH (outcome, game->sides[side].outcomes) {
            const rt_value *value = rt_path_get(outcome, path);
            if (rt_length(value) && !is_board(value))
                return false;
        }
    }
    return true;
}

static void find_boards(rt_table *boards, const rt_game_picture *game, const rt_value *value,
                        rt_buf *path)
{
    enum { MOST_BOARDS = 16 }; /* more are the parts of items, such as each unit's route */
    if (is_board(value)) {
        if (boards->count < MOST_BOARDS && is_always_board(game, rt_buf_str(path)))
            rt_table_put(boards, rt_buf_str(path))->value = boards->arena;
        return;
    }
    bool is_map = rt_value_is(value, RT_MAP);
    for (size_t i = 0; i < (is_map ? value->count : rt_length(value)); i++) {
        size_t len =
            is_map ? rt_path_push_key(path, value->members[i].key) : rt_path_push_index(path, i);
        find_boards(boards, game, is_map ? value->members[i].value : value->items[i], path);
        path->len = len;
    }
}

rt_table rt_game_boards(rt_arena *arena, const rt_game_picture *game)
{
    rt_table boards = {.arena = arena};
    rt_buf path = {0};
    for (size_t side = 0; side < game->side_count; side++)
        find_boards(&boards, game, rt_game_outcome(&game->sides[side], game->step), &path);
    rt_buf_free(&path);
    return boards;
}

/* The path less its last index, or empty if it does not end in one. */
static rt_str list_path(rt_str path)
{
    size_t len = path.len && path.at[path.len - 1] == ']' ? path.len - 1 : 0;
    while (len && path.at[len] != '[')
        len--;
    return (rt_str){path.at, len};
}

rt_str rt_board_row_path(const rt_table *boards, rt_str path)
{
    for (int depth = 0; depth < 2 && path.len; depth++, path = list_path(path))
        if (rt_table_get(boards, list_path(path)))
            return path;
    return (rt_str){0};
}

/* A space is an empty cell, and needs no escape. */
static rt_str cell_text(rt_arena *arena, rt_str text)
{
    return rt_str_is(text, " ") ? text : rt_str_of(rt_reveal(arena, text));
}

/* A text has no quotes, unless it is to be told from a number or the like in the same cell. */
static rt_texts cells_of(rt_arena *arena, const rt_value *row, const rt_value *other)
{
    rt_texts cells = {0};
    for (rt_str rest = rt_value_str(row); rest.len;) {
        size_t len = rt_character_length(rest);
        *RT_PUSH(arena, cells.at, cells.count) = cell_text(arena, (rt_str){rest.at, len});
        rest = (rt_str){rest.at + len, rest.len - len};
    }
    RT_EACH (cell, row) {
        const rt_value *rival = rt_item(other, cell_at);
        bool is_bare = cell->type == RT_TEXT &&
                       !(rival && rt_str_equal(rt_value_json(arena, rival), rt_value_str(cell)));
        *RT_PUSH(arena, cells.at, cells.count) =
            is_bare ? cell_text(arena, rt_value_str(cell))
                    : rt_str_of(rt_reveal_value(arena, cell, SIZE_MAX));
    }
    return cells;
}

void rt_page_board_row(rt_page *page, const rt_value *row, const rt_value *other)
{
    rt_arena scratch = {0};
    const rt_texts cells = cells_of(&scratch, row, other), others = cells_of(&scratch, other, row);
    bool has_tabs = !rt_value_is(row, RT_TEXT);
    uint32_t code;
    RT_FOR_EACH (rt_str, cell, cells)
        has_tabs |= rt_utf8_decode(*cell, &code) < cell->len;
    for (size_t i = 0; i < cells.count; i++) {
        bool is_marked = other && (i >= others.count || !rt_str_equal(cells.at[i], others.at[i]));
        rt_page_put(page, i && has_tabs ? "\t" : "");
        rt_page_put(page, is_marked ? "<mark>%T</mark>" : "%T", cells.at[i]);
    }
    rt_arena_free(&scratch);
}

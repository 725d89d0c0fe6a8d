/* Each rank lists its fields as they are met, so the first to differ is of greatest interest. */
#include "report/html/game_fields.h"

#include "core/table.h"
#include "model/changes.h"
#include "model/fields.h"

typedef enum { DIFFERS, CHANGES, STAYS, RANKS } field_rank;

typedef struct {
    rt_table all, ranks[RANKS]; /* of paths. In `all`, one that has been chosen has a value */
    rt_buf path;
} field_lists;

static void add_fields(field_lists *fields, const rt_value *value, field_rank rank)
{
    rt_buf *path = &fields->path;
    bool is_map = rt_value_is(value, RT_MAP);
    size_t parts = is_map ? value->count : rt_length(value);
    for (size_t i = 0; i < parts; i++) {
        size_t len =
            is_map ? rt_path_push_key(path, value->members[i].key) : rt_path_push_index(path, i);
        add_fields(fields, is_map ? value->members[i].value : value->items[i], rank);
        path->len = len;
    }
    if (parts || !value || path->len == 0)
        return;
    rt_table_put(&fields->all, rt_buf_str(path));
    rt_table_put(&fields->ranks[rank], rt_buf_str(path));
}

static void add_changed(field_lists *fields, const rt_value *a, const rt_value *b, field_rank rank)
{
    if (!a || !b)
        return;
    rt_field_changes changes = rt_value_changes(fields->all.arena, a, b);
    RT_FOR_EACH (rt_field_change, change, changes) {
        rt_buf_puts(&fields->path, change->path);
        add_fields(fields, change->values[RT_BEFORE], rank);
        add_fields(fields, change->values[RT_AFTER], rank);
        fields->path.len = 0;
    }
}

rt_words rt_game_fields(rt_arena *arena, const rt_value *old, const rt_value *new, size_t most,
                        rt_field_order order)
{
    rt_arena scratch = {0};
    field_lists fields = {.all.arena = &scratch};
    for (field_rank rank = DIFFERS; rank < RANKS; rank++)
        fields.ranks[rank].arena = &scratch;
    add_fields(&fields, rt_item(old, 0), STAYS);
    add_fields(&fields, rt_item(new, 0), STAYS);
    for (size_t step = 0; step < RT_MAX(rt_length(old), rt_length(new)); step++) {
        add_changed(&fields, rt_item(old, step), rt_item(new, step), DIFFERS);
        add_changed(&fields, rt_item(old, step), rt_item(old, step + 1), CHANGES);
        add_changed(&fields, rt_item(new, step), rt_item(new, step + 1), CHANGES);
    }

    rt_words paths = {0};
    for (field_rank rank = DIFFERS; rank < RANKS; rank++) {
        for (size_t i = 0; i < fields.ranks[rank].count && paths.count < most; i++) {
            rt_table_entry *field = rt_table_put(&fields.all, fields.ranks[rank].entries[i].key);
            if (!field->value)
                rt_words_add(arena, &paths,
                             field->value = (char *)rt_str_copy(arena, field->key).at);
        }
    }
    for (size_t i = 0, at = 0; order == RT_BY_PLACE && i < fields.all.count; i++)
        if (fields.all.entries[i].value)
            paths.at[at++] = fields.all.entries[i].value;
    rt_buf_free(&fields.path);
    rt_arena_free(&scratch);
    return paths;
}

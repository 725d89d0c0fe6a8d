/* Choosing what each cell is to be told apart from. */
#include "report/results/diff/cells.h"

static size_t shared_length(const char *a, const char *b)
{
    size_t len = 0;
    while (a[len] && a[len] == b[len])
        len++;
    return len;
}

const char *rt_diff_change_name(rt_arena *arena, const rt_diff_example *example,
                                const rt_field_change *change)
{
    const char *path = change->path, *rival = NULL;
    RT_FOR_EACH (rt_field_change, other, example->changes) {
        bool is_opposite = (!change->values[RT_BEFORE] && !other->values[RT_AFTER]) ||
                           (!change->values[RT_AFTER] && !other->values[RT_BEFORE]);
        if (is_opposite &&
            (!rival || shared_length(path, other->path) > shared_length(path, rival)))
            rival = other->path;
    }
    return rt_contrast_texts(arena, rt_str_of(path), rt_str_of(rival ? rival : path), SIZE_MAX)
        .first;
}

rt_contrast rt_diff_draw_cells(rt_arena *arena, const rt_diff_draw *draw)
{
    const char *old = draw->rolls[RT_BEFORE], *new = draw->rolls[RT_AFTER];
    return rt_contrast_texts(arena, rt_str_of(old ? old : "not rolled"),
                             rt_str_of(new ? new : "not rolled"), SIZE_MAX);
}

const char *rt_diff_odds_value(rt_arena *arena, const rt_diff_group *group,
                               const rt_diff_odds_row *row, size_t width)
{
    const rt_diff_odds_row *rival = row;
    if (row > group->odds.at && strcmp(row[-1].field, row->field) == 0)
        rival = row - 1;
    else if (row + 1 < group->odds.at + group->odds.count && strcmp(row[1].field, row->field) == 0)
        rival = row + 1;
    return rival == row ? rt_reveal_value(arena, row->value, width)
                        : rt_contrast_values(arena, row->value, rival->value, width).first;
}

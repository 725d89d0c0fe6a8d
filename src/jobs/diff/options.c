/* An option is known by its choice, its value, and whether it is gained. */
#include "jobs/diff/options.h"

#include "core/limits.h"

#include <stdlib.h>

static void add(rt_option_tally *tally, rt_str key, rt_diff_option option)
{
    rt_arena *arena = tally->by_key.arena;
    rt_diff_option *known = rt_table_get(&tally->by_key, key);
    if (known) {
        known->count += option.count;
    } else if (tally->by_key.count == RT_MAX_GROUP_OPTIONS) {
        tally->is_full = true;
    } else {
        rt_table_put(&tally->by_key, key)->value = known = RT_NEW(arena, rt_diff_option, 1);
        *known =
            (rt_diff_option){rt_str_copy(arena, option.choice), rt_value_copy(arena, option.option),
                             option.is_gained, option.count};
    }
}

void rt_options_count(rt_option_tally *tally, rt_arena *scratch, rt_move_changes changes,
                      bool is_sampled)
{
    RT_FOR_EACH (rt_move_change, change, changes) {
        for (int is_gained = 0; is_gained < 2; is_gained++) {
            RT_EACH (option, is_gained ? change->gained : change->lost) {
                const char *key =
                    rt_format(scratch, "%d%s %.*s", is_gained, rt_value_json(scratch, option).at,
                              RT_FMT(change->name));
                add(tally, rt_str_of(key),
                    (rt_diff_option){change->name, option, is_gained, is_sampled});
            }
        }
    }
}

void rt_options_merge(rt_option_tally *into, const rt_option_tally *from)
{
    for (size_t i = 0; i < from->by_key.count; i++)
        add(into, from->by_key.entries[i].key, *(rt_diff_option *)from->by_key.entries[i].value);
    into->is_full |= from->is_full;
}

static int compare_entries(const void *left, const void *right)
{
    const rt_table_entry *a = left, *b = right;
    const rt_diff_option *first = a->value, *second = b->value;
    return first->count != second->count ? (first->count > second->count ? -1 : 1)
                                         : strcmp(a->key.at, b->key.at);
}

rt_diff_options rt_options_list(rt_arena *arena, const rt_option_tally *tally,
                                rt_move_changes example)
{
    rt_option_tally all = {.by_key.arena = arena};
    rt_options_merge(&all, tally);
    rt_options_count(&all, arena, example, false);
    if (all.by_key.count)
        qsort(all.by_key.entries, all.by_key.count, sizeof *all.by_key.entries, compare_entries);
    rt_diff_options list = {0};
    for (size_t i = 0; i < all.by_key.count; i++)
        *RT_PUSH(arena, list.at, list.count) = *(rt_diff_option *)all.by_key.entries[i].value;
    return list;
}

const char *rt_options_title(rt_arena *arena, rt_diff_options options,
                             const rt_move_change *example)
{
    rt_value *gained = rt_value_new(arena, RT_LIST), *lost = rt_value_new(arena, RT_LIST);
    RT_FOR_EACH (rt_diff_option, it, options)
        if (rt_str_equal(it->choice, example->name))
            rt_list_add(arena, it->is_gained ? gained : lost, it->option);
    const rt_move_change all = {example->name, gained, lost};
    return rt_format(arena, "moves: %s",
                     rt_move_change_describe(arena, gained->count + lost->count ? &all : example));
}

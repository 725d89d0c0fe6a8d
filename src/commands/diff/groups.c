/* A difference is grouped by its cause among the draws if it has one, and otherwise by the fields
 * that changed. One change may spread to any subset of the fields that depend on it, so when a rule
 * has many groups, those whose fields include another's are folded into it. */
#include "commands/diff/groups.h"

#include <stdlib.h>

enum { FEW_GROUPS = 4, MANY_GROUPS = 8, MAX_FIELDS = 64, TITLE_FIELDS = 6 };

static bool is_grouped_by_draw(const rt_difference *difference)
{
    return difference->has_cause || difference->kind == RT_DRAWS;
}

void rt_group_key(rt_buf *key, rt_str rule, const rt_difference *difference)
{
    key->len = 0;
    rt_buf_add(key, rule);
    rt_buf_putc(key, '\0');
    rt_buf_putc(key, (char)difference->kind);
    if (is_grouped_by_draw(difference)) {
        const rt_draw *const *draws = difference->draw.draws;
        rt_buf_putc(key, (char)('a' + difference->draw.kind));
        rt_label_fold(key, (draws[RT_BEFORE] ? draws[RT_BEFORE] : draws[RT_AFTER])->label);
        return;
    }
    rt_buf_putc(key, (char)(difference->at_fault[RT_BEFORE] + 2 * difference->at_fault[RT_AFTER]));
    for (size_t i = 0; i < difference->fields.count; i++)
        rt_buf_add(key, (rt_str){difference->fields.at[i], strlen(difference->fields.at[i]) + 1});
}

static rt_group *group_at(const rt_groups *groups, size_t index)
{
    return groups->by_key.entries[index].value;
}

static void add_fields(rt_arena *arena, rt_words *fields, rt_words more)
{
    for (size_t i = 0; i < more.count && fields->count < MAX_FIELDS; i++)
        rt_words_add_once(arena, fields, rt_str_of(more.at[i]));
}

static rt_group *new_group(rt_groups *groups, rt_str key, rt_str rule,
                           const rt_difference *difference)
{
    rt_arena *arena = groups->by_key.arena;
    rt_table_entry *entry = rt_table_put(&groups->by_key, key);
    rt_group *group = entry->value = RT_NEW(arena, rt_group, 1);
    group->id = (uint8_t)groups->by_key.count;
    group->key = entry->key;
    group->rule = rt_str_copy(arena, rule);
    group->kind = difference->kind;
    group->is_overflow = key.len == 0;
    if (group->is_overflow)
        return group;
    if (is_grouped_by_draw(difference))
        group->draw = rt_draw_change_describe(arena, &difference->draw);
    else
        memcpy(group->at_fault, difference->at_fault, sizeof group->at_fault);
    add_fields(arena, &group->own_fields, difference->fields);
    return group;
}

static bool is_subset(rt_words some, rt_words all)
{
    for (size_t i = 0; i < some.count; i++)
        if (!rt_words_have(all, rt_str_of(some.at[i])))
            return false;
    return true;
}

static bool is_foldable(const rt_group *group, rt_str rule)
{
    return group->kind == RT_OUTCOME && !group->draw && group->own_fields.count &&
           rt_str_equal(group->rule, rule);
}

/* Of the groups whose fields are all among these, the one with the fewest, and then the largest. */
static rt_group *find_root(const rt_groups *groups, rt_str rule, rt_words fields)
{
    rt_group *best = NULL;
    for (size_t i = 0; i < groups->by_key.count; i++) {
        rt_group *group = group_at(groups, i);
        if (!is_foldable(group, rule) || !is_subset(group->own_fields, fields))
            continue;
        if (!best || group->own_fields.count < best->own_fields.count ||
            (group->own_fields.count == best->own_fields.count && group->count > best->count))
            best = group;
    }
    return best;
}

void rt_group_set_example(rt_group *group, const rt_trace *old, const rt_trace *new)
{
    rt_arena fresh = {0}; /* the traces may be in the group's own arena */
    rt_trace copies[2] = {rt_trace_copy(&fresh, old), rt_trace_copy(&fresh, new)};
    rt_arena_free(&group->arena);
    group->arena = fresh;
    memcpy(group->example, copies, sizeof copies);
}

/* An example that both sides play to its end comes first, and then the shortest input. */
static bool is_better_example(const rt_group *group, const rt_trace *old, const rt_trace *new)
{
    const rt_trace *held = group->example;
    bool is_whole = old->status == RT_OK && new->status == RT_OK;
    if (is_whole != (held[RT_BEFORE].status == RT_OK && held[RT_AFTER].status == RT_OK))
        return is_whole;
    return old->scenario.given.len + old->scenario.steps.len <
           held->scenario.given.len + held->scenario.steps.len;
}

rt_group *rt_groups_add(rt_groups *groups, rt_arena *scratch, const rt_difference *difference,
                        const rt_trace *old, const rt_trace *new, bool hunted)
{
    rt_str rule = old->scenario.rule;
    rt_group_key(&groups->key, rule, difference);
    rt_str key = rt_buf_str(&groups->key);
    rt_group *group = rt_table_get(&groups->by_key, key);
    if (!group && groups->by_key.count >= RT_MAX_GROUPS) {
        if (difference->kind == RT_OUTCOME && !difference->has_cause)
            group = find_root(groups, rule, difference->fields);
        if (!group)
            group = rt_table_get(&groups->by_key, key = RT_STR(""));
    }
    if (!group)
        group = new_group(groups, key, rule, difference);

    bool is_first = group->count + group->hunted == 0;
    if (is_first ||
        (!hunted && rt_str_equal(key, group->key) && is_better_example(group, old, new))) {
        rt_group_set_example(group, old, new);
        group->example_is_hunted = hunted;
    }
    if (group->draw && !group->draw_varies)
        group->draw_varies =
            strcmp(group->draw, rt_draw_change_describe(scratch, &difference->draw)) != 0;
    add_fields(groups->by_key.arena, &group->fields, difference->fields);
    if (!hunted && group->count < RT_GROUP_MEMBERS)
        group->members[group->count] = old->scenario.number;
    group->count += !hunted;
    group->hunted += hunted;
    return group;
}

static rt_group *resolve(rt_group *group)
{
    while (group->folded_into)
        group = group->folded_into;
    return group;
}

const rt_group *rt_groups_resolve(const rt_groups *groups, uint8_t id)
{
    return resolve(group_at(groups, id - 1U));
}

static size_t count_foldable(const rt_groups *groups, rt_str rule)
{
    size_t count = 0;
    for (size_t i = 0; i < groups->by_key.count; i++)
        count += is_foldable(group_at(groups, i), rule) && !group_at(groups, i)->folded_into;
    return count;
}

static void fold(rt_groups *groups, rt_group *from, rt_group *into)
{
    from = resolve(from);
    into = resolve(into);
    if (from == into)
        return;
    for (int64_t i = 0; i < from->count && into->count + i < RT_GROUP_MEMBERS; i++)
        into->members[into->count + i] = from->members[i];
    from->folded_into = into;
    into->count += from->count;
    into->hunted += from->hunted;
    add_fields(groups->by_key.arena, &into->fields, from->fields);
}

static bool share_a_field(const rt_group *a, const rt_group *b)
{
    for (size_t i = 0; i < a->own_fields.count; i++)
        if (rt_words_have(b->own_fields, rt_str_of(a->own_fields.at[i])))
            return true;
    return false;
}

static void fold_rule(rt_groups *groups, rt_str rule)
{
    size_t count = groups->by_key.count;
    if (count_foldable(groups, rule) <= FEW_GROUPS)
        return;
    for (size_t i = 0; i < count; i++) {
        rt_group *group = group_at(groups, i);
        if (is_foldable(group, rule))
            fold(groups, group, find_root(groups, rule, group->own_fields));
    }
    if (count_foldable(groups, rule) <= MANY_GROUPS)
        return;
    for (size_t i = 0; i < count; i++) /* still many: join all that are ever seen together */
        for (size_t k = 0; k < i; k++)
            if (is_foldable(group_at(groups, i), rule) && is_foldable(group_at(groups, k), rule) &&
                share_a_field(group_at(groups, i), group_at(groups, k)))
                fold(groups, group_at(groups, i), group_at(groups, k));
}

static int compare_ranks(const void *left, const void *right)
{
    const rt_group *a = *(rt_group *const *)left, *b = *(rt_group *const *)right;
    if (a->count != b->count)
        return a->count > b->count ? -1 : 1;
    return a->id - b->id;
}

void rt_groups_rank(rt_groups *groups)
{
    rt_words rules = {0};
    for (size_t i = 0; i < groups->by_key.count; i++)
        rt_words_add_once(groups->by_key.arena, &rules, group_at(groups, i)->rule);
    for (size_t i = 0; i < rules.count; i++)
        fold_rule(groups, rt_str_of(rules.at[i]));
    for (size_t i = 0; i < groups->by_key.count; i++) {
        rt_group *group = group_at(groups, i);
        rt_words_sort(group->fields);
        if (!group->folded_into)
            groups->ranked[groups->ranked_count++] = group;
    }
    qsort(groups->ranked, groups->ranked_count, sizeof *groups->ranked, compare_ranks);
}

static const char *list_fields(rt_arena *arena, rt_words fields)
{
    const char *shown =
        rt_words_join(arena, (rt_words){fields.at, RT_MIN(fields.count, TITLE_FIELDS)}, ", ");
    return fields.count > TITLE_FIELDS
               ? rt_format(arena, "%s and %zu more", shown, fields.count - TITLE_FIELDS)
               : shown;
}

const char *rt_group_title(rt_arena *arena, const rt_group *group)
{
    static const char *const faults[] = {[RT_OUTCOME] = "an earlier end",
                                         [RT_REJECTION] = "a rejection",
                                         [RT_CRASH] = "a crash",
                                         [RT_TIMEOUT] = "a time-out"};
    if (group->is_overflow)
        return "other differences, of too many kinds to list";
    if (group->draw)
        return rt_format(arena, "%s%s%s", group->kind == RT_DRAWS ? "only draws: " : "",
                         group->draw, group->draw_varies ? ", and the like" : "");
    if (group->own_fields.count == 0)
        return rt_format(arena, "%s on %s", faults[group->kind],
                         rt_group_is_shared_fault(group) ? "both sides"
                         : group->at_fault[RT_AFTER]     ? "the new side only"
                                                         : "the old side only");
    rt_words others = {0};
    for (size_t i = 0; i < group->fields.count; i++)
        if (!rt_words_have(group->own_fields, rt_str_of(group->fields.at[i])))
            rt_words_add(arena, &others, group->fields.at[i]);
    const char *own = list_fields(arena, group->own_fields);
    return others.count ? rt_format(arena, "%s (at times with %s)", own, list_fields(arena, others))
                        : own;
}

void rt_groups_free(rt_groups *groups)
{
    for (size_t i = 0; i < groups->by_key.count; i++)
        rt_arena_free(&group_at(groups, i)->arena);
    rt_buf_free(&groups->key);
}

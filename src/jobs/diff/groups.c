/* Differences with one key make one group. But one change may spread to any subset of the fields
 * that depend on it. So groups that are put down to one change are folded together. Where that is
 * not known and a rule has many groups, those whose fields include another's are folded into it. */
#include "jobs/diff/groups.h"

#include "core/limits.h"
#include "search/difference.h"
#include "search/position.h"

#include <stdlib.h>

enum {
    FEW_GROUPS = 4,  /* fit a screen in full, so none is folded */
    MANY_GROUPS = 8, /* past which all that share a field are folded */
    TITLE_FIELDS = 6,
    TITLE_MESSAGE_BYTES = 60
};

static rt_group *group_at(const rt_groups *groups, size_t index)
{
    return groups->by_key.entries[index].value;
}

static void add_fields(rt_arena *arena, rt_words *fields, rt_words more)
{
    for (size_t i = 0; i < more.count && fields->count < RT_MAX_GROUP_FIELDS; i++)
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
    group->options.by_key.arena = arena;
    group->is_overflow = key.len == 0;
    if (group->is_overflow)
        return group;
    if (rt_difference_is_by_draw(difference) && difference->draw.kind == RT_OTHER_CUTS) {
        rt_buf label = {0};
        rt_label_fold(&label, difference->draw.draws[RT_BEFORE]->label);
        group->cut_label = rt_buf_finish(&label, arena);
    }
    if (rt_difference_parting(difference))
        return group;
    if (rt_difference_is_by_draw(difference))
        group->draw = rt_draw_change_describe(arena, &difference->draw);
    else
        memcpy(group->at_fault, difference->at_fault, sizeof group->at_fault);
    add_fields(arena, &group->own_fields, difference->fields);
    return group;
}

static void note_parting(rt_arena *arena, rt_group *group, const rt_parting *parting)
{
    if (group->is_overflow)
        return;
    group->has_parted = true;
    group->parted_by = parting->cause;
    add_fields(arena, &group->own_fields, rt_parting_origin(parting)->fields);
    add_fields(arena, &group->fields, rt_parting_origin(parting)->fields);
}

static bool is_subset(rt_words some, rt_words all)
{
    for (size_t i = 0; i < some.count; i++)
        if (!rt_words_have(all, rt_str_of(some.at[i])))
            return false;
    return true;
}

bool rt_groups_look_alike(const rt_group *a, const rt_group *b)
{
    return rt_str_equal((rt_str){a->key.at, a->look_len}, (rt_str){b->key.at, b->look_len});
}

bool rt_groups_share_causes(const rt_group *a, const rt_group *b)
{
    bool share = rt_str_equal(a->rule, b->rule) && a->causes.count == b->causes.count;
    RT_FOR_EACH (size_t, cause, a->causes)
        share &= rt_change_list_has(b->causes, *cause);
    return share;
}

static bool is_foldable(const rt_group *group, const rt_group *like)
{
    return (group->kind == RT_OUTCOME || group->kind == RT_ODDS) && !group->draw &&
           group->own_fields.count && !rt_group_has_drifted(group) &&
           rt_groups_share_causes(group, like);
}

/* Of the groups whose fields are all among these, the one with the fewest, and then the largest. */
static rt_group *find_root(const rt_groups *groups, const rt_group *like, rt_words fields)
{
    rt_group *best = NULL;
    for (size_t i = 0; i < groups->by_key.count; i++) {
        rt_group *group = group_at(groups, i);
        if (!is_foldable(group, like) || !is_subset(group->own_fields, fields))
            continue;
        if (!best || group->own_fields.count < best->own_fields.count ||
            (group->own_fields.count == best->own_fields.count && group->count > best->count))
            best = group;
    }
    return best;
}

/* An example that both sides play to its end comes first, then the one that differs soonest, and
 * then the shortest input. */
static bool is_better_example(const rt_group *group, const rt_trace *old, const rt_trace *new,
                              size_t step)
{
    const rt_trace *held = group->example.traces;
    if (!rt_traces_were_run(old, new))
        return false;
    bool is_whole = old->status == RT_OK && new->status == RT_OK;
    if (is_whole != (held[RT_BEFORE].status == RT_OK && held[RT_AFTER].status == RT_OK))
        return is_whole;
    return step != group->example_step ? step < group->example_step
                                       : old->scenario.given.len + old->scenario.steps.len <
                                             held->scenario.given.len + held->scenario.steps.len;
}

static void note_early_member(rt_group *group, rt_early_member member)
{
    size_t at = group->early_count;
    if (at == RT_GROUP_MEMBERS && member.step >= group->earliest[--at].step)
        return;
    for (group->early_count = at + 1; at > 0 && group->earliest[at - 1].step > member.step; at--)
        group->earliest[at] = group->earliest[at - 1];
    group->earliest[at] = member;
}

/* A rejection in an explored game counts only if all before it was the same, dice included. */
static bool is_failure(const rt_trace *old, const rt_trace *new, const rt_difference *difference)
{
    return rt_trace_is_fault(old) || rt_trace_is_fault(new) || rt_rejects_alone(old, new) ||
           (difference->kind == RT_REJECTION && old->status != new->status &&
            !difference->draw.kind);
}

/* Once there are many groups, the fields no longer split those of one change. */
static rt_str make_key(rt_groups *groups, const rt_difference *difference,
                       const rt_trace *const traces[2], rt_change_list suspects, size_t *look_len)
{
    rt_buf *key = &groups->key;
    const rt_str changes = {(const char *)suspects.at, suspects.count * sizeof *suspects.at};
    rt_difference_key(key, traces, difference);
    *look_len = key->len;
    rt_buf_add(key, changes);
    if (suspects.count && groups->by_key.count >= RT_MAX_GROUPS / 2 &&
        difference->kind == RT_OUTCOME && !difference->has_cause &&
        !rt_table_get(&groups->by_key, rt_buf_str(key))) {
        *look_len = key->len = traces[RT_BEFORE]->scenario.rule.len + 1;
        rt_buf_putc(key, '*');
        rt_buf_add(key, changes);
    }
    return rt_buf_str(key);
}

rt_group *rt_groups_add(rt_groups *groups, rt_arena *scratch, const rt_difference *difference,
                        const rt_trace *const traces[2], rt_sighting sighting)
{
    const rt_trace *old = traces[RT_BEFORE], *new = traces[RT_AFTER];
    const rt_group_origin origin = sighting.origin;
    const rt_resumption resumption = sighting.resumption;
    rt_str rule = old->scenario.rule;
    bool is_sampled = origin == RT_FROM_SAMPLE;
    size_t look_len;
    rt_str key = make_key(groups, difference, traces, sighting.suspects, &look_len);
    rt_group *group = rt_table_get(&groups->by_key, key);
    if (!group && groups->by_key.count >= RT_MAX_GROUPS) {
        if (difference->kind == RT_OUTCOME && !difference->has_cause && !sighting.suspects.count)
            group = find_root(groups, &(rt_group){.rule = rule}, difference->fields);
        if (!group)
            group = rt_table_get(&groups->by_key, key = RT_STR(""));
    }
    if (!group) {
        group = new_group(groups, key, rule, difference);
        group->look_len = RT_MIN(look_len, key.len);
    }

    bool is_first = group->count + group->probes == 0;
    bool may_replace = is_sampled || (origin == RT_FROM_AIMING && group->origin == origin);
    if (is_first || (may_replace && !resumption.first_step && rt_str_equal(key, group->key) &&
                     is_better_example(group, old, new, difference->step))) {
        rt_example_set(&group->example, traces);
        group->example_step = difference->step;
        group->origin = origin;
        group->resumption =
            is_first ? rt_resumption_copy(groups->by_key.arena, resumption) : resumption;
    }
    if (group->draw && !group->draw_varies)
        group->draw_varies =
            strcmp(group->draw, rt_draw_change_describe(scratch, &difference->draw)) != 0;
    const rt_parting *parting = rt_difference_parting(difference);
    if (parting && rt_str_equal(key, group->key))
        note_parting(groups->by_key.arena, group, parting);
    add_fields(groups->by_key.arena, &group->fields, difference->fields);
    rt_options_count(&group->options, scratch, difference->moves, is_sampled);
    if (is_sampled && group->count < RT_GROUP_MEMBERS)
        group->members[group->count] = old->scenario.number;
    if (is_sampled && !resumption.first_step)
        note_early_member(group, (rt_early_member){old->scenario.number, difference->step});
    group->has_failure |= is_failure(old, new, difference);
    group->count += is_sampled;
    group->probes += !is_sampled;
    group->explored += origin == RT_FROM_EXPLORING;
    group->aimed += origin == RT_FROM_AIMING;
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

bool rt_groups_have(const rt_groups *groups, rt_str look, const rt_group *group)
{
    for (size_t i = 0; i < groups->by_key.count; i++) {
        rt_group *it = group_at(groups, i);
        if (rt_str_equal((rt_str){it->key.at, it->look_len}, look) &&
            (!group || resolve(it) == group))
            return true;
    }
    return false;
}

static size_t count_foldable(const rt_groups *groups, const rt_group *like)
{
    size_t count = 0;
    for (size_t i = 0; i < groups->by_key.count; i++)
        count += is_foldable(group_at(groups, i), like) && !group_at(groups, i)->folded_into;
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
    into->has_failure |= from->has_failure;
    into->count += from->count;
    into->probes += from->probes;
    into->explored += from->explored;
    into->aimed += from->aimed;
    into->is_proven |= from->is_proven;
    rt_options_merge(&into->options, &from->options);
    add_fields(groups->by_key.arena, &into->fields, from->fields);
}

static bool share_a_field(const rt_group *a, const rt_group *b)
{
    for (size_t i = 0; i < a->own_fields.count; i++)
        if (rt_words_have(b->own_fields, rt_str_of(a->own_fields.at[i])))
            return true;
    return false;
}

static void fold_by_fields(rt_groups *groups, const rt_group *like)
{
    size_t count = groups->by_key.count;
    bool are_many = count_foldable(groups, like) > FEW_GROUPS;
    for (size_t i = 0; i < count; i++) {
        rt_group *group = group_at(groups, i);
        rt_group *root =
            is_foldable(group, like) ? find_root(groups, like, group->own_fields) : NULL;
        if (root && (are_many || group->has_parted || root->has_parted))
            fold(groups, group, root);
    }
    if (count_foldable(groups, like) <= MANY_GROUPS)
        return;
    for (size_t i = 0; i < count; i++) /* still many: join all that are ever seen together */
        for (size_t k = 0; k < i; k++)
            if (is_foldable(group_at(groups, i), like) && is_foldable(group_at(groups, k), like) &&
                share_a_field(group_at(groups, i), group_at(groups, k)))
                fold(groups, group_at(groups, i), group_at(groups, k));
}

static bool are_one(const rt_group *a, const rt_group *b)
{
    bool has_one_cause = a->causes.count == 1 || (a->is_proven && b->is_proven && a->causes.count);
    return rt_groups_share_causes(a, b) && a->kind == b->kind && a->counts_cuts == b->counts_cuts &&
           (rt_groups_look_alike(a, b) || has_one_cause);
}

/* Shrinking keeps to the way in which an example differs, so it cannot get from one to the other.
 */
static void take_shorter_example(rt_group *into, const rt_group *from)
{
    if (into->example_step < RT_SHORT_GAME_STEPS || from->example_step >= into->example_step ||
        from->origin == RT_FROM_PROBE_AFTER_ERROR || from->resumption.first_step)
        return;
    const rt_trace *traces = from->example.traces;
    rt_example_set(&into->example, (const rt_trace *[]){traces, traces + 1});
    into->example_step = from->example_step;
    into->odds = from->odds;
    into->origin = from->origin;
    into->resumption = from->resumption;
}

/* The largest keeps its title, and its example unless that is long. Of two as large, that is the
 * one with fewer fields. */
static void fold_by_causes(rt_groups *groups)
{
    size_t count = groups->by_key.count;
    rt_group *into[RT_MAX_GROUPS + 1];
    for (size_t i = 0; i < count; i++) {
        into[i] = NULL;
        for (size_t k = 0; k < count; k++) {
            rt_group *it = group_at(groups, k), *best = into[i];
            if (are_one(it, group_at(groups, i)) &&
                (!best || it->count > best->count ||
                 (it->count == best->count && it->own_fields.count < best->own_fields.count)))
                into[i] = it;
        }
    }
    for (size_t i = 0; i < count; i++) {
        rt_group *group = group_at(groups, i);
        for (size_t k = 0; into[i] != group && k < group->early_count; k++)
            note_early_member(resolve(into[i]), group->earliest[k]);
        take_shorter_example(resolve(into[i]), group);
        fold(groups, group, into[i]);
    }
}

/* Games that differ through several changes at once are no news, if each of those has a group of
 * its own. They go to the largest such group of their kind. */
static void fold_mixed(rt_groups *groups, rt_group *mixed)
{
    rt_group *into = NULL;
    RT_FOR_EACH (size_t, cause, mixed->causes) {
        bool has_own = false;
        for (size_t i = 0; i < groups->by_key.count; i++) {
            rt_group *it = group_at(groups, i);
            if (it->folded_into || it->causes.count != 1 || *it->causes.at != *cause ||
                !rt_str_equal(it->rule, mixed->rule))
                continue;
            has_own = true;
            if (it->kind == mixed->kind && (!into || it->count > into->count))
                into = it;
        }
        if (!has_own)
            return;
    }
    if (into)
        fold(groups, mixed, into);
}

static int compare_ranks(const void *left, const void *right)
{
    const rt_group *a = *(rt_group *const *)left, *b = *(rt_group *const *)right;
    if (a->count != b->count)
        return a->count > b->count ? -1 : 1;
    return a->id - b->id;
}

void rt_groups_sort(rt_groups *groups)
{
    qsort(groups->ranked, groups->ranked_count, sizeof *groups->ranked, compare_ranks);
}

void rt_groups_rank(rt_groups *groups)
{
    fold_by_causes(groups);
    for (size_t i = 0; i < groups->by_key.count; i++)
        if (group_at(groups, i)->causes.count > 1)
            fold_mixed(groups, group_at(groups, i));
    for (size_t i = 0; i < groups->by_key.count; i++) {
        size_t first = 0;
        while (!rt_groups_share_causes(group_at(groups, first), group_at(groups, i)))
            first++;
        if (first == i)
            fold_by_fields(groups, group_at(groups, i));
    }
    for (size_t i = 0; i < groups->by_key.count; i++) {
        rt_group *group = group_at(groups, i);
        rt_words_sort(group->fields);
        rt_words_sort(group->own_fields);
        if (!group->folded_into)
            groups->ranked[groups->ranked_count++] = group;
    }
    rt_groups_sort(groups);
}

void rt_groups_merge(rt_groups *groups, rt_group *into, rt_group *from)
{
    for (size_t i = 0; i < from->early_count; i++)
        note_early_member(into, from->earliest[i]);
    fold(groups, from, into);
    add_fields(groups->by_key.arena, &into->own_fields, from->own_fields);
    rt_words_sort(into->own_fields);
    rt_words_sort(into->fields);
    rt_groups_drop(groups, from);
}

void rt_groups_drop(rt_groups *groups, const rt_group *dropped)
{
    size_t kept = 0;
    for (size_t i = 0; i < groups->ranked_count; i++)
        if (groups->ranked[i] != dropped)
            groups->ranked[kept++] = groups->ranked[i];
    groups->ranked_count = kept;
}

static const char *list_fields(rt_arena *arena, rt_words fields)
{
    const char *shown =
        rt_words_join(arena, (rt_words){fields.at, RT_MIN(fields.count, TITLE_FIELDS)}, ", ");
    return fields.count > TITLE_FIELDS
               ? rt_format(arena, "%s and %zu more", shown, fields.count - TITLE_FIELDS)
               : shown;
}

/* Where one title would fit several crashes, each gets the first line of its message. */
static const char *tell_crash_apart(rt_arena *arena, const rt_groups *groups, const rt_group *group)
{
    size_t alike = 0;
    for (size_t i = 0; i < groups->ranked_count && group->kind == RT_CRASH; i++) {
        const rt_group *other = groups->ranked[i];
        alike += other->kind == RT_CRASH && rt_str_equal(other->rule, group->rule) &&
                 !memcmp(other->at_fault, group->at_fault, sizeof group->at_fault);
    }
    rt_str message =
        group->example.traces[group->at_fault[RT_AFTER] ? RT_AFTER : RT_BEFORE].message;
    rt_str line = rt_str_take_line(&message);
    line.len = rt_utf8_valid_length((rt_str){line.at, RT_MIN(line.len, TITLE_MESSAGE_BYTES)});
    return alike > 1 ? rt_format(arena, " (%.*s)", RT_FMT(line)) : "";
}

const char *rt_group_title(rt_arena *arena, const rt_groups *groups, const rt_group *group)
{
    static const char *const faults[] = {[RT_OUTCOME] = "an earlier end",
                                         [RT_REJECTION] = "a rejection",
                                         [RT_CRASH] = "a crash",
                                         [RT_TIMEOUT] = "a time-out",
                                         [RT_MOVES] = "other moves"};
    if (group->is_overflow)
        return "other differences, of too many kinds to list";
    if (group->draw)
        return rt_format(arena, "%s%s%s", group->kind == RT_DRAWS ? "only draws: " : "",
                         group->draw, group->draw_varies ? ", and the like" : "");
    if (group->own_fields.count == 0)
        return rt_format(arena, "%s on %s%s", faults[group->kind],
                         rt_group_is_shared_fault(group) ? "both sides"
                         : group->at_fault[RT_AFTER]     ? "the new side only"
                                                         : "the old side only",
                         tell_crash_apart(arena, groups, group));
    rt_words others = {0};
    for (size_t i = 0; i < group->fields.count; i++)
        if (!rt_words_have(group->own_fields, rt_str_of(group->fields.at[i])))
            rt_words_add(arena, &others, group->fields.at[i]);
    const char *own = list_fields(arena, group->own_fields);
    if (rt_group_has_drifted(group))
        return rt_format(arena, "drift in %s%s", own,
                         group->parted_by == RT_BY_TIE ? ", and then a jump" : "");
    return others.count ? rt_format(arena, "%s (%s %s)", own,
                                    group->has_parted ? "and later" : "at times with",
                                    list_fields(arena, others))
                        : own;
}

void rt_groups_free(rt_groups *groups)
{
    for (size_t i = 0; i < groups->by_key.count; i++) {
        rt_arena_free(&group_at(groups, i)->example.arena);
        rt_arena_free(&group_at(groups, i)->proof.arena);
    }
    rt_buf_free(&groups->key);
}

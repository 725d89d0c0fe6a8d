/* What a difference does to the odds. Only exact odds are shown: where a tree is too large, or an
 * engine keeps its own dice, nothing is said. */
#include "commands/diff/comparison.h"

#include "search/odds/distribution.h"

enum { BUDGET = 5000, SHOWN_ROWS = 6 };

/* One value of one field, and its chance on each side. */
typedef struct {
    rt_str field;
    const rt_value *value;
    rt_fraction chances[2];
} row;

const rt_value *rt_comparison_odds(rt_comparison *comparison, int side, const rt_scenario *scenario,
                                   rt_odds_options options, rt_arena *arena)
{
    rt_doc odds = rt_doc_new(arena);
    rt_scenario free_dice = *scenario;
    rt_error unknown;
    free_dice.forced = (rt_str){0};
    options.survey = (rt_enumeration_limits){.budget = BUDGET, .rechecks = 2};
    bool found =
        rt_odds_find(comparison->request->sides[side].pool, &free_dice, &options, odds, &unknown);
    return found && rt_get_bool(odds.value, "exact") ? rt_get(odds.value, "outcomes") : NULL;
}

static bool are_same_odds(const rt_value *old, const rt_value *new)
{
    RT_EACH (outcome, old) {
        const rt_value *twin = rt_item(new, outcome_at);
        if (!rt_value_equal(rt_get(outcome, "steps"), rt_get(twin, "steps")) ||
            !rt_value_equal(rt_get(outcome, "chance"), rt_get(twin, "chance")) ||
            !rt_get(outcome, "rejected") != !rt_get(twin, "rejected"))
            return false;
    }
    return rt_length(old) == rt_length(new);
}

/* How many scenarios of the group have the same odds on both sides, or 0 if any has not. */
static bool count_same_odds(rt_comparison *comparison, const rt_group *group, int64_t *same,
                            rt_error *err)
{
    rt_odds_options options = {.fields = comparison->request->compare_options.fields};
    rt_scenario scenario = group->example[RT_BEFORE].scenario;
    *same = 0;
    for (int64_t i = -1; i < RT_MIN(group->count, RT_GROUP_MEMBERS); i++) {
        if (i >= 0 &&
            !rt_source_get(comparison->request->source, group->members[i], &scenario, err))
            return false;
        rt_arena_reset(&comparison->scratch);
        const rt_value *old =
            rt_comparison_odds(comparison, RT_BEFORE, &scenario, options, &comparison->scratch);
        const rt_value *new =
            old ? rt_comparison_odds(comparison, RT_AFTER, &scenario, options, &comparison->scratch)
                : NULL;
        if (new && !are_same_odds(old, new)) {
            *same = 0;
            break;
        }
        *same += new != NULL;
    }
    return true;
}

static void add_chance(rt_table *rows, rt_buf *path, const rt_value *value, int side,
                       const rt_fraction *chance)
{
    for (size_t i = 0; value->type == RT_MAP && i < value->count; i++) {
        size_t len = rt_path_push_key(path, value->members[i].key);
        add_chance(rows, path, value->members[i].value, side, chance);
        path->len = len;
    }
    if (value->type == RT_MAP)
        return;
    size_t len = path->len;
    rt_buf_putc(path, '\0');
    rt_json_write(path, value);
    rt_table_entry *entry = rt_table_put(rows, rt_buf_str(path));
    path->len = len;
    if (!entry->value) {
        row *fresh = entry->value = RT_NEW(rows->arena, row, 1);
        *fresh = (row){{entry->key.at, len}, value, {rt_fraction_of(0, 1), rt_fraction_of(0, 1)}};
    }
    rt_fraction_add(&((row *)entry->value)->chances[side],
                    chance); /* a part of a sum that fitted */
}

static bool is_in_doubt(const rt_table *rows, rt_str field)
{
    for (size_t i = 0; i < rows->count; i++) {
        const row *r = rows->entries[i].value;
        for (int side = 0; side < 2 && rt_str_equal(r->field, field); side++)
            if (r->chances[side].above.count && rt_fraction_compare_to_one(&r->chances[side]) < 0)
                return true;
    }
    return false;
}

static bool is_worth_showing(const rt_table *rows, const row *r)
{
    return (r->value->type != RT_BOOL || r->value->flag) &&
           !rt_fraction_equal(r->chances, r->chances + 1) && is_in_doubt(rows, r->field);
}

/* Lists the values whose chance changed, field by field, for the fields that dice decide. */
static void describe_rows(const rt_table *rows, rt_doc list)
{
    const row *shown[SHOWN_ROWS];
    size_t count = 0;
    for (size_t i = 0; i < rows->count && count < SHOWN_ROWS; i++) {
        const row *r = rows->entries[i].value;
        if (!is_worth_showing(rows, r))
            continue;
        size_t at = count;
        while (at > 0 && !rt_str_equal(shown[at - 1]->field, r->field))
            at--;
        at = at ? at : count;
        memmove(shown + at + 1, shown + at, (count++ - at) * sizeof *shown);
        shown[at] = r;
    }
    for (size_t i = 0; i < count; i++) {
        rt_doc doc = rt_doc_map(list, NULL);
        rt_doc_str(doc, "field", shown[i]->field);
        rt_doc_value(doc, "value", rt_value_copy(doc.arena, shown[i]->value));
        rt_doc_text(doc, "old", rt_fraction_text(doc.arena, &shown[i]->chances[RT_BEFORE]));
        rt_doc_text(doc, "new", rt_fraction_text(doc.arena, &shown[i]->chances[RT_AFTER]));
    }
}

bool rt_comparison_describe_odds(rt_comparison *comparison, const rt_group *group, rt_doc doc,
                                 rt_error *err)
{
    int64_t same;
    if (!count_same_odds(comparison, group, &same, err))
        return false;
    rt_doc_bool(doc, "same_odds", same > 0);
    rt_doc list = rt_doc_list(doc, "odds");
    if (same) {
        rt_doc_int(doc, "same_odds_in", same);
        return true;
    }
    rt_arena *arena = &comparison->scratch;
    rt_odds_options options = {.fields = comparison->request->compare_options.fields,
                               .one_step = true,
                               .step = (size_t)rt_get_int(rt_get(doc.value, "example"), "step")};
    rt_table rows = {.arena = arena};
    rt_buf path = {0};
    const rt_value *odds = NULL;
    for (int side = 0; side < 2 && (side == 0 || odds); side++) {
        odds = rt_comparison_odds(comparison, side, &group->example[RT_BEFORE].scenario, options,
                                  arena);
        RT_EACH (outcome, odds) {
            rt_fraction chance;
            if (rt_length(rt_get(outcome, "steps")) &&
                rt_fraction_read(rt_get_str(outcome, "chance"), &chance))
                add_chance(&rows, &path, rt_item(rt_get(outcome, "steps"), 0), side, &chance);
        }
    }
    rt_buf_free(&path);
    if (odds)
        describe_rows(&rows, list);
    return true;
}

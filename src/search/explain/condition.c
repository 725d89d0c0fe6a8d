/* What a condition means, and how it reads. */
#include "search/explain/condition.h"

#include "core/words.h"
#include "input/yaml.h"

#include <math.h>

enum { MAX_VALUES = 64, CONSTANT_BYTES = 60 };

static size_t collect(const rt_feature *feature, size_t depth, const rt_value *value,
                      rt_value *values, size_t room)
{
    if (!value || room == 0)
        return 0;
    if (depth == feature->depth) {
        bool is_scalar = value->type != RT_LIST && value->type != RT_MAP;
        *values = feature->is_length ? (rt_value){.type = RT_INT, .integer = value->count} : *value;
        return feature->is_length ? value->type == RT_LIST : is_scalar;
    }
    if (feature->keys[depth].at)
        return collect(feature, depth + 1, rt_map_get(value, feature->keys[depth]), values, room);
    size_t count = 0;
    for (size_t i = 0; i < rt_length(value); i++)
        count += collect(feature, depth + 1, value->items[i], values + count, room - count);
    return count;
}

size_t rt_feature_values(const rt_feature *feature, const rt_value *input, rt_value *values,
                         size_t room)
{
    return collect(feature, 0, input, values, room);
}

static bool satisfies(const rt_clause *clause, const rt_value *value)
{
    if (clause->relation == RT_AT_LEAST || clause->relation == RT_AT_MOST)
        return rt_value_is_number(value) && rt_value_compare_numbers(value, clause->constants) !=
                                                (clause->relation == RT_AT_LEAST ? -1 : 1);
    for (size_t i = 0; i < clause->constant_count; i++)
        if (rt_value_equal(value, &clause->constants[i]))
            return true;
    return clause->relation == RT_ABSENT;
}

bool rt_clause_holds(const rt_clause *clause, const rt_value *input)
{
    rt_value values[MAX_VALUES], other;
    size_t count = rt_feature_values(clause->feature, input, values, MAX_VALUES);
    if (clause->other) {
        if (!count || !rt_feature_values(clause->other, input, &other, 1) ||
            !rt_value_is_number(values) || !rt_value_is_number(&other))
            return false;
        int order = rt_value_compare_numbers(values, &other);
        return order < 0 ? clause->relation != RT_EQUALS_OTHER
                         : order == 0 && clause->relation != RT_BELOW_OTHER;
    }
    bool some = false;
    for (size_t i = 0; i < count && !some; i++)
        some = satisfies(clause, &values[i]);
    return some != (clause->relation == RT_IS_NOT || clause->relation == RT_ABSENT);
}

bool rt_condition_holds(const rt_condition *condition, const rt_value *input)
{
    for (size_t i = 0; i < condition->count; i++)
        if (!rt_clause_holds(&condition->clauses[i], input))
            return false;
    return true;
}

static bool is_bound(const rt_clause *clause)
{
    return clause->relation == RT_AT_LEAST || clause->relation == RT_AT_MOST;
}

void rt_clause_widen(rt_clause *clause, const rt_value *input)
{
    if (!is_bound(clause) || rt_clause_holds(clause, input))
        return;
    rt_value values[MAX_VALUES];
    size_t count = rt_feature_values(clause->feature, input, values, MAX_VALUES);
    for (size_t i = 0, taken = 0; i < count; i++) /* the nearest of them becomes the bound */
        if (rt_value_is_number(&values[i]) && (taken++ == 0 || satisfies(clause, &values[i])))
            clause->constants[0] = values[i];
}

static bool counts_steps(const rt_feature *feature)
{
    return feature->is_length && feature->depth == 1 && rt_str_is(feature->keys[0], "steps");
}

/* How far the input lies past the clause: 0 if it holds, and infinite if no wider bound would. */
static double excess(const rt_clause *clause, const rt_value *input)
{
    rt_clause wider = *clause;
    rt_clause_widen(&wider, input);
    if (!rt_clause_holds(&wider, input))
        return HUGE_VAL;
    return is_bound(clause)
               ? fabs(rt_value_real(wider.constants) - rt_value_real(clause->constants))
               : 0;
}

bool rt_condition_allows(const rt_condition *condition, const rt_value *candidate,
                         const rt_value *best)
{
    for (const rt_clause *clause = condition->clauses;
         clause < condition->clauses + condition->count; clause++) {
        double size = is_bound(clause) ? fabs(rt_value_real(clause->constants)) : 0;
        double first_stride = fmax(size / 32, clause->constants->type == RT_INT);
        if (!counts_steps(clause->feature) &&
            excess(clause, candidate) > 2 * excess(clause, best) + first_stride)
            return false;
    }
    return true;
}

bool rt_condition_admit(rt_condition *condition, const rt_value *input)
{
    if (rt_condition_holds(condition, input))
        return false;
    size_t kept = 0;
    for (size_t i = 0; i < condition->count; i++) {
        rt_clause clause = condition->clauses[i];
        rt_clause_widen(&clause, input);
        bool says_nothing = counts_steps(clause.feature) && clause.relation == RT_AT_LEAST &&
                            clause.constants->integer <= 1;
        if (rt_clause_holds(&clause, input) && !says_nothing)
            condition->clauses[kept++] = clause;
    }
    condition->count = kept;
    return true;
}

static const char *clause_text(rt_arena *arena, const rt_clause *clause)
{
    static const char *const signs[] = {"=", ">=", "<=", "!=", "", "=", "<", "<="};
    const rt_feature *feature = clause->feature;
    rt_words constants = {0};
    for (size_t i = 0; i < clause->constant_count; i++)
        rt_words_add(arena, &constants,
                     rt_yaml_brief(arena, &clause->constants[i], CONSTANT_BYTES));
    const char *right = clause->other ? clause->other->name : rt_words_join(arena, constants, ", ");
    const char *which = !feature->repeats ? "" : clause->relation == RT_IS_NOT ? "every " : "some ";
    if (clause->relation == RT_ABSENT) {
        rt_str name = rt_str_of(feature->name + (feature->is_length ? strlen("length of ") : 0));
        bool of_items = !feature->is_length && !feature->keys[feature->depth - 1].at;
        return rt_format(arena, "%.*s is %s", (int)name.len - (of_items ? 2 : 0), name.at,
                         of_items ? "empty" : "absent");
    }
    if (constants.count > 1)
        return rt_format(arena, "%s%s in [%s]", which, feature->name, right);
    return rt_format(arena, "%s%s %s %s", which, feature->name, signs[clause->relation], right);
}

const char *rt_condition_text(rt_arena *arena, const rt_condition *condition)
{
    rt_words clauses = {0};
    for (size_t i = 0; i < condition->count; i++)
        rt_words_add(arena, &clauses, clause_text(arena, &condition->clauses[i]));
    return rt_words_join(arena, clauses, " and ");
}

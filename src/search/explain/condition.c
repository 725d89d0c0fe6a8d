/* What a condition means. */
#include "search/explain/condition.h"

#include <math.h>

static bool satisfies(const rt_clause *clause, const rt_value *value)
{
    if (rt_clause_is_bound(clause))
        return rt_value_is_number(value) && rt_value_compare_numbers(value, clause->constants) !=
                                                (clause->relation == RT_AT_LEAST ? -1 : 1);
    if (clause->relation == RT_STARTS_WITH)
        return value->type == RT_TEXT && value->count >= clause->constants->count &&
               memcmp(value->text, clause->constants->text, clause->constants->count) == 0;
    for (size_t i = 0; i < clause->constant_count; i++)
        if (rt_value_equal(value, &clause->constants[i]))
            return true;
    return false;
}

bool rt_clause_accepts(const rt_clause *clause, const rt_feature_values *values)
{
    if (values->is_passed_over)
        return false;
    if (clause->relation == RT_ABSENT)
        return values->has_gap || (clause->feature.is_length && values->count &&
                                   values->at->type == RT_INT && values->at->integer == 0);
    bool some = false;
    for (size_t i = 0; i < values->count && !some; i++)
        some = satisfies(clause, &values->at[i]);
    return some != (clause->relation == RT_IS_NOT);
}

bool rt_clause_accepts_pair(const rt_clause *clause, const rt_value *value, const rt_value *other)
{
    if (!rt_value_is_number(value) || !rt_value_is_number(other))
        return false;
    int order = rt_value_compare_numbers(value, other);
    return order < 0 ? clause->relation != RT_EQUALS_OTHER
                     : order == 0 && clause->relation != RT_BELOW_OTHER;
}

static bool is_ordering(const rt_clause *clause)
{
    return rt_clause_is_bound(clause) || clause->relation >= RT_EQUALS_OTHER ||
           clause->feature.is_length;
}

static bool has_type_of_constants(const rt_clause *clause, const rt_value *value)
{
    if (is_ordering(clause))
        return rt_value_is_number(value);
    bool has = clause->relation == RT_ABSENT;
    for (const rt_value *constant = clause->constants;
         constant < clause->constants + clause->constant_count; constant++)
        has |= constant->type == value->type || constant->type == RT_NULL ||
               (rt_value_is_number(constant) && rt_value_is_number(value));
    return has;
}

static void read_and_note(const rt_focus *focus, rt_clause *clause, const rt_feature *feature,
                          const rt_point *point, rt_feature_values *values)
{
    rt_feature_read(focus, feature, point, clause->falls_back, values);
    clause->met_gap |= values->has_gap;
    rt_selector_gaps *met = &clause->met_selectors[feature == &clause->other];
    met->is_absent |= values->selector.is_absent;
    met->is_null |= values->selector.is_null;
    clause->met_wrong_type |= values->selector.has_wrong_type && point->differs;
    for (size_t i = 0; i < values->count; i++) {
        if (values->at[i].type == RT_NULL)
            clause->met_null |= is_ordering(clause) || clause->relation == RT_STARTS_WITH;
        else if (point->differs)
            clause->met_wrong_type |= !has_type_of_constants(clause, &values->at[i]);
    }
}

void rt_clause_forget(rt_clause *clause)
{
    clause->falls_back = clause->met_gap = clause->met_null = clause->met_wrong_type = false;
    memset(clause->met_selectors, 0, sizeof clause->met_selectors);
}

bool rt_clause_holds(const rt_focus *focus, rt_clause *clause, const rt_point *point)
{
    rt_feature_values values, others;
    read_and_note(focus, clause, &clause->feature, point, &values);
    if (clause->relation < RT_EQUALS_OTHER)
        return rt_clause_accepts(clause, &values);
    read_and_note(focus, clause, &clause->other, point, &others);
    return values.count && others.count && rt_clause_accepts_pair(clause, values.at, others.at);
}

bool rt_term_holds(const rt_focus *focus, rt_term *term, const rt_point *point)
{
    for (size_t i = 0; i < term->count; i++)
        if (!rt_clause_holds(focus, &term->clauses[i], point))
            return false;
    return true;
}

/* Every term is tried, since the text may have them in another order. */
bool rt_condition_holds(rt_condition *condition, const rt_point *point)
{
    bool holds = false;
    for (size_t i = 0; i < condition->count; i++)
        holds |= rt_term_holds(condition->focus, &condition->terms[i], point);
    return holds;
}

void rt_clause_widen(const rt_focus *focus, rt_clause *clause, const rt_point *point)
{
    if (rt_clause_holds(focus, clause, point))
        return;
    rt_clause wider = *clause;
    rt_feature_values values;
    wider.falls_back |= !point->scope.sources[RT_IN_BEFORE];
    rt_feature_read(focus, &clause->feature, point, wider.falls_back, &values);
    bool moves_bound = rt_clause_is_bound(clause) && !rt_clause_accepts(clause, &values);
    for (size_t i = 0, taken = 0; i < values.count && moves_bound; i++) /* to the nearest of them */
        if (rt_value_is_number(&values.at[i]) && (taken++ == 0 || satisfies(&wider, &values.at[i])))
            wider.constants[0] = values.at[i];
    if (rt_clause_holds(focus, &wider, point))
        *clause = wider;
}

/* How far the point lies past the clause: 0 if no bound need move, and infinite if none would do.
 */
static double excess(const rt_focus *focus, const rt_clause *clause, const rt_point *point)
{
    rt_clause wider = *clause;
    rt_clause_widen(focus, &wider, point);
    if (!rt_clause_holds(focus, &wider, point))
        return HUGE_VAL;
    return rt_clause_is_bound(clause)
               ? fabs(rt_value_real(wider.constants) - rt_value_real(clause->constants))
               : 0;
}

/* The term that is nearest to holding, and how many of its clauses no widening would satisfy. */
static rt_term *nearest_term(rt_condition *condition, const rt_point *point, size_t *hopeless)
{
    rt_term *nearest = NULL;
    double least = 0;
    for (rt_term *term = condition->terms; term < condition->terms + condition->count; term++) {
        double distance = 0;
        size_t count = 0;
        for (const rt_clause *clause = term->clauses; clause < term->clauses + term->count;
             clause++) {
            double past = excess(condition->focus, clause, point);
            count += isinf(past) != 0;
            distance +=
                isinf(past) || past == 0 ? 0 : past / (1 + fabs(rt_value_real(clause->constants)));
        }
        if (!nearest || count < *hopeless || (count == *hopeless && distance < least)) {
            nearest = term;
            least = distance;
            *hopeless = count;
        }
    }
    return nearest;
}

bool rt_condition_widen(rt_condition *condition, const rt_point *point)
{
    size_t hopeless = 0;
    rt_term *term = nearest_term(condition, point, &hopeless);
    for (size_t i = 0; term && hopeless == 0 && i < term->count; i++)
        rt_clause_widen(condition->focus, &term->clauses[i], point);
    return term && hopeless == 0;
}

void rt_condition_admit(rt_condition *condition, const rt_point *point)
{
    if (condition->count == 0 || rt_condition_holds(condition, point))
        return;
    rt_term *term = nearest_term(condition, point, &(size_t){0});
    size_t kept = 0;
    for (size_t i = 0; i < term->count; i++) {
        rt_clause clause = term->clauses[i];
        rt_clause_widen(condition->focus, &clause, point);
        bool says_nothing = clause.feature.is_step && clause.relation == RT_AT_LEAST &&
                            clause.constants->integer == 0;
        if (rt_clause_holds(condition->focus, &clause, point) && !says_nothing)
            term->clauses[kept++] = clause;
    }
    term->count = kept;
    if (kept == 0)
        condition->count = 0;
}

static bool term_allows(const rt_focus *focus, const rt_term *term, const rt_point *candidate,
                        const rt_point *best)
{
    for (const rt_clause *clause = term->clauses; clause < term->clauses + term->count; clause++) {
        double size = rt_clause_is_bound(clause) ? fabs(rt_value_real(clause->constants)) : 0;
        double first_stride = fmax(size / 32, clause->constants->type == RT_INT);
        double past = excess(focus, clause, candidate), was = excess(focus, clause, best);
        if (!clause->feature.is_step && past > 2 * was + first_stride)
            return false;
    }
    return true;
}

/* A term that `best` has nothing to do with allows only what it holds for. */
bool rt_condition_allows(const rt_condition *condition, const rt_point *candidate,
                         const rt_point *best)
{
    rt_condition copy = *condition;
    const rt_term *own = nearest_term(&copy, best, &(size_t){0});
    return !own || rt_condition_holds(&copy, candidate) ||
           term_allows(copy.focus, own, candidate, best);
}

/* How a condition reads. A missing field is an error in an expression, so a clause that has met one
 * gets a guard before it. */
#include "search/explain/condition.h"

#include "core/lookup.h"

typedef struct {
    rt_arena *arena;
    const rt_focus *focus;
    size_t player;
    bool falls_back; /* the clause in hand */
} wording;

static const char *path_of(const wording *self, const rt_feature *feature)
{
    return rt_feature_text(self->arena, feature, self->falls_back, self->player);
}

static void add_guards(const wording *self, rt_words *parts, const char *path, bool met_gap,
                       bool met_null)
{
    if (met_gap)
        rt_words_add(self->arena, parts, rt_format(self->arena, "%s is not absent", path));
    if (met_null)
        rt_words_add(self->arena, parts, rt_format(self->arena, "%s != null", path));
}

static const char *test_of(const wording *self, const rt_clause *clause, rt_relation relation)
{
    static const char *const signs[] = {"=", ">=", "<=", "!=", "", "like", "=", "<", "<="};
    rt_arena *arena = self->arena;
    const char *left = path_of(self, &clause->feature);
    if (clause->feature.offer)
        return rt_format(arena, "%s %sin %s", rt_value_json(arena, clause->feature.offer).at,
                         clause->constants->flag ? "" : "not ", left);
    rt_words constants = {0};
    for (size_t i = 0; i < clause->constant_count; i++) {
        rt_value constant =
            rt_players_mirror_value(&self->focus->players, self->player, clause->constants[i]);
        if (relation == RT_STARTS_WITH)
            constant = *rt_value_text(
                arena,
                rt_str_of(rt_format(arena, "%s*", rt_glob_quote(arena, rt_value_str(&constant)))));
        rt_words_add(arena, &constants, rt_value_json(arena, &constant).at);
    }
    const char *right = relation >= RT_EQUALS_OTHER ? path_of(self, &clause->other)
                                                    : rt_words_join(arena, constants, ", ");
    if (relation == RT_ABSENT)
        return rt_format(arena, "%s is %s", left, clause->feature.is_length ? "empty" : "absent");
    if (clause->feature.is_length && strcmp(right, relation == RT_AT_LEAST ? "1" : "0") == 0)
        return rt_format(arena, "%s is %sempty", left,
                         relation == RT_IS || relation == RT_AT_MOST ? "" : "not ");
    if (clause->feature.is_length)
        left = rt_format(arena, "length(%s)", left);
    return constants.count > 1 ? rt_format(arena, "%s in [%s]", left, right)
                               : rt_format(arena, "%s %s %s", left, signs[relation], right);
}

/* A clause that is true of an absent field says so. Any other has a guard against that. */
static const char *guarded_test(const wording *self, const rt_clause *clause)
{
    rt_arena *arena = self->arena;
    const rt_feature *feature = &clause->feature;
    bool is_none = feature->repeats && clause->relation == RT_IS_NOT;
    bool takes_absent =
        !feature->repeats && (clause->relation == RT_IS_NOT || clause->relation == RT_ABSENT);
    rt_words parts = {0};
    add_guards(self, &parts, path_of(self, feature), clause->met_gap && !takes_absent,
               clause->met_null);
    if (clause->relation >= RT_EQUALS_OTHER)
        add_guards(self, &parts, path_of(self, &clause->other), clause->met_gap, clause->met_null);
    rt_words_add(arena, &parts, test_of(self, clause, is_none ? RT_IS : clause->relation));
    const char *text = rt_words_join(arena, parts, " and ");
    if (takes_absent && clause->met_gap && (clause->relation == RT_IS_NOT || feature->is_length))
        return rt_format(arena, "(%s is absent or %s)", path_of(self, feature), text);
    if (!feature->repeats)
        return text;
    return rt_format(arena, parts.count > 1 ? "%ssome (%s)" : "%ssome %s", is_none ? "not " : "",
                     text);
}

static const char *clause_text(wording *self, const rt_clause *clause)
{
    rt_arena *arena = self->arena;
    self->falls_back = clause->falls_back && !clause->feature.spans_step;
    if (clause->feature.spans_step) {
        rt_clause before = *clause;
        before.feature.source = RT_IN_BEFORE;
        return rt_format(arena, "(%s or %s)", guarded_test(self, clause),
                         guarded_test(self, &before));
    }
    rt_words parts = {0};
    for (size_t i = 0; i < RT_COUNT(clause->met_selectors); i++) {
        const rt_selector_gaps *met = &clause->met_selectors[i];
        const rt_feature *feature = i ? &clause->other : &clause->feature;
        if (met->is_absent || met->is_null)
            add_guards(
                self, &parts,
                rt_selector_text(arena, feature->paths[self->player].selector, self->falls_back),
                met->is_absent, met->is_null);
    }
    rt_words_add(arena, &parts, guarded_test(self, clause));
    return rt_words_join(arena, parts, " and ");
}

const char *rt_condition_text(rt_arena *arena, const rt_condition *condition)
{
    wording self = {.arena = arena, .focus = condition->focus};
    rt_words terms = {0};
    bool can_be_said = true;
    for (; self.player < rt_players_count(&condition->focus->players); self.player++) {
        for (const rt_term *term = condition->terms; term < condition->terms + condition->count;
             term++) {
            rt_words clauses = {0};
            for (size_t i = 0; i < term->count; i++) {
                can_be_said &= !term->clauses[i].met_wrong_type;
                rt_words_add(arena, &clauses, clause_text(&self, &term->clauses[i]));
            }
            rt_words_add_once(arena, &terms, rt_str_of(rt_words_join(arena, clauses, " and ")));
        }
    }
    const char *text = rt_words_join(arena, terms, " or ");
    rt_expr_mistake too_long;
    return can_be_said && rt_expr_parse(arena, rt_str_of(text), RT_A_TEST, &too_long) ? text : NULL;
}

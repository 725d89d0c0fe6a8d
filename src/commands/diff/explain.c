/* Explaining groups. A condition is learnt from a small sample, and then counted over the whole
 * run, or over a much larger sample of it. It is shown only if it stands up there. */
#include "commands/diff/comparison.h"
#include "search/explain/condition.h"

#include "core/dice.h"

enum {
    MAX_EXPLAINED = 12,
    MEMBERS_SAMPLED = 256,
    OTHERS_SAMPLED = 3000,
    SAMPLE_BYTES = 2 << 20,
    MOST_COUNTED = 100000,
};

/* A group, or with a NULL one the scenarios that agree. */
typedef struct {
    rt_group *group;
    int64_t size, quota;       /* how many there are, and about how many this pass is to see */
    rt_value *inputs, *others; /* samples of it, and of the scenarios of its rule that agree */
    rt_condition condition;
} cohort;

typedef struct {
    rt_comparison *comparison;
    rt_arena arena;
    cohort cohorts[MAX_EXPLAINED + 1]; /* the first is for those that agree */
    size_t count;
} explainer;

typedef void visitor(explainer *self, cohort *of, rt_str rule, rt_value *input);

static cohort *cohort_of(explainer *self, uint8_t id)
{
    const rt_group *group = id ? rt_groups_resolve(&self->comparison->groups, id) : NULL;
    for (size_t i = 0; i < self->count; i++)
        if (self->cohorts[i].group == group)
            return &self->cohorts[i];
    return NULL;
}

/* Visits about each cohort's quota of its scenarios. Their inputs go into `arena`. */
static bool make_pass(explainer *self, rt_arena *arena, visitor *visit, rt_error *err)
{
    rt_comparison *comparison = self->comparison;
    int64_t number;
    uint8_t id;
    for (bool more = rt_group_index_rewind(&comparison->ledger);
         more && rt_group_index_next(&comparison->ledger, &number, &id);) {
        cohort *of = cohort_of(self, id);
        if (!of || (int64_t)rt_dice_scale(rt_dice_mix((uint64_t)number + 1), (uint64_t)of->size) >=
                       of->quota)
            continue;
        rt_scenario scenario;
        if (!rt_source_get(comparison->request->source, number, &scenario, err))
            return false;
        rt_arena_reset(&comparison->scratch);
        visit(self, of, scenario.rule, rt_scenario_input(arena, &scenario));
    }
    return true;
}

static void take_sample(explainer *self, cohort *of, rt_str rule, rt_value *input)
{
    if (of->group)
        rt_list_add(&self->arena, of->inputs, input);
    for (cohort *each = self->cohorts; each < self->cohorts + self->count && !of->group; each++)
        if (each->group && rt_str_equal(each->group->rule, rule))
            rt_list_add(&self->arena, each->others, input);
}

static void widen_bounds(explainer *self, cohort *of, rt_str rule, rt_value *input)
{
    (void)self;
    (void)rule;
    for (size_t i = 0; i < of->condition.count; i++)
        rt_clause_widen(&of->condition.clauses[i], input);
}

static void count_cover(explainer *self, cohort *of, rt_str rule, rt_value *input)
{
    for (size_t i = 1; i < self->count; i++) {
        cohort *explained = &self->cohorts[i];
        if (explained == of || (!of->group && rt_str_equal(explained->group->rule, rule))) {
            rt_cover *cover =
                explained == of ? &of->group->members_covered : &explained->group->agreeing_covered;
            cover->of++;
            cover->count +=
                explained->condition.count && rt_condition_holds(&explained->condition, input);
        }
    }
}

static bool stands_up(const rt_group *group)
{
    rt_cover members = group->members_covered, agreeing = group->agreeing_covered;
    return members.of && members.count * 20 >= members.of * 19 && agreeing.count * 4 <= agreeing.of;
}

static bool explain(explainer *self, rt_error *err)
{
    rt_comparison *comparison = self->comparison;
    int64_t affordable = SAMPLE_BYTES / (comparison->input_bytes / comparison->compared + 1);
    self->cohorts[0].quota = RT_MIN(OTHERS_SAMPLED, affordable / 2);
    for (size_t i = 1; i < self->count; i++)
        self->cohorts[i].quota =
            RT_MIN(MEMBERS_SAMPLED, affordable / 2 / (int64_t)(self->count - 1));
    if (!make_pass(self, &self->arena, take_sample, err))
        return false;

    self->cohorts[0].quota = 0;
    bool found = false;
    for (cohort *of = self->cohorts + 1; of < self->cohorts + self->count; of++) {
        of->condition = rt_condition_learn(&self->arena, of->inputs, of->others);
        of->quota = of->condition.count ? MOST_COUNTED / (int64_t)(self->count - 1) : 0;
        found |= of->condition.count > 0;
    }
    if (found && !make_pass(self, &comparison->scratch, widen_bounds, err))
        return false;
    self->cohorts[0].quota = MOST_COUNTED;
    if (found && !make_pass(self, &comparison->scratch, count_cover, err))
        return false;
    for (cohort *of = self->cohorts + 1; of < self->cohorts + self->count; of++)
        if (of->condition.count && stands_up(of->group))
            of->group->condition = rt_condition_text(comparison->arena, &of->condition);
    return true;
}

bool rt_comparison_explain(rt_comparison *comparison, rt_error *err)
{
    explainer self = {
        .comparison = comparison, .cohorts[0].size = comparison->agreeing, .count = 1};
    for (size_t i = 0; i < comparison->groups.ranked_count && self.count <= MAX_EXPLAINED; i++) {
        rt_group *group = comparison->groups.ranked[i];
        if (group->count > 1 && !group->is_overflow)
            self.cohorts[self.count++] = (cohort){.group = group,
                                                  .size = group->count,
                                                  .inputs = rt_value_new(&self.arena, RT_LIST),
                                                  .others = rt_value_new(&self.arena, RT_LIST)};
    }
    bool ok = self.count == 1 || comparison->agreeing == 0 || explain(&self, err);
    rt_arena_free(&self.arena);
    return ok;
}

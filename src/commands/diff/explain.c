/* A condition is learnt from a small part of the sample, and then counted over all of it, or over a
 * much larger part. It is kept only if it stands up there. */
#include "commands/diff/explain.h"

#include "core/dice.h"
#include "core/progress.h"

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
    rt_value *inputs, *others; /* some of it, and some of the scenarios of its rule that agree */
} cohort;

typedef struct {
    const rt_diff *diff;
    rt_sample *sample;
    const rt_groups *groups;
    rt_arena *arena, scratch;
    cohort cohorts[MAX_EXPLAINED + 1]; /* the first is for those that agree */
    size_t count;
} explainer;

typedef void visitor(explainer *self, cohort *of, rt_str rule, rt_value *input);

static cohort *cohort_of(explainer *self, uint8_t id)
{
    const rt_group *group = id ? rt_groups_resolve(self->groups, id) : NULL;
    for (size_t i = 0; i < self->count; i++)
        if (self->cohorts[i].group == group)
            return &self->cohorts[i];
    return NULL;
}

/* Visits about each cohort's quota of its scenarios. Their inputs go into `arena`. */
RT_MUST_USE static bool make_pass(explainer *self, rt_arena *arena, visitor *visit, rt_error *err)
{
    int64_t number;
    uint8_t id;
    rt_group_index_rewind(&self->sample->index);
    while (rt_group_index_next(&self->sample->index, &number, &id)) {
        cohort *of = cohort_of(self, id);
        if (!of || (int64_t)rt_dice_scale(rt_dice_mix((uint64_t)number + 1), (uint64_t)of->size) >=
                       of->quota)
            continue;
        rt_scenario scenario;
        if (!rt_diff_scenario(self->diff, number, &scenario, err))
            return false;
        rt_arena_reset(&self->scratch);
        visit(self, of, scenario.rule, rt_scenario_input(arena, &scenario));
        rt_progress("explaining", number, self->diff->source->total);
    }
    return true;
}

static void take_sample(explainer *self, cohort *of, rt_str rule, rt_value *input)
{
    if (of->group)
        rt_list_add(self->arena, of->inputs, input);
    for (cohort *each = self->cohorts; each < self->cohorts + self->count && !of->group; each++)
        if (each->group && rt_str_equal(each->group->rule, rule))
            rt_list_add(self->arena, each->others, input);
}

static void widen_bounds(explainer *self, cohort *of, rt_str rule, rt_value *input)
{
    (void)self;
    (void)rule;
    for (size_t i = 0; i < of->group->condition.count; i++)
        rt_clause_widen(&of->group->condition.clauses[i], input);
}

static void count_cover(explainer *self, cohort *of, rt_str rule, rt_value *input)
{
    for (size_t i = 1; i < self->count; i++) {
        rt_group *group = self->cohorts[i].group;
        if (group == of->group || (!of->group && rt_str_equal(group->rule, rule))) {
            rt_cover *cover = of->group ? &group->members_covered : &group->agreeing_covered;
            cover->of++;
            cover->count += group->condition.count && rt_condition_holds(&group->condition, input);
        }
    }
}

static bool stands_up(const rt_group *group)
{
    rt_cover members = group->members_covered, agreeing = group->agreeing_covered;
    return members.of && members.count * 20 >= members.of * 19 && agreeing.count * 4 <= agreeing.of;
}

/* Sets the quotas of the groups for a large pass, and returns whether any has a condition. */
static bool aim_at_conditions(explainer *self)
{
    bool found = false;
    for (cohort *of = self->cohorts + 1; of < self->cohorts + self->count; of++) {
        of->quota = of->group->condition.count ? MOST_COUNTED / (int64_t)(self->count - 1) : 0;
        found |= of->quota > 0;
    }
    return found;
}

RT_MUST_USE static bool test_conditions(explainer *self, rt_error *err)
{
    for (cohort *of = self->cohorts + 1; of < self->cohorts + self->count; of++)
        of->group->members_covered = of->group->agreeing_covered = (rt_cover){0};
    self->cohorts[0].quota = MOST_COUNTED;
    if (aim_at_conditions(self) && !make_pass(self, &self->scratch, count_cover, err))
        return false;
    for (cohort *of = self->cohorts + 1; of < self->cohorts + self->count; of++)
        if (!stands_up(of->group))
            of->group->condition.count = 0;
    return true;
}

RT_MUST_USE static bool learn_conditions(explainer *self, rt_error *err)
{
    int64_t affordable = SAMPLE_BYTES / (self->sample->input_bytes / self->sample->compared + 1);
    self->cohorts[0].quota = RT_MIN(OTHERS_SAMPLED, affordable / 2);
    for (cohort *of = self->cohorts + 1; of < self->cohorts + self->count; of++) {
        of->quota = RT_MIN(MEMBERS_SAMPLED, affordable / 2 / (int64_t)(self->count - 1));
        of->inputs = rt_value_new(self->arena, RT_LIST);
        of->others = rt_value_new(self->arena, RT_LIST);
    }
    if (!make_pass(self, self->arena, take_sample, err))
        return false;
    for (cohort *of = self->cohorts + 1; of < self->cohorts + self->count; of++)
        of->group->condition = rt_condition_learn(self->arena, of->inputs, of->others);
    self->cohorts[0].quota = 0;
    return !aim_at_conditions(self) || make_pass(self, &self->scratch, widen_bounds, err);
}

static explainer explainer_of(const rt_diff *diff, rt_sample *sample, const rt_groups *groups)
{
    return (explainer){diff, sample, groups, .cohorts[0].size = sample->agreeing, .count = 1};
}

bool rt_explain_groups(const rt_diff *diff, rt_sample *sample, rt_groups *groups, rt_arena *arena,
                       rt_error *err)
{
    explainer self = explainer_of(diff, sample, groups);
    self.arena = arena;
    for (size_t i = 0; i < groups->ranked_count && self.count <= MAX_EXPLAINED; i++) {
        rt_group *group = groups->ranked[i];
        if (group->count > 1 && !group->is_overflow && !group->counts_cuts)
            self.cohorts[self.count++] = (cohort){.group = group, .size = group->count};
    }
    bool ok = self.count == 1 || sample->agreeing == 0 ||
              (learn_conditions(&self, err) && test_conditions(&self, err));
    rt_arena_free(&self.scratch);
    return ok;
}

bool rt_explain_examples(const rt_diff *diff, rt_sample *sample, rt_groups *groups, rt_error *err)
{
    explainer self = explainer_of(diff, sample, groups);
    for (size_t i = 0; i < groups->ranked_count; i++) {
        rt_group *group = groups->ranked[i];
        rt_arena_reset(&self.scratch);
        if (group->condition.count &&
            rt_condition_admit(&group->condition,
                               rt_scenario_input(&self.scratch, &group->example.traces->scenario)))
            self.cohorts[self.count++] = (cohort){.group = group, .size = group->count};
    }
    bool ok = test_conditions(&self, err);
    rt_arena_free(&self.scratch);
    return ok;
}

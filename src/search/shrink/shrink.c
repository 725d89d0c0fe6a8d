/* The order of the passes. Steps are what a try costs, so those that shorten a game cheaply come
 * first: a budget that runs out then leaves the most behind.
 *
 * While an example is shrunk, an engine that replies with an error keeps running, which is far
 * cheaper. If the result then comes out otherwise in a fresh process, it is shrunk once more, with
 * a restart after each error. */
#include "search/shrink/shrink.h"

#include "model/compare.h"
#include "run/budget.h"
#include "search/shorten/shorten.h"
#include "search/shrink/passes.h"

typedef void pass(rt_shrinker *self, size_t at);
typedef enum { IN_GIVEN, EVERYWHERE } scope;

static void apply(rt_shrinker *self, pass *edit, scope where)
{
    for (size_t at = 0; at < self->best.count && !rt_shrinker_is_over(self); at++) {
        if (where == IN_GIVEN && at > 0 && self->best.nodes[at].depth == 0)
            break;
        edit(self, at);
    }
}

static void drop_long_runs(rt_shrinker *self, size_t at)
{
    for (int64_t before = -1; before < self->improvements;) {
        before = self->improvements;
        rt_pass_drop_items(self, at, RT_COARSE);
    }
}

static void drop_any_runs(rt_shrinker *self, size_t at)
{
    rt_pass_drop_items(self, at, RT_FINE);
}

static size_t length_of(const rt_shrinker *self)
{
    return self->example->traces->scenario.step_count;
}

/* A long game has been shortened already, and edits of two places in it would take most of the
 * budget. */
static scope scope_of_dear_passes(const rt_shrinker *self)
{
    return self->is_shortened && length_of(self) > RT_SHORT_GAME_STEPS ? IN_GIVEN : EVERYWHERE;
}

static void sweep(rt_shrinker *self)
{
    static pass *const dear_passes[] = {rt_pass_merge_items, rt_pass_drop_and_renumber,
                                        rt_pass_move_items, rt_pass_reorder, rt_pass_lower_pairs};

    drop_long_runs(self, rt_input_tree_steps(&self->best));
    apply(self, drop_long_runs, IN_GIVEN);
    rt_pass_reset_values(self, RT_COARSE);
    apply(self, rt_pass_choose_again, IN_GIVEN);
    apply(self, rt_pass_lower, IN_GIVEN);

    apply(self, drop_any_runs, EVERYWHERE);
    rt_pass_reset_values(self, RT_FINE);
    apply(self, rt_pass_choose_again, EVERYWHERE);
    apply(self, rt_pass_lower, EVERYWHERE);
    for (size_t i = 0; i < RT_COUNT(dear_passes); i++)
        apply(self, dear_passes[i], scope_of_dear_passes(self));
}

/* Simpler dice and values leave a game nothing to spare, so it is shortened before it gets them. */
static void simplify(rt_shrinker *self)
{
    size_t to_beat = self->problem->steps_to_beat;
    rt_shorten(self);
    if (to_beat && length_of(self) > RT_MAX(to_beat, RT_SHORT_GAME_STEPS))
        return;
    for (int64_t before = -1; before < self->improvements;) {
        before = self->improvements;
        sweep(self);
        if (before == self->improvements)
            apply(self, rt_pass_scan, scope_of_dear_passes(self));
    }
}

RT_MUST_USE static bool shrink(const rt_shrink_problem *problem, rt_example *example,
                               rt_shrink_result *result, bool *has_seen_error, rt_error *err)
{
    rt_shrinker self;
    rt_shrinker_begin(&self, problem, example, err);
    if (!problem->only_cuts)
        simplify(&self);
    bool ok = rt_shrinker_end(&self, result);
    *has_seen_error = self.has_seen_error;
    return ok;
}

/* Leaves `is_real` true if it is stopped. */
RT_MUST_USE static bool try_afresh(rt_shrink_problem problem, const rt_example *example,
                                   bool *is_real, rt_error *err)
{
    const rt_compare_options everything = {0};
    const rt_property *property = &problem.property;
    const rt_trace *again[2] = {0}, *shrunk[2] = {0};
    rt_checkpoints *checkpoints = problem.runner->checkpoints;
    problem.runner->checkpoints = NULL;
    rt_runner_restart(problem.runner);
    rt_work_end end = rt_shrink_play(&problem, example->traces->scenario, again, err);
    problem.runner->checkpoints = checkpoints;
    if (end != RT_WORK_DONE)
        return end == RT_WORK_STOPPED;
    for (size_t i = 0; i < property->builds; i++) {
        shrunk[i] = &example->traces[i];
        *is_real &= rt_compare_fingerprint(&everything, again[i]) ==
                    rt_compare_fingerprint(&everything, shrunk[i]);
    }
    rt_arena arena = {0};
    *is_real &= rt_str_equal(property->judge(property->context, &arena, again).key,
                             property->judge(property->context, &arena, shrunk).key);
    rt_arena_free(&arena);
    return true;
}

static void copy_example(const rt_shrink_problem *problem, rt_example *to, const rt_example *from)
{
    rt_example_set(to, (const rt_trace *[]){
                           from->traces, problem->property.builds > 1 ? from->traces + 1 : NULL});
}

static int64_t spare_steps(const rt_shrink_problem *problem, const rt_example *example)
{
    const rt_property *property = &problem->property;
    const rt_trace *traces[2] = {example->traces,
                                 property->builds > 1 ? example->traces + 1 : NULL};
    rt_arena arena = {0};
    size_t step = property->judge(property->context, &arena, traces).step;
    rt_arena_free(&arena);
    return rt_spare_steps(step == RT_STEP_UNKNOWN ? traces[0]->scenario.step_count : step + 1,
                          property->builds, problem->rank, rt_shrink_effort(problem));
}

bool rt_shrink(const rt_shrink_problem *problem, rt_example *example, rt_shrink_result *result,
               rt_error *err)
{
    rt_example shrunk = {0};
    bool has_seen_error, is_real = true;
    copy_example(problem, &shrunk, example);
    int64_t spare = spare_steps(problem, example);
    rt_runner_extend(problem->runner, spare);
    rt_runner_survive_errors(problem->runner, true);
    bool ok = shrink(problem, &shrunk, result, &has_seen_error, err);
    rt_runner_survive_errors(problem->runner, false);
    ok = ok && (!has_seen_error || try_afresh(*problem, &shrunk, &is_real, err));
    if (ok && is_real)
        copy_example(problem, example, &shrunk);
    rt_arena_free(&shrunk.arena);
    ok = ok && (is_real || shrink(problem, example, result, &has_seen_error, err));
    rt_runner_extend(problem->runner, -RT_MIN(spare, rt_runner_steps_left(problem->runner)));
    return ok;
}

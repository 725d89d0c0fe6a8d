/* The order of the passes. Steps are what a try costs, so those that shorten a game cheaply come
 * first: a budget that runs out then leaves the most behind. */
#include "search/shrink/shrink.h"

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

static void sweep(rt_shrinker *self)
{
    static pass *const fine_passes[] = {
        rt_pass_choose_again, rt_pass_lower,   rt_pass_merge_items, rt_pass_drop_and_renumber,
        rt_pass_move_items,   rt_pass_reorder, rt_pass_lower_pairs};

    drop_long_runs(self, rt_input_tree_steps(&self->best));
    apply(self, drop_long_runs, IN_GIVEN);
    rt_pass_reset_values(self, RT_COARSE);
    apply(self, rt_pass_choose_again, IN_GIVEN);
    apply(self, rt_pass_lower, IN_GIVEN);

    apply(self, drop_any_runs, EVERYWHERE);
    rt_pass_reset_values(self, RT_FINE);
    for (size_t i = 0; i < RT_COUNT(fine_passes); i++)
        apply(self, fine_passes[i], EVERYWHERE);
}

bool rt_shrink(const rt_shrink_problem *problem, rt_example *example, rt_shrink_result *result,
               rt_error *err)
{
    rt_shrinker self;
    rt_shrinker_begin(&self, problem, example, err);
    for (int64_t before = -1; !problem->only_cuts && before < self.improvements;) {
        before = self.improvements;
        sweep(&self);
        if (before == self.improvements)
            apply(&self, rt_pass_take_shortcut, EVERYWHERE);
        if (before == self.improvements)
            apply(&self, rt_pass_scan, EVERYWHERE);
    }
    return rt_shrinker_end(&self, result);
}

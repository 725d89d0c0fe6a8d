/* Each branch of each roll is a goal, which is reached by forcing it. */
#include "core/dice.h"
#include "core/digest.h"
#include "model/compare.h"
#include "search/explore/goal.h"

enum {
    MOST_BRANCHES = 32, /* a roll with more is an amount, and has only its two ends tried */
    MOST_REPEATS = 8,   /* later rolls of a label in a step are a loop's, and count as this one */
    VARIED_ONE_IN = 3,  /* plans get a branch forced, and as many of those another, and so on */
    LONGEST_GAP = 8,    /* between forced steps, on average: even a short plan should have one */
};

typedef struct {
    rt_script_die die;
    double chance;
} branch;

static void see_branch(rt_goal_visit *visit, const rt_draw *draw, uint64_t roll, int64_t index)
{
    /* The last branch is the same goal when the range changes. */
    bool is_last = index == rt_draw_branch_count(draw) - 1;
    rt_goal *goal = rt_goal_find(visit, roll + (is_last ? UINT64_MAX : (uint64_t)index));
    bool is_due = goal && !goal->detail;
    if (index == rt_draw_branch_taken(draw))
        rt_goal_reach(visit, goal);
    else
        is_due |= rt_goal_offer(visit, goal);
    if (!goal || !is_due)
        return;
    int64_t first, last;
    rt_draw_branch_bounds(draw, index, &first, &last);
    const rt_str label = {rt_goal_keep(visit, draw->label.at, draw->label.len), draw->label.len};
    const branch found = {{label, draw->n, is_last ? last : first},
                          (double)(last - first + 1) / (double)(draw->hi - draw->lo + 1)};
    goal->detail = rt_goal_keep(visit, &found, sizeof found);
}

static void see_branches(rt_goal_visit *visit)
{
    for (size_t i = 0; i < visit->step->draw_count; i++) {
        const rt_draw *draw = &visit->step->draws[i];
        visit->text->len = 0;
        rt_label_fold(visit->text, draw->label);
        uint64_t roll =
            rt_dice_mix(rt_digest(rt_buf_str(visit->text)) + RT_MIN(draw->n, MOST_REPEATS));
        int64_t count = rt_draw_branch_count(draw), stride = count > MOST_BRANCHES ? count - 1 : 1;
        for (int64_t index = 0; index < count && count > 1; index += stride)
            see_branch(visit, draw, roll, index);
    }
}

static void force_branch(const rt_goal *goal, rt_script *plan, size_t step)
{
    rt_script_force(plan, step, ((const branch *)goal->detail)->die);
}

/* A rare branch that came once may do more in another place, or when it comes again and again. So
 * it is forced in all the new steps or in some, and for the earlier rolls of its label too. */
static void vary_branches(const rt_goal_list *goals, rt_runner *runner, rt_script *plan,
                          size_t first)
{
    while (rt_runner_random_below(runner, VARIED_ONE_IN) == 0) {
        const branch *one = goals->at[rt_runner_random_below(runner, goals->count)]->detail;
        const branch *other = goals->at[rt_runner_random_below(runner, goals->count)]->detail;
        rt_script_die die = (one->chance < other->chance ? one : other)->die;
        uint32_t last = RT_MIN(die.n, MOST_REPEATS);
        bool in_all = rt_runner_random_below(runner, 2);
        size_t gap = in_all ? 1 : 1 + rt_runner_random_below(runner, LONGEST_GAP);
        for (size_t at = first; at < plan->steps.count; at++)
            if (rt_runner_random_below(runner, gap) == 0)
                for (die.n = 0; die.n <= last; die.n++)
                    rt_script_force(plan, at, die);
    }
}

const rt_goal_kind rt_branch_goals = {see_branches, force_branch, vary_branches,
                                      .needs_forced_dice = true};

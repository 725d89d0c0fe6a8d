/* Going back costs as many steps as the route has, so playing on takes about as many again: less
 * would spend the budget on old steps, and more would leave it to chance. */
#include "search/explore/planner.h"

#include "core/dice.h"
#include "input/template_query.h"

enum {
    CONTESTANTS = 1024,    /* goals of one kind that are weighed for a choice, to bound its time */
    JITTER = 1024,         /* grades by which chance may double a cost, so that near ties vary */
    MOST_TRIES = 3,        /* for a goal that does not come when it is steered to */
    ENDED_COST = 4,        /* a game that has ended can only be tried from a step before */
    UNTRIED_ONE_IN = 2,    /* there may be thousands, and they must leave the others a turn */
    REPEATED_ONE_IN = 4,   /* a repeat that leads nowhere wastes steps, so most games have none */
    FEWEST_NEW_STEPS = 8,  /* for a goal's effects to show */
    USUAL_NEW_STEPS = 32,  /* which a game costs besides its route, however near its goal is */
    NEW_GAME_ONE_IN = 4,   /* where most states are new: all routes may share one bad start */
    RESTART_ONE_IN = 32,   /* the same elsewhere, since a new game then covers known ground */
    OTHER_GOAL_ONE_IN = 8, /* there the whole states show progress best, and get the rest */
};

static size_t below(rt_planner *self, size_t count)
{
    return rt_runner_random_below(self->runner, count);
}

static bool one_in(rt_planner *self, size_t count)
{
    return below(self, count) == 0;
}

/* Whether most steps come to a new state, unlike those in a maze. One state is then as good as
 * another, a far goal is no better than a near one, and playing on wastes nothing. */
static bool are_most_new(const rt_planner *self)
{
    return self->archive->is_full || (int64_t)self->archive->whole_states > self->new_steps / 2;
}

static bool can_edit(const rt_planner *self, const rt_goal_kind *kind)
{
    return !kind->needs_forced_dice || rt_runner_forces_dice(self->runner);
}

/* About the least visited of the goals that were reached, or of the others; or NULL. */
static rt_goal *choose_goal(rt_planner *self, bool is_reached)
{
    bool prefers_near = !is_reached || are_most_new(self);
    bool is_whole_state = !prefers_near && !one_in(self, OTHER_GOAL_ONE_IN);
    rt_goal *best = NULL;
    double least = 0;
    RT_FOR_EACH (rt_goal_set, set, self->archive->sets) {
        if (is_reached ? set->kind->is_whole_state != is_whole_state
                       : !set->kind->steer || !can_edit(self, set->kind))
            continue;
        size_t count = set->goals.count;
        for (size_t i = 0; i < RT_MIN(count, CONTESTANTS); i++) {
            rt_goal *goal = set->goals.at[count > CONTESTANTS ? below(self, count) : i];
            if (goal->is_reached != is_reached || goal->is_passed_over ||
                (goal->is_void && *goal->is_void) || (!is_reached && goal->visits >= MOST_TRIES))
                continue;
            double cost = (double)(goal->visits + 1) * (double)(JITTER + below(self, JITTER)) *
                          (prefers_near ? goal->route->length + USUAL_NEW_STEPS : 1);
            cost *= is_reached && goal->is_end && !goal->shortcut ? ENDED_COST : 1;
            if (!best || cost < least) {
                best = goal;
                least = cost;
            }
        }
    }
    return best;
}

/* `combination` may be NULL, for any. */
static const rt_value *generate(rt_planner *self, rt_arena *arena, const rt_template *shape,
                                const int64_t *combination)
{
    if (shape->kind == RT_FIXED)
        return shape->value;
    uint64_t key = rt_dice_mix(below(self, SIZE_MAX));
    int64_t any = (int64_t)below(self, (size_t)shape->combinations);
    return rt_template_value(arena, shape, key, combination ? *combination : any);
}

static const rt_value *inputs_of(const rt_script *plan)
{
    rt_value *inputs = rt_value_new(plan->arena, RT_LIST);
    RT_FOR_EACH (rt_script_step, step, plan->steps)
        rt_list_add(plan->arena, inputs, step->input);
    return inputs;
}

/* All the steps of a $list have one choice of each $each. False if those of the plan do not. */
static bool find_combination(rt_planner *self, const rt_script *plan, int64_t *combination)
{
    const rt_template *steps = self->entry->steps;
    *combination = 0;
    if (steps->kind != RT_GEN_LIST || steps->combinations == 1)
        return true;
    *combination = (int64_t)below(self, (size_t)steps->combinations);
    return rt_template_find_combination(steps, inputs_of(plan), combination);
}

static bool is_admitted(const rt_planner *self, const rt_script *plan)
{
    const rt_value *inputs = inputs_of(plan);
    rt_table seen = {.arena = plan->arena};
    RT_EACH (input, inputs)
        rt_table_put(&seen, rt_value_json(plan->arena, input));
    rt_choices lists = rt_template_choices(plan->arena, self->entry->steps);
    for (size_t i = 0; i < lists.count; i++)
        if (rt_template_admits_start(lists.at[i], inputs) &&
            (!lists.at[i]->unique || seen.count == inputs->count))
            return true;
    return false;
}

/* Adds steps as the entry makes them, up to a length. False if it could not have made them all. */
static bool add_steps(rt_planner *self, rt_script *plan, size_t length)
{
    const rt_template *steps = self->entry->steps;
    bool is_open = steps->kind == RT_GEN_LIST && !steps->unique;
    int64_t combination;
    if (!find_combination(self, plan, &combination))
        return false;
    const rt_value *list = is_open ? NULL
                                   : generate(self, plan->arena, steps,
                                              steps->kind == RT_GEN_LIST ? &combination : NULL);
    while (plan->steps.count < length) {
        const rt_value *input =
            is_open ? generate(self, plan->arena, steps->parts[0].shape, &combination)
                    : rt_item(list, plan->steps.count);
        if (!input)
            break;
        rt_script_add_step(plan, input);
    }
    return plan->steps.count && (is_open || steps->kind == RT_FIXED || is_admitted(self, plan));
}

/* What has just led somewhere new may do so again. */
static void repeat_last_step(rt_planner *self, rt_script *plan, size_t first)
{
    const rt_script_step last = plan->steps.at[first - 1];
    size_t end = first + 1 + below(self, FEWEST_NEW_STEPS);
    for (size_t at = first; at < RT_MIN(end, plan->steps.count); at++) {
        if (self->entry->steps->kind == RT_GEN_LIST && !self->entry->steps->unique)
            plan->steps.at[at].input = last.input;
        plan->steps.at[at].moves = last.moves;
        RT_FOR_EACH (rt_script_die, die, last.dice)
            rt_script_force(plan, at, *die);
    }
}

static void play_on(rt_planner *self, rt_script *plan, size_t first)
{
    if (rt_runner_forces_dice(self->runner))
        plan->start.seed = rt_dice_mix(below(self, SIZE_MAX));
    RT_FOR_EACH (rt_goal_set, set, self->archive->sets)
        if (set->kind->vary && set->goals.count && can_edit(self, set->kind))
            set->kind->vary(&set->goals, self->runner, plan, first);
    if (first > 0 && one_in(self, REPEATED_ONE_IN))
        repeat_last_step(self, plan, first);
}

rt_goal *rt_planner_next(rt_planner *planner, rt_arena *arena, rt_script *plan)
{
    bool most_are_new = are_most_new(planner);
    rt_goal *goal = one_in(planner, UNTRIED_ONE_IN) ? choose_goal(planner, false) : NULL;
    if (!goal && !one_in(planner, most_are_new ? NEW_GAME_ONE_IN : RESTART_ONE_IN))
        goal = choose_goal(planner, true);
    if (!goal)
        return NULL;
    goal->visits++;
    bool forces_dice = rt_runner_forces_dice(planner->runner);
    *plan = rt_route_script(arena, goal->shortcut ? goal->shortcut : goal->route, forces_dice);
    if (goal->shortcut && !find_combination(planner, plan, &(int64_t){0})) {
        goal->shortcut = NULL; /* it joins two games that cannot be one */
        *plan = rt_route_script(arena, goal->route, forces_dice);
    }
    if (!goal->is_reached)
        goal->kind->steer(goal, plan, plan->steps.count - 1);
    else if (goal->is_end && !goal->shortcut)
        plan->steps.count--;

    size_t first = plan->steps.count;
    size_t more = FEWEST_NEW_STEPS + below(planner, first + FEWEST_NEW_STEPS) +
                  (most_are_new ? below(planner, (size_t)2 * USUAL_NEW_STEPS) : 0);
    if (!add_steps(planner, plan, RT_MIN(first + more, planner->archive->longest_game)))
        return NULL;
    planner->new_steps += (int64_t)(plan->steps.count - first);
    play_on(planner, plan, first);
    return goal;
}

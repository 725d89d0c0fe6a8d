/* Going back costs as many steps as the route has, so playing on takes about as many again: less
 * would spend the budget on old steps, and more would leave it to chance. */
#include "search/explore/planner.h"

#include "input/template_query.h"

enum {
    CONTESTANTS = 2048, /* cells that are weighed for one choice, */
    NEWEST = 32,        /* of which these always are */
    MOST_TRIES = 3,     /* for a move or a branch that does not come when it is asked for */
    FEWEST_NEW_STEPS = 8,
    MORE_WHERE_ALL_IS_NEW = 64,
    FORCED_REPEATS = 4, /* rolls of one label in a step */
};

static size_t below(rt_planner *self, size_t count)
{
    return rt_runner_random_below(self->runner, count);
}

static bool one_in(rt_planner *self, size_t count)
{
    return below(self, count) == 0;
}

size_t rt_longest_game(const rt_template *steps)
{
    if (steps->kind == RT_FIXED || steps->kind == RT_GEN_LIST)
        return steps->kind == RT_FIXED ? steps->value->count : (size_t)steps->hi->integer;
    size_t longest = steps->kind == RT_ITEMS ? steps->part_count : 0;
    for (size_t i = 0; steps->kind != RT_ITEMS && i < steps->part_count; i++) {
        size_t length = rt_longest_game(steps->parts[i].shape);
        longest = RT_MAX(longest, length);
    }
    return longest;
}

bool rt_steps_are_alike(const rt_template *steps)
{
    if (steps->kind != RT_FIXED)
        return steps->kind == RT_GEN_LIST && !steps->unique;
    RT_EACH (step, steps->value)
        if (!rt_value_equal(step, steps->value->items[0]))
            return false;
    return true;
}

static bool are_all_new(const rt_planner *self)
{
    const rt_cell_archive *archive = self->archive;
    return archive->is_full || 2 * (int64_t)archive->situations.count > self->new_steps;
}

/* The lower, the sooner it is chosen. Negative if it never is. Where all is new, a far goal is no
 * better than a near one, and costs more to go back to. */
static double cost_of(const rt_planner *self, const rt_cell *cell, bool is_untried)
{
    double visits = (double)cell->visits + 1;
    if (!is_untried && are_all_new(self))
        visits *= cell->route->length + (double)MORE_WHERE_ALL_IS_NEW / 2;
    if (!is_untried)
        return rt_cell_is_noise(cell) ? -1 : cell->is_end && !cell->shortcut ? 4 * visits : visits;
    if (cell->is_reached || cell->visits >= MOST_TRIES ||
        (cell->kind == RT_BRANCH && !self->forces_dice))
        return -1;
    double familiarity = rt_cell_familiarity(self->archive, cell) + 0.25;
    return visits * familiarity * (cell->route->length + FEWEST_NEW_STEPS);
}

static rt_cell *choose_cell(rt_planner *self, const rt_cell_list *cells)
{
    rt_cell *best = NULL;
    double least = 0;
    for (size_t i = 0; i < RT_MIN(cells->count, CONTESTANTS); i++) {
        bool in_turn = cells->count <= CONTESTANTS || i < NEWEST;
        rt_cell *cell = cells->at[in_turn ? cells->count - 1 - i : below(self, cells->count)];
        double cost = cost_of(self, cell, cells == &self->archive->untried);
        cost *= (double)(1024 + below(self, 1024));
        if (cost >= 0 && (!best || cost < least)) {
            best = cell;
            least = cost;
        }
    }
    return best;
}

/* Where most steps make a new situation, one is as good as another, and events count for more. */
static rt_cell *choose_goal(rt_planner *self)
{
    rt_cell_archive *archive = self->archive;
    bool all_are_new = are_all_new(self);
    rt_cell *goal = one_in(self, 2) ? choose_cell(self, &archive->untried) : NULL;
    if (goal || one_in(self, all_are_new ? 4 : 32))
        return goal;
    return choose_cell(self, below(self, 4) < (all_are_new ? 3 : 1) ? &archive->events
                                                                    : &archive->situations);
}

/* `combination` may be NULL, for any. */
static const rt_value *generate(rt_planner *self, rt_arena *arena, const rt_template *shape,
                                const int64_t *combination)
{
    if (shape->kind == RT_FIXED)
        return shape->value;
    rt_buf text = {0};
    rt_error unfilled;
    size_t length;
    uint64_t key = rt_dice_mix(below(self, SIZE_MAX));
    int64_t any = (int64_t)below(self, (size_t)shape->combinations);
    bool ok =
        rt_template_write(&text, shape, key, combination ? *combination : any, &length, &unfilled);
    rt_str written = rt_buf_finish(&text, arena);
    return ok ? rt_json_parse(arena, written) : NULL;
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
            rt_script_add_die(plan, at, *die);
    }
}

static void force_rare_draw(rt_planner *self, rt_script *plan, size_t first)
{
    const rt_cell_list *rare = &self->archive->rare_draws;
    rt_script_die draw = rare->at[below(self, rare->count)]->draw;
    size_t gap = one_in(self, 2) ? 1 : 1 + below(self, FEWEST_NEW_STEPS);
    uint32_t from = one_in(self, 2) ? draw.n : 0, to = from ? from + 1 : FORCED_REPEATS;
    for (size_t at = first; at < plan->steps.count; at++)
        if (one_in(self, gap))
            for (draw.n = from; draw.n < to; draw.n++)
                rt_script_force(plan, at, draw);
}

static void prefer_move(rt_script *plan, size_t step, const rt_cell *move)
{
    rt_script_prefer(plan, step, move->name, rt_json_parse(plan->arena, move->option));
}

/* An engine with its own dice must keep its seed, and would then choose as it did before. */
static void vary_moves(rt_planner *self, rt_script *plan, size_t first)
{
    const rt_cell_list *moves = &self->archive->moves;
    for (size_t at = first; at < plan->steps.count; at++)
        while (moves->count && !one_in(self, 3))
            prefer_move(plan, at, moves->at[below(self, moves->count)]);
}

static void play_on(rt_planner *self, rt_script *plan, size_t first)
{
    if (self->forces_dice)
        plan->start.seed = rt_dice_mix(below(self, SIZE_MAX));
    else
        vary_moves(self, plan, first);
    if (first > 0 && one_in(self, 4))
        repeat_last_step(self, plan, first);
    while (self->forces_dice && self->archive->rare_draws.count && one_in(self, 3))
        force_rare_draw(self, plan, first);
}

rt_cell *rt_planner_next(rt_planner *planner, rt_arena *arena, rt_script *plan)
{
    rt_cell *goal = choose_goal(planner);
    if (!goal)
        return NULL;
    goal->visits++;
    rt_script_pins pins = planner->forces_dice ? RT_MOVES_AND_DICE : RT_MOVES_ALONE;
    *plan = rt_route_script(arena, goal->shortcut ? goal->shortcut : goal->route, pins);
    if (goal->shortcut && !find_combination(planner, plan, &(int64_t){0})) {
        goal->shortcut = NULL; /* it joins two games that cannot be one */
        *plan = rt_route_script(arena, goal->route, pins);
    }
    size_t last = plan->steps.count - 1;
    if (!goal->is_reached && goal->kind == RT_MOVE) {
        prefer_move(plan, last, goal);
    } else if (!goal->is_reached) {
        rt_script_force(plan, last, goal->draw);
    } else if (goal->is_end && !goal->shortcut) {
        size_t back = one_in(planner, 2) ? 0 : below(planner, RT_MIN(last + 1, FEWEST_NEW_STEPS));
        plan->steps.count = last - back;
    }

    size_t first = plan->steps.count, longest = planner->archive->longest_game;
    size_t more = FEWEST_NEW_STEPS + below(planner, first + FEWEST_NEW_STEPS);
    if (are_all_new(planner)) /* then playing on wastes nothing on known ground */
        more += below(planner, MORE_WHERE_ALL_IS_NEW);
    if (!add_steps(planner, plan, one_in(planner, 32) ? longest : RT_MIN(first + more, longest)))
        return NULL;
    planner->new_steps += (int64_t)(plan->steps.count - first);
    play_on(planner, plan, first);
    return goal;
}

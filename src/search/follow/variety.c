/* Some searches start from new dice. Each of the others starts from a known history with one roll
 * changed, so that even a rare branch that went unseen is among them. */
#include "search/follow/variety.h"

#include "search/follow/fit.h"

enum {
    FRESH_STARTS = 24,
    FEWEST_CHANGED = 40, /* so a short game has several for each roll */
    MOST_CHANGED = 256,  /* the latest rolls come first */
    PATIENCE = 100,
    ONE_FOUND_IN = 4,
};

typedef struct {
    size_t step, draw;
} place;

typedef RT_ARRAY(place) places;

static places find_forks(rt_steps steps, rt_arena *arena)
{
    places forks = {0};
    for (size_t at = steps.count; at-- > 0;)
        for (size_t i = 0; i < steps.at[at].draw_count && forks.count < MOST_CHANGED; i++)
            if (rt_draw_branch_count(&steps.at[at].draws[i]) > 1)
                *RT_PUSH(arena, forks.at, forks.count) = (place){at, i};
    return forks;
}

/* The first changes of a roll go to the ends of its range, where a threshold is passed if any is.
 */
static rt_steps with_other_branch(rt_steps steps, place fork, size_t round, rt_runner *runner,
                                  rt_arena *arena)
{
    steps.at =
        memcpy(RT_NEW(arena, rt_step, steps.count), steps.at, steps.count * sizeof *steps.at);
    rt_step *step = &steps.at[fork.step];
    step->draws = memcpy(RT_NEW(arena, rt_draw, step->draw_count), step->draws,
                         step->draw_count * sizeof *step->draws);
    rt_draw *draw = &step->draws[fork.draw];
    int64_t count = rt_draw_branch_count(draw), last;
    bool is_low = 2 * rt_draw_branch_taken(draw) < count;
    int64_t branch = round >= 2 ? (int64_t)rt_runner_random_below(runner, (size_t)count)
                     : is_low == (round == 0) ? count - 1
                                              : 0;
    rt_draw_branch_bounds(draw, branch, &draw->value, &last);
    return steps;
}

static const rt_history *copy_history(rt_arena *arena, const rt_history *history)
{
    size_t length = history->length;
    rt_history *copies = RT_NEW(arena, rt_history, length);
    copies[length - 1].state = rt_str_copy(arena, history->state);
    for (; history; history = history->before) {
        rt_history *copy = &copies[history->length - 1];
        *copy = (rt_history){history->before ? copy - 1 : NULL,
                             history->length,
                             {.input = rt_value_copy(arena, history->last.input)},
                             copy->state,
                             history->is_over};
        RT_FOR_EACH (rt_script_die, die, history->last.dice)
            *RT_PUSH(arena, copy->last.dice.at, copy->last.dice.count) =
                (rt_script_die){rt_str_copy(arena, die->label), die->n, die->value};
    }
    return &copies[length - 1];
}

bool rt_filter_take_variety(rt_filter *filter, int64_t budget, rt_arena *arena)
{
    rt_follower *follower = filter->follower;
    const rt_trace *known =
        rt_follower_replay(follower, filter->log, filter->kept.at->history, false, arena);
    if (!known)
        return false;
    const rt_steps steps = rt_trace_steps(arena, known);
    const places forks = find_forks(steps, arena);
    size_t changed =
        forks.count ? RT_MAX(RT_MIN(2 * forks.count, MOST_CHANGED), FEWEST_CHANGED) : 0;
    size_t count = FRESH_STARTS + changed, found = 0;
    rt_fit **fits = RT_NEW(arena, rt_fit *, count);
    for (size_t i = 0; i < count; i++) {
        rt_log *log = memcpy(RT_NEW(arena, rt_log, 1), filter->log, sizeof *log);
        log->model = i < changed ? with_other_branch(steps, forks.at[i % forks.count],
                                                     i / forks.count, &follower->runner, arena)
                                 : (rt_steps){0};
        fits[i] = RT_NEW(arena, rt_fit, 1);
        *fits[i] = (rt_fit){.log = log,
                            .length = filter->step,
                            .seed = rt_runner_random(&follower->runner),
                            .loads_states = rt_follower_loads_states(follower),
                            .patience = PATIENCE,
                            .budget = 2 * budget / (int64_t)count};
    }
    follower->end = rt_fit_search(&follower->runner, fits, count, follower->err);
    const rt_history **histories = RT_NEW(arena, const rt_history *, count + 1);
    histories[found++] = copy_history(arena, filter->kept.at->history);
    for (size_t i = 0; i < count; i++) {
        if (fits[i]->fault)
            rt_follower_note_fault(follower, fits[i]->fault);
        if (rt_fit_is_found(fits[i]))
            histories[found++] = copy_history(arena, fits[i]->best);
        rt_fit_free(fits[i]);
    }
    bool is_enough = rt_follower_can_go_on(follower) && found * ONE_FOUND_IN > count;
    if (is_enough)
        rt_filter_take(filter, histories, found);
    return is_enough;
}

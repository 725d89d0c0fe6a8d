#include "search/shorten/reroll.h"

#include <math.h>

static const double FIRST_RISK = 0.05, LEAST_RISK = 0.002, MOST_RISK = 0.9;
static const double LEAST_SAFETY = 0.5;     /* of one try: it then tells the most */
static const double KEPT_IF_HARMLESS = 0.4; /* a needed die may happen to fall as well again */

enum { ONE_IN_EXTREME = 8 }; /* since a wide die is often best at one end */

static int64_t any_value(rt_shortener *search, const rt_draw *draw)
{
    int64_t first, last;
    size_t branches = (size_t)rt_draw_branch_count(draw);
    rt_draw_branch_bounds(draw, (int64_t)rt_any_below(search, branches), &first, &last);
    return draw->cuts || rt_any_below(search, ONE_IN_EXTREME) ? first
           : rt_any_below(search, 2)                          ? draw->lo
                                                              : draw->hi;
}

rt_reroll rt_reroll_of(rt_shortener *search, rt_risks *risks, rt_arena *arena, rt_steps game,
                       size_t count)
{
    rt_reroll all = {0}, chosen = {0};
    for (size_t step = 0; step < RT_MIN(count, game.count) && search->shrinker->forces_dice;
         step++) {
        const rt_step *played = &game.at[step];
        for (const rt_draw *draw = played->draws; draw < played->draws + played->draw_count;
             draw++) {
            const rt_rerolled_die it = {
                all.count, step, {draw->label, draw->n, any_value(search, draw)}, draw->value};
            *RT_PUSH(arena, all.at, all.count) = it;
        }
    }
    while (risks->count < all.count)
        *RT_PUSH(&search->arena, risks->at, risks->count) = FIRST_RISK;
    if (all.count == 0)
        return chosen;
    size_t first = rt_any_below(search, all.count);
    size_t most = rt_any_below(search, 2) ? all.count : rt_any_size(search, all.count);
    double safety = 1;
    for (size_t i = 0; i < all.count && chosen.count < most && safety > LEAST_SAFETY; i++) {
        const rt_rerolled_die *it = &all.at[(first + i) % all.count];
        double risk = risks->at[it->number];
        if (it->die.value == it->old_value ||
            rt_runner_random_real(search->runner) < sqrt(risk) - FIRST_RISK)
            continue;
        safety *= 1 - risk;
        *RT_PUSH(arena, chosen.at, chosen.count) = *it;
    }
    return chosen;
}

void rt_reroll_apply(rt_reroll reroll, rt_script *script)
{
    RT_FOR_EACH (rt_rerolled_die, it, reroll)
        if (it->step < script->steps.count)
            rt_script_force(script, it->step, it->die);
}

/* By Bayes' rule. */
void rt_reroll_learn(rt_risks *risks, rt_reroll reroll, bool did_harm)
{
    double safety = 1;
    RT_FOR_EACH (rt_rerolled_die, it, reroll)
        safety *= 1 - risks->at[it->number];
    RT_FOR_EACH (rt_rerolled_die, it, reroll) {
        double *risk = &risks->at[it->number];
        *risk = did_harm ? fmin(*risk / (1 - safety), MOST_RISK)
                         : fmax(*risk * KEPT_IF_HARMLESS, LEAST_RISK);
    }
}

void rt_reroll_protect(rt_risks *risks, rt_reroll reroll)
{
    RT_FOR_EACH (rt_rerolled_die, it, reroll)
        risks->at[it->number] = MOST_RISK / (double)reroll.count;
}

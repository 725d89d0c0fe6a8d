/* A witness counts its rolls from the start of its call, so that it serves any other call. */
#include "search/odds/dice_pool.h"

uint32_t rt_rolls_before(const rt_step *step, size_t first, rt_str label)
{
    while (first-- > 0)
        if (rt_str_equal(step->draws[first].label, label))
            return step->draws[first].n + 1;
    return 0;
}

uint32_t *rt_pool_rolls_before(rt_arena *arena, const rt_dice_pool *pool, const rt_step *step,
                               size_t first)
{
    uint32_t *before = RT_NEW(arena, uint32_t, pool->labels.count);
    for (size_t i = 0; i < pool->labels.count; i++)
        before[i] = rt_rolls_before(step, first, pool->labels.at[i]);
    return before;
}

uint32_t rt_pool_label_index(const rt_dice_pool *pool, rt_str label)
{
    uint32_t index = 0;
    while (index < pool->labels.count && !rt_str_equal(pool->labels.at[index], label))
        index++;
    return index;
}

rt_pool_dice rt_pool_dice_of(rt_arena *arena, const rt_pooled_call *call, const rt_step *step,
                             const uint32_t *before)
{
    rt_pool_dice dice = {RT_NEW(arena, rt_pool_die, call->end - call->first), 0};
    for (const rt_draw *draw = step->draws + call->first; draw < step->draws + call->end; draw++) {
        uint32_t label = rt_pool_label_index(call->pool, draw->label);
        if (label < call->pool->labels.count) /* an ignored draw may be new */
            dice.at[dice.count++] = (rt_pool_die){label, draw->n - before[label], draw->value};
    }
    return dice;
}

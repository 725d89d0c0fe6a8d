/* A roll that has no entry keeps its name. */
#include "search/follow/renamed.h"

#include <inttypes.h>

static rt_str name_of(rt_arena *arena, rt_str label, uint32_t n)
{
    return rt_str_of(rt_format(arena, "%" PRIu32 " %.*s", n, RT_FMT(label)));
}

static rt_script_die die_for(const rt_renamed_rolls *renamed, const rt_draw *draw, rt_arena *arena)
{
    const rt_script_die *other =
        renamed->count ? rt_table_get(renamed, name_of(arena, draw->label, draw->n)) : NULL;
    return other ? (rt_script_die){other->label, other->n, draw->value}
                 : (rt_script_die){draw->label, draw->n, draw->value};
}

void rt_renamed_rolls_pin(const rt_renamed_rolls *renamed, rt_step model, rt_arena *arena,
                          rt_script_step *step)
{
    rt_table taken = {.arena = arena};
    for (size_t i = 0; i < model.draw_count; i++) {
        const rt_script_die die = die_for(renamed, &model.draws[i], arena);
        rt_table_put(&taken, name_of(arena, die.label, die.n));
        if (taken.count > step->dice.count)
            *RT_PUSH(arena, step->dice.at, step->dice.count) = die;
    }
}

bool rt_renamed_rolls_learn(rt_renamed_rolls *renamed, rt_step model, const rt_step *played,
                            rt_arena *scratch)
{
    rt_table pinned = {.arena = scratch};
    bool *is_used = RT_NEW(scratch, bool, model.draw_count), has_learnt = false;
    for (size_t i = 0; i < model.draw_count; i++) {
        const rt_script_die die = die_for(renamed, &model.draws[i], scratch);
        rt_table_put(&pinned, name_of(scratch, die.label, die.n))->value = &is_used[i];
    }
    RT_ARRAY(const rt_draw *) others = {0};
    for (size_t i = 0; i < played->draw_count && model.draw_count; i++) {
        const rt_draw *draw = &played->draws[i];
        bool *flag = rt_table_get(&pinned, name_of(scratch, draw->label, draw->n));
        if (flag)
            *flag = true;
        else
            *RT_PUSH(scratch, others.at, others.count) = draw;
    }
    for (size_t k = 0; k < others.count; k++) {
        const rt_draw *draw = others.at[k], *twin = model.draws;
        while (twin < model.draws + model.draw_count &&
               (is_used[twin - model.draws] || twin->lo != draw->lo || twin->hi != draw->hi))
            twin++;
        if (twin == model.draws + model.draw_count)
            continue;
        rt_script_die *die = RT_NEW(renamed->arena, rt_script_die, 1);
        *die = (rt_script_die){rt_str_copy(renamed->arena, draw->label), draw->n, 0};
        rt_table_put(renamed, name_of(scratch, twin->label, twin->n))->value = die;
        is_used[twin - model.draws] = has_learnt = true;
    }
    return has_learnt;
}

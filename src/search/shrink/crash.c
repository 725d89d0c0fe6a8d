/* The steps before the crash are simply played. The last is played under other seeds, with those
 * before it held fixed. A try that survives shows which rolls and choices the step has, and the
 * dice function then tells what they came to under the seed that crashes. */
#include "search/shrink/crash.h"

#include "core/choice.h"
#include "core/dice.h"
#include "core/table.h"
#include "model/replay.h"

enum {
    OTHER_SEEDS = 12,       /* to find a last step that does not crash, and see its dice */
    MOST_TESTED_DRAWS = 12, /* each test is a crash, which costs a process */
};

typedef struct {
    rt_arena *arena;
    const rt_scenario *scenario;
    rt_dice dice; /* at the last step */
    const rt_value *preferred, *input;
    rt_table known_draws;
    rt_step *last;
    rt_value *choices, *options;
} reconstruction;

static void learn_draws(reconstruction *self, rt_step seen)
{
    rt_arena *arena = self->arena;
    for (size_t i = 0; i < seen.draw_count; i++) {
        rt_draw draw = seen.draws[i];
        rt_table_entry *known = rt_table_put(
            &self->known_draws, rt_str_of(rt_format(arena, "%u %.*s", draw.n, RT_FMT(draw.label))));
        if (known->value)
            continue;
        known->value = self;
        draw.value = rt_dice_roll(&self->dice, draw.label, draw.n, draw.lo, draw.hi);
        *RT_PUSH(arena, self->last->draws, self->last->draw_count) = draw;
    }
}

static void learn_choices(reconstruction *self, rt_step seen)
{
    uint32_t step = self->dice.step;
    for (size_t i = 0; seen.options && i < seen.options->count; i++) {
        rt_member offer = seen.options->members[i];
        const rt_value *chosen = rt_choice_make(&(rt_choice){
            self->scenario->seed, step, offer.key, offer.value, rt_map_get(self->input, offer.key),
            rt_preferred_find(self->arena, self->preferred, step, offer.key), NULL});
        if (chosen && !rt_map_get(self->choices, offer.key)) {
            rt_map_put(self->arena, self->choices, offer.key, chosen);
            rt_map_put(self->arena, self->options, offer.key, offer.value);
            self->last->choices = self->choices;
            self->last->options = self->options;
        }
    }
}

static rt_steps play_for_steps(rt_arena *arena, const rt_scenario *scenario, rt_crash_player player)
{
    const rt_trace *trace = player.play(player.context, scenario);
    if (!trace)
        return (rt_steps){0};
    const rt_trace kept = rt_trace_copy(arena, trace);
    return rt_trace_steps(arena, &kept);
}

/* Every other try makes the moves that crashed, to see the rolls that follow from them. */
static void learn_last_step(reconstruction *self, rt_steps steps, rt_crash_player player)
{
    const rt_steps before = {steps.at, steps.count - 1};
    rt_script script = rt_script_of_game(self->arena, self->scenario, before, RT_MOVES_AND_DICE);
    for (int i = 0; i < OTHER_SEEDS; i++) {
        script.start.seed = rt_dice_mix(script.start.seed + 1);
        script.steps.at[before.count].moves = i % 2 ? self->last->choices : NULL;
        const rt_scenario other = rt_script_write(self->arena, &script);
        rt_step seen = rt_steps_at(play_for_steps(self->arena, &other, player), before.count);
        learn_choices(self, seen);
        learn_draws(self, seen);
    }
    /* A roll that only the crashing branch makes here may have been seen in an earlier step. */
    for (size_t i = before.count; i-- > 0;)
        learn_draws(self, before.at[i]);
}

static bool still_crashes(reconstruction *self, rt_steps steps, rt_crash_player player)
{
    rt_scenario scenario = *self->scenario;
    const rt_script pinned = rt_script_of_game(self->arena, &scenario, steps, RT_MOVES_AND_DICE);
    scenario.forced = rt_script_write(self->arena, &pinned).forced;
    const rt_trace *trace = player.play(player.context, &scenario);
    return trace && trace->status == RT_CRASHED;
}

/* A draw is idle if the game crashes with either end of its range, and with it left to the seed. */
static void drop_idle_draws(reconstruction *self, rt_steps steps, rt_crash_player player)
{
    rt_step *last = self->last;
    for (size_t i = last->draw_count; last->draw_count <= MOST_TESTED_DRAWS && i-- > 0;) {
        const rt_draw draw = last->draws[i];
        bool is_idle = true;
        for (int end = 0; end < 2 && is_idle; end++) {
            last->draws[i].value = end ? draw.hi : draw.lo;
            is_idle = last->draws[i].value == draw.value || still_crashes(self, steps, player);
        }
        size_t later = --last->draw_count - i;
        memmove(last->draws + i, last->draws + i + 1, later * sizeof draw);
        if (is_idle && still_crashes(self, steps, player))
            continue;
        memmove(last->draws + i + 1, last->draws + i, later * sizeof draw);
        last->draws[i] = draw;
        last->draw_count++;
    }
}

rt_trace rt_crash_reconstruct(rt_arena *arena, const rt_scenario *scenario, rt_crash_player player)
{
    size_t last = scenario->step_count - 1;
    const rt_scenario start = rt_scenario_part(arena, scenario, 0, last);
    const rt_steps before = last ? play_for_steps(arena, &start, player) : (rt_steps){0};
    rt_steps steps = {RT_NEW(arena, rt_step, last + 1), before.count + 1};
    for (size_t i = 0; i < before.count; i++)
        steps.at[i] = before.at[i];

    reconstruction self = {.arena = arena,
                           .scenario = scenario,
                           .dice = {.arena = arena, .seed = scenario->seed},
                           .preferred =
                               rt_preferred_index(arena, rt_json_parse(arena, scenario->preferred)),
                           .input = rt_item(rt_json_parse(arena, scenario->steps), last),
                           .known_draws.arena = arena,
                           .last = &steps.at[last],
                           .choices = rt_value_new(arena, RT_MAP),
                           .options = rt_value_new(arena, RT_MAP)};
    if (scenario->forced.len) {
        rt_json json = rt_json_reader(arena, scenario->forced);
        rt_dice_read_forced(&self.dice, &json);
    }
    rt_dice_enter_step(&self.dice, (uint32_t)last);
    if (player.forces_dice && rt_steps_finished(before) == last)
        learn_last_step(&self, steps, player);
    else if (last && rt_steps_finished(before) == last) /* the seed cannot be changed */
        learn_choices(&self, steps.at[last - 1]);
    if (player.drops_idle_draws)
        drop_idle_draws(&self, steps, player);

    rt_trace likeness = {.scenario = *scenario, .status = RT_REJECTED, .steps_begun = last + 1};
    rt_buf scratch = {0};
    steps.count = RT_MIN(steps.count, rt_steps_finished(before) + 1);
    rt_steps_pack(steps, &likeness, arena, &scratch);
    rt_buf_free(&scratch);
    return likeness;
}

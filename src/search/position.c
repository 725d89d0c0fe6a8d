/* The game is played once more to save its last states, which are then tried from the latest back.
 * A state may lack something that the failure needs, so none is taken on trust. */
#include "search/position.h"

#include "core/table.h"
#include "model/moves.h"
#include "model/replay.h"

enum {
    FEWEST_STEPS = 2,  /* after the position, since a property may read the outcome before */
    FEWEST_USUAL = 4,  /* times that a move is made */
    TRIED_STATES = 12, /* further back, the steps that are left are no longer few */
};

RT_STRUCT_SCHEMA(rt_position,
    {RT_FIELD(rt_position, step)},
    {RT_FIELD(rt_position, state)},
    {RT_FIELD(rt_position, steps)},
    {RT_FIELD(rt_position, forced), .optional = true},
    {RT_FIELD(rt_position, seed)});

/* How often each move is made, or with no move, how often the most usual one of a choice is. */
static size_t *times_made(rt_table *counts, rt_str name, const rt_value *move)
{
    rt_str key = rt_str_of(rt_format(
        counts->arena, "%s %.*s", move ? rt_value_json(counts->arena, move).at : "", RT_FMT(name)));
    rt_table_entry *entry = rt_table_put(counts, key);
    return entry->value ? entry->value : (entry->value = RT_NEW(counts->arena, size_t, 1));
}

static void count_moves(rt_table *counts, const rt_value *moves)
{
    for (size_t i = 0; moves && i < moves->count; i++) {
        size_t own = ++*times_made(counts, moves->members[i].key, moves->members[i].value);
        size_t *most = times_made(counts, moves->members[i].key, NULL);
        *most = RT_MAX(*most, own);
    }
}

/* Shrinking leaves a move that does not matter as the first option, or as the usual "pass". */
static bool is_key_step(rt_table *counts, const rt_step *step)
{
    for (size_t i = 0; i < step->draw_count; i++)
        if (step->draws[i].value != step->draws[i].lo && step->draws[i].value != 0)
            return true;
    for (size_t i = 0; step->choices && i < step->choices->count; i++) {
        const rt_member *choice = &step->choices->members[i];
        size_t times = *times_made(counts, choice->key, choice->value);
        bool is_usual = times >= FEWEST_USUAL && times == *times_made(counts, choice->key, NULL);
        if (!is_usual &&
            !rt_value_equal(choice->value, rt_item(rt_map_get(step->options, choice->key), 0)))
            return true;
    }
    return false;
}

const rt_value *rt_key_steps(rt_arena *arena, rt_steps steps, bool is_out_of_budget)
{
    rt_value *list = rt_value_new(arena, RT_LIST);
    rt_table counts = {.arena = arena};
    for (size_t i = 0; i < steps.count; i++)
        count_moves(&counts, steps.at[i].choices);
    for (size_t i = 0; i < steps.count; i++)
        if (is_key_step(&counts, &steps.at[i]))
            rt_list_add(arena, list, rt_value_int(arena, (int64_t)i));
    bool is_telling = !is_out_of_budget || list->count <= RT_SHORT_GAME_STEPS;
    return list->count && steps.count > 1 && is_telling ? list : NULL;
}

typedef struct {
    const rt_position_problem *problem;
    rt_arena arena;
    rt_failure failure;
    rt_trace whole[2];  /* up to the step that fails */
    rt_script script;   /* of those steps, with every move and die that is known */
    rt_str split_label; /* of a die that the last step leaves to the seed, or empty */
    bool has_timed_out;
} search;

/* Where the builds rolled alike, the second may add dice that only it rolls. */
static void pin_game(search *self)
{
    self->script = rt_script_of(&self->arena, &self->whole->scenario);
    for (size_t side = self->problem->property.builds; side--;) {
        const rt_steps steps = rt_trace_steps(&self->arena, &self->whole[side]);
        for (size_t i = 0; i < steps.count; i++) {
            rt_script_step *step = &self->script.steps.at[i];
            const rt_script_step known = *step;
            rt_script_pin(&self->script, i, &steps.at[i], RT_MOVES_AND_DICE);
            step->moves = step->moves ? step->moves : known.moves;
            size_t place = 0;
            RT_FOR_EACH (rt_script_die, die, known.dice)
                if (i + 1 == steps.count && !rt_script_find_die(step, die, &place))
                    rt_script_add_die(&self->script, i, *die);
        }
    }
}

/* No one value stands for a die that fell otherwise on each build, as after a change of range. It
 * is forced only as far as the example forces it; see shrink/dice.c. */
static void unpin_split_dice(search *self)
{
    size_t last = self->script.steps.count - 1;
    const rt_script example = rt_script_of(&self->arena, &self->whole->scenario);
    const rt_script second =
        rt_script_of_game(&self->arena, &self->whole->scenario,
                          rt_trace_steps(&self->arena, &self->whole[1]), RT_MOVES_AND_DICE);
    const rt_script_step pinned = self->script.steps.at[last];
    self->script.steps.at[last] = (rt_script_step){.input = pinned.input, .moves = pinned.moves};
    size_t places[2] = {0};
    RT_FOR_EACH (rt_script_die, die, pinned.dice) {
        const rt_script_die *kept = rt_script_find_die(&second.steps.at[last], die, &places[0]);
        if (kept && kept->value != die->value) {
            self->split_label = self->split_label.len ? self->split_label : die->label;
            kept = rt_script_find_die(&example.steps.at[last], die, &places[1]);
        } else {
            kept = die;
        }
        if (kept)
            rt_script_add_die(&self->script, last, *kept);
    }
}

/* The states after the steps from `first` to `last`, by step; NULL if there are none. */
RT_MUST_USE static rt_work_end save_states(search *self, size_t first, size_t last,
                                           const rt_str **states, rt_error *err)
{
    const rt_trace *traces[2];
    rt_runner build = rt_runner_side(self->problem->runner, 0);
    rt_scenario start = rt_scenario_part(&self->arena, &self->whole->scenario, 0, last + 1);
    start.save = rt_save_steps(&self->arena, first, last + 1 - first);
    rt_work_end end = rt_runner_play_one(&build, &start, traces, err);
    if (end == RT_WORK_DONE && traces[0]->states.len && !traces[0]->unsaved.len) {
        const rt_trace saved = rt_trace_copy(&self->arena, traces[0]);
        *states = rt_trace_states(&self->arena, &saved);
    }
    return end;
}

static bool fails_alike(search *self, size_t first, const rt_trace *const rest[2])
{
    const rt_position_problem *problem = self->problem;
    rt_trace joined[2] = {0};
    for (size_t side = 0; side < problem->property.builds; side++) {
        self->has_timed_out |= rest[side]->status == RT_TIMED_OUT;
        if (rest[side]->status != self->whole[side].status)
            return false;
        joined[side] = rt_trace_join(&self->arena, &self->whole[side], first, rest[side]);
        if (rt_compare_fingerprint(&problem->options, &joined[side]) !=
            rt_compare_fingerprint(&problem->options, &self->whole[side]))
            return false;
    }
    const rt_failure failure = problem->property.judge(problem->property.context, &self->arena,
                                                       (const rt_trace *[]){joined, joined + 1});
    return rt_str_equal(failure.key, self->failure.key) && failure.step == self->failure.step;
}

/* What the state lacks may be left in the process that saved it, so a success is repeated in new
 * ones. */
RT_MUST_USE static rt_work_end try_state(search *self, size_t first, rt_str state, rt_arena *arena,
                                         const rt_position **found, rt_error *err)
{
    rt_runner *runner = self->problem->runner;
    rt_script script = rt_script_part(&self->script, first, SIZE_MAX);
    script.start.given = state;
    uint32_t last = (uint32_t)self->script.steps.count - 1;
    if (self->split_label.len)
        script.start.seed =
            rt_seed_moving_roll(script.start.seed, self->split_label, last, last - (uint32_t)first);
    rt_scenario rest = rt_script_write(&self->arena, &script);
    if (self->whole->is_over || self->whole->scenario.save.len)
        rest.save = rt_save_steps(&self->arena, rest.step_count - 1, 1);
    const rt_trace *traces[2];
    for (int round = 0; round < 2; round++) {
        if (round)
            rt_runner_restart(runner);
        rt_work_end end = rt_runner_play_one(runner, &rest, traces, err);
        if (end != RT_WORK_DONE || !fails_alike(self, first, traces))
            return end;
    }
    const rt_value *inputs = rt_trace_inputs(&self->arena, traces[0], traces[1]);
    rt_position *position = RT_NEW(arena, rt_position, 1);
    *position = (rt_position){(int64_t)first, rt_json_parse(arena, rt_str_copy(arena, state)),
                              rt_value_copy(arena, inputs),
                              rt_json_parse(arena, rt_str_copy(arena, rest.forced)), rest.seed};
    *found = position;
    return RT_WORK_DONE;
}

RT_MUST_USE static rt_work_end find(search *self, const rt_example *example, rt_arena *arena,
                                    const rt_position **found, rt_error *err)
{
    const rt_property *property = &self->problem->property;
    const rt_trace *traces = example->traces;
    self->failure =
        property->judge(property->context, &self->arena, (const rt_trace *[]){traces, traces + 1});
    size_t count = self->failure.step == RT_STEP_UNKNOWN ? traces->scenario.step_count
                                                         : self->failure.step + 1;
    size_t latest = RT_MIN(count - RT_MIN(count, FEWEST_STEPS), self->problem->needed_step);
    if (self->failure.key.len == 0 || latest < RT_SHORT_GAME_STEPS)
        return RT_WORK_DONE;
    for (size_t side = 0; side < property->builds; side++) {
        if (traces[side].status == RT_TIMED_OUT) /* it is too dear to repeat */
            return RT_WORK_DONE;
        self->whole[side] = rt_trace_cut(&self->arena, &traces[side], count);
    }
    pin_game(self);
    if (property->builds > 1)
        unpin_split_dice(self);

    const size_t earliest = latest + 1 - TRIED_STATES;
    const rt_str *states = NULL;
    rt_work_end end = save_states(self, earliest - 1, latest - 1, &states, err);
    for (size_t first = latest;
         states && first >= earliest && end == RT_WORK_DONE && !*found && !self->has_timed_out;
         first--)
        if (states[first - 1].len)
            end = try_state(self, first, states[first - 1], arena, found, err);
    return end;
}

rt_work_end rt_position_find(const rt_position_problem *problem, const rt_example *example,
                             rt_arena *arena, const rt_position **found, rt_error *err)
{
    search self = {.problem = problem};
    rt_work_end end = find(&self, example, arena, found, err);
    rt_arena_free(&self.arena);
    return end;
}

/* A checkpoint is found by a digest of the steps that lead to it, in either of two ways: as they
 * were asked for, under the same seed; or with every move and die that they had, under any seed.
 * Two builds share a checkpoint only where their games and their states are the same. */
#include "run/checkpoints.h"

#include "core/dice.h"
#include "core/digest.h"
#include "core/table.h"
#include "model/compare.h"
#include "model/moves.h"
#include "model/replay.h"

#include <stdlib.h>

enum {
    SPACING = 16,                /* steps, since saving a state may cost as much as a few of them */
    SHORTEST_GAME = 2 * SPACING, /* in a shorter one a checkpoint saves less than it costs */
    FIRST_TESTS = 4,             /* so that a state that lacks much is found out at once */
    TESTED_ONE_IN = 32,          /* after those: a small part of what checkpoints save */
    GAMES_TO_SHOW_A_STATE = 4,   /* then the rule is taken to save none */
    MOST_BYTES = 64 << 20,       /* then all are forgotten, and new ones are kept */
};

typedef struct rt_checkpoint {
    const rt_trace *game;
    size_t length; /* the steps of that game before it */
    rt_str state;
} checkpoint;

struct rt_checkpoints {
    bool forces_dice, is_given_up;
    int64_t games_without_state, completed, tests;
    rt_table by_digest;
    size_t bytes;
    rt_arena arena, scratch;
    rt_buf text;
    rt_trace whole[2];
};

rt_checkpoints *rt_checkpoints_open(const rt_runner *runner)
{
    for (size_t i = 0; i < 2; i++)
        if (runner->pools[i] ? !rt_pool_greeting(runner->pools[i])->takes_offset : i == 0)
            return NULL;
    rt_checkpoints *self = rt_alloc(1, sizeof *self);
    self->forces_dice = rt_runner_forces_dice(runner);
    self->by_digest.arena = &self->arena;
    return self;
}

void rt_checkpoints_free(rt_checkpoints *self)
{
    if (!self)
        return;
    rt_arena_free(&self->arena);
    rt_arena_free(&self->scratch);
    rt_buf_free(&self->text);
    free(self);
}

void rt_checkpoints_make_room(rt_checkpoints *self)
{
    if (!self || self->bytes < MOST_BYTES)
        return;
    rt_arena_reset(&self->arena);
    self->by_digest = (rt_table){.arena = &self->arena};
    self->bytes = 0;
}

static uint64_t digest_of_value(rt_checkpoints *self, const rt_value *value)
{
    self->text.len = 0;
    rt_json_write(&self->text, value);
    return rt_digest(rt_buf_str(&self->text));
}

/* Neither the order of its dice counts, nor a move that its input makes anyway. */
static uint64_t digest_of_step(rt_checkpoints *self, const rt_script_step *step)
{
    uint64_t sum = digest_of_value(self, step->input);
    for (size_t i = 0; step->moves && i < step->moves->count; i++) {
        const rt_member *move = &step->moves->members[i];
        if (!rt_map_get(step->input, move->key))
            sum += rt_dice_mix(rt_digest(move->key) ^ digest_of_value(self, move->value));
    }
    for (size_t i = 0; self->forces_dice && i < step->dice.count; i++) {
        const rt_script_die *die = &step->dice.at[i];
        sum += rt_dice_mix(rt_dice_mix(rt_digest(die->label) + die->n) + (uint64_t)die->value);
    }
    return sum;
}

/* Item `i` stands for the script's first `i` steps, whatever its seed. */
static const uint64_t *digests_of(rt_checkpoints *self, const rt_script *script)
{
    uint64_t *digests = RT_NEW(script->arena, uint64_t, script->steps.count + 1);
    digests[0] = rt_digest(script->start.given) + rt_dice_mix(rt_digest(script->start.rule));
    for (size_t i = 0; i < script->steps.count; i++)
        digests[i + 1] = rt_dice_mix(digests[i] + digest_of_step(self, &script->steps.at[i]));
    return digests;
}

/* What is left open depends on the seed, and on whether bots play. */
static uint64_t under_seed(uint64_t digest, const rt_scenario *scenario)
{
    return rt_dice_mix(digest + rt_dice_mix(scenario->seed + 1) +
                       (scenario->choosing == RT_AS_RULE_SAYS));
}

static const checkpoint *find(const rt_checkpoints *self, uint64_t digest)
{
    return rt_table_get(&self->by_digest, rt_key_of(&digest));
}

static void put(rt_checkpoints *self, uint64_t digest, checkpoint *point)
{
    rt_table_put(&self->by_digest, rt_key_of(&digest))->value = point;
}

/* The steps after which a state is wanted, counted from `first`; and the last, if `asks_ending`. */
static rt_str save_list(rt_arena *arena, size_t first, size_t count, bool asks_ending)
{
    rt_value *steps = rt_value_new(arena, RT_LIST);
    for (size_t length = SPACING; first + length < count; length += SPACING)
        rt_list_add(arena, steps, rt_value_int(arena, (int64_t)length - 1));
    if (asks_ending)
        rt_list_add(arena, steps, rt_value_int(arena, (int64_t)(count - first) - 1));
    return steps->count ? rt_value_json(arena, steps) : (rt_str){0};
}

rt_shortcut rt_checkpoints_shorten(rt_checkpoints *self, rt_arena *arena,
                                   const rt_scenario *scenario)
{
    size_t count = scenario->step_count;
    rt_shortcut shortcut = {.request = *scenario};
    if (!self || self->is_given_up || count < SHORTEST_GAME ||
        (scenario->save.len && !rt_str_equal(scenario->save, rt_save_steps(arena, count - 1, 1))))
        return shortcut;
    const rt_script script = rt_script_of(arena, scenario);
    const uint64_t *digests = digests_of(self, &script);
    for (size_t length = (count - 1) / SPACING * SPACING; length && !shortcut.from;
         length -= SPACING) {
        shortcut.from = find(self, under_seed(digests[length], scenario));
        if (!shortcut.from && self->forces_dice)
            shortcut.from = find(self, digests[length]);
    }
    size_t first = shortcut.from ? shortcut.from->length : 0;
    if (first) {
        const rt_script rest = rt_script_part(&script, first, count);
        shortcut.request = rt_script_write(arena, &rest);
        shortcut.request.given = shortcut.from->state;
        shortcut.request.offset = (uint32_t)first;
    }
    shortcut.request.save = save_list(arena, first, count, scenario->save.len > 0);
    shortcut.saves = true;
    shortcut.is_in_doubt = first || self->tests == 0;
    return shortcut;
}

/* How many steps two builds played alike. */
static size_t count_shared_steps(rt_checkpoints *self, const rt_trace *const whole[2])
{
    rt_difference difference;
    if (!whole[1] || rt_trace_same(whole[0], whole[1]))
        return whole[0]->steps_begun;
    if (!rt_str_equal(whole[0]->cuts, whole[1]->cuts))
        return 0;
    rt_compare(&self->scratch, &(rt_compare_options){0}, whole[0], whole[1], &difference);
    return difference.draw.kind ? RT_MIN(difference.step, difference.draw.step) : difference.step;
}

static void keep_states(rt_checkpoints *self, size_t first, const rt_trace *const played[2],
                        const rt_trace *const whole[2])
{
    rt_arena *scratch = &self->scratch;
    const rt_str *states = rt_trace_states(scratch, played[0]);
    const rt_str *others = played[1] ? rt_trace_states(scratch, played[1]) : states;
    size_t shared = RT_MIN(count_shared_steps(self, whole), whole[0]->steps_begun - 1);
    const rt_scenario *scenario = &whole[0]->scenario;
    const rt_script asked = rt_script_of(scratch, scenario);
    const rt_script pinned =
        rt_script_of_game(scratch, scenario, rt_trace_steps(scratch, whole[0]), RT_MOVES_AND_DICE);
    const uint64_t *as_asked = digests_of(self, &asked), *as_played = digests_of(self, &pinned);
    rt_trace *game = NULL;
    for (size_t length = first + SPACING; length <= shared; length += SPACING) {
        rt_str state = states[length - first - 1];
        if (state.len == 0 || !rt_str_equal(state, others[length - first - 1]))
            continue;
        if (!game) {
            *(game = RT_NEW(&self->arena, rt_trace, 1)) = rt_trace_copy(&self->arena, whole[0]);
            self->bytes += game->played.len + game->moves.len + game->notes.len +
                           scenario->steps.len + scenario->forced.len + scenario->preferred.len;
        }
        checkpoint *point = RT_NEW(&self->arena, checkpoint, 1);
        *point = (checkpoint){game, length, rt_str_copy(&self->arena, state)};
        self->bytes += state.len;
        put(self, under_seed(as_asked[length], scenario), point);
        put(self, self->forces_dice ? as_played[length] : under_seed(as_played[length], scenario),
            point);
    }
}

void rt_checkpoints_complete(rt_checkpoints *self, rt_shortcut *shortcut,
                             const rt_scenario *scenario, const rt_trace *traces[2])
{
    if (!shortcut->saves)
        return;
    const checkpoint *from = shortcut->from;
    const rt_trace *played[2] = {traces[0], traces[1]};
    bool has_fault = false;
    rt_arena_reset(&self->scratch);
    for (size_t i = 0; i < (played[1] ? 2U : 1U); i++) {
        rt_trace *whole = &self->whole[i];
        *whole =
            from ? rt_trace_join(&self->scratch, from->game, from->length, played[i]) : *played[i];
        whole->scenario = rt_scenario_copy(&self->scratch, scenario);
        if (rt_trace_had_bots(played[0]) && played[0]->scenario.choosing != RT_AS_RULE_SAYS)
            rt_scenario_pin(&whole->scenario, &self->scratch,
                            rt_trace_moves(&self->scratch, self->whole));
        else if (scenario->choosing == RT_AS_RULE_SAYS)
            whole->scenario.choosing = played[i]->scenario.choosing;
        whole->states = (rt_str){0};
        traces[i] = whole;
        has_fault |= rt_trace_is_fault(whole);
        self->is_given_up |= whole->unsaved.len > 0;
        shortcut->fingerprints[i] = rt_compare_fingerprint(&(rt_compare_options){0}, whole);
    }
    shortcut->is_in_doubt |= has_fault; /* it may have come of saving */
    if (has_fault)
        return;
    if (played[0]->states.len)
        keep_states(self, from ? from->length : 0, played, traces);
    else if (self->by_digest.count == 0 && played[0]->steps_begun > SPACING)
        self->is_given_up |= ++self->games_without_state >= GAMES_TO_SHOW_A_STATE;
    shortcut->is_in_doubt &= from || played[0]->states.len;
}

bool rt_checkpoints_want_test(rt_checkpoints *self)
{
    return ++self->completed <= FIRST_TESTS || self->completed % TESTED_ONE_IN == 0;
}

void rt_checkpoints_test(rt_checkpoints *self, const rt_shortcut *shortcut,
                         const rt_trace *const traces[2])
{
    self->tests++;
    for (size_t i = 0; i < 2 && traces[i]; i++)
        self->is_given_up |= rt_compare_fingerprint(&(rt_compare_options){0}, traces[i]) !=
                             shortcut->fingerprints[i];
}

/* A rare branch of an ignored draw is as likely here as a common one, so that a test meets it. */
#include "search/odds/witness.h"

#include "core/dice.h"
#include "core/digest.h"
#include "core/lookup.h"
#include "model/compare.h"
#include "model/moves.h"
#include "search/odds/dice_pool.h"

enum { SHOWN_DRAWS = 8 };

bool rt_is_ignored(rt_words ignored, rt_str label)
{
    return ignored.count &&
           rt_compare_ignores_draw(&(rt_compare_options){.ignored_draws = ignored}, label);
}

rt_step rt_witness_of(rt_arena *arena, const rt_step *step)
{
    rt_step witness = {.draws = RT_NEW(arena, rt_draw, step->draw_count),
                       .draw_count = step->draw_count,
                       .choices = rt_value_copy(arena, step->choices)};
    for (size_t i = 0; i < step->draw_count; i++) {
        rt_draw *draw = &witness.draws[i];
        *draw = step->draws[i];
        draw->label = rt_str_copy(arena, draw->label);
        if (draw->cuts)
            draw->cuts = memcpy(RT_NEW(arena, int64_t, draw->cut_count + 1), draw->cuts,
                                draw->cut_count * sizeof *draw->cuts);
    }
    if (step->pooled) {
        rt_pooled_calls *pooled = RT_NEW(arena, rt_pooled_calls, 1);
        size_t bytes = (pooled->count = step->pooled->count) * sizeof *pooled->at;
        pooled->at = memcpy(rt_arena_take(arena, bytes), step->pooled->at, bytes);
        witness.pooled = pooled;
    }
    return witness;
}

rt_steps rt_witnesses_of(rt_arena *arena, rt_steps steps)
{
    const rt_steps witnesses = {RT_NEW(arena, rt_step, steps.count), steps.count};
    for (size_t i = 0; i < steps.count; i++)
        witnesses.at[i] = rt_witness_of(arena, &steps.at[i]);
    return witnesses;
}

void rt_witness_pin_pools(const rt_step *witness, rt_runner *varying, rt_script *script,
                          size_t step)
{
    rt_dice counts = {.arena = script->arena};
    rt_script_pin(script, step, &(rt_step){.choices = witness->choices}, RT_MOVES_AND_DICE);
    for (rt_step_walk walk = {witness, .end = witness->draw_count}; rt_step_walk_on(&walk);) {
        const rt_pooled_call *call = walk.call;
        const rt_pool_dice dice =
            call ? rt_pool_witness(call->pool, call->result, rt_runner_random(varying))
                 : (rt_pool_dice){&(rt_pool_die){.value = walk.draw->value}, 1};
        RT_FOR_EACH (rt_pool_die, die, dice) {
            rt_str label = call ? call->pool->labels.at[die->label] : walk.draw->label;
            rt_script_add_die(script, step,
                              (rt_script_die){label, rt_dice_count(&counts, label), die->value});
        }
    }
}

/* The ends of a range come up often, since that is where rules differ. */
static int64_t draw_within(rt_runner *runner, int64_t first, int64_t last)
{
    size_t lot = rt_runner_random_below(runner, 4);
    return lot == 0   ? first
           : lot == 1 ? last
                      : first + (int64_t)rt_runner_random_below(runner, (size_t)(last - first) + 1);
}

void rt_witness_pin(const rt_step *witness, rt_words ignored, rt_runner *varying, rt_script *script,
                    size_t step)
{
    if (varying && witness->pooled && rt_runner_random_below(varying, 2)) {
        rt_witness_pin_pools(witness, varying, script, step);
        return;
    }
    rt_script_pin(script, step, witness, RT_MOVES_AND_DICE);
    for (size_t i = 0; varying && i < witness->draw_count; i++) {
        const rt_draw *draw = &witness->draws[i];
        int64_t first, last,
            branch = rt_is_ignored(ignored, draw->label)
                         ? draw_within(varying, 0, rt_draw_branch_count(draw) - 1)
                         : rt_draw_branch_taken(draw);
        rt_draw_branch_bounds(draw, branch, &first, &last);
        script->steps.at[step].dice.at[i].value = draw_within(varying, first, last);
    }
}

void rt_witness_pin_alike(const rt_step *witness, uint64_t share, rt_script *script, size_t step)
{
    rt_script_pin(script, step, witness, RT_MOVES_AND_DICE);
    for (size_t i = 0; i < witness->draw_count; i++) {
        const rt_draw *draw = &witness->draws[i];
        uint64_t branch = rt_dice_scale(share, (uint64_t)rt_draw_branch_count(draw));
        int64_t first, last;
        rt_draw_branch_bounds(draw, (int64_t)branch, &first, &last);
        script->steps.at[step].dice.at[i].value = first;
    }
}

uint64_t rt_dice_digest(uint64_t digest, const rt_step *step, size_t first, size_t end,
                        rt_words ignored)
{
    for (rt_step_walk walk = {step, first, .end = end}; rt_step_walk_on(&walk);) {
        const rt_draw *draw = walk.draw;
        int64_t bounds[4] = {draw->lo, draw->hi};
        if (walk.call)
            digest = rt_dice_mix(rt_dice_mix(digest + walk.call->pool->key) + walk.call->result);
        if (walk.call || rt_is_ignored(ignored, draw->label))
            continue;
        rt_draw_branch_bounds(draw, rt_draw_branch_taken(draw), &bounds[2], &bounds[3]);
        digest = rt_dice_mix(digest + rt_dice_hash_label(draw->label));
        for (size_t k = 0; k < RT_COUNT(bounds); k++)
            digest = rt_dice_mix(digest + (uint64_t)bounds[k]);
    }
    return digest;
}

uint64_t rt_witness_digest(uint64_t digest, const rt_step *step, rt_words ignored, rt_buf *scratch)
{
    digest = rt_dice_digest(digest, step, 0, step->draw_count, ignored);
    if (!step->options)
        return digest;
    digest = rt_dice_mix(digest + rt_step_options_digest(step, scratch));
    scratch->len = 0;
    if (step->choices)
        rt_json_write(scratch, step->choices);
    return rt_dice_mix(digest + rt_digest(rt_buf_str(scratch)));
}

uint64_t rt_steps_digest(rt_steps steps, rt_words ignored, rt_buf *scratch)
{
    uint64_t digest = 0;
    for (size_t i = 0; i < steps.count; i++)
        digest = rt_witness_digest(digest + 1, &steps.at[i], ignored, scratch);
    return digest;
}

uint64_t rt_game_digest(const rt_trace *trace, rt_steps steps, rt_arena *arena, rt_buf *scratch)
{
    uint64_t digest = rt_steps_digest(steps, (rt_words){0}, scratch);
    scratch->len = 0;
    for (size_t i = 0; i < rt_steps_finished(steps); i++)
        rt_json_write(scratch, steps.at[i].outcome);
    if (trace->states.len) /* the order of their keys is left to the tests of states */
        rt_json_write(scratch, rt_json_parse(arena, trace->states));
    rt_buf_puts(scratch, trace->status == RT_REJECTED ? "rejected" : trace->is_over ? "over" : "");
    return rt_dice_mix(digest + rt_digest(rt_buf_str(scratch)));
}

bool rt_dice_are_remote(const rt_step *step, size_t first, size_t end)
{
    double chance = 1;
    for (size_t i = first; i < end; i++) {
        const rt_draw *draw = &step->draws[i];
        int64_t least, most;
        rt_draw_branch_bounds(draw, rt_draw_branch_taken(draw), &least, &most);
        chance *= (double)(most - least + 1) / (double)(draw->hi - draw->lo + 1);
    }
    return chance < RT_REMOTE;
}

rt_str rt_witness_ignored(const rt_step *step, rt_words ignored)
{
    for (size_t i = 0; i < step->draw_count; i++)
        if (rt_is_ignored(ignored, step->draws[i].label))
            return step->draws[i].label;
    return (rt_str){0};
}

const char *rt_witness_text(rt_arena *arena, const rt_step *step)
{
    rt_words parts = {0};
    for (size_t i = 0; step->choices && i < step->choices->count; i++) {
        const rt_member *choice = &step->choices->members[i];
        rt_words_add(arena, &parts,
                     rt_format(arena, "%.*s: %.60s", RT_FMT(choice->key),
                               rt_value_json(arena, choice->value).at));
    }
    for (size_t i = 0; i < RT_MIN(step->draw_count, SHOWN_DRAWS + 1); i++)
        rt_words_add(arena, &parts,
                     i < SHOWN_DRAWS ? rt_draw_describe(arena, &step->draws[i]) : "...");
    return parts.count ? rt_words_join(arena, parts, ", ") : "no draw";
}

const char *rt_describe_leaking_pool(rt_arena *arena, const rt_step *step, const char *game)
{
    return rt_format(
        arena,
        "the dice of a pool, such as \"%s\", matter outside its result\n%s\n"
        "which did not come up when the pools' results were followed\n"
        "have each pool return all that the game needs of its dice, and change nothing",
        step->pooled->at->pool->name.at, game);
}

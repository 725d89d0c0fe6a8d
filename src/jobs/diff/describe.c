/* The example's traces are copied first, since what is unpacked from them points into their text.
 */
#include "jobs/diff/describe.h"

#include "jobs/diff/tally.h"
#include "model/refusal.h"

static const rt_diff_draw *describe_draw(rt_arena *arena, const rt_draw_change *change)
{
    if (!change->kind)
        return NULL;
    rt_diff_draw *draw = RT_NEW(arena, rt_diff_draw, 1);
    draw->step = (int64_t)change->step;
    draw->change = rt_draw_change_describe(arena, change);
    for (int side = 0; side < 2; side++)
        draw->rolls[side] =
            change->draws[side] ? rt_draw_describe(arena, change->draws[side]) : NULL;
    return draw;
}

/* They may have played before this diff began. */
static bool has_bots(const rt_diff *diff)
{
    const rt_pool *old = diff->sides[RT_BEFORE].pool;
    return (old && rt_pool_has_bots(old)) || diff->source->pins->digest ||
           (diff->example && diff->example->choosing == RT_EVENLY);
}

static rt_diff_example describe_example(const rt_diff *diff, const rt_group *group, rt_arena *arena)
{
    const rt_difference_test test = rt_group_test(diff, group);
    const rt_trace traces[2] = {rt_trace_copy(arena, &group->example.traces[RT_BEFORE]),
                                rt_trace_copy(arena, &group->example.traces[RT_AFTER])};
    const rt_scenario *scenario = &traces->scenario;
    rt_judgement judgement;
    const rt_difference *difference = &judgement.difference;
    rt_difference_judge(&test, arena, (const rt_trace *[]){traces, traces + 1}, &judgement);

    rt_diff_example example = {
        .scenario = rt_scenario_name(arena, scenario),
        .number = scenario->number,
        .seed = scenario->seed,
        .given = rt_json_parse(arena, scenario->given),
        .steps = rt_trace_inputs(arena, &traces[RT_BEFORE], &traces[RT_AFTER]),
        .has_choices =
            rt_trace_moves(arena, traces).count || rt_trace_moves(arena, traces + 1).count,
        .forced = rt_json_parse(arena, scenario->forced.len ? scenario->forced : RT_STR("[]")),
        .shrunk = group->is_shrunk || diff->example,
        .hunted = group->origin == RT_FROM_PROBE || group->origin == RT_FROM_PROBE_AFTER_ERROR,
        .aimed = group->origin == RT_FROM_AIMING,
        .explored = group->origin == RT_FROM_EXPLORING,
        .resumed_at = (int64_t)group->resumption.first_step,
        .step = (int64_t)difference->step,
        .changes = {difference->changes, difference->change_count},
        .moves = difference->moves,
        .draw = describe_draw(arena, &difference->draw),
        .fields = test.options.fields,
        .tolerance = rt_tolerances_general(test.options.tolerances),
        .tolerances = rt_tolerances_texts(arena, test.options.tolerances),
        .parted = difference->parting,
        .game = *scenario,
        .new_game = traces[RT_AFTER].scenario,
        .has_bots = has_bots(diff)};
    if (group->is_shrunk || (diff->example && !diff->keeps_examples))
        example.key_steps = rt_key_steps(arena, difference->steps[rt_trace_is_fault(traces)],
                                         group->is_out_of_budget);
    example.game.save = (rt_str){0};
    example.game.is_brief = false;
    for (int side = 0; side < 2; side++) {
        const rt_value *steps = rt_trace_inputs(arena, &traces[side], NULL);
        example.sides[side] =
            (rt_diff_play){.outcomes = rt_steps_outcomes(arena, difference->steps[side]),
                           .notes = rt_json_parse(arena, traces[side].notes),
                           .status = traces[side].status,
                           .message = rt_trace_explained_message(arena, &traces[side]),
                           .log = traces[side].log,
                           .draws = rt_steps_describe_draws(arena, difference->steps[side]),
                           .steps = rt_value_equal(steps, example.steps) ? NULL : steps};
    }
    return example;
}

static const rt_diff_condition *describe_condition(const rt_group *group, rt_arena *arena)
{
    const char *text = group->condition.count ? rt_condition_text(arena, &group->condition) : NULL;
    rt_cover members = group->members_covered, agreeing = group->agreeing_covered;
    /* Where it does not tell games apart, it was kept for telling steps apart. */
    bool tells_games_apart = agreeing.of && 2 * agreeing.count <= agreeing.of;
    rt_cover steps = tells_games_apart ? (rt_cover){0} : group->steps_covered;
    /* With no game that agrees, a few games are too alike. */
    if (!text || (agreeing.of == 0 && (steps.of == 0 || members.of < RT_GAMES_FOR_A_CONDITION)))
        return NULL;
    rt_diff_condition *condition = RT_NEW(arena, rt_diff_condition, 1);
    *condition =
        (rt_diff_condition){text,        members.count, members.of, agreeing.count,
                            agreeing.of, steps.count,   steps.of,   members.count < members.of};
    return condition;
}

rt_diff_group rt_diff_describe_group(const rt_diff *diff, const rt_groups *groups,
                                     const rt_group *group, int64_t compared, rt_arena *arena)
{
    const rt_corpus *corpus = diff->places;
    const rt_entry *entry =
        corpus ? rt_corpus_entry_of(corpus, &group->example.traces->scenario) : NULL;
    const rt_diff_example example = describe_example(diff, group, arena);
    const rt_diff_options options = rt_options_list(arena, &group->options, example.moves);
    return (rt_diff_group){.rule = group->rule,
                           .kind = group->kind,
                           .title = example.moves.count && !group->draw && !group->is_overflow
                                        ? rt_options_title(arena, options, example.moves.at)
                                        : rt_group_title(arena, groups, group),
                           .options = options,
                           .fields = group->fields,
                           .count = group->count,
                           .share = (double)group->count / (double)RT_MAX(compared, 1),
                           .hunted = group->probes - group->explored - group->aimed,
                           .aimed_games = group->aimed,
                           .is_aimed = group->count == 0 && group->aimed,
                           .explored = group->explored,
                           .is_tolerated = rt_group_is_tolerated(diff, group),
                           .has_odds = group->is_followed,
                           .odds = group->odds,
                           .counts_cuts = group->counts_cuts,
                           .example = example,
                           .file = entry ? entry->node->file->path : NULL,
                           .line = entry ? entry->node->line : 0,
                           .condition = describe_condition(group, arena)};
}

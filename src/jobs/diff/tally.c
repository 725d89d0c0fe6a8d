/* Nearly all pairs are equal as text, and cost no more than that comparison. */
#include "jobs/diff/tally.h"

#include "core/dice.h"
#include "jobs/diff/suspects.h"

enum {
    KEPT_WHILE_ALL_AGREE = 4096, /* games: most diffs never need them */
    KEPT_OF_ALL = 100000,        /* enough to count a condition to a part in a thousand */
    KEPT_OF_A_GROUP = 20000,     /* besides, so that a small group is counted whole */
    KEPT_BYTES = 96 << 20,       /* of games that agree, and as many of those that differ */
    KEPT_AIMED = 64,             /* of a group: they are much alike */
    TRACED_DECLARED = 2000,      /* games, which show all but the rarest of what is declared */
};

/* Spreads what is kept evenly over the sample. */
static bool has_room(const rt_tally *tally, const rt_scenario *scenario, const rt_group *group)
{
    int64_t total = rt_shard_size(tally->diff->shard, tally->diff->source->total);
    int64_t bytes = group ? tally->evidence.bytes - tally->agreeing_bytes : tally->agreeing_bytes;
    uint64_t lot = rt_dice_scale(rt_dice_mix((uint64_t)scenario->number + 1), (uint64_t)total);
    if (!group && tally->groups.by_key.count == 0 && tally->evidence.count >= KEPT_WHILE_ALL_AGREE)
        return false;
    return (lot < KEPT_OF_ALL || (group && group->count <= KEPT_OF_A_GROUP)) &&
           (double)bytes <=
               (double)KEPT_BYTES * (0.25 + 0.75 * (double)tally->sampled / (double)total);
}

void rt_tally_agreeing(rt_tally *tally, const rt_kept_game *game)
{
    if (!has_room(tally, &game->trace.scenario, NULL))
        return;
    int64_t before = tally->evidence.bytes;
    rt_game_file_add(&tally->evidence, game);
    tally->agreeing_bytes += tally->evidence.bytes - before;
    tally->agreeing_steps += (int64_t)game->step;
}

/* A step that jumps is no contrast to those that do, even if the game stays within the tolerance.
 */
static size_t steps_before_jump(rt_tally *tally, const rt_difference *same)
{
    const rt_compare_options *options = &tally->diff->compare_options;
    const rt_parting *parting =
        same->steps[RT_BEFORE].count && rt_tolerances_allow_any(options->tolerances)
            ? rt_parting_find(&tally->scratch, options, same)
            : NULL;
    return parting && parting->cause == RT_BY_JUMP ? (size_t)rt_parting_origin(parting)->step
                                                   : SIZE_MAX;
}

static void keep_agreeing(rt_tally *tally, const rt_trace *trace, const rt_difference *same,
                          bool is_aimed)
{
    if (!has_room(tally, &trace->scenario, NULL)) /* before its steps are unpacked */
        return;
    size_t steps = trace->steps_begun || trace->scenario.step_count == 1
                       ? (size_t)rt_trace_cost(trace)
                       : rt_trace_steps(&tally->scratch, trace).count;
    size_t before_jump = steps_before_jump(tally, same);
    rt_tally_agreeing(
        tally,
        &(rt_kept_game){.trace = *trace, .step = RT_MIN(steps, before_jump), .is_aimed = is_aimed});
}

rt_kept_game rt_differing_game(rt_arena *arena, const rt_trace *const traces[2],
                               const rt_difference *difference, rt_resumption resumption)
{
    const rt_trace *old = traces[RT_BEFORE], *new = traces[RT_AFTER];
    bool is_fault = rt_trace_is_fault(old) || rt_trace_is_fault(new);
    bool knows_step = !is_fault || old->scenario.step_count == 1 ||
                      (rt_trace_is_fault(new) ? new : old)->steps_begun;
    rt_buf changed = {0};
    const rt_parting *parting = rt_difference_parting(difference);
    const rt_field_change *changes =
        parting ? &rt_parting_origin(parting)->change : difference->changes;
    for (size_t i = 0; i < (parting ? 1 : difference->change_count); i++)
        rt_buf_add(&changed, (rt_str){changes[i].path, strlen(changes[i].path) + 1});
    return (rt_kept_game){.trace = rt_trace_is_fault(old) ? *new : *old,
                          .resumption = resumption,
                          .step = !knows_step             ? RT_STEP_UNKNOWN
                                  : difference->has_cause ? difference->draw.step
                                                          : rt_difference_origin(difference),
                          .forces_dice = !difference->draw.kind,
                          .changed = rt_buf_finish(&changed, arena)};
}

rt_change_list rt_tally_suspect(rt_tally *tally, const rt_trace *const traces[2],
                                const rt_difference *difference, rt_group_origin origin)
{
    if (!tally->tracker ||
        (rt_trace_is_fault(traces[RT_BEFORE]) && rt_trace_is_fault(traces[RT_AFTER])))
        return (rt_change_list){0};
    const rt_suspects suspects =
        rt_suspects_of(tally->tracker, &tally->scratch, traces, difference);
    const rt_change_list likeliest = rt_suspects_likeliest(&tally->scratch, suspects);
    RT_FOR_EACH (rt_suspect, suspect, suspects) {
        rt_tracked_change *change = &tally->tracker->changes[suspect->change];
        bool is_likeliest = rt_change_list_has(likeliest, suspect->change);
        change->shown += is_likeliest;
        change->may_be_hidden |=
            is_likeliest || (origin == RT_FROM_SAMPLE &&
                             (suspect->suspicion <= RT_NOT_NAMED || suspect->runs_later));
    }
    return likeliest;
}

rt_group *rt_tally_difference(rt_tally *tally, const rt_trace *const traces[2],
                              const rt_difference *difference, rt_group_origin origin,
                              rt_resumption resumption)
{
    const rt_sighting sighting = {origin, resumption,
                                  rt_tally_suspect(tally, traces, difference, origin)};
    rt_group *group = rt_groups_add(&tally->groups, &tally->scratch, difference, traces, sighting);
    if ((origin == RT_FROM_SAMPLE && has_room(tally, &traces[RT_BEFORE]->scenario, group)) ||
        (origin == RT_FROM_AIMING && group->aimed <= KEPT_AIMED)) {
        rt_kept_game game = rt_differing_game(&tally->scratch, traces, difference, resumption);
        game.tag = group->id;
        game.is_aimed = origin == RT_FROM_AIMING;
        rt_game_file_add(&tally->evidence, &game);
        tally->agreeing_steps += game.step == RT_STEP_UNKNOWN ? 0 : (int64_t)game.step;
    }
    return group;
}

static void trace_declared(rt_tally *tally, const rt_trace *const traces[2], rt_group_origin origin,
                           rt_resumption resumption)
{
    rt_difference difference;
    rt_compare(&tally->scratch, &tally->diff->compare_options, traces[RT_BEFORE], traces[RT_AFTER],
               &difference);
    if (difference.kind)
        rt_groups_add(&tally->declared, &tally->scratch, &difference, traces,
                      (rt_sighting){origin, resumption,
                                    rt_tally_suspect(tally, traces, &difference, RT_FROM_PROBE)});
}

void rt_tally_fail(rt_tally *tally, const rt_declaration *declaration, const rt_scenario *scenario,
                   const char *error)
{
    if (!tally->has_failed)
        rt_node_error(rt_node_get(declaration->node, "when"), &tally->failure, "when: on %s, %s",
                      rt_scenario_name(&tally->scratch, scenario), error);
    tally->has_failed = true;
}

static void judge(rt_tally *tally, const rt_trace *const traces[2], rt_resumption resumption,
                  rt_tracked_kind kind, rt_judgement *judgement)
{
    rt_difference_test test = rt_diff_test(tally->diff);
    test.resumption = resumption;
    test.is_brief = !tally->tracker && kind != RT_PART_OF_A_GAME;
    rt_arena_reset(&tally->scratch);
    rt_difference_judge(&test, &tally->scratch, traces, judgement);
    if (test.allowance && !rt_trace_same(traces[RT_BEFORE], traces[RT_AFTER]))
        rt_allowance_credit(tally->diff->allowance, &tally->scratch, &test, traces);
    if (tally->tracker)
        rt_tracker_add(tally->tracker, &tally->scratch, traces, judgement, kind);
    if (tally->tracker && judgement->is_declared &&
        (kind == RT_WHOLE_GAME || tally->declared_count++ < TRACED_DECLARED))
        trace_declared(tally, traces, kind == RT_SAMPLED_GAME ? RT_FROM_SAMPLE : RT_FROM_PROBE,
                       resumption);
    if (judgement->error)
        rt_tally_fail(tally, judgement->at_fault, &traces[RT_BEFORE]->scenario, judgement->error);
}

void rt_tally_judge(rt_tally *tally, const rt_trace *const traces[2], rt_resumption resumption,
                    rt_judgement *judgement)
{
    judge(tally, traces, resumption, RT_PART_OF_A_GAME, judgement);
}

rt_group *rt_tally_add_followed(rt_tally *tally, const rt_trace *const traces[2],
                                const rt_difference *difference, rt_group_origin origin,
                                rt_resumption resumption)
{
    const rt_judgement judgement = {.difference = difference ? *difference : (rt_difference){0}};
    rt_arena_reset(&tally->scratch);
    tally->sampled += origin == RT_FROM_SAMPLE;
    if (tally->tracker)
        rt_tracker_add(tally->tracker, &tally->scratch, traces, &judgement,
                       origin == RT_FROM_SAMPLE ? RT_SAMPLED_GAME : RT_WHOLE_GAME);
    if (!difference && (origin == RT_FROM_SAMPLE || origin == RT_FROM_AIMING))
        keep_agreeing(tally, traces[RT_BEFORE], &judgement.difference, origin == RT_FROM_AIMING);
    rt_group *group =
        difference ? rt_tally_difference(tally, traces, difference, origin, resumption) : NULL;
    if (group)
        group->is_followed = true;
    return group;
}

/* A probe that is the same on both sides, chances included, is not worth following. */
static bool is_to_be_followed(const rt_tally *tally, const rt_trace *const traces[2],
                              rt_group_origin origin)
{
    return tally->diff->by_odds && !rt_trace_is_fault(traces[RT_BEFORE]) &&
           !rt_trace_is_fault(traces[RT_AFTER]) &&
           (origin == RT_FROM_SAMPLE || !rt_trace_same(traces[RT_BEFORE], traces[RT_AFTER]));
}

rt_tallied rt_tally_add(rt_tally *tally, const rt_trace *const traces[2], rt_group_origin origin)
{
    if (is_to_be_followed(tally, traces, origin)) {
        rt_game_file_add(&tally->to_follow,
                         &(rt_kept_game){.trace = *traces[RT_BEFORE],
                                         .tag = (uint8_t)origin,
                                         .step = (size_t)rt_trace_cost(traces[RT_BEFORE])});
        tally->steps_to_follow += rt_trace_cost(traces[RT_BEFORE]);
        return (rt_tallied){0};
    }
    const rt_resumption whole = {0};
    rt_judgement judgement;
    judge(tally, traces, whole, origin == RT_FROM_SAMPLE ? RT_SAMPLED_GAME : RT_WHOLE_GAME,
          &judgement);
    tally->sampled += origin == RT_FROM_SAMPLE;
    rt_tallied tallied = {NULL, judgement.is_declared, judgement.excused_by_draw != NULL,
                          judgement.difference.step};
    if (judgement.difference.kind && origin == RT_FROM_SAMPLE && tally->tracker)
        *RT_PUSH(tally->tracker->arena, tally->differing.at, tally->differing.count) =
            traces[RT_BEFORE]->scenario.number;
    if (judgement.difference.kind)
        tallied.group = rt_tally_difference(tally, traces, &judgement.difference, origin, whole);
    else if (judgement.parted_by)
        rt_game_file_add(&tally->parted,
                         &(rt_kept_game){.trace = *traces[RT_BEFORE],
                                         .tag = (uint8_t)origin,
                                         .step = judgement.difference.step,
                                         .is_unsaved = traces[RT_BEFORE]->unsaved.len ||
                                                       traces[RT_AFTER]->unsaved.len,
                                         .declaration = judgement.parted_by});
    else if ((origin == RT_FROM_SAMPLE || origin == RT_FROM_AIMING) && !judgement.is_declared)
        keep_agreeing(tally, traces[RT_BEFORE], &judgement.difference, origin == RT_FROM_AIMING);
    return tallied;
}

void rt_tally_free(rt_tally *tally)
{
    rt_groups_free(&tally->groups);
    rt_groups_free(&tally->declared);
    rt_game_file_free(&tally->evidence);
    rt_game_file_free(&tally->parted);
    rt_game_file_free(&tally->to_follow);
    rt_arena_free(&tally->scratch);
}

rt_difference_test rt_group_test(const rt_diff *diff, const rt_group *group)
{
    rt_difference_test test = rt_diff_test(diff);
    test.resumption = group->resumption;
    if (group->counts_cuts)
        test.options.counted_cuts = group->cut_label;
    return test;
}

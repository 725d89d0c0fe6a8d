/* The steps before a game's first difference agree too, and are the best contrast to it. */
#include "jobs/diff/evidence.h"

#include "core/dice.h"
#include "model/replay.h"

enum {
    AGREEING_STEPS = 3000,    /* enough to see a clause that holds at one step in 100 */
    AGREEING_BYTES = 8 << 20, /* of their text */
    MOST_OTHERS = 12000,      /* points */
    MEMBERS = 256,            /* more hardly change what is learnt */
    MEMBER_BYTES = 1 << 20,   /* for one tag */
    FEWEST_MEMBERS = 32,      /* whatever they take */
    REPLAYABLE_MEMBERS = 24,  /* for trials, which cost steps */
};

rt_scope rt_scope_copy(rt_arena *arena, const rt_scope *scope)
{
    rt_scope copy = *scope;
    for (size_t i = 0; i < RT_EXPR_SOURCES; i++)
        copy.sources[i] = rt_value_copy(arena, scope->sources[i]);
    copy.options = rt_value_copy(arena, scope->options);
    copy.history = NULL;
    return copy;
}

rt_scope rt_kept_scope(const rt_kept_game *kept, const rt_game *game)
{
    return kept->step == RT_STEP_UNKNOWN ? (rt_scope){.sources[RT_IN_GIVEN] = game->given}
                                         : rt_game_scope(game, kept->step);
}

bool rt_differing_step_of(const rt_difference_test *test, const rt_trace *const traces[2],
                          rt_arena *arena, rt_differing_step *step)
{
    rt_judgement judgement;
    rt_difference_judge(test, arena, traces, &judgement);
    if (!judgement.difference.kind)
        return false;
    const rt_kept_game kept =
        rt_differing_game(arena, traces, &judgement.difference, test->resumption);
    const rt_game game = rt_game_resumed(
        arena, &kept.trace, judgement.difference.steps[rt_trace_is_fault(traces[RT_BEFORE])],
        kept.resumption);
    *step = (rt_differing_step){rt_kept_scope(&kept, &game), kept.changed, NULL};
    return true;
}

typedef struct {
    rt_tally *tally;
    rt_step_sample *steps;
    rt_arena *arena, scratch;
    double rate; /* at which agreeing steps are taken */
    uint64_t lots;
    size_t bytes[RT_MAX_GROUPS + 2];
} sampler;

static bool wins(sampler *self, double rate)
{
    return (double)(rt_dice_mix(++self->lots) >> 11) < rate * 0x1p53;
}

const rt_group *rt_group_of_kept(const rt_groups *groups, const rt_kept_game *kept)
{
    const rt_group *group = kept->tag ? rt_groups_resolve(groups, kept->tag) : NULL;
    return group && kept->is_aimed && group->count >= RT_GAMES_FOR_A_CONDITION ? NULL : group;
}

static bool takes_member(sampler *self, const rt_kept_game *kept)
{
    const rt_group *group = rt_group_of_kept(&self->tally->groups, kept);
    size_t count = self->steps->differing[kept->tag].count;
    return group && (count < FEWEST_MEMBERS || self->bytes[kept->tag] < MEMBER_BYTES) &&
           count < 2 * (size_t)MEMBERS &&
           wins(self, (double)MEMBERS / (double)RT_MAX(group->count, 1));
}

static void add_member(sampler *self, const rt_kept_game *kept, const rt_game *game)
{
    rt_differing_steps *list = &self->steps->differing[kept->tag];
    rt_scope scope = rt_kept_scope(kept, game);
    rt_differing_step step = {rt_scope_copy(self->arena, &scope),
                              rt_str_copy(self->arena, kept->changed), NULL};
    if (list->count < REPLAYABLE_MEMBERS && !kept->resumption.first_step &&
        rt_diff_has_two_engines(self->tally->diff)) {
        rt_scenario *copy = RT_NEW(self->arena, rt_scenario, 1);
        rt_scenario whole =
            rt_trace_repeat(&self->scratch, &kept->trace,
                            kept->forces_dice && rt_diff_forces_dice(self->tally->diff));
        whole = rt_scenario_part(&self->scratch, &whole, 0,
                                 kept->step == RT_STEP_UNKNOWN ? whole.step_count : kept->step + 1);
        *copy = rt_scenario_copy(self->arena, &whole);
        step.scenario = copy;
    }
    self->bytes[kept->tag] +=
        kept->trace.scenario.given.len + 2 * kept->trace.played.len / RT_MAX(game->steps.count, 1);
    *RT_PUSH(self->arena, list->at, list->count) = step;
}

static void take_game(sampler *self, const rt_kept_game *kept)
{
    RT_ARRAY(size_t) chosen = {0};
    rt_arena_reset(&self->scratch);
    for (size_t at = 0; at < kept->step && kept->step != RT_STEP_UNKNOWN; at++)
        if (wins(self, self->rate))
            *RT_PUSH(&self->scratch, chosen.at, chosen.count) = at;
    bool is_member = takes_member(self, kept);
    if (chosen.count == 0 && !is_member)
        return;
    const rt_game game =
        rt_game_resumed(&self->scratch, &kept->trace, rt_trace_steps(&self->scratch, &kept->trace),
                        kept->resumption);
    if (is_member)
        add_member(self, kept, &game);
    rt_agreeing_step step = {rt_str_copy(self->arena, kept->trace.scenario.rule), {.step = 0}};
    const rt_value *given = chosen.count ? rt_value_copy(self->arena, game.given) : NULL;
    RT_FOR_EACH (size_t, at, chosen) {
        step.scope = rt_game_scope(&game, *at);
        step.scope.sources[RT_IN_GIVEN] = NULL;
        step.scope = rt_scope_copy(self->arena, &step.scope);
        step.scope.sources[RT_IN_GIVEN] = given;
        *RT_PUSH(self->arena, self->steps->agreeing.at, self->steps->agreeing.count) = step;
    }
}

const rt_step_sample *rt_step_sample_read(rt_tally *tally, rt_arena *arena)
{
    sampler self = {.tally = tally, .steps = RT_NEW(arena, rt_step_sample, 1), .arena = arena};
    self.rate = RT_MIN((double)AGREEING_STEPS / (double)RT_MAX(tally->agreeing_steps, 1),
                       (double)AGREEING_BYTES / (double)RT_MAX(tally->evidence.bytes, 1));
    rt_kept_game kept;
    for (rt_game_file_rewind(&tally->evidence); rt_game_file_next(&tally->evidence, &kept);)
        take_game(&self, &kept);
    rt_arena_free(&self.scratch);
    return self.steps;
}

static bool is_tag_of(const rt_groups *groups, size_t tag, const rt_group *group)
{
    return tag > 0 && tag <= groups->by_key.count &&
           rt_groups_resolve(groups, (uint8_t)tag) == group;
}

/* The group's first differing step in the sample, or NULL. */
static const rt_differing_step *first_member(const rt_step_sample *steps, const rt_groups *groups,
                                             const rt_group *group)
{
    for (size_t i = 0; i < RT_COUNT(steps->differing); i++) {
        size_t tag = (group->id + i) % RT_COUNT(steps->differing);
        if (is_tag_of(groups, tag, group) && steps->differing[tag].count)
            return steps->differing[tag].at;
    }
    return NULL;
}

rt_point rt_point_of_step(const rt_focus *focus, const rt_scope *scope, rt_str changed)
{
    rt_point point = {.scope = *scope};
    for (const char *path = changed.at; path < changed.at + changed.len; path += strlen(path) + 1)
        if (rt_point_of_change(focus, scope, rt_str_of(path), &point))
            break;
    return point;
}

/* Of the changed fields, the one that lies in most lists, in the first player's terms. */
static rt_str choose_field(rt_str changed, const rt_players *players, rt_arena *arena)
{
    rt_str best = {0};
    size_t most = 0;
    for (const char *path = changed.at; path < changed.at + changed.len; path += strlen(path) + 1) {
        rt_focus trial = {0};
        size_t lists = 1;
        rt_focus_aim(&trial, arena, rt_str_of(path));
        for (size_t i = 0; i < trial.fields->count; i++)
            lists += 2 * (size_t)trial.fields->at[i].is_bound;

        if (lists > most) {
            best = rt_str_of(path);
            most = lists;
        }
    }
    return rt_players_mirror(players, rt_players_find(players, best), best, arena);
}

const rt_focus *rt_focus_of(const rt_diff *diff, const rt_step_sample *steps,
                            const rt_groups *groups, const rt_group *group, rt_players players,
                            rt_arena *arena)
{
    const rt_differing_step *first = first_member(steps, groups, group);
    bool is_by_fields = group->kind == RT_OUTCOME && !group->draw && group->own_fields.count;
    bool knows_step = first && first->scope.sources[RT_IN_INPUT];
    rt_focus *focus = RT_NEW(arena, rt_focus, 1);
    *focus = (rt_focus){.players = players,
                        .reads = {[RT_IN_OUTCOME] = is_by_fields || group->kind == RT_DRAWS,
                                  [RT_IN_BEFORE] = knows_step,
                                  [RT_IN_GIVEN] = true,
                                  [RT_IN_INPUT] = knows_step && group->kind != RT_MOVES},
                        .reads_step = knows_step,
                        .reads_options = knows_step && group->kind != RT_MOVES,
                        .changed = is_by_fields ? group->fields : (rt_words){0},
                        .ignored = diff->compare_options.fields.ignored,
                        .unread = RT_NEW(arena, rt_unread, 1)};
    rt_focus_aim(focus, arena,
                 first && is_by_fields ? choose_field(first->changed, &players, arena)
                                       : (rt_str){0});
    return focus;
}

rt_group_evidence rt_evidence_of(const rt_step_sample *steps, const rt_groups *groups,
                                 const rt_group *group, const rt_focus *focus, rt_arena *arena)
{
    rt_group_evidence found = {.evidence.focus = focus};
    rt_points *members = &found.evidence.members, *others = &found.evidence.others;
    for (size_t tag = 0; tag < RT_COUNT(steps->differing); tag++) {
        if (!is_tag_of(groups, tag, group))
            continue;
        RT_FOR_EACH (rt_differing_step, step, steps->differing[tag]) {
            *RT_PUSH(arena, members->at, members->count) =
                rt_point_of_step(focus, &step->scope, step->changed);
            *RT_PUSH(arena, found.scenarios.at, found.scenarios.count) = step->scenario;
        }
    }
    rt_arena scratch = {0};
    size_t room = RT_MAX(MOST_OTHERS / RT_MAX(steps->agreeing.count, 1), 1); /* for each step */
    RT_FOR_EACH (rt_agreeing_step, step, steps->agreeing) {
        rt_points all = {0};
        rt_arena_reset(&scratch);
        if (rt_str_equal(step->rule, group->rule))
            rt_points_add_step(&all, &scratch, focus, &step->scope);
        size_t start = (size_t)rt_dice_scale(rt_dice_mix(others->count + 1), all.count);
        for (size_t i = 0; i < RT_MIN(all.count, room); i++)
            *RT_PUSH(arena, others->at, others->count) =
                all.at[(start + i * all.count / RT_MIN(all.count, room)) % all.count];
    }
    rt_arena_free(&scratch);
    return found;
}

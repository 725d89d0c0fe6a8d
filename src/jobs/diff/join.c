/* Names alone do not settle it: `attacker.hp` and `defender.hp` may have changed for two reasons.
 * So where a group has a condition, its mirror image must hold for the other group too. */
#include "jobs/diff/join.h"

static bool is_by_fields(const rt_group *group)
{
    return group->kind == RT_OUTCOME && !group->draw && !group->is_overflow &&
           group->own_fields.count;
}

static const rt_value *outcome_of(const rt_group *group, rt_arena *arena)
{
    rt_steps steps = rt_trace_steps(arena, &group->example.traces[RT_BEFORE]);
    return rt_steps_at(steps, rt_steps_finished(steps) - 1).outcome;
}

/* Each of `others` is among `fields`, or is like one of them. Gives the weakest such likeness. */
static rt_likeness match_fields(rt_players *players, rt_words fields, rt_words others,
                                const rt_value *outcome)
{
    rt_likeness weakest = RT_LOOK_LIKE_PLAYERS;
    for (size_t i = 0; i < others.count; i++) {
        rt_likeness best =
            rt_words_have(fields, rt_str_of(others.at[i])) ? RT_LOOK_LIKE_PLAYERS : RT_UNLIKE;
        rt_players chosen = *players;
        for (size_t k = 0; k < fields.count; k++) {
            rt_players trial = *players;
            rt_likeness likeness =
                rt_players_add(&trial, rt_str_of(fields.at[k]), rt_str_of(others.at[i]), outcome);
            chosen = likeness > best ? trial : chosen;
            best = RT_MAX(best, likeness);
        }
        *players = chosen;
        weakest = RT_MIN(weakest, best);
    }
    return weakest;
}

rt_players rt_players_of(const rt_group *group)
{
    rt_players players = group->players;
    rt_arena scratch = {0};
    const rt_value *outcome = is_by_fields(group) ? outcome_of(group, &scratch) : NULL;
    for (size_t i = 0; i < group->fields.count && outcome; i++) {
        for (size_t k = i + 1; k < group->fields.count; k++) {
            rt_players trial = players;
            if (rt_players_add(&trial, rt_str_of(group->fields.at[i]),
                               rt_str_of(group->fields.at[k]), outcome) == RT_LOOK_LIKE_PLAYERS)
                players = trial;
        }
    }
    rt_arena_free(&scratch);
    return players;
}

typedef struct {
    const rt_diff *diff;
    const rt_step_sample *steps;
    rt_groups *groups;
    rt_players players;
    bool names_player; /* a condition that was mirrored did */
    rt_arena scratch;
} joining;

static void mirror_feature(joining *self, const rt_focus *focus, size_t own, rt_feature *feature)
{
    if (!feature->paths)
        return;
    const rt_feature_path first =
        rt_feature_path_mirror(focus, own, feature->paths[0], &self->scratch);
    feature->paths = RT_NEW(&self->scratch, rt_feature_path, RT_MAX_PLAYERS);
    for (size_t player = 0; player < self->players.count; player++)
        feature->paths[player] = rt_feature_path_mirror(focus, player, first, &self->scratch);
    self->names_player |= !rt_feature_paths_start_alike(&first, &feature->paths[1], first.count);
}

/* Whether the condition of one group, said of the other's player, holds for nearly all of that one.
 */
static bool explains(joining *self, const rt_group *group, const rt_group *other)
{
    const rt_focus *focus =
        rt_focus_of(self->diff, self->steps, self->groups, group, self->players, &self->scratch);

    rt_condition condition = group->condition;
    size_t player = 0;
    while (player + 1 < self->players.count &&
           !rt_feature_paths_start_alike(condition.focus->fields, &focus->fields[player],
                                         focus->fields->count))
        player++;

    condition.focus = focus;
    for (rt_term *term = condition.terms; term < condition.terms + condition.count; term++) {
        for (rt_clause *clause = term->clauses; clause < term->clauses + term->count; clause++) {
            mirror_feature(self, focus, player, &clause->feature);
            mirror_feature(self, focus, player, &clause->other);
            for (size_t i = 0; i < clause->constant_count; i++)
                clause->constants[i] =
                    rt_players_mirror_value(&self->players, player, clause->constants[i]);
        }
    }
    const rt_points members =
        rt_evidence_of(self->steps, self->groups, other, focus, &self->scratch).evidence.members;
    size_t covered = 0;
    RT_FOR_EACH (rt_point, member, members)
        covered += rt_condition_holds(&condition, member);
    return covered * 4 >= members.count * 3;
}

typedef enum { UNRELATED, TWO_BUGS, ONE_BUG } kinship;

static kinship relate(joining *self, const rt_group *first, const rt_group *second)
{
    if (!is_by_fields(first) || !is_by_fields(second) || !rt_groups_share_causes(first, second))
        return UNRELATED;
    rt_arena_reset(&self->scratch);
    const rt_value *outcome = outcome_of(first, &self->scratch);
    self->players = rt_players_of(first);
    rt_likeness there =
        match_fields(&self->players, first->own_fields, second->own_fields, outcome);
    rt_likeness back = match_fields(&self->players, second->own_fields, first->own_fields, outcome);
    if (there == RT_UNLIKE || back == RT_UNLIKE || self->players.count == 0)
        return UNRELATED;
    bool are_alike = RT_MIN(there, back) == RT_LOOK_LIKE_PLAYERS;
    if (self->players.has_more) {
        self->groups->passes.players |= are_alike;
        return UNRELATED;
    }
    self->names_player = false;
    bool forth = first->condition.count && explains(self, first, second);
    bool returns = second->condition.count && explains(self, second, first);
    if (!are_alike)
        return self->names_player && forth && (returns || !second->condition.count) ? ONE_BUG
                                                                                    : UNRELATED;
    return forth || returns || (!first->condition.count && !second->condition.count) ? ONE_BUG
                                                                                     : TWO_BUGS;
}

/* A group in which several players' fields change at once may be two bugs that met. */
static bool has_rival(joining *self, const rt_group *group)
{
    for (size_t i = 0; i < self->groups->ranked_count; i++) {
        const rt_group *other = self->groups->ranked[i];
        if (other != group && other->own_fields.count == group->own_fields.count &&
            relate(self, group, other) == TWO_BUGS)
            return true;
    }
    return false;
}

static bool are_one_bug(joining *self, const rt_group *first, const rt_group *second)
{
    const rt_group *narrower = first->own_fields.count < second->own_fields.count ? first : second;
    return relate(self, first, second) == ONE_BUG &&
           (first->own_fields.count == second->own_fields.count ||
            (!has_rival(self, narrower) && relate(self, first, second) == ONE_BUG));
}

void rt_join_players(const rt_diff *diff, const rt_step_sample *steps, rt_groups *groups)
{
    joining self = {.diff = diff, .steps = steps, .groups = groups};
    for (size_t i = 0; i < groups->ranked_count; i++) {
        rt_group *first = groups->ranked[i];
        for (size_t k = i + 1; k < groups->ranked_count;) {
            if (!are_one_bug(&self, first, groups->ranked[k])) {
                k++;
                continue;
            }
            first->players = self.players;
            first->is_joined = true;
            rt_groups_merge(groups, first, groups->ranked[k]);
        }
        groups->passes.players |= rt_players_of(first).has_more;
    }
    rt_groups_sort(groups);
    rt_arena_free(&self.scratch);
}

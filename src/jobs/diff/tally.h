/* Where each pair of traces goes, be it from the sample or from a probe: it is judged, credited to
 * the declarations that it shows, and put into its group. */
#ifndef RT_JOBS_DIFF_TALLY_H
#define RT_JOBS_DIFF_TALLY_H

#include "jobs/diff/game_file.h"
#include "jobs/diff/groups.h"
#include "jobs/diff/request.h"
#include "jobs/diff/tracker.h"

/* Start with the diff, the tracker and the arenas of both tables of groups. */
typedef struct {
    const rt_diff *diff;
    rt_tracker *tracker; /* NULL unless the edit is known, and has a change */
    rt_groups groups;
    rt_groups declared; /* some such differences, so that they can be put down to changes too */
    int64_t declared_count;
    rt_scenario_numbers differing; /* of the sample, if there is a tracker */

    /* Much of the sample, for explaining the groups. Each is tagged with its group's id, or 0. */
    rt_game_file evidence;
    int64_t sampled, agreeing_bytes;
    int64_t agreeing_steps; /* in those games, before any that differs */

    /* The old side's games that a declared change made the new side's part from, whose rest is yet
     * to be compared. Each is tagged with its rt_group_origin. */
    rt_game_file parted;

    /* By odds, the old side's games that are yet to be followed, tagged likewise. */
    rt_game_file to_follow;
    int64_t steps_to_follow;

    bool has_failed; /* a declaration's condition could not be evaluated */
    rt_error failure;
    rt_arena scratch; /* for one pair */
} rt_tally;

typedef struct {
    const rt_group *group; /* NULL if the pair agrees, or differs only as declared */
    bool is_declared;
    bool is_excused_by_draw; /* so that is yet to be verified */
    size_t step;             /* the first that differs, if one does */
} rt_tallied;

/* By odds, a pair with no fault is only set aside to be followed, and for now agrees. */
rt_tallied rt_tally_add(rt_tally *tally, const rt_trace *const traces[2], rt_group_origin origin);

/* What came of that: two games with the same outcomes, up to the difference if there is one.
 * Returns its group, or NULL. */
rt_group *rt_tally_add_followed(rt_tally *tally, const rt_trace *const traces[2],
                                const rt_difference *difference, rt_group_origin origin,
                                rt_resumption resumption);

/* Notes that a declaration's condition could not be evaluated. */
void rt_tally_fail(rt_tally *tally, const rt_declaration *declaration, const rt_scenario *scenario,
                   const char *error);

/* The same for the rest of a game. Where the games part again is left to the caller. The judgement
 * lasts until the next pair. */
void rt_tally_judge(rt_tally *tally, const rt_trace *const traces[2], rt_resumption resumption,
                    rt_judgement *judgement);
rt_group *rt_tally_difference(rt_tally *tally, const rt_trace *const traces[2],
                              const rt_difference *difference, rt_group_origin origin,
                              rt_resumption resumption);

/* The changes that are likeliest to be behind a difference, in the tally's scratch. Each is noted
 * as shown. */
rt_change_list rt_tally_suspect(rt_tally *tally, const rt_trace *const traces[2],
                                const rt_difference *difference, rt_group_origin origin);

/* Keeps the steps before `game->step` for explaining, if there is room. */
void rt_tally_agreeing(rt_tally *tally, const rt_kept_game *game);

void rt_tally_free(rt_tally *tally);

static inline bool rt_group_is_tolerated(const rt_diff *diff, const rt_group *group)
{
    return rt_diff_is_tolerant(diff) && !group->has_failure;
}

/* The test that the group's members fail. */
rt_difference_test rt_group_test(const rt_diff *diff, const rt_group *group);

/* A difference as it is kept for explaining. Its text lives in the arena, or is the traces'. */
rt_kept_game rt_differing_game(rt_arena *arena, const rt_trace *const traces[2],
                               const rt_difference *difference, rt_resumption resumption);

#endif

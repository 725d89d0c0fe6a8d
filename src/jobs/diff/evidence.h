/* What the sample shows of each group, taken from the games that the tally kept. */
#ifndef RT_JOBS_DIFF_EVIDENCE_H
#define RT_JOBS_DIFF_EVIDENCE_H

#include "jobs/diff/tally.h"
#include "search/explain/candidates.h"

/* A step where the builds first differ. */
typedef struct {
    rt_scope scope;
    rt_str changed;              /* as a kept game has them */
    const rt_scenario *scenario; /* that plays up to that step again, or NULL */
} rt_differing_step;

typedef RT_ARRAY(rt_differing_step) rt_differing_steps;

/* A step where the builds agree. */
typedef struct {
    rt_str rule;
    rt_scope scope;
} rt_agreeing_step;

/* An even part of the steps. It lives in the arena that it was read into. */
typedef struct {
    RT_ARRAY(rt_agreeing_step) agreeing;
    rt_differing_steps differing[RT_MAX_GROUPS + 2]; /* by the id that a game was tagged with */
} rt_step_sample;

const rt_step_sample *rt_step_sample_read(rt_tally *tally, rt_arena *arena);

/* The group that a kept game is evidence of, or NULL. An aimed game is that only for a group of
 * which the sample has too few. */
const rt_group *rt_group_of_kept(const rt_groups *groups, const rt_kept_game *kept);

/* The point of the first changed field that the focus is on; or else one that is bound to nothing.
 */
rt_point rt_point_of_step(const rt_focus *focus, const rt_scope *scope, rt_str changed);

/* A group's members, and the points of its rule that agree. */
typedef struct {
    rt_evidence evidence;
    RT_ARRAY(const rt_scenario *) scenarios; /* for each member; any may be NULL */
} rt_group_evidence;

rt_group_evidence rt_evidence_of(const rt_step_sample *steps, const rt_groups *groups,
                                 const rt_group *group, const rt_focus *focus, rt_arena *arena);

/* The focus of a group whose fields are those of these players. It lives in the arena. */
const rt_focus *rt_focus_of(const rt_diff *diff, const rt_step_sample *steps,
                            const rt_groups *groups, const rt_group *group, rt_players players,
                            rt_arena *arena);

/* A copy whose values live in the arena. */
rt_scope rt_scope_copy(rt_arena *arena, const rt_scope *scope);

/* The step at which a kept game differs. Where that is not known, it has only `given`. */
rt_scope rt_kept_scope(const rt_kept_game *kept, const rt_game *game);

/* The scope at the step where two traces differ, and the paths that changed there. False if they do
 * not differ. */
bool rt_differing_step_of(const rt_difference_test *test, const rt_trace *const traces[2],
                          rt_arena *arena, rt_differing_step *step);

#endif

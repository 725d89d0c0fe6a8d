/* Trying one candidate. A pass takes a draft, edits it, and attempts it; all else happens here.
 *
 * A candidate is played only if it is simpler than the best so far, has not been tried
 * before, and fits the budget. So a pass may propose freely. After a success the best is another
 * tree, which may be shorter than the draft: a pass must look at it anew. */
#ifndef RT_SEARCH_SHRINK_ATTEMPT_H
#define RT_SEARCH_SHRINK_ATTEMPT_H

#include "search/input_tree.h"
#include "search/shrink/problem.h"

typedef struct {
    const rt_shrink_problem *problem;
    rt_example *example; /* the traces of the best */
    rt_input_tree best, draft;
    int64_t improvements;
    bool has_seen_error; /* a reply with one */
    rt_arena arena;      /* for what the trees point to */

    /* The rest is for attempt.c alone. */
    rt_str key;
    size_t failed_at;
    bool carries_moves, forces_dice;
    rt_table tried, texts;
    int64_t tries, nodes_drafted;
    rt_arena scratch;
    rt_shrink_result result;
    rt_error *err;
    bool has_failed;
} rt_shrinker;

/* Plays a scenario as the problem has it played. A failure comes from the start of its game. */
RT_MUST_USE rt_work_end rt_shrink_play(const rt_shrink_problem *problem, rt_scenario scenario,
                                       const rt_trace *traces[2], rt_error *err);

/* Starts from an example that fails the property, and cuts it after the step that fails. */
void rt_shrinker_begin(rt_shrinker *self, const rt_shrink_problem *problem, rt_example *example,
                       rt_error *err);
/* Frees it. False if a play failed. */
RT_MUST_USE bool rt_shrinker_end(rt_shrinker *self, rt_shrink_result *result);

/* Whether nothing more will be played. */
bool rt_shrinker_is_over(const rt_shrinker *self);
/* Makes the draft a copy of `base`, which is the best or an earlier copy of it. */
rt_input_tree *rt_shrinker_draft(rt_shrinker *self, const rt_input_tree *base);
/* Returns whether the draft fails in the same way, and so has become the best. */
bool rt_shrinker_attempt(rt_shrinker *self);

#endif

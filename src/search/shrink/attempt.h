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
    bool forces_dice;
    bool is_shortened;   /* by a search that chose its moves and dice */
    bool has_left_work;  /* a search has stopped so as to leave a part of the budget */
    bool has_seen_error; /* a reply with one */
    rt_arena arena;      /* for what the trees point to */

    /* The rest is for attempt.c alone. */
    rt_str key;
    size_t failed_at;
    bool carries_moves;
    const rt_value *idle_moves; /* see moves.h */
    rt_runner watcher;          /* of the first build alone */
    rt_table tried, texts, kept_traces;
    size_t kept_bytes;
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

/* For a search that edits whole games, and leaves the trees alone. */

typedef enum {
    RT_JUDGE,     /* unless it has been already */
    RT_ONLY_WATCH /* so one build is enough, or a trace that has been kept */
} rt_try_kind;
typedef enum { RT_TRY_SKIPPED, RT_TRY_PASSES, RT_TRY_FAILS } rt_try_end;

/* Its steps' inputs are some of the example's, in order. A scenario that fails in the same way
 * becomes the example, simpler or not, and is cut after the step that fails. For one that passes,
 * `traces` last until the next play. */
rt_try_end rt_shrinker_try(rt_shrinker *self, const rt_scenario *scenario, rt_try_kind kind,
                           const rt_trace *traces[2]);
/* Makes the best that example, once such a search is over. It must have come before any pass. */
void rt_shrinker_resume(rt_shrinker *self, const rt_value *idle_moves);

#endif

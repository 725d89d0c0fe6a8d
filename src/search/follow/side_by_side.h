/* Two builds follow one game, and at each step their odds are compared, given the outcomes so far.
 *
 * That is exact for as long as every step can be listed, and every hidden state kept. After that
 * each side has only some of the hidden states, which could explain a difference. So that is ruled
 * out before a difference counts. */
#ifndef RT_SEARCH_FOLLOW_SIDE_BY_SIDE_H
#define RT_SEARCH_FOLLOW_SIDE_BY_SIDE_H

#include "search/follow/contrast.h"
#include "search/follow/fit.h"

/* The steps in which some fields looked different, and hidden state might be the cause. */
typedef struct {
    bool is_tested;   /* some step was, with all hidden states or a fair sample of them */
    int64_t untested; /* steps that were not */
    size_t soonest;   /* of those that were looked into */
    int64_t pause, to_pass_over;
} rt_hidden_doubt;

/* What lasts from game to game. It must not move. */
typedef struct {
    rt_follower followers[2];
    double effort;
    int64_t steps_left;          /* of all the games that are yet to be followed */
    int64_t reserve, for_doubts; /* steps for wide listings and samples; and for making sure */
    int64_t tests;               /* of samples so far, which share one level */
    rt_table shifts;             /* for each field, over the steps that were sampled */
    rt_table doubts;             /* from some fields, joined, to an rt_hidden_doubt */
} rt_two_builds;

/* Fails if either keeps its own dice. */
RT_MUST_USE bool rt_two_builds_begin(rt_two_builds *builds, rt_runner *runner, double effort,
                                     rt_arena *arena, rt_error *err);
void rt_two_builds_free(rt_two_builds *builds);

/* Start with rt_side_by_side_begin(). It must not move. */
typedef struct {
    rt_two_builds *builds;
    const rt_log *log;
    const rt_compare_options *options; /* for the odds; those of the log may leave out more */
    rt_filter filters[2];
    rt_fit fits[2]; /* for where listing leaves no hidden state */
    bool has_fit[2], has_sampled;
    rt_contrast_request request; /* for the step in hand */
    rt_table hidden;             /* the fields that it leaves out */
    rt_odds_contrast contrast;
    rt_arena arena, step_arena;
} rt_side_by_side;

void rt_side_by_side_begin(rt_side_by_side *self, rt_two_builds *builds, const rt_log *log,
                           const rt_compare_options *options);
void rt_side_by_side_free(rt_side_by_side *self);

typedef enum {
    RT_SAME_ODDS,
    RT_OTHER_ODDS,     /* as the contrast has them */
    RT_ODDS_UNSETTLED, /* they look different, and the budget is too small to make sure */
    RT_ODDS_SPOILT,    /* a follower has had a mishap, or cannot go on */
} rt_odds_verdict;

/* Lists or samples the next step on both sides. */
rt_odds_verdict rt_side_by_side_predict(rt_side_by_side *self);

/* Sets the contrast for what was listed or sampled, with no more steps. `view` may be NULL. Returns
 * whether it looks like a difference. */
bool rt_side_by_side_contrast(rt_side_by_side *self, rt_way_view *view, void *context);

/* Makes sure of that. */
rt_odds_verdict rt_side_by_side_confirm(rt_side_by_side *self);

/* Has a side pass the step. False if no way is found in which it fits. */
bool rt_side_by_side_pass(rt_side_by_side *self, int side);

/* A history of the first steps that fits on that side, which for the old one is the game itself. It
 * is NULL if none is found. */
const rt_history *rt_side_by_side_fit(rt_side_by_side *self, int side, size_t length);

#endif

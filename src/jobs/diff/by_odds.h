/* `diff --by-odds`: both builds follow the old one's games, and their odds are compared. What they
 * have in common is only outcomes and moves, so their dice and their states may differ at will. */
#ifndef RT_JOBS_DIFF_BY_ODDS_H
#define RT_JOBS_DIFF_BY_ODDS_H

#include "jobs/diff/resume.h"
#include "search/follow/side_by_side.h"

/* Games that neither agree nor make a group. */
typedef struct {
    int64_t count;
    const char *first; /* what became of that one */
} rt_open_games;

/* It must not move. */
typedef struct {
    rt_tally *tally;
    rt_sample *sample;
    rt_unjudged *unjudged; /* for each declaration */
    rt_arena *arena;
    rt_two_builds builds;
    rt_diff_followed followed;
    rt_open_games lost, unsettled;
    int64_t open;       /* games of the sample with no verdict, for those reasons or any other */
    rt_table confirmed; /* from a rule and fields to the soonest step in which they differ */
    int64_t sample_cost, differing_probes;
} rt_odds_diff;

/* Set the first four members before. Fails if a build keeps its own dice. */
RT_MUST_USE bool rt_odds_diff_begin(rt_odds_diff *self, rt_runner *runner, rt_error *err);

/* Empties the games that the tally has set aside, into its groups. Of probes, it follows an even
 * part that costs half as much as the sample. */
RT_MUST_USE rt_work_end rt_odds_diff_follow(rt_odds_diff *self, rt_error *err);

void rt_odds_diff_describe(const rt_odds_diff *self, rt_diff_result *result);
void rt_odds_diff_free(rt_odds_diff *self);

#endif

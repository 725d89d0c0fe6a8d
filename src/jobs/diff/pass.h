/* One pass of a diff over a pair of builds, phase by phase. Most diffs have one; see behind.h.
 *
 * The sample, and the verification of what --allow has excused, decide the verdict: if either is
 * cut short, the diff fails. All else is extra work. It shares one budget of steps, and may stop
 * early. Aiming has a budget of its own. */
#ifndef RT_JOBS_DIFF_PASS_H
#define RT_JOBS_DIFF_PASS_H

#include "jobs/diff/aim.h"
#include "jobs/diff/by_odds.h"
#include "jobs/diff/result.h"
#include "jobs/diff/undo.h"

/* What all the passes share. */
typedef struct {
    const rt_diff *diff; /* as it was asked for */
    rt_change_record *records;
    rt_aiming aiming;
    int64_t builds_left, compared;
} rt_whole_diff;

typedef struct {
    const rt_diff *diff;
    rt_whole_diff *all;
    rt_arena *arena;
    rt_diff_result *result;
    rt_error *err;
    rt_tally tally;
    rt_sample sample;
    rt_unjudged *unjudged;  /* for each declaration */
    rt_runner whole, extra; /* the second has the budget for extra work */
    int64_t withheld;       /* the steps that an --effort below 1 took from it */
    RT_ARRAY(rt_group *) set_aside;
    rt_undoer undoer;
    rt_odds_diff by_odds;
} rt_diff_pass;

/* Set the first five members. It must not move after this. */
void rt_pass_begin(rt_diff_pass *self);
void rt_pass_end(rt_diff_pass *self);

/* Plays the sample and the searches, and ranks the groups. A pass behind other changes has been
 * given its budget. */
RT_MUST_USE bool rt_pass_find_groups(rt_diff_pass *self);

/* Confirms, explains and shrinks their examples, and adds the groups to the result. */
RT_MUST_USE bool rt_pass_study_groups(rt_diff_pass *self);

extern const char rt_aiming_phase[];
void rt_pass_note_cut_short(rt_diff_pass *self, const char *phase, const char *cause);

#endif

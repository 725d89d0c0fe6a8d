/* Aiming, as a diff uses it: every aimed game is compared like a probe. */
#ifndef RT_JOBS_DIFF_AIM_H
#define RT_JOBS_DIFF_AIM_H

#include "jobs/diff/sample.h"

/* What aiming may cost, and has cost, over all the passes of a diff. Start with the first two. */
typedef struct {
    int64_t extra_steps; /* of the diff, which its budget is a part of */
    size_t longest_game;
    int64_t games, steps;
    size_t left_out;     /* changes, for want of budget */
    const char *gave_up; /* NULL, or what ended it before its budget did */
} rt_aiming;

/* Whether this diff aims at all. */
bool rt_aiming_applies(const rt_diff *diff);

RT_MUST_USE rt_work_end rt_diff_aim(rt_tally *tally, rt_sample *sample, rt_aiming *aiming,
                                    rt_error *err);

#endif

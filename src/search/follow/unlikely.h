/* Whether logs that are each possible are too unlikely together.
 *
 * Each test is about one event, such as that `crit` is true, and has the chance of it at each step,
 * given all that was logged before. Dice that a search has chosen play no part. Neither does any
 * guess at how players choose: where that matters, the chance that suits the log best is taken. */
#ifndef RT_SEARCH_FOLLOW_UNLIKELY_H
#define RT_SEARCH_FOLLOW_UNLIKELY_H

#include "search/follow/verdict.h"

/* What the logs have in common, which must be known before any is tested. */
typedef struct {
    rt_table labels; /* of the draws that any has */
    bool has_gaps;   /* some step has no field */
} rt_log_habits;

void rt_log_habits_add(rt_log_habits *habits, const rt_log *log);

/* Start with rt_likelihood_of(). */
typedef struct {
    rt_arena *arena;
    rt_log_habits habits;
    rt_table draws, fields;
    int64_t credit;       /* steps that listing may still take */
    int64_t listed_steps; /* with a field */
    double effort;
    bool knows_flaw;             /* of the engine's states */
    int64_t steps, tested_steps; /* with a field and a free roll; and those that were tested */
} rt_likelihood;

rt_likelihood rt_likelihood_of(rt_arena *arena, double effort);

/* Takes in those of the logs that are possible. */
void rt_likelihood_add(rt_likelihood *self, rt_follower *follower, const rt_followed_log *logs,
                       size_t count);

/* An event that came too often, or too seldom. */
typedef struct {
    rt_str rule;
    const char *draw, *field; /* its label or its path; the other is NULL */
    const char *event;        /* in words, such as "is 0 of 0..23" */
    int64_t seen, of;
    double expected;
} rt_unlikely;

typedef RT_ARRAY(rt_unlikely) rt_unlikely_list;

/* The worst event of each draw or field that fails, the worst first. True logs have one with a
 * chance of at most `level`. */
rt_unlikely_list rt_likelihood_judge(const rt_likelihood *self, double level, rt_arena *arena);

#endif

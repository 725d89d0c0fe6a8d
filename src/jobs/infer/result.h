/* The result of `replay --infer`. */
#ifndef RT_JOBS_INFER_RESULT_H
#define RT_JOBS_INFER_RESULT_H

#include "jobs/result.h"
#include "search/follow/unlikely.h"
#include "store/store.h"

/* How one of the nearest outcomes is unlike the log. */
typedef struct {
    RT_ARRAY(rt_deviation) deviations;
} rt_near_outcome;

typedef int64_t rt_step_number; /* -1 for none */

typedef struct {
    int64_t number;
    const char *scenario;
    rt_log_verdict verdict;

    /* The rest is for a game that is not possible. */
    rt_step_number step;
    const rt_value *input;  /* of that step, with its choices */
    const rt_value *before; /* the outcome that was logged of the step before, or NULL */
    RT_ARRAY(rt_near_outcome) nearest;
    const char *advice; /* how to settle an undecided one */
    const char *again;  /* the command that repeats it, or NULL */
} rt_inferred_game;

typedef struct {
    rt_result head;
    const char *labels[2]; /* of the run, and of the engine */
    int64_t counts[3];     /* for each verdict */
    RT_ARRAY(rt_inferred_game) games;
    rt_unlikely_list unlikely;
    rt_problems problems;
    int64_t logged_steps, engine_steps;
    int64_t steps_with_odds, tested_steps; /* whose fields depend on free dice; and of those */
    const rt_run *accepted;                /* the run of the possible games, or NULL */
} rt_inference;

extern const rt_schema rt_inference_schema;
extern const char *const rt_log_verdict_names[3];

/* Whether the engine is at fault, and it is not just that the budget ran out. */
static inline bool rt_inference_has_finding(const rt_inference *it)
{
    return it->counts[RT_IMPOSSIBLE] || it->unlikely.count || it->problems.count;
}

/* "19 of 20 games are possible, and 1 is impossible" */
const char *rt_inference_summary(rt_arena *arena, const rt_inference *inference);

#endif

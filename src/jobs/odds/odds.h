/* `odds`: asking one question at every point of a sweep, on one engine or two. */
#ifndef RT_JOBS_ODDS_ODDS_H
#define RT_JOBS_ODDS_ODDS_H

#include "jobs/odds/result.h"
#include "model/fields.h"
#include "search/odds/question.h"

typedef struct {
    RT_ARRAY(rt_odds_axis) axes;
    int step_axis;                   /* which of them is `step`, or -1 */
    RT_ARRAY(rt_scenario) scenarios; /* one for each combination of the others' values, in order */
} rt_sweep;

/* All of it is borrowed. */
typedef struct {
    rt_pool *pools[2]; /* the second may be NULL */
    rt_sweep sweep;
    /* With no expression, it asks for whole outcomes, of one scenario on one engine. */
    rt_odds_question question;
    rt_field_filter fields; /* that narrow those */
} rt_odds_request;

RT_MUST_USE bool rt_odds_run(const rt_odds_request *request, rt_arena *arena,
                             rt_odds_result *result, rt_error *err);

#endif

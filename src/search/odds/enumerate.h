/* A survey visits every way that the dice can fall in one scenario, or a sample of them when there
 * are too many. It is the one mechanism under `check` and `odds`. */
#ifndef RT_SEARCH_ODDS_ENUMERATE_H
#define RT_SEARCH_ODDS_ENUMERATE_H

#include "core/fraction.h"
#include "engine/pool.h"
#include "model/steps.h"

enum { RT_DEFAULT_BUDGET = 100000, RT_DEFAULT_SAMPLES = 10000 };

typedef struct {
    int64_t budget;   /* leaves, past which a tree is sampled */
    int64_t samples;  /* 0 gives up instead */
    int64_t rechecks; /* leaves that are run again; 0 chooses by the amount of work */
} rt_enumeration_limits;

/* It lasts for the call that it is given to. */
typedef struct {
    const rt_trace *trace;
    rt_steps steps;
    const rt_fraction *weight; /* its chance, or 1/samples */
} rt_leaf;

typedef enum { RT_SURVEY_GO_ON, RT_SURVEY_STOP, RT_SURVEY_OVERFLOW } rt_survey_order;

typedef struct {
    bool exact;
    int64_t leaves;
    const char *why_sampled; /* completes "sampled, because ..." */
    const char *unstable;    /* NULL, or how the engine showed that it is not deterministic */
    const rt_trace *fault;   /* NULL, or the crash or time-out that ended the survey */
} rt_survey_result;

/* What to survey, and whom to tell. `state` is the caller's, for one scenario; `arena` is the
 * survey's, and is freed after `end`. */
typedef struct {
    /* Sets the scenario with this index, and whether to run its own seed alone. Its forced draws
     * stay as they are. Returns the state. */
    void *(*begin)(void *context, size_t index, rt_arena *arena, rt_scenario *scenario,
                   bool *one_seed);
    /* Leaves come in a fixed order. RT_SURVEY_OVERFLOW tells that a sum of weights overflowed. */
    rt_survey_order (*visit)(void *state, const rt_leaf *leaf);
    /* Sampling begins: the weights so far are to be forgotten. */
    void (*restart)(void *state);
    void (*end)(void *state, const rt_survey_result *result);
} rt_surveyor;

/* Surveys `count` scenarios, many at once. They end in no fixed order. */
bool rt_survey_all(rt_pool *pool, rt_enumeration_limits options, const rt_surveyor *surveyor,
                   void *context, size_t count, const char *task, rt_error *err);

#endif

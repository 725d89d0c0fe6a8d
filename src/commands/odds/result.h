/* The result of `odds`. */
#ifndef RT_COMMANDS_ODDS_RESULT_H
#define RT_COMMANDS_ODDS_RESULT_H

#include "core/chance.h"
#include "report/result.h"

typedef struct {
    double low, high;
} rt_odds_interval;

typedef struct {
    const rt_value *steps; /* a list, with the outcome of each step that finished */
    bool is_rejected;      /* in the step after those */
    rt_str rejection;
    rt_chance chance;

    bool is_sampled;           /* then it has these two */
    int64_t count;             /* of the seeds that gave it */
    rt_odds_interval interval; /* with 95% confidence */
} rt_odds_outcome;

typedef struct {
    rt_result head;
    bool exact;
    bool open_choices;                  /* there were some, and each counts as a fair pick */
    int64_t leaves;                     /* the ways that the dice can fall, or 0 if it is sampled */
    int64_t samples;                    /* or 0 if it is exact */
    const char *sampled_because;        /* or NULL */
    RT_ARRAY(rt_odds_outcome) outcomes; /* in order of value */
} rt_odds_result;

extern const rt_schema rt_odds_result_schema;

#endif

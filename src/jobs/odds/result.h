/* The result of `odds`. */
#ifndef RT_JOBS_ODDS_RESULT_H
#define RT_JOBS_ODDS_RESULT_H

#include "core/chance.h"
#include "jobs/result.h"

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

/* One value of an expression; or the games that are rejected, or that give it no value. */
typedef struct {
    const rt_value *value; /* null for those two */
    const char *fraction;  /* the exact value, if `value` is only near it; or NULL */
    bool is_rejected, is_passed_over;
    rt_str rejection;
    rt_chance chance;
    bool is_sampled;
    rt_odds_interval interval;
} rt_odds_value;

typedef struct {
    const char *expression;
    bool has_mean; /* its values are numbers. The mean is of the games that give it one */
    double mean;
    const char *exact_mean; /* or NULL, if it is not exact */
    bool is_sampled;
    rt_odds_interval mean_interval;
    RT_ARRAY(rt_odds_value) values; /* in order of value */
} rt_odds_of;

/* How some odds were come by. */
typedef struct {
    bool exact;
    bool open_choices;           /* there were some, and each counts as a fair pick */
    bool pools;                  /* a result of one counts as one way */
    int64_t leaves;              /* the ways that the dice can fall, or 0 if it is sampled */
    int64_t states;              /* that were merged, or 0 */
    int64_t samples;             /* or 0 */
    const char *sampled_because; /* or NULL */
    const rt_chance *unfollowed; /* of dice that go on past the depth that was followed, or NULL */
} rt_odds_method;

/* The odds on one engine, at one value of each --by. */
typedef struct {
    const rt_value *at; /* a map from each path to its value; NULL where there is only one point */
    const char *engine; /* NULL where there is only one */
    rt_odds_method method;
    const rt_chance *not_ended; /* NULL if the engine does not tell */

    RT_ARRAY(rt_odds_of) of;
} rt_odds_point;

/* A --by. */
typedef struct {
    const char *path;
    const rt_value *values; /* a list */
} rt_odds_axis;

typedef struct {
    rt_result head;
    rt_str rule;
    const rt_value *given;
    const char *command_line; /* for the plots, and not in the JSON */
    rt_odds_point whole; /* with several points, only its method is set, and is theirs together */

    bool has_outcomes;                  /* there is no --of */
    RT_ARRAY(rt_odds_outcome) outcomes; /* in order of value */

    /* With --by or two engines. The last axis varies faster than the first, and the engine fastest.
     */
    RT_ARRAY(rt_odds_axis) axes;
    rt_words engines; /* if there are two */
    RT_ARRAY(rt_odds_point) points;
} rt_odds_result;

extern const rt_schema rt_odds_result_schema;

static inline size_t rt_odds_sides(const rt_odds_result *odds)
{
    return RT_MAX(odds->engines.count, 1);
}

#endif

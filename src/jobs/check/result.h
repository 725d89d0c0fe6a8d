/* The result of `check`. */
#ifndef RT_JOBS_CHECK_RESULT_H
#define RT_JOBS_CHECK_RESULT_H

#include "jobs/check/judge.h"
#include "jobs/check/line_coverage.h"
#include "jobs/result.h"
#include "search/coverage.h"
#include "search/explore/explore.h"

/* The first roll of the dice that fails a case, or the shrunk game that fails a property. */
typedef struct {
    const rt_value *given, *steps;
    uint64_t seed;
    const rt_value *forced; /* NULL for a golden case, unless they led to a crash or time-out */
    const rt_value *outcomes;
    const rt_value *notes; /* or NULL */
    const rt_value *draws; /* of a property's game: for each step, a list in words; or NULL */
    bool has_state;        /* the game goes on otherwise from this state, saved after this step */
    const rt_value *state;
    int64_t saved_at;
    const rt_value *key_steps; /* as rt_key_steps(), if it is shrunk; or NULL */
    bool is_lost;              /* a `finally` held in no game that went on after this step */
    int64_t lost_at;
    bool is_only_last_change;    /* that step last made it false, and no more is known */
    const rt_position *position; /* or NULL */
    rt_scenario game;            /* to play it again; a stored result lacks it */
    bool has_bots;               /* its engine has, so it matters whether they play that game */
} rt_case_example;

/* One case on one engine. */
typedef struct {
    rt_str name, rule; /* the first is RULE/ID */
    const char *engine;
    const char *file;
    int64_t line;
    bool is_row; /* of a table */
    int64_t row;
    const char *property; /* its kind; NULL for a golden case */
    rt_basis basis;
    rt_str cite, note, source, url; /* each may be empty */

    rt_case_status status;
    bool exact;
    int64_t samples;             /* 0 if it is not sampled */
    const rt_chance *unfollowed; /* or NULL */
    int64_t held;                /* the steps on which a property held */
    const char *message;
    bool has_near_miss; /* as in rt_verdict; the message tells of it */
    RT_ARRAY(rt_case_odds) odds;
    RT_ARRAY(rt_found_chance) chances;
    const rt_value *timeline; /* the outcomes of one roll, or NULL */

    /* These are for a failure, known or not, and otherwise NULL or empty. */
    const char *failure; /* one line that stays the same while it fails in the same way */
    const char *again;   /* the command that repeats it */
    const char *reason;  /* why it is accepted */
    const char *saved_as;
    const rt_case_example *example;
    rt_str log;
} rt_case_result;

/* Crashes and time-outs count as failed, and the sampled cases are among those that passed. */
typedef struct {
    int64_t passed, failed, known, skipped, sampled;
} rt_case_counts;

typedef struct {
    const char *label;
    const rt_greeting *greeting; /* a stored result may lack it */
    rt_case_counts counts;
} rt_checked_engine;

typedef struct {
    rt_str name;
    int64_t steps, games;
} rt_sometimes_count;

/* What the games of one rule reached on one engine. */
typedef struct {
    rt_str rule;
    const char *engine;
    int64_t games, steps, rejected; /* less the explored ones */
    const rt_explored *explored;    /* or NULL */
    RT_ARRAY(rt_sometimes_count) sometimes;
    rt_coverage reached;
} rt_rule_coverage;

typedef RT_ARRAY(rt_rule_coverage) rt_rule_coverages;

typedef struct {
    rt_result head;
    rt_shard shard;
    RT_ARRAY(rt_checked_engine) engines;
    RT_ARRAY(rt_case_result) cases; /* by engine, and then in the order of their files */
    rt_case_counts counts;
    rt_rule_coverages coverage;
    const rt_line_coverage *code; /* NULL unless lines were asked for, and some were told */
    rt_problems problems;
} rt_check_result;

extern const rt_schema rt_case_status_schema, rt_case_odds_schema, rt_check_result_schema;

/* One line: "3 passed, 1 failed". */
const char *rt_check_summary(rt_arena *arena, const rt_check_result *result);

#endif

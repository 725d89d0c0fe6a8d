/* What a check is asked to do, and what it has found. */
#ifndef RT_JOBS_CHECK_STATE_H
#define RT_JOBS_CHECK_STATE_H

#include "jobs/check/result.h"

/* One case on one engine that announces its rule. */
typedef struct {
    rt_verdict verdict;
    size_t engine;
    rt_str edition;       /* that the engine is held to */
    const char *reason;   /* why a known failure is accepted */
    const char *saved_as; /* the golden case that its example became, or NULL */
} rt_check_row;

/* Fill in the first part and zero the rest. All results live in the arena. */
typedef struct {
    rt_arena *arena;
    const rt_suite *suite;
    const rt_corpus *corpus;    /* whose games the properties are about */
    int64_t explore;            /* steps, or 0 */
    const rt_scenario *example; /* or NULL: a game of an entry, from which shrinking goes on */
    const rt_engine *engines;
    size_t engine_count;
    bool engines_are_named; /* then each must have a case */
    rt_words only;          /* globs over RULE/ID, or over ID alone */
    rt_words bases;
    rt_words editions; /* RULE@EDITION */
    rt_shard shard;
    rt_enumeration_limits limits;
    double effort;
    bool require_exact;
    bool studies_examples; /* that are long, for a report */
    rt_watch *watch;       /* that the work tree's engines share, or NULL */
    bool needs_lines;      /* then one of those must tell them, and the whole corpus is played */

    const rt_greeting **greetings; /* for each engine */
    rt_check_row *rows;            /* by engine, and then in the suite's order */
    size_t row_count;
    rt_rule_coverages coverage;
    rt_problems problems;
    int64_t unjudged_faults; /* games that crashed or hung, and were played only for their lines */
} rt_check;

#endif

/* The behaviour of one build on the evidence. A scenario counts by rt_compare_fingerprint() plus
 * rt_disregarded_cuts(). A golden case counts as passed, failed or skipped after its trials,
 * whatever way it fails. */
#ifndef RT_JOBS_BISECT_BEHAVIOUR_H
#define RT_JOBS_BISECT_BEHAVIOUR_H

#include "jobs/bisect/evidence.h"
#include "jobs/bisect/fields.h"
#include "jobs/bisect/search.h"

typedef struct {
    uint64_t digest;    /* of the whole */
    bool has_substance; /* something was played to the end, and shows what is compared */
    int64_t crashes, timeouts;
    bool is_nondeterministic; /* the engine showed that much even in this one run */
} rt_behaviour_summary;

typedef struct {
    rt_behaviour_summary summary;
    uint64_t *fingerprints;   /* of each scenario or case; 0 for one that does not apply */
    uint64_t *disregarded;    /* what each has beyond rt_compare_fingerprint() */
    bool *timed_out;          /* of each */
    const rt_check *check;    /* the verdicts, if golden cases were judged */
    rt_game_value *values;    /* of each scenario, for each measure */
    const char *unmeasurable; /* why the measures cannot be taken, or NULL */
} rt_behaviour;

/* Runs all the evidence in fresh processes. The result lives in the arena. `fields` may be NULL. */
RT_MUST_USE bool rt_behaviour_observe(const rt_evidence *evidence, const rt_engine *engine,
                                      rt_field_writer *fields, rt_arena *arena,
                                      rt_behaviour *behaviour, rt_error *err);

/* Of a behaviour's check. NULL if the case does not apply. */
rt_verdict *rt_verdict_on(const rt_check *check, const rt_case *golden);

/* Which scenarios or cases to run again, and how often. */
typedef struct {
    const rt_behaviour *other; /* only those in which this one differs; or NULL */
    bool timed_out;            /* only those that did, or only those that did not */
    size_t most;               /* of more than that, an even sample is taken */
    int rounds;                /* each in fresh processes */
} rt_repeat;

/* RT_BISECT_NONDETERMINISTIC unless they come out as in `seen`. */
RT_MUST_USE rt_bisect_end rt_behaviour_repeat(const rt_evidence *evidence, const rt_engine *engine,
                                              const rt_behaviour *seen, rt_repeat repeat,
                                              rt_error *err);

#endif

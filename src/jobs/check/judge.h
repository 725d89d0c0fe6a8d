/* Judging golden cases on one engine. */
#ifndef RT_JOBS_CHECK_JUDGE_H
#define RT_JOBS_CHECK_JUDGE_H

#include "input/corpus.h"
#include "jobs/check/chances.h"
#include "search/odds/enumerate.h"
#include "search/position.h"

typedef enum {
    RT_PASSED,
    RT_FAILED,
    RT_CASE_CRASHED,
    RT_CASE_TIMED_OUT,
    RT_KNOWN,
    RT_SKIPPED,
} rt_case_status;
extern const char *const rt_case_status_names[6];

static inline bool rt_case_status_fails(rt_case_status status)
{
    return status >= RT_FAILED && status <= RT_CASE_TIMED_OUT;
}

/* How often one entry of a case's `outcomes` came. */
typedef struct {
    const rt_value *expect;
    rt_chance chance; /* the text of a sampled one says so */
} rt_case_odds;

typedef struct {
    const rt_case *golden;
    rt_case_status status;
    bool exact;
    const rt_chance *unfollowed; /* of dice that go on past the depth that was followed, or NULL */
    bool nondeterministic; /* the engine was not deterministic, so nothing else here can be relied
                              on */
    bool pin_missed;       /* a pinned value lay outside its roll, so the seed had a say */
    bool has_near_miss;  /* a move that it expects to be rejected is on offer in another letter case
                          */
    int64_t leaves;      /* or the steps on which a property held */
    const char *message; /* for a failure, what is wrong with the example; it may have many lines */
    /* For a failure, one line that stays the same as long as the case fails in the same way. */
    const char *failure;
    const rt_trace *example; /* the first roll that fails, if one does */
    rt_str log;
    RT_ARRAY(rt_case_odds) odds; /* for each entry of `outcomes` */
    RT_ARRAY(rt_found_chance) chances;
    const rt_value *timeline; /* the outcomes of one roll, if the case has several steps */

    const rt_entry *entry; /* that made a property's example */
    const rt_value *state; /* that goes on otherwise when it is loaded, or NULL */
    int64_t saved_at;      /* the step after which that was saved */
    bool is_shrunk, is_out_of_budget;
    rt_steps steps_before_crash; /* of a long example */
    bool is_lost;                /* a `finally` could no longer hold after `lost_at` */
    int64_t lost_at;
    bool is_only_last_change;    /* that step last made it false, and no more is known */
    bool has_bots;               /* the engine that played the example */
    const rt_position *position; /* or NULL */
} rt_verdict;

/* Whether the case can be judged on an engine that keeps its own dice. */
bool rt_case_forces_dice(const rt_case *golden);

/* Fills in each verdict from its `golden`, with text in the arena. `phase` may be NULL. */
RT_MUST_USE rt_work_end rt_judge_all(rt_runner *build, rt_enumeration_limits limits,
                                     rt_verdict **verdicts, size_t count, const char *phase,
                                     rt_arena *arena, rt_error *err);

#endif

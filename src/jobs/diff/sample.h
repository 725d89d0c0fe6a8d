/* The sample: one pass over all the scenarios of the source. */
#ifndef RT_JOBS_DIFF_SAMPLE_H
#define RT_JOBS_DIFF_SAMPLE_H

#include "input/status_counts.h"
#include "jobs/diff/cuts.h"
#include "jobs/diff/measures.h"
#include "jobs/diff/tally.h"
#include "jobs/diff/verify_allowed.h"

/* A scenario on which the sides agree or may differ, and the fingerprint of its trace on each. */
typedef struct {
    int64_t number, steps;
    uint64_t rank, fingerprints[2];
    rt_example *game; /* with a tolerance, of which a fingerprint knows nothing; or else NULL */
} rt_pass;

enum { RT_KEPT_PASSES = 256 };   /* scenarios that agree, for the test of determinism */
enum { RT_KEPT_OWN_GAMES = 16 }; /* that are kept whole for it, so they are few */

/* It lives in the arena, but for what rt_sample_free() frees. */
typedef struct {
    int64_t compared, declared, within_tolerance;
    int64_t only[2];      /* scenarios that one side alone has */
    rt_words rules;       /* of the scenarios compared */
    rt_words lost_rules;  /* that the old side has, and the new side's engine does not announce */
    rt_words seen_fields; /* of those that --field names, the ones that some outcome has */
    rt_status_counts rejected; /* by both sides */

    rt_excused excused;
    rt_changed_cuts cuts;
    rt_measuring measuring;
    const char *own_fault; /* in a game that was played only for a measure; or NULL */
    bool has_content;      /* some step has a field, a draw or a choice */
    bool has_substance;    /* the options leave some field or draw to compare */
    bool hides_substance;  /* they take one away */

    /* An even part of them, which has the first of each entry before any other. Lowest rank first.
     */
    rt_pass passes[RT_KEPT_PASSES];
    size_t pass_count;
    /* An even part of the games that each side's own bots have played, for a measure. */
    rt_example own_games[RT_KEPT_OWN_GAMES];
    size_t own_game_count;

    rt_runner runner; /* that played it */
} rt_sample;

RT_MUST_USE rt_work_end rt_sample_compare(const rt_diff *diff, rt_tally *tally, rt_arena *arena,
                                          rt_sample *sample, rt_error *err);
/* Tallies a game that a search has made, and notes what is left to verify of it. */
rt_tallied rt_sample_add_probe(rt_sample *sample, rt_tally *tally, const rt_trace *const traces[2],
                               rt_group_origin origin);

void rt_sample_free(rt_sample *sample);

#endif

/* The result of `bisect`. A pair is indexed by RT_BEFORE and RT_AFTER. */
#ifndef RT_JOBS_BISECT_RESULT_H
#define RT_JOBS_BISECT_RESULT_H

#include "jobs/check/result.h"
#include "jobs/diff/result.h"

/* A commit, or a version. */
typedef struct {
    const char *id;
    const char *subject, *author, *date; /* NULL for a version, or if it was not looked up */
} rt_bisect_commit;

/* A golden case that a change broke or fixed. */
typedef struct {
    rt_str name;
    rt_case_status statuses[2];
    const char *message; /* how it fails, on the side where it does */
} rt_bisect_case;

typedef RT_ARRAY(rt_bisect_case) rt_bisect_cases;

/* What a change did. */
typedef struct {
    bool has_cases; /* golden cases were the evidence */
    rt_bisect_cases cases;
    rt_bisect_cases unsettled;    /* which may differ by luck; they are reported as a range */
    const rt_diff_counts *counts; /* NULL if the sides were not diffed */
    rt_diff_groups groups;
    const char *note; /* why they could not be, or NULL */
    rt_measured_list measures;
    RT_ARRAY(rt_diff_cut) cut_short; /* why its examples may be longer than they need be */
    const char *doubt; /* why its odds could not be compared, so it is not to be blamed; or NULL */
} rt_bisect_effect;

typedef struct {
    const char *ids[2];                 /* of the revisions that behave differently */
    rt_words candidates;                /* the ids of those that may have done it */
    RT_ARRAY(rt_bisect_commit) commits; /* the same in full */
    rt_bisect_commit culprit;           /* if there is only one, and otherwise zeroed */
    rt_bisect_effect effect;
} rt_bisect_change;

/* Two revisions between which there are too few games to tell whether a measure moved, or whether
 * cases differ by more than luck. */
typedef struct {
    rt_bisect_commit ends[2];
    rt_measured_list measures;
    rt_bisect_cases cases;
} rt_bisect_range;

/* A revision that does not build or run. */
typedef struct {
    rt_bisect_commit commit;
    const char *reason, *log_file;
} rt_bisect_skip;

typedef enum { RT_REVISION_UNTRIED, RT_REVISION_TRIED, RT_REVISION_SKIPPED } rt_bisect_state;
extern const char *const rt_bisect_state_names[3];

/* A revision of the main line. */
typedef struct {
    rt_bisect_commit commit;
    rt_bisect_state state;
    bool has_behaviour; /* it was tried */
    int64_t behaviour;  /* which of those seen, counting from 0 */
} rt_bisect_mark;

/* The looking for games beyond the evidence that was given. */
typedef struct {
    bool knows_edit;
    rt_diff_changes changes;     /* from end to end */
    const rt_explored *explored; /* likewise, or NULL */
    int64_t added_games;
    RT_ARRAY(rt_diff_cut) cut_short;
} rt_bisect_aim;

typedef enum {
    RT_BISECT_INCONCLUSIVE, /* the result's message says why */
    RT_BISECT_ENDS_AGREE,
    RT_BISECT_HIDDEN, /* some change has several candidates */
    RT_BISECT_LOCATED,
    RT_BISECT_TOO_FEW_GAMES, /* for the ends, or for some range */
} rt_bisect_verdict;

typedef struct {
    rt_result head;
    const char *labels[2]; /* the ends, as the user named them */
    rt_bisect_verdict verdict;
    int64_t revisions, builds;
    RT_ARRAY(rt_bisect_change) changes;
    rt_measured_list measures; /* from end to end */
    RT_ARRAY(rt_bisect_range) unsettled;
    rt_bisect_aim aim;
    RT_ARRAY(rt_bisect_skip) skipped;
    RT_ARRAY(rt_bisect_mark) strip; /* oldest first; a long line is thinned out */
} rt_bisect_result;

extern const rt_schema rt_bisect_result_schema;

/* One line: "2 changes in 40 revisions, found with 11 builds". */
const char *rt_bisect_summary(rt_arena *arena, const rt_bisect_result *result);

/* The verdict of one that is not ok: "no change" or "inconclusive". */
const char *rt_bisect_failure_word(const rt_bisect_result *result);

/* A commit's short id, or a version. */
rt_str rt_bisect_short_name(const rt_bisect_commit *commit);

/* What a change did to a case: "broke", "fixed" and so on. */
const char *rt_bisect_case_word(const rt_bisect_case *entry);

/* What is said of a case in a range that is not settled. */
const char *rt_bisect_doubt(rt_arena *arena, const rt_bisect_case *entry);

#endif

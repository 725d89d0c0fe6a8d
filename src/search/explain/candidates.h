/* The clauses that a condition may be made of, each with the points that it holds for. */
#ifndef RT_SEARCH_EXPLAIN_CANDIDATES_H
#define RT_SEARCH_EXPLAIN_CANDIDATES_H

#include "search/explain/condition.h"

/* A member's game, edited and played again. */
typedef struct {
    rt_point parent, mutant;
    bool still_differs;
} rt_trial;

typedef struct {
    const rt_focus *focus;
    rt_points members, others;
    RT_ARRAY(rt_trial) trials;
    bool is_tentative; /* trials are to confirm each clause, so only the whole must be beyond chance
                        */
} rt_evidence;

typedef struct {
    rt_clause clause;
    uint64_t *members, *others; /* a bit for each point */
    double cost;                /* of saying it, against one that is as good */
} rt_candidate;

typedef struct {
    RT_ARRAY(rt_candidate) list;
    double tried; /* every clause that was thought of */
} rt_candidates;

/* Those that hold for many members, less those that the trials have refuted. Their features live in
 * `keep`, and the rest in `scratch`. */
rt_candidates rt_candidates_find(const rt_evidence *evidence, rt_arena *keep, rt_arena *scratch);

/* What the trials say of a clause: how many made it false, and how many of those still differed. */
typedef struct {
    size_t broken, still_differing;
} rt_trial_counts;

rt_trial_counts rt_trials_of(const rt_evidence *evidence, const rt_clause *clause);

/* Whether the difference has mostly stayed when the clause was made false. */
static inline bool rt_trials_refute(rt_trial_counts counts)
{
    return counts.still_differing >= 2 && 2 * counts.still_differing > counts.broken;
}

static inline bool rt_trials_confirm(rt_trial_counts counts)
{
    return counts.broken >= 3 && counts.still_differing == 0;
}

static inline size_t rt_bit_words(size_t bits)
{
    return (bits + 63) / 64;
}

#endif

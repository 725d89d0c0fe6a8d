/* The search, as a pure algorithm over a graph of commits and an oracle. It knows nothing of git,
 * builds or scenarios: a behaviour is a number that stands for the values of many fields. */
#ifndef RT_JOBS_BISECT_SEARCH_H
#define RT_JOBS_BISECT_SEARCH_H

#include "core/error.h"
#include "jobs/bisect/blame.h"

/* How any part of a bisect ends. For all but the last three, the error says what happened. */
typedef enum {
    RT_BISECT_FAILED,
    RT_BISECT_NONDETERMINISTIC, /* a build disagreed with itself, so nobody can be blamed */
    RT_BISECT_STALE,            /* a fresh build disagreed with an incremental or remembered one */
    RT_BISECT_LUCKY, /* a case differed by luck, and the evidence has gained a trial for it */
    RT_BISECT_WIDER, /* games beyond the corpus differ, and are to join the evidence */
    RT_BISECT_DONE,
} rt_bisect_end;

/* A pattern stands for all fields that tell the same behaviours apart. It has a value for each of
 * the behaviours that were compared. */
typedef RT_ARRAY(const int *) rt_patterns;

typedef struct {
    /* Sets the commit's behaviour, or RT_UNUSABLE. It is asked once at most for each. `left` is
     * roughly how many commits are still in question. */
    rt_bisect_end (*try_commit)(void *context, size_t commit, size_t left, int *behaviour,
                                rt_error *err);
    /* Adds the patterns of the fields in which the first two of these behaviours differ. It is
     * asked only if the line has a merge. */
    bool (*compare)(void *context, const int *behaviours, size_t count, rt_arena *arena,
                    rt_patterns *patterns, rt_error *err);
    void *context;
} rt_oracle;

/* Fills in `blame`, of which only the arena is set, with the changes in the order of the line.
 * `ends` are the behaviours of the line's first and last commits. */
RT_MUST_USE rt_bisect_end rt_bisect_search(const rt_graph *graph, rt_commits line,
                                           const int ends[2], rt_oracle oracle, rt_blame *blame,
                                           rt_error *err);

#endif

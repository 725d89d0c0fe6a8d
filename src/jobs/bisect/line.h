/* Finding where a value changes along a line of commits, each of which is a parent of the next.
 *
 * Nothing here builds. Where a commit's value is needed and not known, the caller is told which. */
#ifndef RT_JOBS_BISECT_LINE_H
#define RT_JOBS_BISECT_LINE_H

#include "git/graph.h"

/* Behaviours and values are numbered from 0, and equal numbers mean equal things. These stand in
 * where there is no number. */
enum {
    RT_UNTRIED = -1,
    RT_UNUSABLE = -2,   /* the commit does not build or run */
    RT_UNCOMPARED = -3, /* its behaviour is known, but not what value that gives the field */
};

/* What is known of one field at each commit. */
typedef struct {
    const int *behaviours; /* of each commit */
    const int *values;     /* of each behaviour. With NULL, the whole behaviour is the value */
} rt_known;

static inline int rt_known_value(rt_known known, size_t commit)
{
    int behaviour = known.behaviours[commit];
    return behaviour >= 0 && known.values ? known.values[behaviour] : behaviour;
}

/* A commit whose value must be learnt before the work can go on. A zeroed one asks for nothing. */
typedef struct {
    size_t commit;
    size_t among; /* how many commits are in question */
} rt_need;

/* Asks for the commit, unless it has a value or is unusable. */
rt_need rt_known_require(rt_known known, size_t commit);

/* Two places on a line whose values differ, with no known value between them. */
typedef struct {
    size_t lo, hi;
} rt_span;

/* Asks for the middle of the longest run of untried commits within the span, which steps well clear
 * of unusable ones. */
rt_need rt_line_middle(rt_known known, rt_commits line, rt_span span);

/* Moves `span` to the next change from its `hi` on, where the value must be known. If there is
 * none, `hi` becomes the length of the line. Unless something is needed, all commits within the
 * span are unusable. */
rt_need rt_line_next_change(rt_known known, rt_commits line, rt_span *span);

#endif

/* A diff in progress: what the files of this folder share. */
#ifndef RT_DIFF_COMPARISON_H
#define RT_DIFF_COMPARISON_H

#include "diff/diff.h"
#include "diff/groups.h"
#include "spec/census.h"

typedef struct {
    const rt_diff *request;
    rt_arena *arena;  /* the result's */
    rt_arena scratch; /* for one pair of traces */
    rt_groups groups;
    rt_doc problems; /* what fails the diff besides its groups */

    int64_t compared;
    int64_t only[2];     /* scenarios that one side alone has */
    rt_words lost_rules; /* that the old engine announces, and the new one does not */
    rt_census census;    /* of the scenarios that both sides reject */
} rt_comparison;

/* Compares every scenario of the source. */
bool rt_comparison_stream(rt_comparison *comparison, rt_error *err);

/* Compares one pair through the request's lens. The result lasts until the next call. */
void rt_comparison_judge(rt_comparison *comparison, const rt_trace *old, const rt_trace *new,
                         rt_difference *difference);

/* Fills in a GROUP of the result. */
void rt_comparison_describe_group(rt_comparison *comparison, const rt_group *group, rt_doc doc);

#endif

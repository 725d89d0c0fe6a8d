/* Coverage of one rule: which of the moves offered were taken, and which branches of its chances
 * and picks came up. Memory is bounded. */
#ifndef RT_SEARCH_COVERAGE_H
#define RT_SEARCH_COVERAGE_H

#include "core/schema.h"
#include "core/table.h"
#include "model/steps.h"

/* Start with rt_coverage_begin(). It lives in the arena, but for what rt_coverage_end() frees. */
typedef struct {
    rt_table choices, draws;
    size_t room; /* for further choices, options and branches */
    bool is_partial;
    rt_buf key;
} rt_coverage_counts;

typedef struct {
    rt_str name;
    int64_t offered, taken;      /* different options */
    const rt_value *never_taken; /* a list of the first few, those offered most often first */
} rt_choice_coverage;

typedef struct {
    rt_str label; /* with its numbers folded away */
    int64_t rolls;
    const rt_value *counts; /* a list, with an item for each branch */
    rt_words never;         /* the branches with a count of 0, in words */
} rt_draw_coverage;

typedef struct {
    RT_ARRAY(rt_choice_coverage) moves;
    RT_ARRAY(rt_draw_coverage) draws;
    bool is_partial; /* there were more options or labels than could be kept */
} rt_coverage;

extern const rt_schema rt_coverage_schema;

rt_coverage_counts rt_coverage_begin(rt_arena *arena);
void rt_coverage_add(rt_coverage_counts *counts, rt_steps steps);
rt_coverage rt_coverage_end(rt_coverage_counts *counts);

#endif

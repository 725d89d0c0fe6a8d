/* Declarations of intended changes, from the file that --allow names. */
#ifndef RT_COMMANDS_DIFF_ALLOW_H
#define RT_COMMANDS_DIFF_ALLOW_H

#include "input/node.h"
#include "model/compare.h"

typedef struct {
    const rt_node *node;
    rt_str rule, reason;
    rt_words fields, draws;
    bool rejections;      /* one side may reject what the other takes */
    bool endings;         /* one side's game may be over before the other's */
    const rt_value *when; /* a pattern for `given`, or NULL */
    int64_t matches;
} rt_declaration;

typedef struct {
    rt_declaration *at;
    size_t count;
} rt_allowance;

bool rt_allowance_load(rt_reading *in, const char *path, rt_allowance *allowance);

/* Gives a match to each declaration whose change shows in these traces, through any lens. */
void rt_allowance_credit(rt_allowance *allowance, rt_arena *arena, const rt_trace *old,
                         const rt_trace *new);

/* The lens, blind as well to the fields and draws that are declared for this scenario. */
rt_compare_options rt_allowance_narrow(const rt_allowance *allowance, rt_arena *arena,
                                       rt_compare_options compare_options,
                                       const rt_scenario *scenario);

/* Reduces a difference to the part that is not declared, which may be RT_SAME. A crash or a
 * time-out cannot be declared. If what is left may all follow from a declared draw that fell
 * differently, returns the declaration that answers for it, and the difference's `draw` is that. */
const rt_declaration *rt_allowance_apply(const rt_allowance *allowance, rt_arena *arena,
                                         const rt_compare_options *compare_options,
                                         const rt_trace *old, const rt_trace *new,
                                         rt_difference *difference);

#endif

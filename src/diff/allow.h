/* Declarations of intended changes, from the file that --allow names. */
#ifndef RT_DIFF_ALLOW_H
#define RT_DIFF_ALLOW_H

#include "spec/node.h"
#include "trace/compare.h"

typedef struct {
    const rt_node *node;
    rt_str rule, reason;
    rt_words fields, draws;
    bool rejections;      /* one side may reject what the other takes */
    const rt_value *when; /* a pattern for `given`, or NULL */
    int64_t matches;
} rt_declaration;

typedef struct {
    rt_declaration *at;
    size_t count;
} rt_allowance;

bool rt_allowance_load(rt_reading *in, const char *path, rt_allowance *allowance);

/* Reduces a difference to the part that is not declared, which may be RT_SAME. With `counts`, each
 * declaration that has a part in it gets a match. A crash or a time-out cannot be declared. */
void rt_allowance_apply(rt_allowance *allowance, rt_arena *arena, const rt_lens *lens,
                        const rt_trace *old, const rt_trace *new, bool counts,
                        rt_difference *difference);

#endif

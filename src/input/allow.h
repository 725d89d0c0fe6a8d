/* Declarations of intended changes. They live in the arena that they were read into. */
#ifndef RT_INPUT_ALLOW_H
#define RT_INPUT_ALLOW_H

#include "input/node.h"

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

RT_MUST_USE bool rt_allowance_load(rt_reading *in, const char *path, rt_allowance *allowance);

#endif

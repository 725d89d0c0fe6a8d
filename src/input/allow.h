/* Declarations of intended changes. They live in the arena that they were read into. */
#ifndef RT_INPUT_ALLOW_H
#define RT_INPUT_ALLOW_H

#include "input/expression.h"

typedef struct {
    const rt_node *node;
    rt_str rule, reason;
    rt_words fields, draws, moves;
    bool rejections;          /* one side may reject what the other takes */
    bool endings;             /* one side's game may be over before the other's */
    const rt_value *when;     /* a pattern for `given`, or NULL */
    const rt_expr *condition; /* or else an expression for the step that differs, or NULL */
    bool leaves_rest;         /* what follows may go unjudged */
    int64_t matches;
} rt_declaration;

/* Whether it is judged at each step that differs. Otherwise it holds for a scenario as a whole. */
static inline bool rt_declaration_is_by_step(const rt_declaration *declaration)
{
    return declaration->condition || declaration->moves.count;
}

typedef struct {
    rt_declaration *at;
    size_t count;
} rt_allowance;

RT_MUST_USE bool rt_allowance_load(rt_reading *in, const char *path, rt_allowance *allowance);

#endif

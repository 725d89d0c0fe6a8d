/* Patterns: what `expect` holds. A pattern is a value whose `$` keys are matchers. Its maps name
 * only the fields that matter, and its lists match in length and order. */
#ifndef RT_INPUT_PATTERN_H
#define RT_INPUT_PATTERN_H

#include "core/array.h"
#include "core/nearest.h"
#include "input/node.h"
#include "model/tolerance.h"

/* NULL on error. */
RT_MUST_USE rt_value *rt_pattern_read(rt_reading *in, const rt_node *node);

/* Whether any map at all would match it. */
bool rt_pattern_is_empty(const rt_value *pattern);

/* `actual` is NULL for a field that is absent. */
bool rt_pattern_matches(const rt_value *pattern, const rt_value *actual);

/* The same for an outcome, or a list of them. The tolerances apply wherever a number is to be
 * equal. */
bool rt_pattern_matches_within(rt_tolerances tolerances, const rt_value *pattern,
                               const rt_value *actual);

/* A place that does not match. */
typedef struct {
    const char *path; /* "groups[0]", or empty for the whole */
    const rt_value *pattern, *actual;
    rt_nearest key; /* for a field that is absent: its name, and the nearest that is there */
} rt_mismatch;

typedef RT_ARRAY(rt_mismatch) rt_mismatches;

rt_mismatches rt_pattern_mismatches(rt_arena *arena, rt_tolerances tolerances,
                                    const rt_value *pattern, const rt_value *actual);

#endif

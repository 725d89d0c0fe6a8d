/* Patterns: what `expect` holds. A pattern is a value whose `$` keys are matchers. Its maps name
 * only the fields that matter, and its lists match in length and order. */
#ifndef RT_INPUT_PATTERN_H
#define RT_INPUT_PATTERN_H

#include "input/node.h"

/* NULL on error. */
RT_MUST_USE rt_value *rt_pattern_read(rt_reading *in, const rt_node *node);

/* Whether any map at all would match it. */
bool rt_pattern_is_empty(const rt_value *pattern);

/* `actual` is NULL for a field that is absent. */
bool rt_pattern_matches(const rt_value *pattern, const rt_value *actual);

/* Adds a line for each place that does not match: "PREFIXgroups[0]: expected 4, got 5". */
void rt_pattern_explain(rt_arena *arena, const rt_value *pattern, const rt_value *actual,
                        const char *prefix, rt_words *lines);

#endif

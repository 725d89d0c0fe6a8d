/* Changing values in a YAML file while every other byte of it stays. */
#ifndef RT_INPUT_EDIT_H
#define RT_INPUT_EDIT_H

#include "input/node.h"

typedef struct {
    size_t start, end; /* in characters */
    const char *text;
} rt_edit;

/* Of one file. Start with `{.arena = arena}`. */
typedef struct {
    rt_arena *arena;
    rt_edit *at;
    size_t count;
} rt_edits;

/* Replaces a node with a value whose `$` keys are operators. False if the node, or any part of it,
 * has an anchor: other places may rest on it. */
bool rt_edit_replace(rt_edits *edits, const rt_node *node, const rt_value *pattern);

/* These two take a list that is laid out in lines, and are false for any other, or for an anchor.
 * The first takes away the lines of one item. The second adds lines for patterns after the last. */
bool rt_edit_drop_item(rt_edits *edits, const rt_node *list, size_t index);
bool rt_edit_append(rt_edits *edits, const rt_node *list, const rt_value *patterns);

/* Edits the pattern at `node` as little as will make it match `actual`. False if it names a field
 * that `actual` lacks, or has an anchor. */
bool rt_edit_to_match(rt_edits *edits, const rt_node *node, const rt_value *actual);

/* A pattern that the value matches: the value, wrapped in $literal if it has `$` keys. */
const rt_value *rt_pattern_of(rt_arena *arena, const rt_value *value);

/* The file's bytes with the edits made, in the encoding that it had. They do not overlap. */
rt_str rt_edits_apply(const rt_edits *edits, const rt_yaml *file);

#endif

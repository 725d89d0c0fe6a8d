/* JSON text as the tree of nodes that the same text would give as YAML. */
#ifndef RT_INPUT_JSON_TREE_H
#define RT_INPUT_JSON_TREE_H

#include "input/tree.h"

typedef struct {
    const rt_node *root;     /* NULL if the text is not JSON */
    const char *problem;     /* why not; NULL if it starts with no bracket or comment */
    size_t offset;           /* in bytes: of the problem, or else of what follows the root */
    bool yaml_would_misread; /* the problem is something that YAML takes for plain text */
} rt_json_tree;

/* Reads a list or map that is the file's whole text, or all of it up to a line of `---`. */
rt_json_tree rt_json_tree_read(rt_arena *arena, const rt_yaml *file);

#endif

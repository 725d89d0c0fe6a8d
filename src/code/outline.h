/* What encloses a line of code or data: its functions, keys and entries. That is read from the
 * indentation, so it serves every language. All lives in the arena, or points into the lines. */
#ifndef RT_CODE_OUTLINE_H
#define RT_CODE_OUTLINE_H

#include "code/file_lines.h"

typedef struct {
    rt_file_lines lines;
    bool is_table; /* with a row on each line */

    /* For each line, from 0. A line that is no line's header ends with itself. */
    struct rt_outline_node {
        uint32_t header; /* the line that opens its block, or 0 */
        uint32_t last;   /* of the block that it opens */
        uint32_t id;     /* the line in that block that says `id` or `name`, or 0 */
    } * nodes;
} rt_outline;

/* The lines have no comments. */
rt_outline rt_outline_of(rt_arena *arena, const char *file_name, rt_file_lines lines);

/* All zero for a line that there is not. */
static inline struct rt_outline_node rt_outline_node_at(const rt_outline *outline, uint32_t line)
{
    return outline->nodes[line <= outline->lines.count ? line : 0];
}

/* What a line defines or opens: a function, a key, a constant or a row. It is empty for a statement
 * such as `if`. */
rt_str rt_outline_name(const rt_outline *outline, uint32_t line);

/* "blacksludge.onResidual": the two innermost names around a line. NULL if there is none. */
const char *rt_outline_place(rt_arena *arena, const rt_outline *outline, uint32_t line);

#endif

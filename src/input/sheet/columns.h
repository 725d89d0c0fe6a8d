/* Finding a sheet's header, and what its columns stand for. */
#ifndef RT_INPUT_SHEET_COLUMNS_H
#define RT_INPUT_SHEET_COLUMNS_H

#include "input/node.h"
#include "input/sheet/rows.h"

typedef struct {
    char separator;
    size_t row;   /* among those that are not empty */
    size_t known; /* how many of its cells are columns of ours; 0 if there is no header */
    bool has_given, has_expect;
} rt_header_place;

rt_header_place rt_header_find(rt_str text);

typedef enum {
    RT_COLUMN_UNNAMED,
    RT_COLUMN_COMMENT, /* its name starts with # */
    RT_COLUMN_TEXT,    /* id, rule, cite, note and basis */
    RT_COLUMN_SEED,
    RT_COLUMN_REJECTED,
    RT_COLUMN_GIVEN,
    RT_COLUMN_EXPECT, /* and offers */
} rt_column_kind;

static inline bool rt_column_claims(rt_column_kind kind)
{
    return kind == RT_COLUMN_EXPECT || kind == RT_COLUMN_REJECTED;
}

/* The columns as a tree, shaped like a case: `given.a` and `given.b` are two children of `given`.
 */
typedef struct rt_branch rt_branch;
struct rt_branch {
    const rt_node *key;  /* NULL for the root, and for an item of a list */
    const rt_node *name; /* the header's cell, if a column ends here */
    RT_ARRAY(rt_branch *) children;
};

typedef struct {
    rt_branch root;
    rt_column_kind *kinds;
    size_t width;
    size_t first, named; /* of the columns that are no comments: the leftmost, and how many */
} rt_columns;

/* A scalar with the cell's text and place. */
rt_node *rt_cell_node(rt_arena *arena, const rt_yaml *file, const rt_row *row, const rt_cell *cell);

RT_MUST_USE bool rt_columns_read(rt_reading *in, const rt_yaml *file, const rt_row *row,
                                 rt_columns *header);

#endif

/* A YAML, JSON or CSV file as a tree of nodes that know their place in it.
 *
 * Aliases and merge keys are resolved, keys are distinct scalars, and scalars are still text:
 * node.h gives them types. Everything lives in the arena. */
#ifndef RT_INPUT_TREE_H
#define RT_INPUT_TREE_H

#include "core/table.h"
#include "input/encoding.h"

enum { RT_NODE_WEIGHT = 8 }; /* of a node without its text and its children */

typedef struct rt_node rt_node;

typedef struct {
    uint32_t line, number;
} rt_sheet_row;

/* How a CSV or TSV file is written. The `column` of its nodes counts cells. */
typedef struct {
    char separator;
    bool has_decimal_comma, has_decimal_point; /* in a cell that leaves no doubt of it */
    bool is_stored;     /* a run keeps it, so it has been accepted, and no cell is doubted again */
    rt_sheet_row *rows; /* those that are not empty */
    size_t row_count;
} rt_sheet;

typedef struct {
    const char *path;
    rt_str text; /* as UTF-8 */
    rt_encoding encoding;
    bool has_crlf;
    const uint32_t *offsets;   /* in bytes, of characters at even distances; see rt_yaml_offset() */
    const rt_sheet *sheet;     /* or NULL */
    const rt_node **documents; /* less the empty ones */
    size_t document_count;
} rt_yaml;

typedef struct {
    const rt_node *key, *value; /* a list's items have no key */
} rt_pair;

struct rt_node {
    enum { RT_NODE_SCALAR, RT_NODE_LIST, RT_NODE_MAP } kind;
    bool plain;    /* a scalar that takes its type from its spelling */
    bool block;    /* laid out by indentation */
    bool anchored; /* it, or something around it, has an anchor and may stand elsewhere too */
    uint8_t height;
    uint32_t line, column; /* from 1 */
    uint32_t start, end;   /* in characters, from 0 */
    uint32_t count;
    uint32_t weight; /* about how many bytes it takes with its aliases expanded */
    const rt_yaml *file;
    rt_str text; /* NUL-terminated, though it may hold NUL too */
    rt_pair *pairs;
};

/* A file with its text, and no documents yet. */
RT_MUST_USE rt_yaml *rt_yaml_decode(rt_arena *arena, const char *path, rt_str bytes, rt_error *err);

/* The number that a spreadsheet shows for the node's row, or 0 if the node is not from a sheet. */
uint32_t rt_node_row(const rt_node *node);

/* In a sheet, all the nodes of a cell span that cell, and those that gather cells span nothing. */
static inline bool rt_node_is_in_cell(const rt_node *node)
{
    return node->file->sheet && node->end > 0;
}

/* An input error at the node: "PATH:LINE:COLUMN: ...", and in a sheet then "cell B7: ". */
void rt_node_error(const rt_node *node, rt_error *err, const char *format, ...) RT_PRINTF(3, 4);
#define rt_node_fail(...) (rt_node_error(__VA_ARGS__), false)

/* The byte offset in the file's text of one of its nodes' `start` or `end`. */
size_t rt_yaml_offset(const rt_yaml *file, size_t characters);

/* Adds a member to a map, or an item to a list. */
void rt_node_add(rt_arena *arena, rt_node *node, rt_pair pair);

/* The key of the map that is spelt like this one, if any. `index` serves large maps: it starts
 * empty, and lasts while the map is built. */
const rt_node *rt_node_twin_key(const rt_node *map, rt_table *index, const rt_node *key);

#endif

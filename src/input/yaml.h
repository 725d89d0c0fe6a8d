/* The one YAML reader: a file becomes a tree of nodes that know their place in it.
 *
 * Aliases and merge keys are resolved, keys are distinct scalars, and scalars are still text:
 * node.h gives them types. Everything lives in the arena. */
#ifndef RT_INPUT_YAML_H
#define RT_INPUT_YAML_H

#include "core/value.h"
#include "input/encoding.h"

typedef struct rt_node rt_node;

typedef struct {
    const char *path;
    rt_str text; /* as UTF-8 */
    rt_encoding encoding;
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

RT_MUST_USE const rt_yaml *rt_yaml_load(rt_arena *arena, const char *path, rt_error *err);

/* The same from memory. `name` stands for the path in errors. */
RT_MUST_USE const rt_yaml *rt_yaml_parse(rt_arena *arena, const char *name, rt_str bytes,
                                         rt_error *err);

/* An input error at the node: "PATH:LINE:COLUMN: ...". */
void rt_node_error(const rt_node *node, rt_error *err, const char *format, ...) RT_PRINTF(3, 4);
#define rt_node_fail(...) (rt_node_error(__VA_ARGS__), false)

/* The byte offset in the file's text of one of its nodes' `start` or `end`. */
size_t rt_yaml_offset(const rt_yaml *file, size_t characters);

/* Appends the value in flow style, `{a: 1, b: [x, "5"]}`, so that our readers read it back the
 * same: a map with a key that starts with `$` is wrapped in `$literal`. */
void rt_yaml_write(rt_buf *out, const rt_value *value);

/* The same with no wrapping, for values whose `$` keys are operators. */
void rt_yaml_write_pattern(rt_buf *out, const rt_value *pattern);
void rt_yaml_write_text(rt_buf *out, rt_str text);

/* For messages: flow style, cut short past about `width` bytes, and "nothing" for NULL. */
const char *rt_yaml_brief(rt_arena *arena, const rt_value *value, size_t width);

#endif

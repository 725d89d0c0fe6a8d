/* Giving types to YAML nodes.
 *
 * The user's own values follow the 1.2 core schema. Our own keys know what they want, so they take
 * a number in quotes, and a name that looks like a number. A reader of one of our keys leaves its
 * result alone when the node is NULL, so that the caller can set a default first. */
#ifndef RT_INPUT_NODE_H
#define RT_INPUT_NODE_H

#include "core/words.h"
#include "input/yaml.h"

/* Where results go, and where the first error goes. */
typedef struct {
    rt_arena *arena;
    rt_error *err;
} rt_reading;

/* NULL if the key is absent or the node is no map. */
const rt_node *rt_node_get(const rt_node *map, const char *key);

/* Whether it is absent, or written as null or as nothing. */
bool rt_node_is_null(const rt_node *node);

/* Requires a map that has only the keys in `known`, which are parted by spaces. A key marked with
 * a final "!" must be there. `what` names the map: "a case". */
RT_MUST_USE bool rt_node_check_keys(rt_reading *in, const rt_node *map, const char *what,
                                    const char *known);
RT_MUST_USE bool rt_node_check_list(rt_reading *in, const rt_node *list, const char *what);

/* Loads a file in which each document holds one list under `key`, and gives the items of them all
 * as one list. NULL on error. */
RT_MUST_USE const rt_node *rt_node_load_list(rt_reading *in, const char *path, const char *key,
                                             const char *what);

/* Fails with `unknown WHAT "WORD"`, and the nearest of `known`. */
bool rt_node_fail_unknown(rt_reading *in, const rt_node *word, const char *what, const char *known);

RT_MUST_USE bool rt_node_text(rt_reading *in, const rt_node *node, const char *what, rt_str *text);

/* Text that is not empty and has no control characters, and so is also a C string. */
RT_MUST_USE bool rt_node_name(rt_reading *in, const rt_node *node, const char *what, rt_str *name);

/* One name, or a list of them. */
RT_MUST_USE bool rt_node_names(rt_reading *in, const rt_node *node, const char *what,
                               rt_words *names);
RT_MUST_USE bool rt_node_bool(rt_reading *in, const rt_node *node, const char *what, bool *flag);
RT_MUST_USE bool rt_node_int(rt_reading *in, const rt_node *node, const char *what, int64_t lo,
                             int64_t hi, int64_t *integer);
RT_MUST_USE const rt_value *rt_node_number(rt_reading *in, const rt_node *node, const char *what);

/* A list of two numbers. `what` shows the form: "$int takes [lo, hi]". */
RT_MUST_USE bool rt_node_two_numbers(rt_reading *in, const rt_node *node, const char *what,
                                     const rt_value *numbers[2]);

/* Decimal, or hex after 0x, up to 2^64 - 1. */
bool rt_seed_read(rt_str text, uint64_t *seed);
RT_MUST_USE bool rt_node_seed(rt_reading *in, const rt_node *node, uint64_t *seed);

/* If the node is a map with a key that starts with `$`, sets `op` to that pair, and otherwise
 * zeroes it. The key must be alone, and one of `known`. */
RT_MUST_USE bool rt_node_operator(rt_reading *in, const rt_node *node, const char *known,
                                  rt_pair *op);

/* The user's value, as written: no key is an operator. NULL on error. */
RT_MUST_USE rt_value *rt_node_literal(rt_reading *in, const rt_node *node);

/* The user's value, in which the only operator is $literal. */
RT_MUST_USE rt_value *rt_node_value(rt_reading *in, const rt_node *node);

/* The same where a map is needed. A node that is absent or null is an empty map. */
RT_MUST_USE rt_value *rt_node_map(rt_reading *in, const rt_node *node, const char *what);

/* Whether the node is a scalar that stands for steps: `steps: 200` is that many empty ones. */
static inline bool rt_node_counts_steps(const rt_node *node)
{
    return !rt_node_is_null(node) && node->kind == RT_NODE_SCALAR;
}

/* Those steps, as a list. NULL on error. */
RT_MUST_USE const rt_value *rt_node_empty_steps(rt_reading *in, const rt_node *count);

/* Builds a list or map, or types a scalar, with `convert` applied to each child. */
RT_MUST_USE rt_value *rt_node_convert(rt_reading *in, const rt_node *node,
                                      rt_value *(*convert)(rt_reading *, const rt_node *));

#define RT_MATCHERS "$between $one-of $near $unordered $contains $not $absent $literal"
#define RT_GENERATORS "$int $float $bool $one-of $each $list $literal"

#endif

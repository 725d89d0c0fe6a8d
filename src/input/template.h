/* Templates: values with generators in them, as corpus entries have.
 *
 * What a template yields rests on a 64-bit key and a combination of its $each sweeps. The way that
 * keys pass from a node to its children is frozen: see docs/specification.md. */
#ifndef RT_INPUT_TEMPLATE_H
#define RT_INPUT_TEMPLATE_H

#include "input/node.h"

typedef enum {
    RT_FIXED, /* it has no generator anywhere */
    RT_FIELDS,
    RT_ITEMS,
    RT_GEN_INT,
    RT_GEN_FLOAT,
    RT_GEN_BOOL,
    RT_GEN_ONE_OF,
    RT_GEN_EACH,
    RT_GEN_LIST,
} rt_template_kind;

typedef struct rt_template rt_template;

typedef struct {
    const rt_template *shape;
    rt_str key, prefix; /* of a field; the prefix is its canonical text up to the value */
    uint64_t hash;
} rt_template_part;

typedef struct {
    const rt_template **at;
    size_t count;
} rt_choices;

struct rt_template {
    rt_template_kind kind;
    const rt_node *node;
    const rt_value *value;   /* RT_FIXED, and the chance of RT_GEN_BOOL */
    rt_str text;             /* RT_FIXED, as canonical text */
    const rt_value *lo, *hi; /* of a number, or of the length of RT_GEN_LIST */
    bool unique;
    rt_template_part *parts; /* fields in order of key, items, choices, or the one item of a list */
    size_t part_count;
    rt_choices choices; /* of a $one-of or an $each, as rt_template_choices() gives them */
    rt_table places;    /* if those are many and fixed: from each text to its first in `choices` */
    int64_t combinations;
    double max_bytes;
};

static inline bool rt_template_is_choice(const rt_template *shape)
{
    return shape->kind == RT_GEN_ONE_OF || shape->kind == RT_GEN_EACH;
}

/* Orders numbers as 0, 1, -1, 2, -2 and so on. */
int rt_compare_magnitudes(const rt_value *a, const rt_value *b);

/* NULL on error. */
RT_MUST_USE const rt_template *rt_template_read(rt_reading *in, const rt_node *node);
const rt_template *rt_template_fixed(rt_arena *arena, const rt_value *value, const rt_node *node);

/* Requires that it always yields a map, or always a list of 1 to RT_MAX_STEPS maps. */
RT_MUST_USE bool rt_template_check_map(rt_reading *in, const rt_template *shape, const char *what);
RT_MUST_USE bool rt_template_check_steps(rt_reading *in, const rt_template *shape);

uint64_t rt_template_field_key(uint64_t key, uint64_t name_hash);

/* A part's share of its parent's combination. Take the parts in order, with `remaining` at first
 * the parent's count of combinations. The last part changes fastest, as in nested loops. */
int64_t rt_template_share(const rt_template *part, int64_t combination, int64_t *remaining);
/* The choice of a $each in a combination, which becomes that choice's own. */
const rt_template *rt_template_swept(const rt_template *each, int64_t *combination);

/* Appends canonical text, and if it is a list, sets `length`. Fails only when a unique list cannot
 * be filled. */
RT_MUST_USE bool rt_template_write(rt_buf *out, const rt_template *shape, uint64_t key,
                                   int64_t combination, size_t *length, rt_error *err);

#endif

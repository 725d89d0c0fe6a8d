/* Values: JSON's data model with exact 64-bit integers.
 *
 * Invariants: a map's keys are distinct and sorted by bytes; a real is finite, and is never a
 * whole number that fits 64 bits. So equal values have equal shapes and equal canonical text.
 *
 * A value lives in the arena that it was made in, and borrows its text, keys and children.
 * Wherever a value is read, NULL stands for "absent". */
#ifndef RT_CORE_VALUE_H
#define RT_CORE_VALUE_H

#include "core/text.h"

typedef enum { RT_NULL, RT_BOOL, RT_INT, RT_REAL, RT_TEXT, RT_LIST, RT_MAP } rt_type;

typedef struct rt_value rt_value;

typedef struct {
    rt_str key;
    const rt_value *value;
} rt_member;

struct rt_value {
    rt_type type;
    uint32_t count; /* bytes of text, items or members */
    union {
        bool flag;
        int64_t integer;
        double real;
        const char *text;
        const rt_value **items;
        rt_member *members;
    };
};

rt_value *rt_value_new(rt_arena *arena, rt_type type); /* null, false, 0 or empty */
rt_value *rt_value_bool(rt_arena *arena, bool flag);
rt_value *rt_value_int(rt_arena *arena, int64_t integer);
rt_value *rt_value_number(rt_arena *arena, double finite); /* an integer where it can be */
rt_value *rt_value_text(rt_arena *arena, rt_str text);     /* copies the text */

/* A deep copy that borrows nothing. NULL gives NULL. */
rt_value *rt_value_copy(rt_arena *arena, const rt_value *value);

void rt_list_add(rt_arena *arena, rt_value *list, const rt_value *item);

/* Adds or replaces a member, and tells whether the key is new. The key is borrowed. */
bool rt_map_put(rt_arena *arena, rt_value *map, rt_str key, const rt_value *value);

/* For building a large map: append in any order, then sort once. Sorting returns a member whose
 * key occurs twice, or NULL. */
void rt_map_append(rt_arena *arena, rt_value *map, rt_str key, const rt_value *value);
const rt_member *rt_map_sort(rt_value *map);

/* NULL if the key is absent, or if `map` is no map. */
const rt_member *rt_map_find(const rt_value *map, rt_str key);

static inline const rt_value *rt_map_get(const rt_value *map, rt_str key)
{
    const rt_member *member = rt_map_find(map, key);
    return member ? member->value : NULL;
}

static inline bool rt_value_is(const rt_value *value, rt_type type)
{
    return value && value->type == type;
}

static inline bool rt_value_is_number(const rt_value *value)
{
    return rt_value_is(value, RT_INT) || rt_value_is(value, RT_REAL);
}

static inline double rt_value_real(const rt_value *number)
{
    return number->type == RT_INT ? (double)number->integer : number->real;
}

/* Empty unless the value is text. */
static inline rt_str rt_value_str(const rt_value *value)
{
    return rt_value_is(value, RT_TEXT) ? (rt_str){value->text, value->count} : (rt_str){0};
}

bool rt_value_equal(const rt_value *a, const rt_value *b);

/* Orders two numbers; two integers are compared exactly. */
int rt_value_compare_numbers(const rt_value *a, const rt_value *b);

#endif

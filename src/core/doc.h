/* Documents. Each command's result is one value, the object that --json prints, and every report
 * is drawn from it. These are the short ways to build one and to read it back. */
#ifndef RT_CORE_DOC_H
#define RT_CORE_DOC_H

#include "core/value.h"

/* A map or list being built. */
typedef struct {
    rt_arena *arena;
    rt_value *value;
} rt_doc;

rt_doc rt_doc_new(rt_arena *arena);
rt_doc rt_doc_new_list(rt_arena *arena);

/* Each sets the field `key`, which is borrowed, or with a NULL key appends to a list. Text is
 * copied. A value is borrowed, and NULL is stored as null. */
void rt_doc_value(rt_doc doc, const char *key, const rt_value *value);
void rt_doc_bool(rt_doc doc, const char *key, bool flag);
void rt_doc_int(rt_doc doc, const char *key, int64_t integer);
void rt_doc_real(rt_doc doc, const char *key, double finite);
void rt_doc_str(rt_doc doc, const char *key, rt_str text);
void rt_doc_text(rt_doc doc, const char *key, const char *text);
void rt_doc_printf(rt_doc doc, const char *key, const char *format, ...) RT_PRINTF(3, 4);
void rt_doc_hex64(rt_doc doc, const char *key, uint64_t number);
rt_doc rt_doc_map(rt_doc doc, const char *key);
rt_doc rt_doc_list(rt_doc doc, const char *key);

/* Reading never fails: what is absent or of another type reads as NULL, false, 0 or empty. That
 * makes it safe on documents that come back from a store. */
const rt_value *rt_get(const rt_value *map, const char *key);
bool rt_get_bool(const rt_value *map, const char *key);
int64_t rt_get_int(const rt_value *map, const char *key);
double rt_get_real(const rt_value *map, const char *key);
rt_str rt_get_str(const rt_value *map, const char *key);
size_t rt_length(const rt_value *list);
const rt_value *rt_item(const rt_value *list, size_t index);

/* Loops with `item` as each item of the list, and `item##_at` as its index. */
/* NOLINTBEGIN(bugprone-macro-parentheses): `item` is a name that is being declared */
#define RT_EACH(item, list)                                                   \
    for (size_t item##_at = 0, item##_once = 1; item##_once; item##_once = 0) \
        for (const rt_value *item##_list = (list), *item;                     \
             (item = rt_item(item##_list, item##_at)); item##_at++)
/* NOLINTEND(bugprone-macro-parentheses) */

/* Canonical text in the arena, NUL-terminated. */
rt_str rt_value_json(rt_arena *arena, const rt_value *value);

#endif

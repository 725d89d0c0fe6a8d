/* Short ways to build a value. A result is not built so: it is a struct, with a schema. */
#ifndef RT_CORE_DOC_H
#define RT_CORE_DOC_H

#include "core/lookup.h"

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

#endif

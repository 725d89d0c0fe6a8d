/* A hash table from text to pointers, in an arena. Start with `{.arena = arena}`. */
#ifndef RT_CORE_TABLE_H
#define RT_CORE_TABLE_H

#include "core/text.h"

typedef struct {
    rt_str key; /* a copy, NUL-terminated */
    void *value;
} rt_table_entry;

typedef struct {
    rt_arena *arena;
    rt_table_entry *entries; /* in the order of their arrival */
    size_t count;
    uint32_t *slots; /* an entry's index plus one, or 0 */
    size_t slot_count;
} rt_table;

/* NULL if the key is absent. */
void *rt_table_get(const rt_table *table, rt_str key);

/* The key's entry, added with a NULL value if need be. It may move at the next call. */
rt_table_entry *rt_table_put(rt_table *table, rt_str key);

/* A digest, as a key. */
static inline rt_str rt_key_of(const uint64_t *digest)
{
    return (rt_str){(const char *)digest, sizeof *digest};
}

#endif

/* Open addressing, at most half full. Entries keep their order, so output never rests on a hash. */
#include "core/table.h"

#include "core/digest.h"

static uint32_t *find_slot(const rt_table *table, rt_str key)
{
    size_t mask = table->slot_count - 1, at = (size_t)rt_digest(key) & mask;
    while (table->slots[at] && !rt_str_equal(table->entries[table->slots[at] - 1].key, key))
        at = (at + 1) & mask;
    return &table->slots[at];
}

void *rt_table_get(const rt_table *table, rt_str key)
{
    uint32_t slot = table->count ? *find_slot(table, key) : 0;
    return slot ? table->entries[slot - 1].value : NULL;
}

rt_table_entry *rt_table_put(rt_table *table, rt_str key)
{
    if (table->count * 2 >= table->slot_count) {
        table->slot_count = table->slot_count ? table->slot_count * 2 : 8;
        table->slots = RT_NEW(table->arena, uint32_t, table->slot_count);
        for (uint32_t i = 0; i < table->count; i++)
            *find_slot(table, table->entries[i].key) = i + 1;
    }
    uint32_t *slot = find_slot(table, key);
    if (!*slot) {
        rt_table_entry entry = {rt_str_copy(table->arena, key), NULL};
        *RT_PUSH(table->arena, table->entries, table->count) = entry;
        *slot = (uint32_t)table->count;
    }
    return &table->entries[*slot - 1];
}

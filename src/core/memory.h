/* The heap and arenas. Allocation never returns NULL: it calls rt_out_of_memory instead. */
#ifndef RT_CORE_MEMORY_H
#define RT_CORE_MEMORY_H

#include <stddef.h>

#define RT_COUNT(array) (sizeof(array) / sizeof((array)[0]))
#define RT_MIN(a, b) ((a) < (b) ? (a) : (b))
#define RT_MAX(a, b) ((a) > (b) ? (a) : (b))

/* Must not return. It is abort() unless the program sets another. */
extern void (*rt_out_of_memory)(void);

/* Zeroed memory for `count` items, and realloc() for the same. The caller calls free(). */
void *rt_alloc(size_t count, size_t size);
void *rt_realloc(void *memory, size_t count, size_t size);

/* Memory that is freed all at once. A zeroed arena is empty and ready. */
typedef struct {
    struct rt_arena_block *blocks;
    char *next;
    size_t left;
} rt_arena;

void rt_arena_refill(rt_arena *arena, size_t size);

/* Uninitialised bytes, aligned for pointers and numbers, that live until a reset or free. */
static inline void *rt_arena_take(rt_arena *arena, size_t size)
{
    size = (size + 7) & ~(size_t)7;
    if (size >= arena->left)
        rt_arena_refill(arena, size);
    void *memory = arena->next;
    arena->next += size;
    arena->left -= size;
    return memory;
}

void *rt_arena_zeroed(rt_arena *arena, size_t count, size_t size);
#define RT_NEW(arena, type, count) ((type *)rt_arena_zeroed(arena, count, sizeof(type)))

/* Makes room for one more item in an array that has only ever grown through this call. The array
 * moves whenever `count` is a power of two, so it needs no stored capacity. */
void *rt_arena_grow(rt_arena *arena, void *items, size_t count, size_t size);

/* Appends an uninitialised item to such an array, and gives its address. */
#define RT_PUSH(arena, items, count) \
    ((items) = rt_arena_grow(arena, items, count, sizeof *(items)), &(items)[(count)++])

/* Forgets all allocations but keeps the largest block, so a steady loop never calls malloc(). */
void rt_arena_reset(rt_arena *arena);
void rt_arena_free(rt_arena *arena);

#endif

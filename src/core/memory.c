/* An arena is a list of blocks, newest first, each at least as large as the one before. */
#include "core/memory.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

enum { FIRST_BLOCK_BYTES = 1024, DOUBLING_ENDS_AT_BYTES = 1 << 20, SMALLEST_ARRAY = 4 };

struct rt_arena_block {
    struct rt_arena_block *older;
    size_t size;
};

void (*rt_out_of_memory)(void) = abort;

static size_t bytes_for(size_t count, size_t size)
{
    if (size && count > SIZE_MAX / 2 / size)
        rt_out_of_memory();
    return RT_MAX(count * size, 1);
}

static void *allocated(void *memory)
{
    if (!memory) {
        rt_out_of_memory();
        abort();
    }
    return memory;
}

void *rt_alloc(size_t count, size_t size)
{
    return allocated(calloc(1, bytes_for(count, size)));
}

void *rt_realloc(void *memory, size_t count, size_t size)
{
    return allocated(realloc(memory, bytes_for(count, size)));
}

void rt_arena_refill(rt_arena *arena, size_t size)
{
    size_t room = arena->blocks ? arena->blocks->size : FIRST_BLOCK_BYTES;
    if (arena->blocks && room < DOUBLING_ENDS_AT_BYTES)
        room *= 2;
    room = RT_MAX(room, size + 8);
    struct rt_arena_block *block = rt_realloc(NULL, 1, sizeof *block + room);
    *block = (struct rt_arena_block){arena->blocks, room};
    *arena = (rt_arena){block, (char *)(block + 1), room};
}

void *rt_arena_zeroed(rt_arena *arena, size_t count, size_t size)
{
    size_t bytes = bytes_for(count, size);
    return memset(rt_arena_take(arena, bytes), 0, bytes);
}

void *rt_arena_grow(rt_arena *arena, void *items, size_t count, size_t size)
{
    if (count == 0)
        return rt_arena_take(arena, SMALLEST_ARRAY * size);
    if (count < SMALLEST_ARRAY || (count & (count - 1)))
        return items;
    return memcpy(rt_arena_take(arena, bytes_for(count * 2, size)), items, count * size);
}

static void free_blocks(struct rt_arena_block *block)
{
    while (block) {
        struct rt_arena_block *older = block->older;
        free(block);
        block = older;
    }
}

void rt_arena_reset(rt_arena *arena)
{
    struct rt_arena_block *block = arena->blocks;
    if (!block)
        return;
    free_blocks(block->older);
    block->older = NULL;
    *arena = (rt_arena){block, (char *)(block + 1), block->size};
}

void rt_arena_free(rt_arena *arena)
{
    free_blocks(arena->blocks);
    *arena = (rt_arena){0};
}

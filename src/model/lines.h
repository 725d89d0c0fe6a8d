/* The lines of code that ran in a game, as far as its engine was asked to watch them. */
#ifndef RT_MODEL_LINES_H
#define RT_MODEL_LINES_H

#include "core/array.h"

#include <stdbool.h>
#include <stdint.h>

/* Lines count from 1. An empty range stands before its `first`. */
typedef struct {
    uint32_t first, count;
} rt_line_range;

static inline uint32_t rt_range_end(rt_line_range range)
{
    return range.first + range.count;
}

static inline bool rt_range_has(rt_line_range range, uint32_t line)
{
    return line >= range.first && line < rt_range_end(range);
}

typedef struct {
    uint32_t step;
    uint32_t file; /* its index in the engine's watch */
    uint32_t line;
} rt_line_hit;

typedef RT_ARRAY(rt_line_hit) rt_line_hits;

/* A copy in the arena, in which each comes so many steps later. */
rt_line_hits rt_line_hits_copy(rt_arena *arena, rt_line_hits hits, size_t later);

#endif

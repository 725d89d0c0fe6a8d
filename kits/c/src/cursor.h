/* A place in little-endian binary data. Reading past the end gives zeros, and `failed` sticks. */
#ifndef RT_KIT_CURSOR_H
#define RT_KIT_CURSOR_H

#include "module.h"

#ifdef RT_TELLS_LINES

typedef struct {
    rt_str rest;
    bool failed;
} rt_cursor;

static inline rt_cursor rt_cursor_take(rt_cursor *in, uint64_t size)
{
    if (in->failed || size > in->rest.len || !in->rest.at)
        return *in = (rt_cursor){.failed = true};
    rt_cursor part = {.rest = {in->rest.at, size}};
    in->rest = (rt_str){in->rest.at + size, in->rest.len - size};
    return part;
}

static inline rt_cursor rt_cursor_at(rt_str data, uint64_t offset)
{
    rt_cursor in = {.rest = data};
    rt_cursor_take(&in, offset);
    return in;
}

static inline uint64_t rt_cursor_fixed(rt_cursor *in, size_t size)
{
    uint64_t number = 0;
    rt_cursor part = rt_cursor_take(in, size);
    if (!part.failed)
        memcpy(&number, part.rest.at, RT_MIN(size, sizeof number));
    return number;
}

/* LEB128: seven bits to a byte, the lowest first. A negative number comes in two's complement. */
static inline uint64_t rt_cursor_leb(rt_cursor *in, bool is_signed)
{
    uint64_t number = 0, unit = 1, byte;
    do {
        byte = rt_cursor_fixed(in, 1);
        number += (byte & 0x7f) * unit;
        unit <<= 7;
    } while (byte & 0x80);
    return is_signed && (byte & 0x40) ? number - unit : number;
}

static inline uint64_t rt_cursor_uleb(rt_cursor *in)
{
    return rt_cursor_leb(in, false);
}

static inline const char *rt_cursor_text(rt_cursor *in)
{
    rt_cursor part = rt_cursor_take(in, in->rest.len ? strnlen(in->rest.at, in->rest.len) + 1 : 1);
    return part.failed ? "" : part.rest.at;
}

/* What follows a length of 32 bits. */
static inline rt_cursor rt_cursor_record(rt_cursor *in)
{
    return rt_cursor_take(in, rt_cursor_fixed(in, 4));
}

#endif
#endif

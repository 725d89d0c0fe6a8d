/* Text, UTF-8 and buffers. A buffer that holds memory always has a spare byte for a NUL. */
#include "core/text.h"

#include <stdio.h>
#include <stdlib.h>

/* Whether any of the eight places from `at` has the part's first byte, and its last one after it.
 */
static inline bool may_start_within_eight(const char *at, rt_str part)
{
    const uint64_t ones = 0x0101010101010101;
    uint64_t firsts, lasts;
    memcpy(&firsts, at, sizeof firsts);
    memcpy(&lasts, at + part.len - 1, sizeof lasts);
    uint64_t misses = (firsts ^ ones * (unsigned char)part.at[0]) |
                      (lasts ^ ones * (unsigned char)part.at[part.len - 1]);
    return ((misses - ones) & ~misses & ones * 0x80) != 0;
}

bool rt_str_contains(rt_str text, rt_str part)
{
    size_t places = part.len && part.len <= text.len ? text.len - part.len + 1 : 0;
    for (size_t at = 0; at < places;) {
        while (places - at > 8 && !may_start_within_eight(text.at + at, part))
            at += 8;
        for (size_t end = RT_MIN(at + 8, places); at < end; at++)
            if (text.at[at] == part.at[0] && memcmp(text.at + at, part.at, part.len) == 0)
                return true;
    }
    return part.len == 0;
}

rt_str rt_str_take_line(rt_str *rest)
{
    const char *end = rest->len ? memchr(rest->at, '\n', rest->len) : NULL;
    rt_str line = {rest->at, end ? (size_t)(end - rest->at) : rest->len};
    *rest = end ? (rt_str){end + 1, rest->len - line.len - 1} : (rt_str){0};
    return line;
}

rt_str rt_str_copy(rt_arena *arena, rt_str str)
{
    char *copy = rt_arena_take(arena, str.len + 1);
    if (str.len)
        memcpy(copy, str.at, str.len);
    copy[str.len] = '\0';
    return (rt_str){copy, str.len};
}

const char *rt_vformat(rt_arena *arena, const char *format, va_list arguments)
{
    rt_buf buf = {0};
    rt_buf_vprintf(&buf, format, arguments);
    return rt_buf_finish(&buf, arena).at;
}

const char *rt_format(rt_arena *arena, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char *text = rt_vformat(arena, format, arguments);
    va_end(arguments);
    return text;
}

size_t rt_utf8_decode(rt_str text, uint32_t *code)
{
    static const uint32_t shortest_form[] = {0, 0, 0x80, 0x800, 0x10000};
    if (text.len == 0)
        return 0;
    uint32_t lead = (unsigned char)text.at[0];
    *code = lead;
    if (lead < 0x80)
        return 1;
    size_t len = lead >= 0xf0 ? 4 : lead >= 0xe0 ? 3 : 2;
    if (lead < 0xc0 || lead > 0xf4 || len > text.len)
        return 0;
    uint32_t decoded = lead & (0xffU >> (len + 1));
    for (size_t i = 1; i < len; i++) {
        if (!rt_utf8_is_tail(text.at[i]))
            return 0;
        decoded = decoded << 6 | (text.at[i] & 0x3f);
    }
    if (decoded < shortest_form[len] || decoded > 0x10ffff || (decoded & ~0x7ffU) == 0xd800)
        return 0;
    *code = decoded;
    return len;
}

size_t rt_utf8_encode(uint32_t code, char *out)
{
    static const unsigned char lead[] = {0, 0, 0xc0, 0xe0, 0xf0};
    size_t len = code < 0x80 ? 1 : code < 0x800 ? 2 : code < 0x10000 ? 3 : 4;
    for (size_t i = len - 1; i > 0; i--, code >>= 6)
        out[i] = (char)(0x80 | (code & 0x3f));
    out[0] = (char)(lead[len] | code);
    return len;
}

size_t rt_utf8_valid_length(rt_str text)
{
    size_t at = 0;
    for (size_t len = 1; len && at < text.len; at += len) {
        uint32_t code;
        len = (unsigned char)text.at[at] < 0x80
                  ? 1
                  : rt_utf8_decode((rt_str){text.at + at, text.len - at}, &code);
    }
    return at;
}

void rt_buf_grow(rt_buf *buf, size_t more)
{
    size_t needed = buf->len + more + 1;
    buf->capacity = RT_MAX(needed + 63, buf->capacity * 2);
    buf->at = rt_realloc(buf->at, buf->capacity, 1);
}

const char *rt_buf_cstr(rt_buf *buf)
{
    *rt_buf_room(buf, 0) = '\0';
    return buf->at;
}

void rt_buf_vprintf(rt_buf *buf, const char *format, va_list arguments)
{
    va_list again;
    va_copy(again, arguments);
    char *end = rt_buf_room(buf, 64);
    size_t room = buf->capacity - buf->len;
    int len = vsnprintf(end, room, format, arguments);
    if (len > 0 && (size_t)len >= room)
        len = vsnprintf(rt_buf_room(buf, (size_t)len), (size_t)len + 1, format, again);
    va_end(again);
    if (len > 0)
        buf->len += (size_t)len;
}

void rt_buf_printf(rt_buf *buf, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    rt_buf_vprintf(buf, format, arguments);
    va_end(arguments);
}

void rt_buf_consume(rt_buf *buf, size_t count)
{
    buf->len -= count;
    if (count && buf->len)
        memmove(buf->at, buf->at + count, buf->len);
}

rt_str rt_buf_finish(rt_buf *buf, rt_arena *arena)
{
    rt_str copy = rt_str_copy(arena, rt_buf_str(buf));
    rt_buf_free(buf);
    return copy;
}

void rt_buf_free(rt_buf *buf)
{
    free(buf->at);
    *buf = (rt_buf){0};
}

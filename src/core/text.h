/* Borrowed text, and a buffer to build it in. Text has a length: it may hold NUL. */
#ifndef RT_CORE_TEXT_H
#define RT_CORE_TEXT_H

#include "core/memory.h"

#include <stdarg.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>

#if defined(__GNUC__) && !defined(_WIN32)
#define RT_PRINTF(format_at, first_at) __attribute__((format(printf, format_at, first_at)))
#elif defined(__MINGW32__) && !defined(__clang__) && \
    defined(_GNU_SOURCE) /* so it has its own printf */
#define RT_PRINTF(format_at, first_at) __attribute__((format(gnu_printf, format_at, first_at)))
#else
#define RT_PRINTF(format_at, first_at)
#endif

/* Not NUL-terminated, and not owned. `at` may be NULL when `len` is 0. */
typedef struct {
    const char *at;
    size_t len;
} rt_str;

#define RT_STR(literal) ((rt_str){literal, sizeof(literal) - 1})

#define RT_UTF8_MARK "\xef\xbb\xbf" /* the byte-order mark */

/* The two arguments that "%.*s" takes. */
#define RT_FMT(str) (int)(str).len, ((str).at ? (str).at : "")

static inline rt_str rt_str_of(const char *text)
{
    return (rt_str){text, text ? strlen(text) : 0};
}

static inline bool rt_str_equal(rt_str a, rt_str b)
{
    return a.len == b.len && (a.len == 0 || memcmp(a.at, b.at, a.len) == 0);
}

static inline bool rt_str_is(rt_str str, const char *text)
{
    return rt_str_equal(str, rt_str_of(text));
}

static inline bool rt_is_ascii_letter(char c)
{
    return (c | 0x20) >= 'a' && (c | 0x20) <= 'z';
}

/* Whether this byte goes on with a character, and does not start one. */
static inline bool rt_utf8_is_tail(int byte)
{
    return (byte & 0xc0) == 0x80;
}

/* Orders by bytes. Keys are short and mostly differ early, so a loop beats memcmp(). */
static inline int rt_str_compare(rt_str a, rt_str b)
{
    for (size_t i = 0, len = RT_MIN(a.len, b.len); i < len; i++)
        if (a.at[i] != b.at[i])
            return (unsigned char)a.at[i] - (unsigned char)b.at[i];
    return (a.len > b.len) - (a.len < b.len);
}

bool rt_str_contains(rt_str text, rt_str part);

/* Removes the first line from `rest`, and returns it without its newline. */
rt_str rt_str_take_line(rt_str *rest);

/* These copies live in the arena, and are NUL-terminated as well. */
rt_str rt_str_copy(rt_arena *arena, rt_str str);
const char *rt_format(rt_arena *arena, const char *format, ...) RT_PRINTF(2, 3);
const char *rt_vformat(rt_arena *arena, const char *format, va_list arguments) RT_PRINTF(2, 0);

/* The length of the well-formed UTF-8 character at the start of `text`, or 0. */
size_t rt_utf8_decode(rt_str text, uint32_t *code);

/* Writes at most 4 bytes, and returns how many. */
size_t rt_utf8_encode(uint32_t code, char *out);

/* The length of the longest well-formed start of `text`. */
size_t rt_utf8_valid_length(rt_str text);

/* Growing bytes on the heap. A zeroed buffer is empty and ready. */
typedef struct {
    char *at;
    size_t len, capacity;
} rt_buf;

void rt_buf_grow(rt_buf *buf, size_t more);

/* Where the next `more` bytes may be written. The caller then adds to `len`. */
static inline char *rt_buf_room(rt_buf *buf, size_t more)
{
    if (buf->capacity - buf->len <= more)
        rt_buf_grow(buf, more);
    return buf->at + buf->len;
}

static inline void rt_buf_add(rt_buf *buf, rt_str str)
{
    if (str.len)
        memcpy(rt_buf_room(buf, str.len), str.at, str.len);
    buf->len += str.len;
}

static inline void rt_buf_puts(rt_buf *buf, const char *text)
{
    rt_buf_add(buf, (rt_str){text, strlen(text)});
}

static inline void rt_buf_putc(rt_buf *buf, char byte)
{
    *rt_buf_room(buf, 1) = byte;
    buf->len++;
}

/* Both views last until the buffer next changes. */
static inline rt_str rt_buf_str(const rt_buf *buf)
{
    return (rt_str){buf->at, buf->len};
}
const char *rt_buf_cstr(rt_buf *buf);

void rt_buf_printf(rt_buf *buf, const char *format, ...) RT_PRINTF(2, 3);
void rt_buf_vprintf(rt_buf *buf, const char *format, va_list arguments) RT_PRINTF(2, 0);

/* Removes the first `count` bytes. */
void rt_buf_consume(rt_buf *buf, size_t count);

/* Copies the text into the arena, NUL-terminated, and frees the buffer. */
rt_str rt_buf_finish(rt_buf *buf, rt_arena *arena);
void rt_buf_free(rt_buf *buf);

#endif

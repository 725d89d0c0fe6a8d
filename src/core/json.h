/* JSON: a strict reader, and a writer of canonical text.
 *
 * Canonical text is compact, with keys sorted by bytes, integers in full, and other numbers and
 * escapes as in RFC 8785. Digests rest on it, so it never changes. */
#ifndef RT_CORE_JSON_H
#define RT_CORE_JSON_H

#include "core/value.h"

/* A place in JSON text. Messages are walked with it, so that only the parts of unknown shape
 * become values. Results live in the arena and may point into the text.
 *
 * The first problem sticks: from then on every call returns false, zero or NULL, so a caller
 * walks on and looks at `problem` once. */
typedef struct {
    const char *start, *at, *end;
    rt_arena *arena;
    const char *problem; /* NULL while all is well */
    size_t problem_offset;
    unsigned depth, max_depth;
    bool quotes_huge_integers; /* one past 64 bits is read as text, and not rounded */
    bool keeps_order;          /* maps are left for the caller to sort and to test for repeats */
    bool first;                /* no item of the innermost list or map has been read yet */
} rt_json;

rt_json rt_json_reader(rt_arena *arena, rt_str text);

/* Notes a problem at the present place, unless there is one already. Returns false. */
bool rt_json_fail(rt_json *json, const char *format, ...) RT_PRINTF(2, 3);

/* A list is `rt_json_open(json, '[')`, then one value after each true rt_json_next_item().
 * A map is `rt_json_open(json, '{')`, then one value after each true rt_json_next_key(). */
static inline bool rt_json_open(rt_json *json, char bracket);
static inline bool rt_json_next_item(rt_json *json);
bool rt_json_next_key(rt_json *json, rt_str *key);

/* Passes over white space, and returns the next byte, or NUL at the end. */
char rt_json_peek(rt_json *json);

/* Reads a `null` if that comes next. */
bool rt_json_skip_null(rt_json *json);
static inline int64_t rt_json_int(rt_json *json);
rt_str rt_json_text(rt_json *json);
rt_value *rt_json_value(rt_json *json);

/* A map of the user's, nested at most RT_MAX_DEPTH deep. `what` names it in the problem. */
rt_value *rt_json_map(rt_json *json, const char *what);

/* True if there was no problem and only white space is left. */
bool rt_json_finish(rt_json *json);

/* The whole of `text` as one value, or NULL. */
rt_value *rt_json_parse(rt_arena *arena, rt_str text);

/* A number as a user gives it, which may start with its point. Negative if the text is none. */
double rt_json_amount(rt_str text);

void rt_json_write(rt_buf *out, const rt_value *value);

/* Bytes that are not UTF-8 become U+FFFD, so the result is always JSON. */
void rt_json_write_text(rt_buf *out, rt_str text);

/* A seed or a digest, as 16 hex digits in quotes. */
void rt_json_write_hex64(rt_buf *out, uint64_t number);

/* Draws are lists of small numbers, and are most of what an engine says. So these three take the
 * usual spelling in line, and leave all else to the functions that take any. */
bool rt_json_open_any(rt_json *json, char bracket);
bool rt_json_next_item_any(rt_json *json);
int64_t rt_json_int_any(rt_json *json);

static inline bool rt_json_open(rt_json *json, char bracket)
{
    if (json->at == json->end || *json->at != bracket || json->depth >= json->max_depth)
        return rt_json_open_any(json, bracket);
    json->at++;
    json->depth++;
    return json->first = true;
}

static inline bool rt_json_next_item(rt_json *json)
{
    bool first = json->first;
    if (json->at == json->end || (first ? *json->at <= ' ' : *json->at != ',' && *json->at != ']'))
        return rt_json_next_item_any(json);
    bool is_end = *json->at == ']';
    json->first = false;
    json->at += is_end || !first;
    json->depth -= is_end;
    return !is_end;
}

static inline int64_t rt_json_int(rt_json *json)
{
    const char *at = json->at;
    if (json->end - at < 2 || *at < '0' || *at > '9' || (at[1] != ',' && at[1] != ']'))
        return rt_json_int_any(json);
    json->at++;
    return *at - '0';
}

/* Skips the bytes that stand for themselves inside quotes: ASCII, less controls, '"' and '\\'. */
static inline const char *rt_json_skip_plain(const char *at, const char *end)
{
    /* Eight at a time: subtracting borrows into the top bit of any byte that is below a bound. */
    const uint64_t ones = 0x0101010101010101;
    for (uint64_t word; end - at >= 8; at += 8) {
        memcpy(&word, at, 8);
        uint64_t quotes = word ^ ones * '"', backslashes = word ^ ones * '\\';
        uint64_t marks =
            (word | (word - ones * ' ') | (quotes - ones) | (backslashes - ones)) & ones * 0x80;
#if defined(__GNUC__) && __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__
        if (marks) /* a borrow only ever marks later bytes falsely */
            return at + __builtin_ctzll(marks) / 8;
#endif
        if (marks)
            break;
    }
    while (at < end && (signed char)*at >= ' ' && *at != '"' && *at != '\\')
        at++;
    return at;
}

#endif

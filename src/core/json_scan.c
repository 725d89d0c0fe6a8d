/* The test for canonical text takes only what needs no working out: text with no escapes, and
 * numbers of so few digits that they read back as they are written. Each of its functions returns
 * the end of what it passed over, or NULL. */
#include "core/json_scan.h"

#include <float.h>

enum {
    MAX_INTEGER_DIGITS = 18, /* so many fit 64 bits */
    MAX_LEADING_ZEROS = 5,   /* after the point; a smaller number is written with an exponent */
};

static const char *skip_value(const char *at, const char *end, unsigned levels);

static inline const char *skip_digits(const char *at, const char *end)
{
    while (at < end && *at >= '0' && *at <= '9')
        at++;
    return at;
}

/* What follows must end the number, and the reader must not look at it again. */
static inline const char *skip_number(const char *start, const char *end)
{
    const char *digits = start + (*start == '-'), *at = skip_digits(digits, end);
    if (at == digits || at == end || (*digits == '0' && at > digits + 1))
        return NULL;
    if (*at != '.') {
        bool is_minus_zero = *digits == '0' && digits > start;
        return at - digits > MAX_INTEGER_DIGITS || is_minus_zero || (*at | 0x20) == 'e' ? NULL : at;
    }
    const char *decimals = at + 1, *first = decimals;
    at = skip_digits(decimals, end);
    while (*digits == '0' && first < at && *first == '0')
        first++;
    bool is_shortest = at > decimals && at[-1] != '0' && at - digits <= DBL_DIG + 1 &&
                       first - decimals <= MAX_LEADING_ZEROS;
    return is_shortest && at < end && (*at | 0x20) != 'e' ? at : NULL;
}

static inline const char *skip_text(const char *at, const char *end)
{
    for (at++; (at = rt_json_skip_plain(at, end)) < end && *at != '"';) {
        uint32_t code;
        size_t size = rt_utf8_decode((rt_str){at, (size_t)(end - at)}, &code);
        if (size < 2)
            return NULL;
        at += size;
    }
    return at < end ? at + 1 : NULL;
}

static const char *skip_word(const char *at, const char *end, rt_str word)
{
    bool is_there = (size_t)(end - at) >= word.len && memcmp(at, word.at, word.len) == 0;
    return is_there ? at + word.len : NULL;
}

/* Most are numbers, which this spares a call. Something must follow the item. */
static inline const char *skip_item(const char *at, const char *end, unsigned levels)
{
    if (at == end)
        return NULL;
    at = *at >= '-' && *at <= '9' ? skip_number(at, end) : skip_value(at, end, levels);
    return at == end ? NULL : at;
}

static const char *skip_list(const char *at, const char *end, unsigned levels)
{
    do
        at = skip_item(at + 1, end, levels);
    while (at && *at == ',');
    return at && *at == ']' ? at + 1 : NULL;
}

static const char *skip_map(const char *at, const char *end, unsigned levels)
{
    rt_str last = {0};
    do {
        const char *quote = at + 1;
        if (quote == end || *quote != '"' || !(at = skip_text(quote, end)) || at == end ||
            *at != ':')
            return NULL;
        const rt_str key = {quote + 1, (size_t)(at - quote) - 2};
        if (last.at && rt_str_compare(last, key) >= 0)
            return NULL;
        last = key;
        at = skip_item(at + 1, end, levels);
    } while (at && *at == ',');
    return at && *at == '}' ? at + 1 : NULL;
}

/* `levels` is how many lists and maps may yet be opened. */
static const char *skip_value(const char *at, const char *end, unsigned levels)
{
    switch (*at) {
    case '[':
    case '{':
        if (levels == 0 || at + 1 == end)
            return NULL;
        if (at[1] == (*at == '[' ? ']' : '}'))
            return at + 2;
        return *at == '[' ? skip_list(at, end, levels - 1) : skip_map(at, end, levels - 1);
    case '"':
        return skip_text(at, end);
    case 't':
        return skip_word(at, end, RT_STR("true"));
    case 'f':
        return skip_word(at, end, RT_STR("false"));
    case 'n':
        return skip_word(at, end, RT_STR("null"));
    default:
        return NULL;
    }
}

bool rt_json_skip_canonical(rt_json *json)
{
    bool is_map = json->at < json->end && *json->at == '{'; /* nothing need follow that */
    const char *after =
        (is_map ? skip_value : skip_item)(json->at, json->end, json->max_depth - json->depth);
    json->at = after ? after : json->at;
    return after != NULL;
}

rt_str rt_json_canonical(rt_json *json, rt_buf *scratch)
{
    const char *start = json->at;
    if (rt_json_skip_canonical(json))
        return (rt_str){start, (size_t)(json->at - start)};
    const rt_value *value = rt_json_value(json);
    scratch->len = 0;
    if (value)
        rt_json_write(scratch, value);
    return rt_buf_str(scratch);
}

static const uint64_t ones = 0x0101010101010101;

/* A 1 in each byte that is `c`, for a word of ASCII. */
static inline uint64_t bytes_equal(uint64_t word, unsigned char c)
{
    return ~((word ^ ones * c) + ones * 0x7f) >> 7 & ones;
}

static inline int64_t sum_of_bytes(uint64_t word)
{
    return (int64_t)(word * ones >> 56);
}

/* Where the text is among lists, maps and quotes. */
typedef struct {
    int64_t depth;
    bool is_quoted;
} nesting;

/* Passes over eight bytes at once, unless they may have an escape or the end of the item. */
static inline bool skip_eight(const char *text, nesting *self)
{
    const unsigned char *at = (const unsigned char *)text; /* compilers make one load of this */
    uint64_t word = (uint64_t)at[0] | (uint64_t)at[1] << 8 | (uint64_t)at[2] << 16 |
                    (uint64_t)at[3] << 24 | (uint64_t)at[4] << 32 | (uint64_t)at[5] << 40 |
                    (uint64_t)at[6] << 48 | (uint64_t)at[7] << 56;
    if (word & ones * 0x80 || bytes_equal(word, '\\'))
        return false;
    /* Multiplying adds up the quotes so far in each byte, and 0x20 makes a bracket a brace. */
    uint64_t quoted = bytes_equal(word, '"') * ones ^ ones * self->is_quoted;
    int64_t closed = sum_of_bytes(bytes_equal(word | ones * 0x20, '}') & ~quoted);
    if (closed >= self->depth)
        return false;
    self->depth += sum_of_bytes(bytes_equal(word | ones * 0x20, '{') & ~quoted) - closed;
    self->is_quoted = quoted >> 56 & 1;
    return true;
}

size_t rt_json_item_length(rt_str items)
{
    nesting self = {0};
    size_t len = 0;
    while (len < items.len) {
        while (self.depth > 0 && items.len - len > 8 && skip_eight(items.at + len, &self))
            len += 8;
        for (size_t end = RT_MIN(len + 8, items.len); len < end; len++) {
            char c = items.at[len];
            if (c == '"' || self.is_quoted) {
                self.is_quoted ^= c == '"';
                len += c == '\\';
            } else if (c == ',' && self.depth <= 0) {
                return len;
            } else {
                self.depth += (c == '[' || c == '{') - (c == ']' || c == '}');
            }
        }
    }
    return items.len;
}

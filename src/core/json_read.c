/* The JSON reader. It takes RFC 8259 and nothing more, and refuses what canonical text could not
 * hold: broken UTF-8, half a surrogate pair, a repeated key, a number past the largest double.
 * A problem moves the place to the end of the text, which ends every loop. */
#include "core/json.h"

#include "core/limits.h"
#include "core/number.h"

#include <limits.h>

rt_json rt_json_reader(rt_arena *arena, rt_str text)
{
    const char *at = text.at ? text.at : "";
    return (rt_json){.start = at,
                     .at = at,
                     .end = at + text.len,
                     .arena = arena,
                     .max_depth = RT_MAX_JSON_DEPTH};
}

bool rt_json_fail(rt_json *json, const char *format, ...)
{
    if (json->problem)
        return false;
    va_list arguments;
    va_start(arguments, format);
    json->problem = rt_vformat(json->arena, format, arguments);
    va_end(arguments);
    json->problem_offset = (size_t)(json->at - json->start);
    json->at = json->end;
    return false;
}

/* The next byte that is not white space, or NUL at the end. */
static inline char peek(rt_json *json)
{
    for (; json->at < json->end; json->at++) {
        char c = *json->at;
        if (c > ' ' || (c != ' ' && c != '\t' && c != '\n' && c != '\r'))
            return c;
    }
    return '\0';
}

char rt_json_peek(rt_json *json)
{
    return peek(json);
}

static inline bool take(rt_json *json, char c)
{
    bool found = peek(json) == c;
    json->at += found;
    return found;
}

static bool take_word(rt_json *json, rt_str word)
{
    bool found = peek(json) == word.at[0] && (size_t)(json->end - json->at) >= word.len &&
                 memcmp(json->at, word.at, word.len) == 0;
    json->at += found ? word.len : 0;
    return found;
}

bool rt_json_skip_null(rt_json *json)
{
    return take_word(json, RT_STR("null"));
}

bool rt_json_open_any(rt_json *json, char bracket)
{
    if (!take(json, bracket))
        return rt_json_fail(json, "expected a %s", bracket == '[' ? "list" : "map");
    if (++json->depth > json->max_depth)
        return rt_json_fail(json, "nested more than %d deep", RT_MAX_DEPTH);
    json->first = true;
    return true;
}

static inline bool next_before(rt_json *json, char closing)
{
    bool first = json->first;
    json->first = false;
    if (take(json, closing)) {
        json->depth--;
        return false;
    }
    if (first ? !json->problem : take(json, ','))
        return true;
    return rt_json_fail(json, "expected ',' or '%c'", closing);
}

bool rt_json_next_item_any(rt_json *json)
{
    return next_before(json, ']');
}

bool rt_json_next_key(rt_json *json, rt_str *key)
{
    if (!next_before(json, '}'))
        return false;
    *key = rt_json_text(json);
    return take(json, ':') || rt_json_fail(json, "expected ':'");
}

static bool read_code_unit(rt_json *json, uint64_t *unit)
{
    if (json->end - json->at < 6 || json->at[0] != '\\' || json->at[1] != 'u' ||
        !rt_number_read_unsigned((rt_str){json->at + 2, 4}, 16, unit))
        return false;
    json->at += 6;
    return true;
}

/* Decodes the escape at the present place, which is not the last byte. Returns its length. */
static size_t read_escape(rt_json *json, char *out)
{
    static const char meanings[UCHAR_MAX + 1] = {
        ['"'] = '"',  ['\\'] = '\\', ['/'] = '/',  ['b'] = '\b',
        ['f'] = '\f', ['n'] = '\n',  ['r'] = '\r', ['t'] = '\t'};
    if ((*out = meanings[(unsigned char)json->at[1]])) {
        json->at += 2;
        return 1;
    }
    uint64_t code, low;
    if (!read_code_unit(json, &code))
        return rt_json_fail(json, "a bad escape");
    if (code >= 0xd800 && code <= 0xdfff) {
        if (code >= 0xdc00 || !read_code_unit(json, &low) || low < 0xdc00 || low > 0xdfff)
            return rt_json_fail(json, "half a surrogate pair");
        code = 0x10000 + ((code - 0xd800) << 10) + (low - 0xdc00);
    }
    return rt_utf8_encode((uint32_t)code, out);
}

/* The first quote that is not escaped, or NULL. */
static const char *find_closing_quote(const char *at, const char *end)
{
    while ((at = rt_json_skip_plain(at, end)) < end && *at != '"')
        at += *at == '\\' && end - at > 1 ? 2 : 1;
    return at < end ? at : NULL;
}

/* Text with escapes or more than ASCII. Decoding never makes it longer. */
static rt_str read_rich_text(rt_json *json)
{
    const char *close = find_closing_quote(json->at, json->end);
    size_t len = 0;
    if (!close) {
        rt_json_fail(json, "text with no closing quote");
        return (rt_str){0};
    }
    char *out = rt_arena_take(json->arena, (size_t)(close - json->at));
    while (json->at < close) {
        if (*json->at == '\\') {
            len += read_escape(json, out + len);
            continue;
        }
        uint32_t code = ' ';
        size_t size = (size_t)(rt_json_skip_plain(json->at, json->end) - json->at);
        size = size ? size : rt_utf8_decode((rt_str){json->at, (size_t)(close - json->at)}, &code);
        if (size == 0 || code < ' ') {
            rt_json_fail(json, size ? "a control character in text" : "text that is not UTF-8");
            break;
        }
        memcpy(out + len, json->at, size);
        len += size;
        json->at += size;
    }
    if (json->problem)
        return (rt_str){0};
    json->at++;
    return (rt_str){out, len};
}

rt_str rt_json_text(rt_json *json)
{
    if (!take(json, '"')) {
        rt_json_fail(json, "expected text in quotes");
        return (rt_str){0};
    }
    const char *start = json->at, *at = rt_json_skip_plain(start, json->end);
    if (at == json->end || *at != '"')
        return read_rich_text(json);
    json->at = at + 1;
    return (rt_str){start, (size_t)(at - start)};
}

static inline bool is_digit(const rt_json *json, const char *at)
{
    return at < json->end && *at >= '0' && *at <= '9';
}

static bool skip_digits(rt_json *json)
{
    const char *start = json->at;
    while (is_digit(json, json->at))
        json->at++;
    return json->at > start;
}

static bool skip_one_of(rt_json *json, char a, char b)
{
    bool found = json->at < json->end && (*json->at == a || *json->at == b);
    json->at += found;
    return found;
}

/* Reads a plain integer of up to 18 digits, which is nearly every number, or leaves the place. */
static inline bool read_short_int(rt_json *json, int64_t *integer)
{
    bool negative = peek(json) == '-';
    const char *digits = json->at + negative, *at = digits;
    int64_t sum = 0;
    for (; is_digit(json, at) && at - digits < 18; at++)
        sum = sum * 10 + (*at - '0');
    if (at == digits || (*digits == '0' && at - digits > 1) || is_digit(json, at) ||
        (at < json->end && (*at == '.' || *at == 'e' || *at == 'E')))
        return false;
    json->at = at;
    *integer = negative ? -sum : sum;
    return true;
}

static bool fits_64_bits(rt_str integer)
{
    size_t sign = *integer.at == '-';
    uint64_t size;
    return rt_number_read_unsigned((rt_str){integer.at + sign, integer.len - sign}, 10, &size) &&
           size <= (uint64_t)INT64_MAX + sign;
}

static rt_value *read_number(rt_json *json)
{
    int64_t integer;
    if (read_short_int(json, &integer))
        return rt_value_int(json->arena, integer);
    const char *start = json->at;
    skip_one_of(json, '-', '-');
    bool valid = skip_one_of(json, '0', '0') ? !is_digit(json, json->at) : skip_digits(json);
    const char *whole_end = json->at;
    if (valid && skip_one_of(json, '.', '.'))
        valid = skip_digits(json);
    if (valid && skip_one_of(json, 'e', 'E')) {
        skip_one_of(json, '+', '-');
        valid = skip_digits(json);
    }
    if (!valid) {
        bool infinite = skip_one_of(json, 'N', 'I');
        rt_json_fail(json, infinite ? "NaN and infinity are not JSON" : "expected a value");
        return NULL;
    }
    const rt_str text = {start, (size_t)(json->at - start)};
    rt_value *number = rt_number_read(json->arena, text);
    if (json->quotes_huge_integers && json->at == whole_end && !fits_64_bits(text))
        return rt_value_text(json->arena, text);
    if (!number)
        rt_json_fail(json, "a number that is too large");
    return number;
}

int64_t rt_json_int_any(rt_json *json)
{
    int64_t integer;
    if (read_short_int(json, &integer))
        return integer;
    const rt_value *value = rt_json_value(json);
    return rt_value_is(value, RT_INT) ? value->integer : rt_json_fail(json, "expected an integer");
}

static rt_value *read_list(rt_json *json)
{
    rt_value *list = rt_value_new(json->arena, RT_LIST);
    const rt_value *item;
    rt_json_open(json, '[');
    while (rt_json_next_item(json) && (item = rt_json_value(json)))
        rt_list_add(json->arena, list, item);
    return list;
}

static rt_value *read_map(rt_json *json)
{
    rt_value *map = rt_value_new(json->arena, RT_MAP);
    const rt_value *value;
    rt_str key;
    rt_json_open(json, '{');
    while (rt_json_next_key(json, &key) && (value = rt_json_value(json)))
        rt_map_append(json->arena, map, key, value);
    const rt_member *twice = json->keeps_order ? NULL : rt_map_sort(map);
    if (twice)
        rt_json_fail(json, "the key \"%.*s\" occurs twice", RT_FMT(twice->key));
    return map;
}

static rt_value *read_any(rt_json *json)
{
    char c = peek(json);
    if (c == '{')
        return read_map(json);
    if (c == '[')
        return read_list(json);
    if (c == '"') {
        rt_str text = rt_json_text(json);
        rt_value *value = rt_value_new(json->arena, RT_TEXT);
        value->text = text.at;
        value->count = (uint32_t)text.len;
        return value;
    }
    if (c > '9' && (take_word(json, RT_STR("true")) || take_word(json, RT_STR("false"))))
        return rt_value_bool(json->arena, c == 't');
    if (c > '9' && rt_json_skip_null(json))
        return rt_value_new(json->arena, RT_NULL);
    return read_number(json);
}

rt_value *rt_json_value(rt_json *json)
{
    rt_value *value = read_any(json);
    return json->problem ? NULL : value;
}

rt_value *rt_json_map(rt_json *json, const char *what)
{
    if (peek(json) != '{')
        rt_json_fail(json, "%s must be a map", what);
    unsigned outer_limit = json->max_depth;
    json->max_depth = json->depth + RT_MAX_DEPTH;
    rt_value *map = rt_json_value(json);
    json->max_depth = outer_limit;
    return map;
}

bool rt_json_finish(rt_json *json)
{
    peek(json);
    if (json->at < json->end)
        rt_json_fail(json, "more text after the value");
    return !json->problem;
}

rt_value *rt_json_parse(rt_arena *arena, rt_str text)
{
    rt_json json = rt_json_reader(arena, text);
    rt_value *value = rt_json_value(&json);
    return rt_json_finish(&json) ? value : NULL;
}

double rt_json_amount(rt_str text)
{
    rt_arena arena = {0};
    const char *zero = text.len && text.at[0] == '.' ? "0" : "";
    const rt_value *number =
        rt_json_parse(&arena, rt_str_of(rt_format(&arena, "%s%.*s", zero, RT_FMT(text))));
    double amount = rt_value_is_number(number) ? rt_value_real(number) : -1;
    rt_arena_free(&arena);
    return amount;
}

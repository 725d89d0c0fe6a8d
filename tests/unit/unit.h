/* What the unit tests share. Each test starts with an empty arena and the same random seed, so a
 * failure repeats, whichever tests ran before it. */
#ifndef RT_TESTS_UNIT_H
#define RT_TESTS_UNIT_H

#include "core/dice.h"
#include "core/lookup.h"
#include "input/node.h"

#include <setjmp.h>
#include <stdlib.h>

#include <cmocka.h>

static rt_arena arena;
static rt_error err;
static rt_reading in = {&arena, &err};
static uint64_t random_state;

static inline int clean_up(void **state)
{
    (void)state;
    rt_arena_free(&arena);
    err.text[0] = '\0';
    random_state = 0;
    return 0;
}

#define TEST(name) static void name(void **state __attribute__((unused)))
#define CASE(name) cmocka_unit_test_teardown(name, clean_up)

/* A count of failures would wrap to success at 256. */
#define RUN_TESTS(...)                                         \
    int main(void)                                             \
    {                                                          \
        const struct CMUnitTest tests[] = {__VA_ARGS__};       \
        return cmocka_run_group_tests(tests, NULL, NULL) != 0; \
    }

/* cmocka does not declare that a failure never returns, and the analyzer needs to know. */
#define FAIL(...)              \
    do {                       \
        fail_msg(__VA_ARGS__); \
        abort();               \
    } while (0)

#define REQUIRE(condition, ...) \
    do {                        \
        if (!(condition))       \
            FAIL(__VA_ARGS__);  \
    } while (0)

#define assert_str(actual, expected) assert_string_equal(rt_str_copy(&arena, actual).at, expected)
#define assert_contains(text, part)                                               \
    REQUIRE(rt_str_contains(rt_str_of(text), rt_str_of(part)), "no `%s` in `%s`", \
            (const char *)(part), rt_str_copy(&arena, rt_str_of(text)).at)

/* JSON is written with ' for ", to spare the backslashes. */
static inline const char *quoted(const char *text)
{
    char *copy = (char *)rt_str_copy(&arena, rt_str_of(text)).at;
    for (char *at = copy; (at = strchr(at, '\''));)
        *at = '"';
    return copy;
}

static inline rt_value *json(const char *text)
{
    rt_value *value = rt_json_parse(&arena, rt_str_of(quoted(text)));
    REQUIRE(value, "not JSON: %s", text);
    return value;
}

static inline const char *canonical(const rt_value *value)
{
    REQUIRE(value, "no value: %s", err.text);
    return rt_value_json(&arena, value).at;
}

#define assert_json(value, expected) assert_string_equal(canonical(value), quoted(expected))

/* The first document of a file named t.yaml. */
static inline const rt_node *yaml(const char *text)
{
    const rt_yaml *file = rt_yaml_parse(in.arena, "t.yaml", rt_str_of(text), in.err);
    REQUIRE(file && file->document_count, "not YAML: %s\n%s", text, err.text);
    return file->documents[0];
}

static inline const char *repeated(const char *text, size_t times)
{
    rt_buf all = {0};
    for (size_t i = 0; i < times; i++)
        rt_buf_puts(&all, text);
    return rt_buf_finish(&all, &arena).at;
}

static inline const char *nested_lists(size_t depth)
{
    return rt_format(&arena, "%s%s", repeated("[", depth), repeated("]", depth));
}

static inline uint64_t random_bits(void)
{
    return rt_dice_mix(random_state += 0x9e3779b97f4a7c15);
}

static inline uint64_t random_below(uint64_t bound)
{
    return rt_dice_scale(random_bits(), bound);
}

/* Of any length, so that small numbers are as common as large ones. */
static inline uint64_t random_size(void)
{
    uint64_t bits = random_bits();
    return bits >> random_below(64);
}

static inline double random_real(void)
{
    uint64_t bits = random_bits();
    if ((bits >> 52 & 0x7ff) == 0x7ff)
        bits ^= (uint64_t)1 << 52;
    double real;
    memcpy(&real, &bits, sizeof real);
    return real;
}

/* Made of what means something to JSON or YAML, and of characters from every plane. */
static inline rt_str random_text(void)
{
    static const char *const pieces[] = {"a",  "no", "null", "True", "1",  "0x", "e",  ".",  "-",
                                         "~",  "$",  "$int", "<<",   ": ", " #", "\"", "\\", "'",
                                         "\n", "\t", " ",    "{",    "]",  ",",  "*",  "&",  "inf"};
    static const uint32_t bounds[] = {0x20, 0x100, 0x2100, 0x10000, 0x110000};
    rt_buf text = {0};
    for (uint64_t left = random_below(4); left; left--) {
        uint32_t code = (uint32_t)random_below(bounds[random_below(RT_COUNT(bounds))]);
        if (random_below(3) || (code >= 0xd800 && code <= 0xdfff)) {
            rt_buf_puts(&text, pieces[random_below(RT_COUNT(pieces))]);
        } else {
            char bytes[4];
            rt_buf_add(&text, (rt_str){bytes, rt_utf8_encode(code, bytes)});
        }
    }
    return rt_buf_finish(&text, &arena);
}

static inline rt_value *random_value(unsigned depth)
{
    rt_type type = (rt_type)random_below(depth ? RT_MAP + 1 : RT_LIST);
    if (type == RT_BOOL)
        return rt_value_bool(&arena, random_below(2));
    if (type == RT_INT)
        return rt_value_int(&arena, (int64_t)(random_below(2) ? random_size() : ~random_size()));
    if (type == RT_REAL)
        return rt_value_number(&arena, random_real());
    if (type == RT_TEXT)
        return rt_value_text(&arena, random_text());
    rt_value *value = rt_value_new(&arena, type);
    for (uint64_t left = type == RT_NULL ? 0 : random_below(7); left; left--) {
        const rt_value *child = random_value(depth - 1);
        if (type == RT_LIST)
            rt_list_add(&arena, value, child);
        else
            rt_map_put(&arena, value, random_text(), child);
    }
    return value;
}

#endif

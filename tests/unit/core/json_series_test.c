#include "unit.h"

#include "core/json_scan.h"
#include "core/limits.h"
#include "series_agrees.h"

enum { SPACES = 1, UNSORTED = 2, ESCAPES = 4, POINTS = 8, STYLES = 16 };

static void assert_agrees(rt_str list)
{
    char *exact = memcpy(rt_alloc(list.len, 1), list.at, list.len); /* for the sanitizers */
    for (int as_text = 0; as_text < 2; as_text++)
        REQUIRE(series_agrees(&arena, (rt_str){exact, list.len}, as_text), "%.*s", RT_FMT(list));
    free(exact);
}

static void spell_text(rt_buf *out, rt_str text, unsigned style)
{
    size_t start = out->len;
    rt_json_write_text(out, text);
    if (style & ESCAPES && text.len == 1 && rt_is_ascii_letter(*text.at)) {
        out->len = start;
        rt_buf_printf(out, "\"\\u%04x\"", (unsigned)*text.at);
    }
}

/* As some other library would write it: the same value is always spelt alike. */
static void spell(rt_buf *out, const rt_value *value, unsigned style)
{
    if (value->type == RT_TEXT) {
        spell_text(out, rt_value_str(value), style);
    } else if (value->type < RT_LIST) {
        rt_json_write(out, value);
        rt_buf_puts(out, style & POINTS && value->type == RT_INT && value->integer % 3 ? ".0" : "");
    } else {
        bool is_map = value->type == RT_MAP;
        rt_buf_putc(out, is_map ? '{' : '[');
        for (size_t i = 0; i < value->count; i++) {
            size_t at = is_map && style & UNSORTED ? (i + 2) % value->count : i;
            rt_buf_puts(out, i == 0 ? "" : style & SPACES ? ", " : ",");
            if (is_map) {
                spell_text(out, value->members[at].key, style);
                rt_buf_puts(out, style & SPACES && at % 2 ? " : " : ":");
            }
            spell(out, is_map ? value->members[at].value : value->items[at], style);
        }
        rt_buf_puts(out, style & SPACES && value->count % 5 == 0 ? " " : "");
        rt_buf_putc(out, is_map ? '}' : ']');
    }
}

static rt_str random_key(void)
{
    return random_below(9) ? rt_str_of(rt_format(&arena, "%c", (int)('a' + random_below(26))))
                           : random_text();
}

/* Most of its parts are small and alike, so that one is easily taken for another. */
static rt_value *random_state_part(unsigned depth)
{
    if (depth == 0 || random_below(6) == 0)
        return random_below(8) ? rt_value_int(&arena, (int64_t)random_below(12)) : random_value(1);
    rt_value *value = rt_value_new(&arena, random_below(2) ? RT_LIST : RT_MAP);
    for (uint64_t left = random_below(random_below(4) ? 6 : 30); left; left--) {
        if (value->type == RT_LIST)
            rt_list_add(&arena, value, random_state_part(depth - 1));
        else
            rt_map_put(&arena, value, random_key(), random_state_part(depth - 1));
    }
    return value;
}

/* A copy in which one part has changed, joined or left. */
static const rt_value *edited(const rt_value *value, bool is_root)
{
    if (value->type < RT_LIST || (!is_root && random_below(30) == 0))
        return random_state_part((unsigned)random_below(3));
    rt_value *copy = rt_value_new(&arena, value->type);
    size_t place = random_below(value->count + 1), edit = random_below(8);
    for (size_t i = 0; i <= value->count; i++) {
        if (i == place && (edit == 0 || i == value->count) && value->type == RT_LIST)
            rt_list_add(&arena, copy, random_state_part(1));
        else if (i == place && (edit == 0 || i == value->count))
            rt_map_put(&arena, copy, random_key(), random_state_part(1));
        if (i == value->count || (i == place && edit == 1))
            continue;
        const rt_value *part = value->type == RT_LIST ? value->items[i] : value->members[i].value;
        part = i == place && edit > 1 ? edited(part, false) : part;
        if (value->type == RT_LIST)
            rt_list_add(&arena, copy, part);
        else
            rt_map_put(&arena, copy, value->members[i].key, part);
    }
    return copy;
}

static rt_str random_game(size_t steps)
{
    rt_value *first = rt_value_new(&arena, RT_MAP);
    for (int i = 0; i < 3; i++)
        rt_map_put(&arena, first, random_key(), random_state_part(3));
    const rt_value *outcome = first;
    unsigned style = random_below(2) ? 0 : (unsigned)random_below(STYLES);
    rt_buf text = {0};
    for (size_t step = 0; step < steps; step++) {
        rt_buf_putc(&text, step ? ',' : '[');
        spell(&text, outcome, random_below(20) ? style : (unsigned)random_below(STYLES));
        for (uint64_t edits = random_below(random_below(9) ? 4 : 100); edits; edits--)
            outcome = edited(outcome, true);
    }
    rt_buf_putc(&text, ']');
    return rt_buf_finish(&text, &arena);
}

/* Cuts the text short, or takes out or puts in a few bytes, in its later half. */
static rt_str damaged(rt_str text)
{
    static const char *const pieces[] = {"",  "",  "",   ",", "]", "}", "[",  "{",    "\"",  ":",
                                         "0", "-", "e1", ".", " ", "a", "\\", "\x80", "\x01"};
    size_t at = text.len / 2 + random_below(text.len / 2), gone = random_below(2);
    rt_buf out = {0};
    rt_buf_add(&out, (rt_str){text.at, at});
    if (random_below(20)) {
        rt_buf_puts(&out, pieces[random_below(RT_COUNT(pieces))]);
        rt_buf_add(&out, (rt_str){text.at + at + gone, text.len - at - gone});
    }
    return rt_buf_finish(&out, &arena);
}

TEST(any_game_is_read_as_by_the_plain_reader)
{
    for (int round = 0; round < 100; round++) {
        const rt_str game = random_game(40);
        assert_non_null(rt_json_parse(&arena, game));
        assert_agrees(game);
        rt_arena_reset(&arena);
    }
}

TEST(any_damage_is_the_same_problem)
{
    for (int round = 0; round < 100; round++) {
        const rt_str game = random_game(10);
        for (int i = 0; i < 20; i++)
            assert_agrees(damaged(game));
        rt_arena_reset(&arena);
    }
}

/* Outcomes in which a long list and a long map change often enough to be read in parts. */
static rt_str after_many(const char *list_end, const char *map_end)
{
    const char *items = repeated("[1,2,3,4,5,6,7,8,9],", 8), *text = repeated("x", 100);
    rt_buf game = {0};
    for (int i = 0; i < 5; i++)
        rt_buf_printf(&game, "%c{'list':[%d,%s%s],'map':{'_':%d,'a':'%s','b':1%s}}", i ? ',' : '[',
                      i, items, i < 4 ? "12" : list_end, i, text, i < 4 ? "" : map_end);
    rt_buf_putc(&game, ']');
    return rt_str_of(quoted(rt_buf_finish(&game, &arena).at));
}

TEST(what_is_taken_over_hides_no_problem)
{
    static const char *const list_ends[] = {"12", "123", "12.5", "12e", "12,", "12 12", ""};
    static const char *const map_ends[] = {"", ",'b':1", ",'a':1", ",'\\u0061':1", "0", ",'A':1"};
    for (size_t i = 0; i < RT_COUNT(list_ends); i++)
        for (size_t k = 0; k < RT_COUNT(map_ends); k++)
            assert_agrees(after_many(list_ends[i], map_ends[k]));
    for (size_t depth = RT_MAX_DEPTH - 3; depth <= RT_MAX_DEPTH; depth++)
        assert_agrees(after_many(nested_lists(depth), ""));
}

TEST(only_the_first_part_has_no_comma)
{
    const char *item = rt_format(&arena, "'%s'", repeated("x", 100));
    const char *const lists[] = {rt_format(&arena, "%s%s", item, item),
                                 rt_format(&arena, "'y'%s", item), rt_format(&arena, ",%s", item)};
    for (size_t i = 0; i < RT_COUNT(lists); i++) {
        rt_buf game = {0};
        for (int step = 0; step < 4; step++)
            rt_buf_printf(&game, "%c{'l':[%s,%s,%d]}", step ? ',' : '[', item, item, step);
        rt_buf_printf(&game, ",{'l':[%s,1]}]", lists[i]);
        assert_agrees(rt_str_of(quoted(rt_buf_finish(&game, &arena).at)));
    }
}

TEST(unchanged_parts_are_shared)
{
    rt_json json = rt_json_reader(&arena, after_many("13", ""));
    rt_json_series series = {0};
    const rt_value *last = NULL, *before = NULL;
    for (rt_json_open(&json, '['); rt_json_next_item(&json);) {
        before = last;
        last = rt_json_series_next(&series, &json, "it");
    }
    assert_ptr_equal(rt_get(rt_get(last, "map"), "a"), rt_get(rt_get(before, "map"), "a"));
    assert_ptr_equal(rt_get(last, "list")->items[7], rt_get(before, "list")->items[7]);
    assert_int_equal(rt_get(last, "list")->items[9]->integer, 13);
}

TEST(a_number_passes_for_canonical_only_if_it_is)
{
    int passed = 0;
    for (int round = 0; round < 100000; round++) {
        rt_buf text = {0};
        rt_buf_puts(&text, random_below(4) ? "[" : "[-");
        size_t len = 1 + random_below(21), point = random_below(2) ? 1 : random_below(2 * len);
        for (size_t i = 0, zeros = random_below(2) ? 0 : random_below(9); i < len; i++)
            rt_buf_printf(&text, "%s%d", i == point ? "." : "",
                          i < zeros ? 0 : (int)random_below(10));
        rt_buf_puts(&text, random_below(20) ? "]" : "E1]");
        const rt_str list = rt_buf_finish(&text, &arena);
        rt_json reader = rt_json_reader(&arena, rt_str_of(rt_format(&arena, "%s ", list.at)));
        if (rt_json_skip_canonical(&reader)) {
            assert_str(list, canonical(json(list.at)));
            passed++;
        }
    }
    assert_true(passed > 20000);
}

TEST(the_first_item_ends_where_its_text_does)
{
    for (int round = 0; round < 20000; round++) {
        const char *item = canonical(random_value(3));
        const char *items = round % 2 ? rt_format(&arena, "%s,[1,2,3,4,5,6]", item) : item;
        assert_int_equal(rt_json_item_length(rt_str_of(items)), strlen(item));
        rt_arena_reset(&arena);
    }
}

RUN_TESTS(CASE(any_game_is_read_as_by_the_plain_reader), CASE(any_damage_is_the_same_problem),
          CASE(what_is_taken_over_hides_no_problem), CASE(only_the_first_part_has_no_comma),
          CASE(unchanged_parts_are_shared), CASE(a_number_passes_for_canonical_only_if_it_is),
          CASE(the_first_item_ends_where_its_text_does))

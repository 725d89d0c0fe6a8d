/* UTF-8, buffers, arenas and "did you mean". */
#include "unit.h"

#include "core/nearest.h"

TEST(every_character_comes_back_and_no_surrogate_does)
{
    for (uint32_t code = 0; code <= 0x10ffff; code++) {
        char bytes[4];
        uint32_t decoded = 0;
        size_t len = rt_utf8_encode(code, bytes);
        size_t read = rt_utf8_decode((rt_str){bytes, len}, &decoded);
        REQUIRE(code >= 0xd800 && code <= 0xdfff ? read == 0 : read == len && decoded == code,
                "U+%04X", code);
    }
}

TEST(broken_utf8_ends_the_valid_start)
{
    static const char *const broken[] = {"\x80",
                                         "\xc0\x80",
                                         "\xc1\xbf",
                                         "\xe0\x9f\xbf",
                                         "\xf0\x8f\xbf\xbf",
                                         "\xf4\x90\x80\x80",
                                         "\xf8\x88\x80\x80\x80",
                                         "\xe2\x82",
                                         "\xe2x\xac",
                                         "\xff"};
    for (size_t i = 0; i < RT_COUNT(broken); i++)
        assert_int_equal(rt_utf8_valid_length(rt_str_of(rt_format(&arena, "xé%s", broken[i]))), 3);
    assert_int_equal(rt_utf8_valid_length(RT_STR("a\0b")), 3);
}

TEST(lines_are_taken_one_by_one)
{
    rt_str rest = RT_STR("one\n\nthree");
    assert_str(rt_str_take_line(&rest), "one");
    assert_str(rt_str_take_line(&rest), "");
    assert_str(rt_str_take_line(&rest), "three");
    assert_int_equal(rest.len, 0);
}

TEST(a_buffer_takes_formatted_text_of_any_length)
{
    for (size_t len = 0; len < 300; len++) {
        rt_buf buf = {0};
        rt_buf_printf(&buf, "<%s", repeated("x", len));
        rt_buf_consume(&buf, 1);
        assert_str(rt_buf_finish(&buf, &arena), repeated("x", len));
    }
}

TEST(arrays_that_grow_side_by_side_keep_their_items)
{
    size_t *up = NULL, *down = NULL, up_count = 0, down_count = 0;
    for (size_t i = 0; i < 1000; i++) {
        *RT_PUSH(&arena, up, up_count) = i;
        *RT_PUSH(&arena, down, down_count) = 1000 - i;
    }
    for (size_t i = 0; i < 1000; i++)
        assert_true(up[i] == i && down[i] == 1000 - i);
}

static const char *hint_for(const char *wrong)
{
    static const char *const known[] = {"given", "expect", "outcomes", "editions"};
    rt_nearest nearest = {.wrong = rt_str_of(wrong)};
    for (size_t i = 0; i < RT_COUNT(known); i++)
        rt_nearest_offer(&nearest, rt_str_of(known[i]));
    return rt_nearest_hint(&nearest, &arena);
}

TEST(a_slip_gets_a_hint_and_another_word_gets_none)
{
    assert_string_equal(hint_for("gievn"), " (did you mean \"given\"?)");
    assert_contains(hint_for("EXPECT"), "expect");
    assert_contains(hint_for("outcome"), "outcomes");
    assert_string_equal(hint_for("banana"), "");
    assert_string_equal(hint_for(repeated("long", 100)), "");
}

TEST(a_part_is_found_wherever_it_is)
{
    for (int round = 0; round < 20000; round++) {
        char text[48] = "", part[8] = "";
        for (size_t i = 0, len = random_below(sizeof text); i < len; i++)
            text[i] = "ab\xe9"[random_below(3)];
        for (size_t i = 0, len = random_below(sizeof part); i < len; i++)
            part[i] = "ab\xe9"[random_below(3)];
        assert_int_equal(rt_str_contains(rt_str_of(text), rt_str_of(part)),
                         strstr(text, part) != NULL);
    }
}

RUN_TESTS(CASE(a_part_is_found_wherever_it_is),
          CASE(every_character_comes_back_and_no_surrogate_does),
          CASE(broken_utf8_ends_the_valid_start), CASE(lines_are_taken_one_by_one),
          CASE(a_buffer_takes_formatted_text_of_any_length),
          CASE(arrays_that_grow_side_by_side_keep_their_items),
          CASE(a_slip_gets_a_hint_and_another_word_gets_none))

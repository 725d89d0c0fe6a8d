#include "unit.h"

#include "store/delta.h"

/* Passes the text from one history to the other, and returns the delta that did it. */
static rt_str pass(rt_history *sender, rt_history *receiver, rt_str text)
{
    rt_buf out = {0};
    rt_buf_add(&sender->next, text);
    rt_delta_write(&out, sender, &arena);
    rt_str delta = rt_buf_finish(&out, &arena);
    REQUIRE(rt_delta_apply(delta, receiver, &arena), "refused: %s", delta.at);
    REQUIRE(rt_str_equal(rt_buf_str(&receiver->next), text), "%s is not %.*s", delta.at,
            RT_FMT(text));
    rt_history_advance(sender);
    rt_history_advance(receiver);
    return delta;
}

/* The delta of the last of these texts, which end with NULL. */
static rt_str last_delta(const char *const *texts)
{
    rt_history sender = {0}, receiver = {0};
    rt_str delta = {0};
    for (; *texts; texts++)
        delta = pass(&sender, &receiver, rt_str_of(*texts));
    rt_history_free(&sender);
    rt_history_free(&receiver);
    return delta;
}

#define DELTA(...) last_delta((const char *[]){__VA_ARGS__, NULL})

TEST(known_answers)
{
    const char *letters = "abcdefghijklmnopqrstuvwxyz", *digits = "01234567890123456789";
    assert_str(DELTA(letters, ""), "[]");
    assert_str(DELTA(letters, letters), "[26]");
    assert_str(DELTA(letters, digits, letters), "[-40,26]");
    assert_str(DELTA(letters, "abcdefghijklm\"opqrstuvwxyz"), "[13,\"\\\"\",12]");
    assert_str(DELTA("[100,200,10,300,400]", "[100,200,9,300,400]"), "[9,\"9\",-2,9]");
    assert_str(DELTA("[100,200,9,300,400]", "[100,200,10,300,400]"), "[9,\"10\",-1,9]");
}

TEST(a_copy_never_splits_a_character)
{
    assert_str(DELTA("abcdefghijkl\xc3\xa9mnopqrstuvwx", "abcdefghijkl\xc3\xa8mnopqrstuvwx"),
               "[12,\"\xc3\xa8\",12]");
    assert_str(DELTA("abcdefghijkl\xc3\xa9mnopqrstuvwx", "abcdefghijkl\xc4\xa9mnopqrstuvwx"),
               "[12,\"\xc4\xa9\",12]");
}

TEST(any_series_of_edits_is_carried)
{
    for (int round = 0; round < 200; round++) {
        rt_history sender = {0}, receiver = {0};
        rt_str pieces[300] = {{0}};
        size_t count = 1 + random_below(RT_COUNT(pieces));
        for (size_t step = 0; step < 12; step++) {
            for (size_t edits = step ? random_below(8) : 2 * count; edits; edits--)
                pieces[random_below(count)] = random_text();
            rt_buf text = {0};
            for (size_t i = 0, turn = random_below(4) ? 0 : random_below(count); i < count; i++)
                rt_buf_add(&text, pieces[(i + turn) % count]);
            pass(&sender, &receiver, rt_buf_finish(&text, &arena));
        }
        rt_history_free(&sender);
        rt_history_free(&receiver);
    }
}

TEST(copies_are_few_however_much_changes)
{
    const char *before = repeated("a field that stays, 1", 20000);
    const char *after = repeated("a field that stays, 2", 20000);
    assert_true(rt_json_parse(&arena, DELTA(before, after))->count <= 3 * 512 + 1);
}

TEST(a_damaged_delta_is_refused)
{
    static const char *const deltas[] = {"",
                                         "[",
                                         "[1.5]",
                                         "[null]",
                                         "[5]",
                                         "[-2,4]",
                                         "[-1,1]",
                                         "[4,1]",
                                         "[4] 4",
                                         "[-9223372036854775808,1]",
                                         "[9223372036854775807]"};
    static const char *const of_format_2[] = {"[50]", "[17]", "[-4]", "[-9223372036854775808]"};
    rt_history history = {0};
    rt_buf_puts(&history.next, "four");
    rt_history_advance(&history);
    assert_true(rt_delta_apply(RT_STR("[4]"), &history, &arena));
    for (size_t i = 0; i < RT_COUNT(deltas); i++)
        REQUIRE(!rt_delta_apply(rt_str_of(deltas[i]), &history, &arena), "took %s", deltas[i]);
    history.is_format_2 = true;
    assert_true(rt_delta_apply(RT_STR("[16]"), &history, &arena));
    for (size_t i = 0; i < RT_COUNT(of_format_2); i++)
        assert_false(rt_delta_apply(rt_str_of(of_format_2[i]), &history, &arena));
    rt_history_free(&history);
}

RUN_TESTS(CASE(known_answers), CASE(a_copy_never_splits_a_character),
          CASE(any_series_of_edits_is_carried), CASE(copies_are_few_however_much_changes),
          CASE(a_damaged_delta_is_refused))

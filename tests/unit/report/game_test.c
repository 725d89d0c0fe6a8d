/* What changed between two outcomes, and the log of a game that has only one side. */
#include "unit.h"

#include "model/changes.h"
#include "report/html/page.h"

TEST(values_have_changes_exactly_when_they_differ)
{
    for (int i = 0; i < 5000; i++) {
        const rt_value *a = random_value(3),
                       *b = i % 4 ? random_value(3) : rt_value_copy(&arena, a);
        rt_field_changes changes = rt_value_changes(&arena, a, b);
        assert_int_equal(changes.count == 0, rt_value_equal(a, b));
        RT_FOR_EACH (rt_field_change, change, changes)
            assert_false(rt_value_equal(change->values[RT_BEFORE], change->values[RT_AFTER]));
    }
}

TEST(a_change_is_named_by_its_path)
{
    rt_field_changes changes = rt_value_changes(&arena, json("{'a':1,'c':[1,{'d':2}],'e':0}"),
                                                json("{'b':[1],'c':[1,{'d':3},4],'e':0}"));
    rt_words paths = {0};
    RT_FOR_EACH (rt_field_change, change, changes)
        rt_words_add(&arena, &paths, change->path);
    assert_string_equal(rt_words_join(&arena, paths, " "), "a b c[1].d c[2]");
}

static const char *markup_of(const rt_game_picture *game)
{
    rt_buf out = {0};
    rt_page_game(&(rt_page){.out = &out, .arena = &arena}, game);
    return rt_buf_finish(&out, &arena).at;
}

TEST(one_side_has_one_column_and_no_difference)
{
    const rt_game_picture game = {.inputs = json("[{},{'move':'fall'}]"),
                                  .sides = {{.outcomes = json("[{'hp':3,'x':0},{'hp':-1,'x':0}]"),
                                             .notes = json("[[],['falls']]")}},
                                  .side_count = 1,
                                  .step = 1,
                                  .remark = "fails here"};
    const char *markup = markup_of(&game);
    assert_contains(markup, "<th colspan=2><i>1</i> move: fall <em>fails here</em>"
                            "<tr class=notes><td colspan=2><p>falls"
                            "<tr class=field><th>hp<td><b>-1</b></tbody>");
    assert_null(strstr(markup, "differs"));
}

TEST(steps_are_numbered_from_the_first_one)
{
    const rt_game_picture game = {.inputs = json("[{},{},{}]"),
                                  .sides = {{.outcomes = json("[{'hp':3},{'hp':2},{'hp':0}]")}},
                                  .side_count = 1,
                                  .step = 2,
                                  .first_step = 40,
                                  .remark = "fails here"};
    const char *markup = markup_of(&game);
    assert_contains(markup, "data-first=40 data-start=40");
    assert_contains(markup, ">step 40</text>");
    assert_contains(markup, "<i>42</i>  <em>fails here");
}

TEST(a_text_is_marked_where_it_differs)
{
    static const char *const rows[][3] = {
        {"heals for 12 points", "heals for 9 points", "heals for <mark>12</mark> points"},
        {"..k.....", "...k....", "..<mark>k.</mark>...."},
        {"the red dragon", "the dragon", "the <mark>red </mark>dragon"},
        {"a wizard: 🧙‍♂️", "a wizard: 🧙‍♀️",
         "a wizard: <mark>🧙‍♂️</mark>"},
        {"poisoned", "burning", "poisoned"},
        {"<b> and <i>", "<b> and <u>", "&lt;b&gt; and &lt;<mark>i</mark>&gt;"},
    };
    for (size_t i = 0; i < RT_COUNT(rows); i++) {
        rt_buf out = {0};
        rt_page_marked(&(rt_page){.out = &out, .arena = &arena}, rows[i][0], rows[i][1]);
        assert_string_equal(rt_buf_finish(&out, &arena).at, rows[i][2]);
    }
}

/* Outcomes come from engines, so they may have any shape, and another in each step. */
TEST(random_games_shade_exactly_the_steps_that_differ)
{
    for (int round = 0; round < 1000; round++) {
        rt_game_picture game = {.inputs = json("[{}]"), .side_count = 2, .remark = ""};
        const rt_value *values[2] = {random_value(3), random_value(3)};
        values[1] = round % 2 ? values[0] : values[1];
        for (int side = 0; side < 2; side++) {
            rt_value *outcome = rt_value_new(&arena, RT_MAP), *list = rt_value_new(&arena, RT_LIST);
            rt_map_put(&arena, outcome, RT_STR("a"), values[side]);
            rt_list_add(&arena, list, outcome);
            game.sides[side].outcomes = list;
        }
        REQUIRE(!strstr(markup_of(&game), "field differs") == rt_value_equal(values[0], values[1]),
                "%s and %s", rt_value_json(&arena, values[0]).at,
                rt_value_json(&arena, values[1]).at);
    }
}

RUN_TESTS(CASE(values_have_changes_exactly_when_they_differ), CASE(a_change_is_named_by_its_path),
          CASE(one_side_has_one_column_and_no_difference),
          CASE(steps_are_numbered_from_the_first_one), CASE(a_text_is_marked_where_it_differs),
          CASE(random_games_shade_exactly_the_steps_that_differ))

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

TEST(one_side_has_one_column_and_no_difference)
{
    const rt_game_picture game = {.inputs = json("[{},{'move':'fall'}]"),
                                  .sides = {{.outcomes = json("[{'hp':3,'x':0},{'hp':-1,'x':0}]"),
                                             .notes = json("[[],['falls']]")}},
                                  .side_count = 1,
                                  .step = 1,
                                  .remark = "fails here"};
    rt_buf out = {0};
    rt_page_game(&(rt_page){.out = &out, .arena = &arena}, &game);
    const char *markup = rt_buf_finish(&out, &arena).at;
    assert_contains(markup, "<th colspan=2><i>1</i> move: fall <em>fails here</em>"
                            "<tr class=notes><td colspan=2><p>falls"
                            "<tr class=field><th>hp<td><b>-1</b></tbody>");
    assert_null(strstr(markup, "differs"));
}

RUN_TESTS(CASE(values_have_changes_exactly_when_they_differ), CASE(a_change_is_named_by_its_path),
          CASE(one_side_has_one_column_and_no_difference))

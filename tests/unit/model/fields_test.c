/* Paths into outcomes, and filters over them. */
#include "unit.h"

#include "model/fields.h"

TEST(positions_and_numbered_keys_fold_away)
{
    static const char *const rows[][2] = {
        {"stacked[12].fate", "stacked[].fate"},
        {"grid[0][1]", "grid"},
        {"units.17.hp", "units.*.hp"},
        {"7[0].p2.3d", "*[].p2.3d"},
    };
    for (size_t i = 0; i < RT_COUNT(rows); i++) {
        rt_buf folded = {0};
        rt_path_fold(&folded, rt_str_of(rows[i][0]));
        assert_str(rt_buf_finish(&folded, &arena), rows[i][1]);
    }
}

TEST(a_field_covers_what_it_matches_and_all_below)
{
    static const char *const covering[] = {"units",       "units.hp", "units[].hp",
                                           "units[*].hp", "units[2]", "units[2].hp.now",
                                           "*.hp",        "un*"};
    static const char *const others[] = {"unit", "hp", "units[1].hp", "units.h", "units.hp.now.x"};
    for (size_t i = 0; i < RT_COUNT(covering); i++)
        REQUIRE(rt_field_covers(covering[i], RT_STR("units[2].hp.now")), "%s", covering[i]);
    for (size_t i = 0; i < RT_COUNT(others); i++)
        REQUIRE(!rt_field_covers(others[i], RT_STR("units[2].hp.now")), "%s", others[i]);
}

TEST(each_pair_of_brackets_is_matched_by_itself)
{
    static const struct {
        const char *field, *path;
        bool covers;
    } rows[] = {
        {"u[].a[1]", "u[3].a[1]", true},   {"u[].a[1]", "u[1].a[3]", false},
        {"u.a[1]", "u[3].a[1].x", true},   {"u[3].a.x", "u[3].a[1].x", true},
        {"grid[][1]", "grid[0][1]", true}, {"grid[][1]", "grid[1][0]", false},
        {"grid[1]", "grid[0][1]", false},  {"grid[1]", "grid[12]", false},
        {"*[1]", "grid[0][1]", true},      {"*1", "grid[1]", false},
        {"d?g?ts", "dégâts[0]", true},     {"a[b]", "a[b].c", true},
    };
    for (size_t i = 0; i < RT_COUNT(rows); i++)
        REQUIRE(rt_field_covers(rows[i].field, rt_str_of(rows[i].path)) == rows[i].covers,
                "%s on %s", rows[i].field, rows[i].path);
}

static const rt_value *kept(const char *only, const char *ignored)
{
    rt_field_filter filter = {rt_words_split(&arena, rt_str_of(only), ' '),
                              rt_words_split(&arena, rt_str_of(ignored), ' ')};
    return rt_fields_keep(&arena, json("{'t':9,'u':[{'hp':1,'id':5},{'hp':2,'id':6}]}"), &filter);
}

TEST(a_filter_keeps_what_is_wanted_and_not_ignored)
{
    assert_json(kept("t", ""), "{'t':9}");
    assert_json(kept("u.hp", ""), "{'u':[{'hp':1},{'hp':2}]}");
    assert_json(kept("", "u.id"), "{'t':9,'u':[{'hp':1},{'hp':2}]}");
    assert_json(kept("u", "u.hp"), "{'u':[{'id':5},{'id':6}]}");
    assert_json(kept("nothing", ""), "{}");
    assert_json(kept("", "*"), "{}");
}

RUN_TESTS(CASE(positions_and_numbered_keys_fold_away),
          CASE(a_field_covers_what_it_matches_and_all_below),
          CASE(each_pair_of_brackets_is_matched_by_itself),
          CASE(a_filter_keeps_what_is_wanted_and_not_ignored))

/* YAML: the core schema, anchors and merges, encodings, limits, and the flow writer. */
#include "unit.h"

static const rt_value *value_of(rt_str text)
{
    const rt_yaml *file = rt_yaml_parse(&arena, "t.yaml", text, &err);
    return file && file->document_count ? rt_node_value(&in, file->documents[0]) : NULL;
}

static void assert_values(const char *const rows[][2], size_t count)
{
    for (size_t i = 0; i < count; i++)
        assert_json(value_of(rt_str_of(rows[i][0])), rows[i][1]);
}

TEST(scalars_follow_the_core_schema)
{
    static const char *const rows[][2] = {
        {"[no, yes, on, Off, y, tRue, nULL]", "['no','yes','on','Off','y','tRue','nULL']"},
        {"[true, True, FALSE, null, NULL, ~, {a: }]",
         "[true,true,false,null,null,null,{'a':null}]"},
        {"[010, 0o10, 0x1F, +7, -0, 9223372036854775807]", "[10,8,31,7,0,9223372036854775807]"},
        {"[5.50, .5, 1., 1e3, -2.5E-1]", "[5.5,0.5,1,1000,-0.25]"},
        {"[1_000, 0b1, 0o8, -0x1, 1e, ., inf]", "['1_000','0b1','0o8','-0x1','1e','.','inf']"},
        {"- 1:30\n- 2020-01-02\n- |\n  5\n", "['1:30','2020-01-02','5\\n']"},
        {"['1', \"true\", !!str 2, !!int '3', '']", "['1','true','2',3,'']"},
        {"{010: a, true: b, ~: c}", "{'010':'a','true':'b','~':'c'}"},
        {"{\"a\":\"\\ud83c\\udfb2\\u0000\\\\ud83c\"}", "{'a':'🎲\\u0000\\\\ud83c'}"},
        {"{$literal: {$int: {$literal: 1}}}", "{'$int':{'$literal':1}}"},
    };
    assert_values(rows, RT_COUNT(rows));
}

TEST(own_keys_win_a_merge_and_then_the_earlier_map)
{
    static const char *const rows[][2] = {
        {"[&a {x: 1}, *a]", "[{'x':1},{'x':1}]"},
        {"{x: 1, <<: {x: 2, y: 2, z: 2}, y: 1}", "{'x':1,'y':1,'z':2}"},
        {"{<<: [{x: 1}, {x: 2, y: 2}]}", "{'x':1,'y':2}"},
        {"{<<: {m: {a: 1}}, m: {b: 2}}", "{'m':{'b':2}}"},
        {"{'<<': 1}", "{'<<':1}"},
    };
    assert_values(rows, RT_COUNT(rows));
}

TEST(an_error_has_its_place_and_its_cause)
{
    static const char *const rows[][2] = {
        {"a: 1\nb: 2\n'a': 3", "t.yaml:3:1: duplicate key \"a\"; it is also on line 1"},
        {"a:\n\tb: 1", "t.yaml:2:1: a tab"},
        {"é: “x”", "t.yaml:1:4: curly quotes"},
        {"a: 1\r\né: \xe9", "t.yaml:2:4: this is not UTF-8"},
        {"&a [*a]", "t.yaml:1:5: the alias *a"},
        {"a: &x 1\n---\nb: *x", "t.yaml:3:4: the alias *x"},
        {"<<: 1", "t.yaml:1:5: \"<<\" takes a map"},
        {"[1]: 2", "t.yaml:1:1: a key must be text"},
        {"a: !x 1", "t.yaml:1:4: the tag !x"},
        {"a: -.inf", "t.yaml:1:4: NaN and infinity"},
        {"a: 1e999", "t.yaml:1:4: the number 1e999 is too large"},
        {"a: 0x8000000000000000", "too large"},
        {"a: {$litreal: 1}", "t.yaml:1:5: unknown operator \"$litreal\" (did you mean"},
        {"a: {$int: [1, 2]}", "it belongs in a corpus"},
        {"{$literal: 1, b: 2}", "the only key"},
    };
    for (size_t i = 0; i < RT_COUNT(rows); i++) {
        REQUIRE(!value_of(rt_str_of(rows[i][0])), "accepted: %s", rows[i][0]);
        assert_contains(err.text, rows[i][1]);
    }
}

TEST(a_duplicate_is_found_in_a_map_of_any_size)
{
    const char *text = "";
    for (int count = 1; count < 40; count++) {
        text = rt_format(&arena, "%sk%d: 0\n", text, count);
        assert_non_null(value_of(rt_str_of(text)));
        assert_null(value_of(rt_str_of(rt_format(&arena, "%sk%d: 0\n", text, count))));
    }
}

TEST(empty_documents_are_left_out)
{
    const rt_yaml *file =
        rt_yaml_parse(&arena, "t", RT_STR("---\n---\na: 1\n---\nb: 2\n---"), &err);
    assert_true(file && file->document_count == 2);
    file = rt_yaml_parse(&arena, "t", RT_STR("\"\"\n---\n[]\n---\n!!map {}"), &err);
    assert_true(file && file->document_count == 3); /* each of these is a value */
}

TEST(every_encoding_gives_the_same_text)
{
    for (unsigned i = 0; i < 6; i++) {
        rt_buf bytes = {0};
        rt_encoding_encode((rt_encoding){i / 2, i % 2}, RT_STR("a: é🎲\r\n"), &bytes);
        assert_json(value_of(rt_buf_finish(&bytes, &arena)), "{'a':'é🎲'}");
    }
    assert_json(value_of(RT_STR("\xff\xfe[\0\xe9\0]\0")), "['é']");
    assert_null(value_of(RT_STR("\xff\xfe[\0]")));
    assert_contains(err.text, "broken UTF-16");
    assert_null(value_of(RT_STR("\xff\xfe\0\0[\0\0\0")));
    assert_contains(err.text, "UTF-32");
}

TEST(nesting_is_limited_through_aliases_too)
{
    assert_non_null(value_of(rt_str_of(nested_lists(RT_MAX_DEPTH))));
    assert_null(value_of(rt_str_of(nested_lists(RT_MAX_DEPTH + 1))));
    const char *deep = nested_lists(RT_MAX_DEPTH - 1);
    assert_non_null(value_of(rt_str_of(rt_format(&arena, "[&a %s, *a]", deep))));
    assert_null(value_of(rt_str_of(rt_format(&arena, "[&a %s, [*a]]", deep))));
    assert_contains(err.text, "nested deeper");
}

TEST(alias_expansion_is_limited)
{
    enum { ALIASES = 1024, NODE_BYTES = 8 };
    for (size_t over = 0; over < 2; over++) {
        const char *text = rt_format(
            &arena, "[&a %s%s]", repeated("x", RT_MAX_ALIAS_BYTES / ALIASES - NODE_BYTES + over),
            repeated(", *a", ALIASES));
        assert_int_equal(rt_yaml_parse(&arena, "t", rt_str_of(text), &err) == NULL, over);
    }
    assert_contains(err.text, "aliases expand");
}

TEST(random_values_come_back_through_the_flow_writer)
{
    for (int i = 0; i < 5000; i++, rt_arena_reset(&arena)) {
        rt_value *value = rt_value_new(&arena, RT_LIST);
        rt_list_add(&arena, value, random_value(3));
        rt_buf out = {0};
        rt_yaml_write(&out, value);
        rt_str text = rt_buf_finish(&out, &arena);
        REQUIRE(rt_value_equal(value, value_of(text)), "changed: %s\n%s", text.at, err.text);
    }
}

TEST(each_character_of_a_long_file_has_its_offset)
{
    static const char *const characters[] = {"a", "é", "€", "🎲"};
    size_t offsets[1025];
    rt_buf text = {0};
    for (size_t count = 0; count + 1 < RT_COUNT(offsets); count++) {
        offsets[count] = text.len;
        const rt_yaml *file = rt_yaml_decode(&arena, "t", rt_buf_str(&text), &err);
        for (size_t i = 0; i <= count + 300; i++)
            assert_int_equal(rt_yaml_offset(file, i), offsets[RT_MIN(i, count)]);
        rt_buf_puts(&text, characters[count * count / 7 % RT_COUNT(characters)]);
    }
    rt_buf_free(&text);
}

RUN_TESTS(CASE(each_character_of_a_long_file_has_its_offset), CASE(scalars_follow_the_core_schema),
          CASE(own_keys_win_a_merge_and_then_the_earlier_map),
          CASE(an_error_has_its_place_and_its_cause),
          CASE(a_duplicate_is_found_in_a_map_of_any_size), CASE(empty_documents_are_left_out),
          CASE(every_encoding_gives_the_same_text), CASE(nesting_is_limited_through_aliases_too),
          CASE(alias_expansion_is_limited), CASE(random_values_come_back_through_the_flow_writer))

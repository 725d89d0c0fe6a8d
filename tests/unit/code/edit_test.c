#include "unit.h"

#include "code/edit.h"
#include "code/names.h"
#include "os/files.h"

enum { MOST_RUNS = 6 };

/* A file as pieces that take turns: shared lines, and then old lines with those in their place. */
typedef struct {
    const char *shared[MOST_RUNS + 1], *runs[MOST_RUNS][2];
    size_t count;
} edited_text;

static size_t count_lines(const char *text)
{
    return rt_file_lines_of(&arena, rt_str_of(text)).count;
}

/* No two lines are alike, and they look like the headers of a patch. */
static const char *random_lines(size_t count)
{
    static const char *const starts[] = {"-- a", "++ b", "@@ -1 +1 @@", "diff --git ", " ", "x"};
    const char *text = "";
    while (count--)
        text = rt_format(&arena, "%s%s%llu\n", text, starts[random_below(RT_COUNT(starts))],
                         (unsigned long long)random_bits());
    return text;
}

static edited_text random_edit(void)
{
    edited_text edit = {.count = 1 + random_below(MOST_RUNS)};
    for (size_t i = 0; i <= edit.count; i++)
        edit.shared[i] = random_lines(random_below(3) + (i > 0 && i < edit.count));
    for (size_t i = 0; i < edit.count; i++) {
        edit.runs[i][RT_BEFORE] = random_lines(random_below(3));
        edit.runs[i][RT_AFTER] = random_lines(random_below(3) + !edit.runs[i][RT_BEFORE][0]);
    }
    return edit;
}

/* Up to the run `end`, with the old lines of the runs whose bit is set. */
static const char *text_of(const edited_text *edit, uint64_t undone, size_t end)
{
    const char *text = edit->shared[0];
    for (size_t i = 0; i < end; i++)
        text = rt_format(&arena, "%s%s%s", text, edit->runs[i][!(undone >> i & 1)],
                         edit->shared[i + 1]);
    return text;
}

static const char *patch_of(const edited_text *edit, const char *name)
{
    rt_buf patch = {0};
    rt_buf_printf(&patch, "--- a/%s\n+++ b/%s\n", name, name);
    for (size_t i = 0; i < edit->count; i++) {
        rt_buf_puts(&patch, "@@");
        for (int side = 0; side < 2; side++) {
            size_t count = count_lines(edit->runs[i][side]);
            rt_buf_printf(&patch, " %c%zu,%zu", "-+"[side],
                          count_lines(text_of(edit, side ? 0 : UINT64_MAX, i)) + (count > 0),
                          count);
        }
        rt_buf_puts(&patch, " @@\n");
        for (int side = 0; side < 2; side++) {
            const rt_file_lines lines = rt_file_lines_of(&arena, rt_str_of(edit->runs[i][side]));
            RT_FOR_EACH (rt_str, line, lines)
                rt_buf_printf(&patch, "%c%.*s\n", "-+"[side], RT_FMT(*line));
        }
    }
    return rt_buf_finish(&patch, &arena).at;
}

/* The patch has no context, so the rest of the file must come from the disk. */
static rt_code_edit load(const edited_text *text, const char *name)
{
    static rt_arena lasting;
    static const char *folder;
    folder = folder ? folder : rt_folder_scratch(&lasting, &err);
    const rt_project project = {.folder = folder};
    const rt_rule_files rules = rt_rule_files_of(&arena, &project);
    const char *path = rt_path_join(&arena, folder, "patch");
    rt_code_edit edit;
    REQUIRE(rt_file_write(path, rt_str_of(patch_of(text, name)), &err) &&
                rt_file_write(rt_path_join(&arena, folder, name),
                              rt_str_of(text_of(text, 0, text->count)), &err) &&
                rt_code_edit_from_patch(path, &rules, &edit, &err),
            "%s", err.text);
    return edit;
}

static const char *joined(rt_file_lines lines)
{
    const char *text = "";
    RT_FOR_EACH (rt_str, line, lines)
        text = rt_format(&arena, "%s%.*s\n", text, RT_FMT(*line));
    return text;
}

TEST(undoing_any_changes_gives_the_text_that_lacks_them)
{
    for (int round = 0; round < 200; round++) {
        const edited_text text = random_edit();
        rt_code_edit edit = load(&text, "rules.dat");
        assert_int_equal(edit.changes.count, text.count);
        assert_string_equal(joined(edit.files.at->patched.text[RT_BEFORE]),
                            text_of(&text, UINT64_MAX, text.count));
        for (uint64_t undone = 0, pass = 0; pass < 3; pass++) {
            size_t change = random_below(text.count);
            undone |= (uint64_t)1 << change;
            edit = rt_code_edit_undo(&arena, &edit, (rt_change_list){&change, 1});
            assert_string_equal(joined(edit.files.at->patched.text[RT_AFTER]),
                                text_of(&text, undone, text.count));
            for (size_t i = 0; i < text.count; i++)
                assert_int_equal(edit.changes.at[i].lines[RT_AFTER].first,
                                 count_lines(text_of(&text, undone, i)) + 1);
        }
    }
}

TEST(a_change_is_placed_and_named_by_what_encloses_it)
{
    static const struct {
        const char *file, *above, *line, *below, *place, *value;
    } cases[] = {{"a.js", "x.Items = {\n  blacksludge: {\n    onResidual(p) {\n      if (p) {\n",
                  "        hurt(p, 6);\n", "", "blacksludge.onResidual", "Black Sludge"},
                 {"a.py", "class FireBolt(Card):\n    def play(self):\n        cast(\n",
                  "            6,\n", "", "FireBolt.play", "fire-bolt"},
                 {"a.c",
                  "static int\nuse(int item)\n{\n    switch (item) {\n    case ITEM_HEX_RING:\n",
                  "        return 6;\n", "", "use", "hex ring"},
                 {"a.json", "[\n {\n", "  \"cost\": 6,\n", "  \"id\": \"Old Map\"\n }\n]\n",
                  "Old Map", "old_map"},
                 {"a.yaml", "- name: Imp\n", "  cost: 6\n", "- name: Orc\n", "Imp", "IMP"},
                 {"a.toml", "[ogre]\nhp = 1\n", "cost = 6\n", "", "ogre", "Ogre"},
                 {"a.csv", "id;cost\n", "Sea Hag;6\n", "", "Sea Hag", "seahag"}};
    for (size_t i = 0; i < RT_COUNT(cases); i++) {
        const edited_text text = {{cases[i].above, cases[i].below}, {{"", cases[i].line}}, 1};
        const rt_code_edit edit = load(&text, cases[i].file);
        const char *place = rt_outline_place(&arena, &edit.files.at->code[RT_AFTER],
                                             edit.changes.at->lines[RT_AFTER].first);
        assert_string_equal(place ? place : "", cases[i].place);
        rt_names names = rt_names_of(&arena, &edit);
        const rt_name_matches matches = rt_names_match(&names, &arena, rt_str_of(cases[i].value));
        bool is_named = false;
        RT_FOR_EACH (rt_name_match, match, matches)
            is_named |= match->part == 1 && rt_name_weight(match->name, 0) == RT_OWN_NAME;
        REQUIRE(is_named, "%s is not named", cases[i].value);
    }
}

RUN_TESTS(CASE(undoing_any_changes_gives_the_text_that_lacks_them),
          CASE(a_change_is_placed_and_named_by_what_encloses_it))

/* Paths, and files that appear whole or not at all. */
#include "unit.h"

#include "os/files.h"

#include <unistd.h>

TEST(paths_are_joined_and_parted)
{
    assert_string_equal(rt_path_join(&arena, "a", "b"), "a/b");
    assert_string_equal(rt_path_join(&arena, "/", "b"), "/b");
    assert_string_equal(rt_path_join(&arena, ".", "b"), "b");
    assert_string_equal(rt_path_join(&arena, "a", "/b"), "/b");
    assert_string_equal(rt_path_folder(&arena, "a/b/c"), "a/b");
    assert_string_equal(rt_path_folder(&arena, "/a"), "/");
    assert_string_equal(rt_path_folder(&arena, "a"), ".");
}

TEST(a_relative_path_goes_by_whole_names)
{
    assert_string_equal(rt_path_relative(&arena, "/a/b", "/a/b"), ".");
    assert_string_equal(rt_path_relative(&arena, "/a/b", "/a/b/c"), "c");
    assert_string_equal(rt_path_relative(&arena, "/a/b", "/a/bc/d"), "../bc/d");
    assert_string_equal(rt_path_relative(&arena, "/a/b", "/"), "../..");
}

static const char *scratch_folder(void)
{
    const char *folder = rt_folder_scratch(&arena, &err);
    REQUIRE(folder, "%s", err.text);
    return folder;
}

static bool is_yaml(const char *name)
{
    return strstr(name, ".yaml") != NULL;
}

static const char *found_in(const char *folder)
{
    rt_words paths = {0};
    assert_true(rt_folder_search(&arena, folder, is_yaml, &paths, &err));
    for (size_t i = 0; i < paths.count; i++)
        paths.at[i] += strlen(folder) + 1;
    return rt_words_join(&arena, paths, " ");
}

TEST(a_dropped_output_leaves_the_old_file_and_no_draft)
{
    const char *folder = scratch_folder(), *path = rt_path_join(&arena, folder, "a.yaml");
    assert_true(rt_file_write(path, RT_STR("old"), &err));
    rt_output *output = rt_output_open(path, &err);
    assert_non_null(output);
    assert_true(rt_output_write(output, RT_STR("newer"), &err));
    rt_output_discard(output);
    assert_string_equal(found_in(folder), "a.yaml");

    rt_buf text = {0};
    assert_true(rt_file_read(path, 3, &text, &err));
    assert_str(rt_buf_finish(&text, &arena), "old");
    assert_false(rt_file_read(path, 2, &text, &err));
    rt_buf_free(&text);
    assert_contains(err.text, "larger than the limit");
}

TEST(a_search_is_sorted_and_skips_hidden_names_and_loops)
{
    static const char *const names[] = {"z.yaml", "m/b.yaml", "a.yaml", "a.txt", ".git/c.yaml"};
    const char *folder = scratch_folder();
    for (size_t i = 0; i < RT_COUNT(names); i++) {
        const char *path = rt_path_join(&arena, folder, names[i]);
        assert_true(rt_folder_make(rt_path_folder(&arena, path), &err));
        assert_true(rt_file_write(path, RT_STR(""), &err));
    }
    assert_int_equal(symlink("..", rt_path_join(&arena, folder, "m/up")), 0);
    assert_string_equal(found_in(folder), "a.yaml m/b.yaml z.yaml");
}

RUN_TESTS(CASE(paths_are_joined_and_parted), CASE(a_relative_path_goes_by_whole_names),
          CASE(a_dropped_output_leaves_the_old_file_and_no_draft),
          CASE(a_search_is_sorted_and_skips_hidden_names_and_loops))

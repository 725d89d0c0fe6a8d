/* What is done with files and paths in the same way on every system. */
#include "os/files.h"

#include "os/system.h"

static bool is_slash(char c)
{
    return c == '/' || (RT_ON_WINDOWS && c == '\\');
}

static size_t drive_length(const char *path)
{
    return RT_ON_WINDOWS && path[0] && path[1] == ':' ? 2 : 0;
}

bool rt_path_is_absolute(const char *path)
{
    return is_slash(path[0]) || drive_length(path);
}

const char *rt_path_join(rt_arena *arena, const char *folder, const char *path)
{
    if (rt_path_is_absolute(path) || folder[0] == '\0' || strcmp(folder, ".") == 0)
        return rt_format(arena, "%s", path);
    return rt_format(arena, "%s%s%s", folder, is_slash(folder[strlen(folder) - 1]) ? "" : "/",
                     path);
}

const char *rt_path_name(const char *path)
{
    const char *name = path + drive_length(path);
    for (const char *at = name; *at; at++)
        name = is_slash(*at) ? at + 1 : name;
    return name;
}

const char *rt_path_folder(rt_arena *arena, const char *path)
{
    size_t len = (size_t)(rt_path_name(path) - path);
    bool is_root = len <= drive_length(path) + 1;
    return len ? rt_str_copy(arena, (rt_str){path, is_root ? len : len - 1}).at : ".";
}

const char *rt_path_relative(rt_arena *arena, const char *folder, const char *path)
{
    rt_words from = rt_words_split(arena, rt_str_of(folder), '/'), way = {0};
    rt_words to = rt_words_split(arena, rt_str_of(path), '/');
    size_t shared = 0;
    while (shared < from.count && shared < to.count && !strcmp(from.at[shared], to.at[shared]))
        shared++;
    if (RT_ON_WINDOWS && shared == 0)
        return path;
    for (size_t i = shared; i < from.count; i++)
        rt_words_add(arena, &way, "..");
    for (size_t i = shared; i < to.count; i++)
        rt_words_add(arena, &way, to.at[i]);
    return way.count ? rt_words_join(arena, way, "/") : ".";
}

const char *rt_path_for_shell(rt_arena *arena, const char *path)
{
    rt_buf text = {0};
    for (; *path; path++)
        rt_buf_putc(&text, (char)(RT_ON_WINDOWS && *path == '/' ? '\\' : *path));
    return rt_buf_finish(&text, arena).at;
}

bool rt_file_read(const char *path, size_t max_bytes, rt_buf *out, rt_error *err)
{
    rt_input *input = rt_input_open(path, err);
    bool ok = input != NULL;
    for (size_t start = out->len, before = SIZE_MAX; ok && out->len != before;) {
        before = out->len;
        ok = rt_input_read(input, out, err) &&
             (out->len - start <= max_bytes ||
              rt_bad_input(err, "%s: larger than the limit of %zu MiB; split it", path,
                           max_bytes >> 20));
    }
    rt_input_close(input);
    return ok;
}

bool rt_file_write(const char *path, rt_str bytes, rt_error *err)
{
    rt_output *output = rt_output_open(path, err);
    if (output && rt_output_write(output, bytes, err))
        return rt_output_finish(output, err);
    rt_output_discard(output);
    return false;
}

typedef struct {
    rt_arena *arena;
    bool (*wanted)(const char *name);
    rt_words *paths;
    rt_words visited; /* real paths, so that a link to a folder above does not loop */
} folder_search;

RT_MUST_USE static bool search_folder(folder_search *search, const char *folder, rt_error *err)
{
    rt_str real = rt_str_of(rt_path_real(search->arena, folder));
    if (rt_words_have(search->visited, real))
        return true;
    rt_words_add_once(search->arena, &search->visited, real);

    rt_words names = {0};
    if (!rt_folder_list(search->arena, folder, &names, err))
        return false;
    rt_words_sort(names);
    for (size_t i = 0; i < names.count; i++) {
        const char *path = rt_path_join(search->arena, folder, names.at[i]);
        if (rt_path_is_folder(path)) {
            if (!search_folder(search, path, err))
                return false;
        } else if (search->wanted(names.at[i])) {
            rt_words_add(search->arena, search->paths, path);
        }
    }
    return true;
}

bool rt_folder_search(rt_arena *arena, const char *folder, bool (*wanted)(const char *name),
                      rt_words *paths, rt_error *err)
{
    return search_folder(&(folder_search){arena, wanted, paths, {0}}, folder, err);
}

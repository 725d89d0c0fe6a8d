/* A game's files need not be UTF-8, so all of this goes by bytes. */
#include "code/file_lines.h"

#include "os/files.h"

rt_file_lines rt_file_lines_of(rt_arena *arena, rt_str text)
{
    rt_file_lines lines = {0};
    while (text.len)
        *RT_PUSH(arena, lines.at, lines.count) = rt_str_take_line(&text);
    return lines;
}

bool rt_file_lines_read(rt_arena *arena, const char *path, rt_file_lines *lines)
{
    rt_buf bytes = {0};
    rt_error unreadable;
    bool is_text = rt_file_size(path) <= RT_MAX_FILE_BYTES &&
                   rt_file_read(path, RT_MAX_FILE_BYTES, &bytes, &unreadable) &&
                   strlen(rt_buf_cstr(&bytes)) == bytes.len;
    if (is_text)
        *lines = rt_file_lines_of(arena, rt_str_copy(arena, rt_buf_str(&bytes)));
    rt_buf_free(&bytes);
    return is_text && lines->count <= RT_MAX_SOURCE_LINES;
}

static bool is_space(char c)
{
    return c == ' ' || c == '\t' || c == '\r';
}

rt_str rt_trim_end(rt_str text)
{
    while (text.len && is_space(text.at[text.len - 1]))
        text.len--;
    return text;
}

rt_str rt_trim(rt_str text)
{
    for (text = rt_trim_end(text); text.len && is_space(text.at[0]); text.len--)
        text.at++;
    return text;
}

rt_str rt_take_name(rt_str *rest)
{
    for (; rest->len && !rt_is_name_byte(rest->at[0]); rest->len--)
        rest->at++;
    rt_str name = {rest->at, 0};
    for (; rest->len && rt_is_name_byte(rest->at[0]); rest->len--, name.len++)
        rest->at++;
    return name;
}

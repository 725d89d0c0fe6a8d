/* Each process reports a file anew, so what is told of it only ever adds up. */
#include "engine/watch.h"

#include "core/lookup.h"
#include "os/files.h"

#include <inttypes.h>

rt_watched_file *rt_watch_add(rt_watch *watch, const char *name)
{
    rt_watched_file *file = RT_APPEND(watch->arena, watch->files);
    file->name = name;
    return file;
}

const rt_function *rt_function_at(const rt_watched_file *file, uint32_t line)
{
    const rt_function *innermost = NULL;
    RT_FOR_EACH (rt_function, function, file->functions)
        if (rt_range_has(function->lines, line) &&
            (!innermost || function->lines.count < innermost->lines.count))
            innermost = function;
    return innermost;
}

static void write_entry(rt_buf *out, const rt_watched_file *file)
{
    rt_buf_puts(out, "{\"file\":");
    rt_json_write_text(out, rt_str_of(file->name));
    rt_buf_puts(out, file->is_whole ? ",\"all\":true,\"lines\":[" : ",\"lines\":[");
    RT_FOR_EACH (rt_line_range, range, file->ranges)
        rt_buf_printf(out, "%s[%" PRIu32 ",%" PRIu32 "]", range == file->ranges.at ? "" : ",",
                      range->first, rt_range_end(*range) - 1);
    rt_buf_puts(out, "]}");
}

bool rt_watch_install(const rt_watch *watch, rt_command *command, rt_error *err)
{
    rt_arena *arena = watch->arena;
    const char *folder = rt_folder_scratch(arena, err);
    if (!folder)
        return false;
    const char *path = rt_path_join(arena, folder, "watch.json");
    rt_words environment = {0};
    for (size_t i = 0; i < command->environment.count; i++) /* other commands share that list */
        rt_words_add(arena, &environment, command->environment.at[i]);
    rt_words_add(arena, &environment, rt_format(arena, "RULETRACE_WATCH=%s", path));
    command->environment = environment;

    rt_buf text = {0};
    rt_buf_putc(&text, '[');
    RT_FOR_EACH (rt_watched_file, file, watch->files) {
        rt_buf_puts(&text, file == watch->files.at ? "" : ",");
        write_entry(&text, file);
    }
    rt_buf_putc(&text, ']');
    bool ok = rt_file_write(path, rt_buf_str(&text), err);
    rt_buf_free(&text);
    return ok;
}

static bool is_line(rt_json *json, int64_t line)
{
    return (line >= 1 && line <= RT_MAX_SOURCE_LINES) ||
           rt_json_fail(json, "a line's number must be from 1 to the limit of %d",
                        RT_MAX_SOURCE_LINES);
}

static rt_watched_file *file_at(const rt_watch *watch, rt_json *json, int64_t index)
{
    if ((uint64_t)index < watch->files.count)
        return &watch->files.at[index];
    rt_json_fail(json, "RULETRACE_WATCH has no entry %" PRId64, index);
    return NULL;
}

static void mark(rt_watch *watch, rt_watched_file *file, int64_t line, int as)
{
    while (file->marks.count <= (size_t)line)
        RT_APPEND(watch->arena, file->marks);
    file->marks.at[line] |= (uint8_t)(as | RT_LINE_HAS_CODE);
}

static int64_t next_int(rt_json *json)
{
    if (!rt_json_next_item(json))
        rt_json_fail(json, "\"lines\" must be a list of [step, entry, line, ...]");
    return rt_json_int(json);
}

rt_line_hits rt_watch_read_lines(rt_watch *watch, rt_json *json)
{
    rt_line_hits hits = {0};
    for (rt_json_open(json, '['); rt_json_next_item(json) && rt_json_open(json, '[');) {
        int64_t step = next_int(json), index = next_int(json);
        rt_watched_file *file = file_at(watch, json, index);
        if (step < 0 || step > RT_MAX_STEPS)
            rt_json_fail(json, "\"lines\" names a step that there is not");
        while (file && rt_json_next_item(json)) {
            int64_t line = rt_json_int(json);
            if (!is_line(json, line))
                break;
            mark(watch, file, line, RT_LINE_RAN);
            *RT_PUSH(json->arena, hits.at, hits.count) =
                (rt_line_hit){(uint32_t)step, (uint32_t)index, (uint32_t)line};
        }
    }
    return hits;
}

static int64_t int_of(const rt_value *value)
{
    return rt_value_is(value, RT_INT) ? value->integer : -1;
}

static void add_function(rt_watch *watch, rt_json *json, rt_watched_file *file, size_t earlier,
                         const rt_value *told, size_t at)
{
    rt_str name = rt_value_str(rt_item(told, 0));
    int64_t first = int_of(rt_item(told, 1)), last = int_of(rt_item(told, 2));
    if (!is_line(json, first) || !is_line(json, last))
        return;
    const rt_line_range lines = {(uint32_t)first, (uint32_t)RT_MAX(last - first + 1, 1)};
    for (size_t i = 0; i < earlier; i++) { /* a repeated report has it in the same place */
        const rt_function *known = &file->functions.at[(at + i) % earlier];
        if (known->lines.first == lines.first && known->lines.count == lines.count &&
            rt_str_is(name, known->name))
            return;
    }
    *RT_PUSH(watch->arena, file->functions.at, file->functions.count) =
        (rt_function){rt_str_copy(watch->arena, name).at, lines};
}

void rt_watch_read_code(rt_watch *watch, rt_json *json)
{
    RT_EACH (told, rt_json_value(json)) {
        rt_watched_file *file = file_at(watch, json, int_of(rt_get(told, "file")));
        rt_str path = rt_get_str(told, "path");
        if (!file || (path.len == 0 && !rt_json_fail(json, "an item of \"code\" has no \"path\"")))
            return;
        if (!file->path)
            file->path = rt_str_copy(watch->arena, path).at;
        file->is_ambiguous |= !rt_str_is(path, file->path);
        size_t earlier = file->functions.count;
        RT_EACH (function, rt_get(told, "functions"))
            add_function(watch, json, file, earlier, function, function_at);
        RT_EACH (line, rt_get(told, "lines"))
            if (is_line(json, int_of(line)))
                mark(watch, file, line->integer, RT_LINE_HAS_CODE);
        RT_EACH (line, rt_get(told, "loading"))
            if (is_line(json, int_of(line)))
                mark(watch, file, line->integer, RT_LINE_RAN_LOADING);
        watch->reports++;
    }
}

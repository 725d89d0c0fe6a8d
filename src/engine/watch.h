/* What an engine is asked to watch of its own code, and what its processes have told of that.
 * docs/protocol.md has the messages. */
#ifndef RT_ENGINE_WATCH_H
#define RT_ENGINE_WATCH_H

#include "core/json.h"
#include "model/lines.h"
#include "os/process.h"

typedef struct {
    const char *name;
    rt_line_range lines;
} rt_function;

enum { RT_LINE_HAS_CODE = 1, RT_LINE_RAN_LOADING = 2, RT_LINE_RAN = 4 };

typedef struct {
    const char *name;               /* an absolute path, or the end of one */
    RT_ARRAY(rt_line_range) ranges; /* whose functions are watched */
    bool is_whole;                  /* so are all others, until each line has run once */

    /* The engine tells the rest. */
    const char *path;  /* NULL until the file is loaded */
    bool is_ambiguous; /* several files have that name, so its lines mean nothing */
    RT_ARRAY(rt_function) functions;
    RT_ARRAY(uint8_t) marks; /* for each line, from 0 */
} rt_watched_file;

/* Start with its arena, and add the files before the engine starts. */
typedef struct {
    rt_arena *arena;
    RT_ARRAY(rt_watched_file) files;
    int64_t reports; /* of loaded files, so far */
} rt_watch;

/* The name is borrowed. The file may move when the next is added. */
rt_watched_file *rt_watch_add(rt_watch *watch, const char *name);

static inline bool rt_line_is(const rt_watched_file *file, uint32_t line, int mark)
{
    return line < file->marks.count && file->marks.at[line] & mark;
}

/* The innermost that spans the line, or NULL. */
const rt_function *rt_function_at(const rt_watched_file *file, uint32_t line);

/* Writes the list to a temporary file, and names that in the command's environment. */
RT_MUST_USE bool rt_watch_install(const rt_watch *watch, rt_command *command, rt_error *err);

/* These read a reply's `lines`, into the reader's arena, and its `code`. */
rt_line_hits rt_watch_read_lines(rt_watch *watch, rt_json *json);
void rt_watch_read_code(rt_watch *watch, rt_json *json);

#endif

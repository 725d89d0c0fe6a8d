/* Reading a file or a pipe line by line, as UTF-8 however it was saved. */
#ifndef RT_ARCHIVE_LINES_H
#define RT_ARCHIVE_LINES_H

#include "input/encoding.h"
#include "os/files.h"

/* Start with `{.input = input, .path = its name for messages}`. */
typedef struct {
    rt_input *input;
    const char *path;
    int64_t number; /* of the last line, from 1 */
    rt_buf bytes, text;
    size_t taken, searched;
    rt_encoding encoding;
    bool has_begun, has_ended;
} rt_lines;

/* The next line that is not blank. It lasts until the next call, and its `at` is NULL at the end.
 */
RT_MUST_USE bool rt_lines_next(rt_lines *lines, rt_str *line, rt_error *err);
void rt_lines_free(rt_lines *lines);

#endif

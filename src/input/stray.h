/* Files in a folder of cases or scenarios that are not read, though someone may think they are. */
#ifndef RT_INPUT_STRAY_H
#define RT_INPUT_STRAY_H

#include "core/error.h"

/* Appends the first bytes of a file: enough to tell what it is. A pipe or a device gives none. */
RT_MUST_USE bool rt_file_read_start(const char *path, rt_buf *start, rt_error *err);

/* Fails for a spreadsheet, or a table under another name, which would make no sense as YAML. */
RT_MUST_USE bool rt_stray_check(rt_arena *arena, const char *path, rt_str bytes, rt_error *err);

/* NULL, or why a file that starts with these bytes is not read, and what to do. */
const char *rt_stray_advice(rt_arena *arena, const char *path, rt_str start);

#endif

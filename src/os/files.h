/* Files and paths. Returned paths live in the arena. */
#ifndef RT_OS_FILES_H
#define RT_OS_FILES_H

#include "core/error.h"
#include "core/words.h"

bool rt_path_exists(const char *path);
bool rt_path_is_folder(const char *path);

/* `path` as seen from the current folder, if it is written as seen from `folder`. */
const char *rt_path_join(rt_arena *arena, const char *folder, const char *path);
const char *rt_path_folder(rt_arena *arena, const char *path);

/* Absolute, with links resolved. NULL if there is nothing there. */
const char *rt_path_real(rt_arena *arena, const char *path);

/* The way from `folder` to `path`. Both are absolute, with links resolved. */
const char *rt_path_relative(rt_arena *arena, const char *folder, const char *path);

/* Appends the file to `out`. More than `max_bytes` is an error. */
bool rt_file_read(const char *path, size_t max_bytes, rt_buf *out, rt_error *err);

/* A file that appears whole or not at all: it is written beside its place, then renamed. A device
 * or a pipe, and "-" for standard output, are written directly. */
typedef struct {
    int fd;
    const char *path, *draft; /* `draft` is NULL when writing directly */
    rt_arena arena;
} rt_output;

bool rt_output_open(rt_output *output, const char *path, rt_error *err);
bool rt_output_write(rt_output *output, rt_str bytes, rt_error *err);

/* Puts the file in place if `keep` is true, and otherwise drops it and returns false. */
bool rt_output_close(rt_output *output, bool keep, rt_error *err);

/* All three at once. */
bool rt_file_write(const char *path, rt_str bytes, rt_error *err);

/* Makes the folder and any above it. */
bool rt_folder_make(const char *path, rt_error *err);

/* Adds the files below `folder` whose names `wanted` accepts, sorted by path. Names that start
 * with a dot are passed over. */
bool rt_folder_search(rt_arena *arena, const char *folder, bool (*wanted)(const char *name),
                      rt_words *paths, rt_error *err);

/* Makes a private folder for temporary files. It is removed when the program ends, however. */
const char *rt_folder_scratch(rt_arena *arena, rt_error *err);

#endif

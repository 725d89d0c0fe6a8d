/* Files and paths. Returned paths live in the arena. No child process inherits an open file.
 *
 * Paths are UTF-8. On Windows they may have either slash, and those that we make have "/". */
#ifndef RT_OS_FILES_H
#define RT_OS_FILES_H

#include "core/error.h"
#include "core/words.h"

#include <stdio.h>

bool rt_path_exists(const char *path);
/* The same, except that a link to nothing counts too. */
bool rt_path_is_taken(const char *path);
bool rt_path_is_folder(const char *path);
bool rt_path_is_absolute(const char *path);
/* Whether both exist and are one file, by whatever links. */
bool rt_path_is_same_file(const char *a, const char *b);
/* Negative if there is no such file. */
int64_t rt_file_size(const char *path);

/* `path` as seen from the current folder, if it is written as seen from `folder`. */
const char *rt_path_join(rt_arena *arena, const char *folder, const char *path);
const char *rt_path_folder(rt_arena *arena, const char *path);
/* The last part, which points into `path`. */
const char *rt_path_name(const char *path);
/* Absolute, with links resolved. NULL if there is nothing there. */
const char *rt_path_real(rt_arena *arena, const char *path);
/* The way from `folder` to `path`. Both are absolute, with links resolved. To another drive it is
 * `path`. */
const char *rt_path_relative(rt_arena *arena, const char *folder, const char *path);
/* With backslashes on Windows, where a command of cmd.exe takes "/" for the start of an option. */
const char *rt_path_for_shell(rt_arena *arena, const char *path);

/* A file or a pipe that is being read. Its path is borrowed. */
typedef struct rt_input rt_input;

RT_MUST_USE rt_input *rt_input_open(const char *path, rt_error *err);
RT_MUST_USE rt_input *rt_input_open_standard(rt_error *err);
/* Appends some bytes to `into`, and none only at the end. */
RT_MUST_USE bool rt_input_read(rt_input *input, rt_buf *into, rt_error *err);
/* Accepts NULL. */
void rt_input_close(rt_input *input);

/* Appends a whole file to `out`. More than `max_bytes` is an error. */
RT_MUST_USE bool rt_file_read(const char *path, size_t max_bytes, rt_buf *out, rt_error *err);

/* A file that appears whole or not at all: it is written beside its place, then renamed. A device
 * or a pipe, and "-" for standard output, are written directly. Its path is borrowed. */
typedef struct rt_output rt_output;

RT_MUST_USE rt_output *rt_output_open(const char *path, rt_error *err);
RT_MUST_USE bool rt_output_write(rt_output *output, rt_str bytes, rt_error *err);
/* Each of these frees the output. The first puts the file in place. The second leaves that place
 * as it was, and accepts NULL. */
RT_MUST_USE bool rt_output_finish(rt_output *output, rt_error *err);
void rt_output_discard(rt_output *output);

/* Opens, writes and finishes. */
RT_MUST_USE bool rt_file_write(const char *path, rt_str bytes, rt_error *err);

/* A file with no name, to write and read back. It is gone after fclose(). */
RT_MUST_USE FILE *rt_file_temporary(rt_error *err);

/* Makes the folder and any above it. */
RT_MUST_USE bool rt_folder_make(const char *path, rt_error *err);
/* Adds the names in a folder that do not start with a dot, in no fixed order. */
RT_MUST_USE bool rt_folder_list(rt_arena *arena, const char *folder, rt_words *names,
                                rt_error *err);
/* Adds the files below `folder` whose names `wanted` accepts, sorted by path. */
RT_MUST_USE bool rt_folder_search(rt_arena *arena, const char *folder,
                                  bool (*wanted)(const char *name), rt_words *paths, rt_error *err);
/* Makes a private folder for temporary files. It is removed when the program ends, however. */
RT_MUST_USE const char *rt_folder_scratch(rt_arena *arena, rt_error *err);

#endif

/* Finding files: those that a PATH stands for, and those installed beside the program. */
#ifndef RT_INPUT_PATHS_H
#define RT_INPUT_PATHS_H

#include "input/node.h"

/* The shell command for "RULE" or "RULE@EDITION". NULL if no such rule is installed. */
RT_MUST_USE const char *rt_reference_command(rt_arena *arena, const char *reference, rt_error *err);

/* Whether a real path is among the installed files, whose place differs from machine to machine. */
bool rt_path_is_reference(rt_arena *arena, const char *real_path);

typedef struct {
    const rt_yaml **at;
    size_t count;
    rt_words notes; /* on files in their folders that look meant for us, and were not read */
} rt_yaml_files;

/* Reads a table or YAML, whichever the path's ending says. */
RT_MUST_USE const rt_yaml *rt_file_parse(rt_arena *arena, const char *path, rt_str bytes,
                                         rt_error *err);

/* Loads each PATH: a file, a folder, or ref:RULE, which is looked for among the installed files of
 * that kind: "golden" or "corpus". A file that is reached twice is loaded once. */
RT_MUST_USE bool rt_paths_load(rt_reading *in, rt_words paths, const char *kind,
                               rt_yaml_files *files);

#endif

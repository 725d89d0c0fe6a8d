/* Reading a unified diff, as git and `diff -u` write it. All lives in the arena, and points into
 * the patch's text. A pair is indexed by RT_BEFORE and RT_AFTER. */
#ifndef RT_CODE_PATCH_H
#define RT_CODE_PATCH_H

#include "code/file_lines.h"
#include "model/compare.h"

/* Lines that were removed, and those that were added in their place. */
typedef struct {
    rt_line_range lines[2];
} rt_edited_run;

typedef struct {
    const char *names[2]; /* less a/ and b/, or the like; NULL on a side that lacks the file */
    const char *new_path; /* as the patch spells it, or NULL */
    rt_file_lines text[2];
    RT_ARRAY(rt_edited_run) runs; /* in order */
    bool is_opaque;               /* it has changed, but the patch does not show how */
} rt_patched_file;

typedef RT_ARRAY(rt_patched_file) rt_patch;

static inline const char *rt_patched_name(const rt_patched_file *file)
{
    return file->names[file->names[RT_AFTER] ? RT_AFTER : RT_BEFORE];
}

/* Adds the files. `path` is for errors. Past RT_MAX_SOURCE_LINES, a file is opaque. */
RT_MUST_USE bool rt_patch_parse(rt_arena *arena, const char *path, rt_str text, rt_patch *patch,
                                rt_error *err);
RT_MUST_USE bool rt_patch_load(rt_arena *arena, const char *path, rt_patch *patch, rt_error *err);

/* Adds a file that only the new side has. */
void rt_patch_add_new_file(rt_arena *arena, rt_patch *patch, const char *name, rt_file_lines lines);

/* Whether these lines have all that the patch shows of a side. */
bool rt_patched_file_fits(const rt_patched_file *file, int side, rt_file_lines lines);

/* Takes the lines that the patch does not show, from the new side's whole text, which fits. */
void rt_patched_file_complete(rt_arena *arena, rt_patched_file *file, rt_file_lines whole);

#endif

/* An edit: the changes between the old side's code and the new side's. A change is one run of
 * edited lines, in a file that holds rules, of which some line is more than a comment. All lives in
 * the arena. A pair is indexed by RT_BEFORE and RT_AFTER. */
#ifndef RT_CODE_EDIT_H
#define RT_CODE_EDIT_H

#include "code/outline.h"
#include "code/patch.h"
#include "code/rule_files.h"
#include "git/repository.h"

typedef struct {
    rt_patched_file patched;
    rt_outline code[2]; /* less comments */
    const char *path;   /* where the user has the new side's file, or would have it */
} rt_edited_file;

typedef struct {
    size_t file;
    rt_line_range lines[2]; /* from the first whose code differs to the last; one may be empty */
    rt_edited_run run;      /* with the comments around those */
    bool is_undone;         /* the new side now has the old lines, so this is no change */
} rt_code_change;

typedef struct {
    RT_ARRAY(rt_edited_file) files;
    RT_ARRAY(rt_code_change) changes; /* by file, and then by line */
    bool is_partial; /* a file that changed is left out, as it should hold no rules */
} rt_code_edit;

/* Some changes of an edit, by their index. */
typedef RT_ARRAY(size_t) rt_change_list;
bool rt_change_list_has(rt_change_list list, size_t change);

/* The side whose lines stand for a change: the old one only for a deletion. */
static inline int rt_change_side(const rt_code_change *change)
{
    return change->lines[RT_AFTER].count || !change->lines[RT_BEFORE].count ? RT_AFTER : RT_BEFORE;
}

/* Between two commits, by their full ids. A NULL `new` stands for the work tree. */
RT_MUST_USE bool rt_code_edit_from_git(const rt_git *git, const char *old, const char *new,
                                       const rt_rule_files *rules, rt_code_edit *edit,
                                       rt_error *err);

/* The rest of each file is taken from the disk, if it is found there. */
RT_MUST_USE bool rt_code_edit_from_patch(const char *path, const rt_rule_files *rules,
                                         rt_code_edit *edit, rt_error *err);

/* Whether a file on the disk has what the edit shows of a side. If the edit has only a part of the
 * new side's text, it then takes the rest. */
bool rt_code_edit_check_file(rt_arena *arena, rt_edited_file *file, int side, const char *path);

/* Only one of which the edit has the lines can be. */
bool rt_change_can_be_undone(const rt_code_edit *edit, size_t change);

/* A copy with these changes undone as well. The others keep their index, and their lines move. */
rt_code_edit rt_code_edit_undo(rt_arena *arena, const rt_code_edit *edit, rt_change_list undone);

#endif

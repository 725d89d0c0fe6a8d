/* Which files hold the game's rules: those that the project's `sources` name, or else all but prose
 * and ruletrace's own. Paths are absolute, with links resolved. All lives in the arena. */
#ifndef RT_CODE_RULE_FILES_H
#define RT_CODE_RULE_FILES_H

#include "input/project.h"

typedef struct {
    rt_arena *arena;
    const rt_project *project;
    rt_words named, own; /* globs */
} rt_rule_files;

rt_rule_files rt_rule_files_of(rt_arena *arena, const rt_project *project);

/* Sets aside a file that a command reads or writes, or a folder of cases or corpora. The path is as
 * the user gave it. */
void rt_rule_files_leave_out(rt_rule_files *self, const char *path);

typedef enum {
    RT_HOLDS_RULES,
    RT_HOLDS_NO_RULES,
    RT_NOT_IN_SOURCES, /* it might hold rules, but the project says that it does not */
} rt_file_role;

rt_file_role rt_rule_files_judge(const rt_rule_files *self, const char *path);

/* Whether it is below a folder such as node_modules. The path is from the top of the repository. */
bool rt_path_is_in_package(rt_arena *arena, const char *path);

/* Adds those that are on the disk, in a fixed order. Without `sources`, that leaves out what git
 * ignores, and installed packages. Fails if one of `sources` matches no file. */
RT_MUST_USE bool rt_rule_files_list(const rt_rule_files *self, rt_words *paths, rt_error *err);

#endif

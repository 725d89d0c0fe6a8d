/* Whether what the user has built may be out of date. */
#ifndef RT_GIT_WORK_TREE_H
#define RT_GIT_WORK_TREE_H

#include "git/repository.h"

/* Adds the files that differ from the commit with this full id, and were written after a built file
 * that the command names. The paths are absolute. */
RT_MUST_USE bool rt_git_newer_changes(const rt_git *git, const char *id, const rt_command *command,
                                      rt_words *paths, rt_error *err);

#endif

/* Keeping a command in a checkout from loading code from the work tree, which would make every
 * revision behave like the newest. */
#ifndef RT_GIT_REDIRECT_H
#define RT_GIT_REDIRECT_H

#include "git/redirection.h"

/* Writes what the redirection needs into a checkout's scratch folder. */
RT_MUST_USE bool rt_redirect_prepare(rt_arena *arena, const char *scratch, rt_error *err);

/* Adds the changes that lead search paths, output folders and Python's editable installations
 * from the work tree to the target. */
RT_MUST_USE bool rt_redirect(const rt_redirection *how, rt_arena *arena, rt_words *environment,
                             rt_error *err);

#endif

/* The commit that the user stands on, to keep with what they store. */
#ifndef RT_GIT_COMMIT_H
#define RT_GIT_COMMIT_H

#include "core/memory.h"

/* Its id, in the arena. NULL unless git is there and `folder`, or with NULL the current one, is in
 * a work tree. */
const char *rt_current_commit(rt_arena *arena, const char *folder);

#endif

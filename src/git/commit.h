/* The commit that the user stands on, to keep with what they store. */
#ifndef RT_GIT_COMMIT_H
#define RT_GIT_COMMIT_H

#include "core/doc.h"

/* Adds "commit", if git is there and `folder`, or with NULL the current one, is in a work tree. */
void rt_note_commit(rt_doc doc, const char *folder);

#endif

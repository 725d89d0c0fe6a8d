/* Taking the comments out of a file, whose language is known by the ending of its name. */
#ifndef RT_CODE_COMMENTS_H
#define RT_CODE_COMMENTS_H

#include "code/file_lines.h"

/* Each line less its comments and the space at its end, in the arena or the text. One is empty only
 * if it surely has no effect: within a string, or in an unknown language, a blank one is "\n". */
rt_file_lines rt_strip_comments(rt_arena *arena, const char *name, rt_file_lines text);

#endif

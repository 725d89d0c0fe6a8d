/* What the program learns of its surroundings, and its standard streams. */
#ifndef RT_OS_SYSTEM_H
#define RT_OS_SYSTEM_H

#include "core/error.h"
#include "core/words.h"

#ifdef _WIN32
enum { RT_ON_WINDOWS = true, RT_PATH_LIST_SEPARATOR = ';' };
#else
enum { RT_ON_WINDOWS = false, RT_PATH_LIST_SEPARATOR = ':' };
#endif

/* Once, before any other call into os/, with what main() was given. Returns the arguments after the
 * program's name, which last as long as the program. */
rt_words rt_system_setup(int argc, char **argv);
/* Ends the program with no clean-up of its own. Child processes still end with it. */
_Noreturn void rt_system_exit(int status);

/* NULL if the variable is not set. The text lasts as long as the program. */
const char *rt_environment(const char *name);
/* The program's own file, with links resolved as far as it can be found. */
const char *rt_program_path(rt_arena *arena);
int64_t rt_program_id(void);
/* The cores that the program may use: at least 1. */
int64_t rt_core_count(void);
/* Up to 256 bytes that nobody can foretell. */
RT_MUST_USE bool rt_system_random(unsigned char *bytes, size_t count, rt_error *err);

typedef enum { RT_STANDARD_OUTPUT, RT_STANDARD_ERROR } rt_stream;

/* Whether the stream leads to a terminal that understands escape sequences. */
bool rt_stream_is_terminal(rt_stream stream);
/* Whether such a terminal would show UTF-8. */
bool rt_terminal_has_unicode(void);
RT_MUST_USE bool rt_stream_write(rt_stream stream, rt_str bytes, rt_error *err);

#endif

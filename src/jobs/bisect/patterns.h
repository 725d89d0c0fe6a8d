/* Comparing behaviours field by field, in one pass over their files. */
#ifndef RT_JOBS_BISECT_PATTERNS_H
#define RT_JOBS_BISECT_PATTERNS_H

#include "jobs/bisect/search.h"

/* Adds the patterns of the fields in which the first two of these files differ. */
RT_MUST_USE bool rt_patterns_read(const char *baseline, rt_words paths, rt_arena *arena,
                                  rt_patterns *patterns, rt_error *err);

#endif

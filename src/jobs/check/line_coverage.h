/* Which lines and functions of the rules ran in a check, over all its engines. */
#ifndef RT_JOBS_CHECK_LINE_COVERAGE_H
#define RT_JOBS_CHECK_LINE_COVERAGE_H

#include "core/schema.h"
#include "engine/watch.h"

typedef struct {
    const char *name;
    int64_t line, last_line;
    bool ran;
} rt_function_coverage;

typedef struct {
    const char *file;                         /* from the current folder */
    int64_t lines, lines_run;                 /* of those with code */
    RT_ARRAY(rt_function_coverage) functions; /* in the order of their lines */
    const rt_watched_file *watched;           /* NULL in a stored result */
} rt_file_coverage;

typedef struct {
    rt_words engines; /* that told lines */
    RT_ARRAY(rt_file_coverage) files;
    rt_words never_loaded;
    rt_words without_lines; /* loaded, but as data, or with no function that could be watched */
} rt_line_coverage;

extern const rt_schema rt_line_coverage_schema;

/* Its `engines` are left empty. It lives in the watch's arena. */
rt_line_coverage rt_line_coverage_of(const rt_watch *watch);

/* Code that ran only while its file was loaded has still run. */
static inline bool rt_line_has_run(const rt_watched_file *file, uint32_t line)
{
    return rt_line_is(file, line, RT_LINE_RAN | RT_LINE_RAN_LOADING);
}

#endif

/* A result of check, replay or diff as a flat list of tests, which is how CI systems see it. */
#ifndef RT_REPORT_FINDINGS_H
#define RT_REPORT_FINDINGS_H

#include "report/report.h"

typedef enum {
    RT_FINDING_PASSED,
    RT_FINDING_SKIPPED,
    RT_FINDING_FAILED,
    RT_FINDING_ERROR
} rt_finding_kind;

typedef struct {
    rt_finding_kind kind;
    rt_str suite, name; /* no two findings have the same name */
    rt_str summary;     /* one line */
    rt_str details;     /* as the terminal has them, without colour */
    rt_str file;        /* may be empty */
    int64_t line;
    bool is_group; /* of differences; its file is then the corpus */
} rt_finding;

typedef struct {
    rt_finding *at; /* those of a suite stand together */
    size_t count;
    const char *summary;
} rt_findings;

rt_findings rt_findings_of(rt_arena *arena, const rt_value *result);

#endif

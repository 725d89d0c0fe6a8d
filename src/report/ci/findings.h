/* A result as a flat list of tests, which is how CI systems see it. A command lists its findings
 * once, and each format in formats.h is written from that list. */
#ifndef RT_REPORT_CI_FINDINGS_H
#define RT_REPORT_CI_FINDINGS_H

#include "core/table.h"
#include "jobs/result.h"
#include "report/terminal/text.h"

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
    bool is_headed_by_summary; /* where that says more than its name and file would */
    bool is_figure;            /* its details are shown even if it passes */
} rt_finding;

/* A row of the table above the findings. */
typedef struct {
    const char *engine;
    int64_t passed, failed, known, skipped;
} rt_engine_totals;

/* A table, as rt_text_table() takes it. Only its first column may have users' text. */
typedef struct {
    const char *alignment;
    rt_words cells;
    rt_words remarks; /* lines that go below it, which may have users' text */
} rt_grid;

typedef struct {
    rt_arena *arena;
    const rt_result *result;
    double seconds; /* that the command took */

    /* The command fills in these. */
    const char *summary;   /* one line */
    const char *old, *new; /* the sides that were compared, or NULL */
    RT_ARRAY(rt_engine_totals) engines;
    rt_grid figures;           /* a table above the findings; it may have no cells */
    RT_ARRAY(rt_finding) list; /* those of a suite stand together */
    rt_text details;           /* of the finding that is added next */

    rt_table names;
} rt_findings;

/* An empty list, in the arena. */
rt_findings rt_findings_new(rt_arena *arena, const rt_result *result, double seconds);

/* Gives the finding what was written to `details` since the last call. */
void rt_findings_add(rt_findings *findings, rt_finding finding);
void rt_findings_add_problems(rt_findings *findings, rt_problems problems);

#endif

/* Reports. Each is drawn from a command's result, the document that --json prints, and from nothing
 * else; so they all agree, and a result from the store is reported like a fresh one. */
#ifndef RT_REPORT_REPORT_H
#define RT_REPORT_REPORT_H

#include "core/error.h"
#include "report/text.h"

/* For the terminal. */
void rt_report_check(rt_text *text, const rt_value *result);
void rt_report_odds(rt_text *text, const rt_value *result);
void rt_report_record(rt_text *text, const rt_value *result);
void rt_report_runs(rt_text *text, const rt_value *result);
void rt_report_verify(rt_text *text, const rt_value *result);
void rt_report_show(rt_text *text, const rt_value *result);
void rt_report_diff(rt_text *text, const rt_value *result);
void rt_report_bisect(rt_text *text, const rt_value *result);
void rt_report_doctor(rt_text *text, const rt_value *result);
void rt_report_error(rt_text *text, const rt_error *err);

/* A result that is only its "message". */
void rt_report_message(rt_text *text, const rt_value *result);

/* Parts that several reports share. The details are the lines below a heading. */
void rt_report_case_details(rt_text *text, const char *margin, const rt_value *entry);
void rt_report_group_details(rt_text *text, const char *margin, const rt_value *group);
void rt_report_groups(rt_text *text, const char *margin, const rt_value *groups,
                      size_t first_number, bool all);
void rt_report_problems(rt_text *text, const rt_value *result);

/* One line: "3 passed, 1 failed", "12 of 300 scenarios differ (4.0%), in 1 group". */
const char *rt_check_summary(rt_arena *arena, const rt_value *result);
const char *rt_diff_summary(rt_arena *arena, const rt_value *result);
const char *rt_bisect_summary(rt_arena *arena, const rt_value *result);

/* A commit's short id, or a version. */
rt_str rt_revision_name(const rt_value *commit);

/* What a change did to a case: "broke", "fixed" and so on. */
const char *rt_case_change_word(const rt_value *entry);

/* "12 scenarios (4.0%)" */
const char *rt_group_size(rt_arena *arena, const rt_value *group);

/* Whether an entry of "cases" fails the gate. */
bool rt_entry_fails(const rt_value *entry);

/* For files, from the result of check, replay or diff. */
void rt_report_junit(rt_buf *out, const rt_value *result, rt_arena *arena);
void rt_report_markdown(rt_buf *out, const rt_value *result, rt_arena *arena);
void rt_report_annotations(rt_buf *out, const rt_value *result, rt_arena *arena);

/* The same, and also from a bisect's result, or from {"results": [...], "runs": [...]}. */
void rt_report_html(rt_buf *out, const rt_value *result, rt_arena *arena);

/* Shows long work on standard error, if that is a terminal. Clear it before printing. */
void rt_progress_show(const char *task, int64_t done, int64_t total);
void rt_progress_clear(void);

/* A line on standard error for each revision that a bisect builds. */
void rt_bisect_announce(const char *doing, const char *revision, int64_t left, double seconds);

/* "2 min 5 s" */
const char *rt_duration(rt_arena *arena, double seconds);

#endif

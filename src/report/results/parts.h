/* What the documents of `check`, `diff`, `bisect` and `record` are made of. */
#ifndef RT_REPORT_RESULTS_PARTS_H
#define RT_REPORT_RESULTS_PARTS_H

#include "jobs/check/result.h"
#include "jobs/diff/result.h"
#include "report/results/documents.h"

/* The columns that the labels of an example take. */
enum { RT_LABEL_WIDTH = 9 };

/* The largest groups in full, and a line for each of the next. */
void rt_doc_groups(rt_block *parent, rt_diff_groups groups, size_t first_number);

/* All that is known of one group: its condition, its example and its odds. */
void rt_doc_group_details(rt_block *section, const rt_diff_group *group);

/* The changes that a group is put down to: their places, and with `in_full` their lines. */
void rt_doc_group_code(rt_block *section, const rt_diff_group *group, bool in_full);

/* How many changes have each status, and those that never ran or are unknown. */
void rt_doc_changes(rt_block *parent, rt_diff_changes changes);

/* A table, and a finding for each measure. With no measures, it adds nothing. */
void rt_doc_measures(rt_block *parent, rt_measured_list list);

void rt_doc_coverage(rt_block *parent, const rt_check_result *check);

/* "explored 20,000 more steps, and reached 288 situations", in the arena. */
const char *rt_explored_text(rt_arena *arena, const rt_explored *explored);

#endif

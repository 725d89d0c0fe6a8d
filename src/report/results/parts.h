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

/* A game's forced draws in words. Many draws of one kind come last, and folded. */
typedef struct {
    const char **by_step; /* NULL for a step that has none */
    const char *set_up;   /* those of step 0 instead, if it has many more than any other; or NULL */
} rt_game_dice;

rt_game_dice rt_game_dice_of(const rt_doc *doc, const rt_value *forced, size_t step_count);
void rt_doc_set_up(rt_block *section, rt_game_dice dice);

/* For each step, whether the list has its number. */
const bool *rt_game_key_steps(rt_arena *arena, const rt_value *key_steps, size_t step_count);

/* The state, and the steps of the game after it. With NULL, it adds nothing. `fields` are the paths
 * that differ or are blamed. */
void rt_doc_position(rt_block *section, const rt_position *position, const rt_game_picture *whole,
                     rt_words fields);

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

/* The document of each result, as its rt_cli_command has it. */
#ifndef RT_REPORT_RESULTS_DOCUMENTS_H
#define RT_REPORT_RESULTS_DOCUMENTS_H

#include "jobs/show/result.h"
#include "report/document.h"
#include "store/store.h"

void rt_bisect_document(rt_doc *doc, const void *result);
void rt_check_document(rt_doc *doc, const void *result);
void rt_diff_document(rt_doc *doc, const void *result);
void rt_doctor_document(rt_doc *doc, const void *result);
void rt_inference_document(rt_doc *doc, const void *result);
void rt_odds_document(rt_doc *doc, const void *result);
void rt_record_document(rt_doc *doc, const void *result);
void rt_show_document(rt_doc *doc, const void *result);

/* Of a command that stores a run made elsewhere, and of one that lists runs. */
void rt_stored_run_document(rt_doc *doc, const rt_run *run);
void rt_runs_document(rt_doc *doc, rt_runs runs);

/* With `as_changes`, each outcome after the first is told by what changed. */
void rt_shown_game_document(rt_doc *doc, const rt_shown_game *game, bool as_changes);

/* For `odds --csv`. */
const rt_value *rt_odds_table(rt_arena *arena, const void *result);

#endif

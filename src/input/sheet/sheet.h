/* A .csv or .tsv file, as the tree that a golden file with the same cases would give. Users call it
 * a table; here that word is taken by core/table.h. */
#ifndef RT_INPUT_SHEET_SHEET_H
#define RT_INPUT_SHEET_SHEET_H

#include "input/edit.h"

bool rt_sheet_is_named(const char *path);

/* Whether a file that starts with these bytes has a `given.` or an `expect.` column. */
bool rt_sheet_has_cases(rt_str start);

/* `is_stored` is as in rt_sheet. */
RT_MUST_USE const rt_yaml *rt_sheet_parse(rt_arena *arena, const char *path, rt_str bytes,
                                          bool is_stored, rt_error *err);

/* rt_edit_to_match() for a node of a sheet. It replaces whole cells, and never adds or empties one.
 */
bool rt_sheet_edit_to_match(rt_edits *edits, const rt_node *node, const rt_value *actual);

#endif

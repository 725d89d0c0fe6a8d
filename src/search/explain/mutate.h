/* Editing a game so as to make one clause false, and as little else as can be. If the builds then
 * still differ, the clause only went along with the cause. */
#ifndef RT_SEARCH_EXPLAIN_MUTATE_H
#define RT_SEARCH_EXPLAIN_MUTATE_H

#include "model/script.h"
#include "model/trace.h"
#include "search/explain/condition.h"

typedef struct {
    const rt_focus *focus;
    const rt_clause *clause;
    const rt_point *member; /* at the scenario's last step, where the clause is true */
    const rt_point *donor;  /* where it is false */
    uint64_t lot;           /* decides among edits that are as good */
} rt_mutation;

/* Edits the scenario, with new text in the arena. Returns false if it finds nothing to edit. */
bool rt_mutate(const rt_mutation *mutation, rt_script *script);

#endif

/* Looking into a stored run. */
#ifndef RT_COMMANDS_SHOW_INSPECT_H
#define RT_COMMANDS_SHOW_INSPECT_H

#include "store/store.h"

/* Adds what rt_run_describe() does, "origin", and "entries" with the counts of each. */
bool rt_inspect_run(rt_store *store, const rt_run *run, rt_doc result, rt_error *err);

/* Adds the trace with this number, and "rolls": for each step, its draws in words. */
bool rt_inspect_trace(rt_store *store, const rt_run *run, int64_t number, rt_doc result,
                      rt_error *err);

#endif

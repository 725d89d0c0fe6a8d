/* Looking into a stored run. What is found lives in the arena, and is NULL on error. */
#ifndef RT_JOBS_SHOW_INSPECT_H
#define RT_JOBS_SHOW_INSPECT_H

#include "jobs/show/result.h"

RT_MUST_USE const rt_shown_run *rt_inspect_run(rt_store *store, const rt_run *run, rt_arena *arena,
                                               rt_error *err);
RT_MUST_USE const rt_shown_trace *rt_inspect_trace(rt_store *store, const rt_run *run,
                                                   int64_t number, rt_arena *arena, rt_error *err);

/* Fails unless the run has a place for a trace of that number. */
RT_MUST_USE bool rt_inspect_has_number(const rt_run *run, int64_t number, rt_error *err);

#endif

/* `replay --infer`: whether an engine can play what a run has logged, whatever the dice were. */
#ifndef RT_JOBS_INFER_INFER_H
#define RT_JOBS_INFER_INFER_H

#include "jobs/infer/request.h"
#include "jobs/infer/result.h"

/* Fills in the result, with its text in the arena. */
RT_MUST_USE bool rt_infer_run(const rt_infer *infer, rt_arena *arena, rt_inference *result,
                              rt_error *err);

#endif

/* The result of `replay`: a diff with a run on its old side. */
#ifndef RT_JOBS_REPLAY_RESULT_H
#define RT_JOBS_REPLAY_RESULT_H

#include "jobs/diff/result.h"
#include "jobs/record/result.h"

typedef struct {
    rt_diff_result diff;
    const rt_record_result *accepted; /* the run that --accept stored, or NULL */
} rt_replay_result;

extern const rt_schema rt_replay_result_schema;

#endif

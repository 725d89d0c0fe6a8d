/* Keeping the games that are possible, with the dice that were found: as a run, or as golden cases.
 */
#ifndef RT_JOBS_INFER_KEEP_H
#define RT_JOBS_INFER_KEEP_H

#include "jobs/infer/request.h"
#include "jobs/infer/result.h"
#include "store/writer.h"

/* Set the first two and zero the rest. */
typedef struct {
    const rt_infer *request;
    rt_arena *arena;
    rt_writer *writer;
    rt_table cases; /* from a rule to an rt_buf with its new cases */
    rt_table names; /* of those */
} rt_keeper;

RT_MUST_USE bool rt_keeper_add(rt_keeper *self, const rt_followed_log *it, rt_error *err);

/* Writes what was kept if `ok`, and adds that to the result. Returns whether all went well. */
RT_MUST_USE bool rt_keeper_conclude(rt_keeper *self, bool ok, rt_inference *result, rt_error *err);

#endif

/* Writing a run. Until rt_writer_complete() it is incomplete, however the program ends. */
#ifndef RT_STORE_WRITER_H
#define RT_STORE_WRITER_H

#include "store/store.h"

typedef struct rt_writer rt_writer;

/* Takes all of the plan but its id, status and sums; its text must outlive the writer. A draft
 * stays out of sight until it is complete, and so does a run that replaces another. */
RT_MUST_USE rt_writer *rt_writer_begin(rt_store *store, const rt_run *plan, const rt_origin *origin,
                                       bool replace, rt_error *err);

/* Goes on with a run. One that is complete already is left as it is. */
RT_MUST_USE rt_writer *rt_writer_resume(rt_store *store, const rt_run *run, bool replace,
                                        rt_error *err);

/* Copies the trace. It reaches the disk with a later batch, so an error may be an earlier one's. */
RT_MUST_USE bool rt_writer_add(rt_writer *writer, const rt_trace *trace, rt_error *err);

/* Returns once all that was added is on the disk. */
RT_MUST_USE bool rt_writer_flush(rt_writer *writer, rt_error *err);

/* The run, counting all that was added. It lasts as long as the writer. */
const rt_run *rt_writer_run(const rt_writer *writer);

typedef struct {
    bool found;
    int64_t first, second; /* their numbers */
} rt_duplicate;

/* Looks for two traces with the same rule, entry and index among all that were added. */
RT_MUST_USE bool rt_writer_find_duplicate(rt_writer *writer, rt_duplicate *duplicate,
                                          rt_error *err);

/* Marks the run complete, or a complete shard. A run planned with no total takes what it has.
 * To replace a run that has good traces with one that crashed throughout is an RT_ERROR_ENGINE. */
RT_MUST_USE bool rt_writer_complete(rt_writer *writer, rt_error *err);

/* Removes the run, as far as the store allows. */
void rt_writer_discard(rt_writer *writer);

/* The end of a draft: completes it if `ok`, and gives the run; or else discards it. Frees the
 * writer, which may be NULL, and returns whether the run is stored. */
RT_MUST_USE bool rt_writer_conclude(rt_writer *writer, bool ok, rt_run *stored, rt_error *err);

/* Accepts NULL. */
void rt_writer_free(rt_writer *writer);

#endif

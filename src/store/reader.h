/* Reading a run's traces. Every trace is held against its digest, so that damage in the store is
 * never taken for an engine's doing. */
#ifndef RT_STORE_READER_H
#define RT_STORE_READER_H

#include "store/store.h"

typedef struct rt_reader rt_reader;

typedef struct {
    rt_trace trace;
    uint64_t digest;
    bool damaged;
} rt_stored;

/* The run's text must outlive the reader. */
rt_reader *rt_reader_open(rt_store *store, const rt_run *run);
void rt_reader_close(rt_reader *reader);

/* For when many are open: holds at most so many traces, and has its store cache little. */
void rt_reader_limit_cache(rt_reader *reader, size_t traces);

/* Each of these sets `*found`, or sets it to NULL if there is no such trace. It lasts until the
 * reader is next used. A damaged trace is an error, but is given all the same. Reading near the
 * last trace, in either direction, is fast. */

/* The first trace whose number is `number` or above. */
RT_MUST_USE bool rt_reader_seek(rt_reader *reader, int64_t number, const rt_stored **found,
                                rt_error *err);

/* The trace with the scenario's identity, seed, input and forced draws, wherever it stands. */
RT_MUST_USE bool rt_reader_find(rt_reader *reader, const rt_scenario *scenario,
                                const rt_stored **found, rt_error *err);

/* The trace with this number, which must be there. NULL on error. */
RT_MUST_USE const rt_stored *rt_reader_get(rt_reader *reader, int64_t number, rt_error *err);

/* Gives `visit`, which may be NULL, every trace in order, and then requires that they add up to the
 * run. */
RT_MUST_USE bool rt_reader_each(rt_reader *reader, const char *task,
                                bool (*visit)(void *context, const rt_stored *stored,
                                              rt_error *err),
                                void *context, rt_error *err);

/* Requires that `seen`, summed over all that the store holds of the run, is what was written. */
RT_MUST_USE bool rt_reader_check_sum(const rt_reader *reader, rt_run_sum seen, rt_error *err);

#endif

/* Checksums of what the store holds and no digest covers. Stores hold them, so they are frozen. */
#ifndef RT_STORE_CHECKSUM_H
#define RT_STORE_CHECKSUM_H

#include "store/store.h"

/* Of the cuts, message, notes and forced draws. It is 0 only for a trace that has none of them. */
int64_t rt_trace_checksum(const rt_trace *trace);

/* Of the name, status, engine, date, `logged` flag, shard and total. */
uint64_t rt_run_checksum(const rt_run *run);

uint64_t rt_origin_checksum(int64_t run_id, rt_str origin);

#endif

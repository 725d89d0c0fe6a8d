/* Each part is hashed alone and has a weight of its own, so that no two can trade places. */
#include "store/checksum.h"

#include "core/digest.h"

#include <inttypes.h>

int64_t rt_trace_checksum(const rt_trace *trace)
{
    if (!rt_trace_has_extras(trace))
        return 0;
    uint64_t sum = rt_digest(trace->cuts) + 3 * rt_digest(trace->message);
    if (trace->notes.len || trace->scenario.forced.len) /* format 1 has neither */
        sum += 5 * rt_digest(trace->notes) + 7 * rt_digest(trace->scenario.forced);
    return (int64_t)(sum >> 33) | 1;
}

uint64_t rt_run_checksum(const rt_run *run)
{
    rt_buf facts = {0};
    rt_buf_printf(&facts, "%s %d %" PRId64 "/%" PRId64 " %" PRId64,
                  rt_run_status_names[run->status], run->logged, run->shard.index, run->shard.count,
                  run->total);
    uint64_t sum = rt_digest(rt_buf_str(&facts)) + 3 * rt_digest(rt_str_of(run->name)) +
                   5 * rt_digest(rt_str_of(run->engine)) + 7 * rt_digest(rt_str_of(run->created));
    rt_buf_free(&facts);
    return sum;
}

uint64_t rt_origin_checksum(int64_t run_id, rt_str origin)
{
    return rt_digest(origin) + (uint64_t)run_id;
}

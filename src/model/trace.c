/* Copies and digests of traces. The digested text is frozen: see docs/specification.md. */
#include "model/trace.h"

#include "core/digest.h"
#include "core/limits.h"
#include "core/number.h"
#include "core/words.h"

#include <inttypes.h>

enum { MAX_COPIED_BYTES = 4096 }; /* longer steps are digested where they are */

const char *const rt_status_names[4] = {"ok", "rejected", "crashed", "timed-out"};

static rt_str copy_text(rt_arena *arena, rt_str text)
{
    return text.len ? rt_str_copy(arena, text) : RT_STR("");
}

rt_scenario rt_scenario_copy(rt_arena *arena, const rt_scenario *scenario)
{
    rt_scenario copy = *scenario;
    copy.rule = copy_text(arena, copy.rule);
    copy.entry = copy_text(arena, copy.entry);
    copy.given = copy_text(arena, copy.given);
    copy.steps = copy_text(arena, copy.steps);
    copy.forced = copy_text(arena, copy.forced);
    copy.preferred = copy_text(arena, copy.preferred);
    copy.save = copy_text(arena, copy.save);
    return copy;
}

rt_trace rt_trace_copy(rt_arena *arena, const rt_trace *trace)
{
    rt_trace copy = *trace;
    copy.scenario = rt_scenario_copy(arena, &trace->scenario);
    copy.played = copy_text(arena, copy.played);
    copy.cuts = copy_text(arena, copy.cuts);
    copy.notes = copy_text(arena, copy.notes);
    copy.message = copy_text(arena, copy.message);
    copy.log = copy_text(arena, copy.log);
    copy.site = copy_text(arena, copy.site);
    copy.moves = copy_text(arena, copy.moves);
    copy.weights = copy_text(arena, copy.weights);
    copy.bots = copy_text(arena, copy.bots);
    copy.states = copy_text(arena, copy.states);
    copy.unsaved = copy_text(arena, copy.unsaved);
    copy.lines = rt_line_hits_copy(arena, copy.lines, 0);
    copy.pools = rt_pool_calls_copy(arena, copy.pools);
    return copy;
}

void rt_scenario_set_input(rt_scenario *scenario, rt_arena *arena, const rt_value *given,
                           const rt_value *steps)
{
    scenario->given = rt_value_json(arena, given);
    scenario->steps = rt_value_json(arena, steps);
    scenario->step_count = rt_length(steps);
}

rt_value *rt_scenario_input(rt_arena *arena, const rt_scenario *scenario)
{
    rt_value *input = rt_value_new(arena, RT_MAP);
    rt_map_append(arena, input, RT_STR("given"),
                  rt_json_parse(arena, rt_str_copy(arena, scenario->given)));
    rt_map_append(arena, input, RT_STR("steps"),
                  rt_json_parse(arena, rt_str_copy(arena, scenario->steps)));
    return input;
}

bool rt_scenario_is_explored(const rt_scenario *scenario)
{
    return rt_glob_match(RT_STR("*" RT_EXPLORED_SUFFIX), scenario->entry);
}

const char *rt_scenario_name(rt_arena *arena, const rt_scenario *scenario)
{
    return rt_format(arena, "%.*s/%.*s#%" PRId64, RT_FMT(scenario->rule), RT_FMT(scenario->entry),
                     scenario->index);
}

static void write_before_played(rt_buf *out, const rt_trace *trace, bool with_extras)
{
    const rt_scenario *scenario = &trace->scenario;
    rt_buf_puts(out, "\"entry\":");
    rt_json_write_text(out, scenario->entry);
    if (with_extras && scenario->forced.len) {
        rt_buf_puts(out, ",\"forced\":");
        rt_buf_add(out, scenario->forced);
    }
    rt_buf_puts(out, ",\"given\":");
    rt_buf_add(out, scenario->given);
    rt_buf_puts(out, ",\"index\":");
    rt_number_write_int(out, scenario->index);
    if (with_extras && trace->message.len) {
        rt_buf_puts(out, ",\"message\":");
        rt_json_write_text(out, trace->message);
    }
    if (with_extras && trace->notes.len) {
        rt_buf_puts(out, ",\"notes\":");
        rt_buf_add(out, trace->notes);
    }
    rt_buf_puts(out, ",\"played\":");
}

static void write_after_played(rt_buf *out, const rt_trace *trace)
{
    const rt_scenario *scenario = &trace->scenario;
    rt_buf_puts(out, ",\"rule\":");
    rt_json_write_text(out, scenario->rule);
    rt_buf_puts(out, ",\"seed\":");
    rt_json_write_hex64(out, scenario->seed);
    rt_buf_puts(out, ",\"status\":\"");
    rt_buf_puts(out, rt_status_names[trace->status]);
    rt_buf_puts(out, "\",\"steps\":");
    rt_buf_add(out, scenario->steps);
}

void rt_trace_write_members(rt_buf *out, const rt_trace *trace, bool with_extras)
{
    write_before_played(out, trace, with_extras);
    rt_buf_add(out, trace->played);
    write_after_played(out, trace);
}

void rt_trace_write(rt_buf *out, const rt_trace *trace)
{
    rt_buf_putc(out, '{');
    rt_trace_write_members(out, trace, false);
    rt_buf_putc(out, '}');
}

uint64_t rt_trace_digest(const rt_trace *trace, rt_buf *scratch)
{
    scratch->len = 0;
    if (trace->played.len <= MAX_COPIED_BYTES) {
        rt_trace_write(scratch, trace);
        return rt_digest(rt_buf_str(scratch));
    }
    rt_buf_putc(scratch, '{');
    write_before_played(scratch, trace, false);
    size_t before = scratch->len;
    write_after_played(scratch, trace);
    rt_buf_putc(scratch, '}');
    const rt_str parts[] = {
        {scratch->at, before}, trace->played, {scratch->at + before, scratch->len - before}};
    return rt_digest_parts(parts, RT_COUNT(parts));
}

uint64_t rt_run_digest(rt_run_sum sum)
{
    rt_buf text = {0};
    rt_buf_printf(&text, "{\"sum\":\"%016" PRIx64 "\",\"traces\":%" PRId64 "}", sum.sum,
                  sum.traces);
    uint64_t digest = rt_digest(rt_buf_str(&text));
    rt_buf_free(&text);
    return digest;
}

bool rt_shard_read(rt_str text, rt_shard *shard)
{
    const char *slash = text.len ? memchr(text.at, '/', text.len) : NULL;
    size_t len = slash ? (size_t)(slash - text.at) : 0;
    uint64_t index, count;
    if (!slash || !rt_number_read_unsigned((rt_str){text.at, len}, 10, &index) ||
        !rt_number_read_unsigned((rt_str){slash + 1, text.len - len - 1}, 10, &count) ||
        index < 1 || index > count || count > RT_MAX_SCENARIOS)
        return false;
    *shard = (rt_shard){(int64_t)index, (int64_t)count};
    return true;
}

int64_t rt_shard_size(rt_shard shard, int64_t total)
{
    return shard.count <= 1 ? total : (total + shard.count - shard.index) / shard.count;
}

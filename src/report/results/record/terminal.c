/* `record` on the terminal: faults, rejections, and then what was stored. */
#include "report/results/record/report.h"

#include "model/schemas.h"
#include "report/explored.h"
#include "report/terminal/parts.h"

#include <inttypes.h>

enum { SHOWN_ENTRIES = 10 };

static void put_fault(rt_text *text, const rt_record_fault *fault)
{
    rt_text_put(text, RT_BAD, "%s ", fault->status == RT_CRASHED ? "CRASH" : "TIMEOUT");
    rt_text_put(text, RT_BOLD, "%s", fault->scenario);
    rt_text_line(text, RT_PLAIN, "  number %" PRId64, fault->number);
    rt_text_block(text, RT_PLAIN, "  ", fault->message);
    rt_text_log(text, "  ", fault->log);
}

static void put_rejections(rt_text *text, const rt_record_result *result)
{
    size_t count = 0;
    RT_FOR_EACH (rt_record_entry, entry, result->entries)
        if (entry->has_rejection && ++count <= SHOWN_ENTRIES)
            rt_text_line(text, RT_FAINT, "%.*s/%.*s: %s of %s rejected, such as: %.*s",
                         RT_FMT(entry->rule), RT_FMT(entry->id),
                         rt_thousands(text->arena, entry->counts.rejected),
                         rt_thousands(text->arena, entry->traces), RT_FMT(entry->rejection));
    if (count > SHOWN_ENTRIES)
        rt_text_line(text, RT_FAINT, "and %zu more entries with rejections", count - SHOWN_ENTRIES);
}

static void put_summary(rt_text *text, const rt_result *result, const char *verb, const rt_run *run,
                        rt_record_counts counts)
{
    rt_arena *arena = text->arena;
    rt_text_put(text, result->ok ? RT_GOOD : RT_BAD, "%s", result->ok ? "ok" : "FAILED");
    rt_text_put(text, RT_PLAIN, ": %s %s trace%s as \"%s\"", verb,
                rt_thousands(arena, run->sum.traces), rt_plural(run->sum.traces), run->name);
    if (run->shard.count > 1)
        rt_text_put(text, RT_PLAIN, ", shard %s", rt_shard_text(arena, run->shard));
    if (counts.rejected)
        rt_text_put(text, RT_PLAIN, ", %s rejected", rt_thousands(arena, counts.rejected));
    if (counts.crashed)
        rt_text_put(text, RT_BAD, ", %s crashed", rt_thousands(arena, counts.crashed));
    if (counts.timed_out)
        rt_text_line(text, RT_BAD,
                     "; %s timed out, so the run is incomplete (--resume goes on with it)",
                     rt_thousands(arena, counts.timed_out));
    else
        rt_text_line(text, RT_PLAIN, "; digest %s", rt_run_digest_text(arena, run));
}

void rt_record_terminal(rt_text *text, const void *result)
{
    const rt_record_result *record = result;
    RT_FOR_EACH (rt_record_fault, fault, record->faults)
        put_fault(text, fault);
    rt_text_notes(text, RT_FAINT, &record->head);
    put_rejections(text, record);
    if (record->explored)
        rt_text_line(text, RT_FAINT, "%s", rt_explored_text(text->arena, record->explored));
    put_summary(text, &record->head, "recorded", &record->run, record->counts);
}

void rt_record_put_stored(rt_text *text, const rt_result *result, const rt_run *run)
{
    put_summary(text, result, "stored", run, (rt_record_counts){0});
}

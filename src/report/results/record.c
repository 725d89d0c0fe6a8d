/* The documents of `record`, and of the other commands that store or list runs. */
#include "report/results/parts.h"

#include "jobs/record/result.h"
#include "model/schemas.h"

#include <inttypes.h>

enum { SHOWN_ENTRIES = 10 };

static void add_fault(rt_doc *doc, const rt_record_fault *fault)
{
    rt_block *section =
        rt_doc_line(doc->body, RT_BAD, "%s ", fault->status == RT_CRASHED ? "CRASH" : "TIMEOUT");
    rt_doc_put(section, RT_BOLD, "%s", fault->scenario);
    rt_doc_put(section, RT_PLAIN, "  number %" PRId64, fault->number);
    rt_doc_lines(section, RT_PLAIN, fault->message);
    rt_doc_log(section, fault->log);
}

static void add_rejections(rt_doc *doc, const rt_record_result *result)
{
    size_t count = 0;
    RT_FOR_EACH (rt_record_entry, entry, result->entries)
        if (entry->has_rejection && ++count <= SHOWN_ENTRIES)
            rt_doc_line(doc->remarks, RT_FAINT, "%.*s/%.*s: %s of %s rejected, such as: %.*s",
                        RT_FMT(entry->rule), RT_FMT(entry->id),
                        rt_thousands(doc->arena, entry->counts.rejected),
                        rt_thousands(doc->arena, entry->traces), RT_FMT(entry->rejection));
    if (count > SHOWN_ENTRIES)
        rt_doc_line(doc->remarks, RT_FAINT, "and %zu more entries with rejections",
                    count - SHOWN_ENTRIES);
}

static const char *summary_of(rt_arena *arena, const char *verb, const rt_run *run,
                              rt_record_counts counts)
{
    rt_buf line = {0};
    rt_buf_printf(&line, "%s %s trace%s as \"%s\"", verb, rt_thousands(arena, run->sum.traces),
                  rt_plural(run->sum.traces), run->name);
    if (run->shard.count > 1)
        rt_buf_printf(&line, ", shard %s", rt_shard_text(arena, run->shard));
    if (counts.rejected)
        rt_buf_printf(&line, ", %s rejected", rt_thousands(arena, counts.rejected));
    if (counts.crashed)
        rt_buf_printf(&line, ", %s crashed", rt_thousands(arena, counts.crashed));
    if (counts.timed_out)
        rt_buf_printf(&line, "; %s timed out, so the run is incomplete (--resume goes on with it)",
                      rt_thousands(arena, counts.timed_out));
    else
        rt_buf_printf(&line, "; digest %s", rt_run_digest_text(arena, run));
    return rt_buf_finish(&line, arena).at;
}

void rt_record_document(rt_doc *doc, const void *result)
{
    const rt_record_result *record = result;
    RT_FOR_EACH (rt_record_fault, fault, record->faults)
        add_fault(doc, fault);
    rt_doc_conclude(doc, "FAILED",
                    summary_of(doc->arena, "recorded", &record->run, record->counts));
    add_rejections(doc, record);
    if (record->explored)
        rt_doc_line(doc->remarks, RT_FAINT, "%s", rt_explored_text(doc->arena, record->explored));
}

void rt_stored_run_document(rt_doc *doc, const rt_run *run)
{
    rt_doc_conclude(doc, "FAILED", summary_of(doc->arena, "stored", run, (rt_record_counts){0}));
}

void rt_runs_document(rt_doc *doc, rt_runs runs)
{
    doc->title = "Runs";
    if (runs.count == 0) {
        rt_doc_line(doc->body, RT_PLAIN, "no runs");
        return;
    }
    rt_block *table =
        rt_doc_table(doc->body, (rt_table_layout){.alignment = "llrlll", .has_items = true});
    RT_DOC_CELLS(table, "name", "status", "traces", "digest", "created", "engine");
    RT_FOR_EACH (rt_run, run, runs) {
        RT_DOC_CELLS(table, run->name, rt_run_status_names[run->status],
                     rt_thousands(doc->arena, run->sum.traces));
        rt_doc_str(table, RT_CODE, rt_str_of(rt_run_digest_text(doc->arena, run)));
        rt_doc_str(table, RT_PLAIN, rt_str_of(run->created));
        rt_doc_str(table, RT_CODE, rt_str_of(run->engine));
    }
    rt_doc_notes(doc, doc->result->notes);
}

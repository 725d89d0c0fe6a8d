/* One row of counts for each entry of a corpus. */
#include "input/status_counts.h"

#include "model/refusal.h"

rt_status_counts rt_status_counts_of(rt_arena *arena, const rt_corpus *corpus)
{
    static const rt_corpus none;
    corpus = corpus ? corpus : &none;
    return (rt_status_counts){
        arena, corpus, RT_NEW(arena, rt_entry_counts, corpus->entry_count), {0}};
}

void rt_status_counts_add(rt_status_counts *self, const rt_trace *trace)
{
    self->by_status[trace->status]++;
    if (trace->scenario.number >= self->corpus->total)
        return;
    const rt_entry *entry = rt_corpus_entry_at(self->corpus, trace->scenario.number);
    rt_entry_counts *counts = &self->entries[entry - self->corpus->entries];
    if (counts->by_status[trace->status]++ == 0 && trace->status == RT_REJECTED)
        counts->rejection = rt_trace_explained_message(self->arena, trace);
}

bool rt_status_counts_check_entry(const rt_status_counts *self, const rt_entry *entry,
                                  rt_error *err)
{
    const rt_entry_counts *counts = &self->entries[entry - self->corpus->entries];
    return counts->by_status[RT_REJECTED] != entry->count || entry->may_be_rejected ||
           rt_node_fail(entry->node, err,
                        "every scenario of the entry %s/%s was rejected, so it tests nothing; the "
                        "first: %.*s",
                        entry->rule.at, entry->id.at, RT_FMT(counts->rejection));
}

bool rt_status_counts_check(const rt_status_counts *self, rt_error *err)
{
    for (size_t i = 0; i < self->corpus->entry_count; i++)
        if (!rt_status_counts_check_entry(self, &self->corpus->entries[i], err))
            return false;
    return true;
}

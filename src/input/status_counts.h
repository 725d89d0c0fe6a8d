/* Counting what became of the scenarios of each entry. An entry whose every scenario is rejected
 * tests nothing, and every command that runs a corpus refuses it through this. */
#ifndef RT_INPUT_STATUS_COUNTS_H
#define RT_INPUT_STATUS_COUNTS_H

#include "input/corpus.h"

typedef struct {
    int64_t by_status[4];
    rt_str rejection; /* the first one's message */
} rt_entry_counts;

typedef struct {
    rt_arena *arena;
    const rt_corpus *corpus;
    rt_entry_counts *entries;
    int64_t by_status[4];
} rt_status_counts;

/* With a NULL corpus, only the totals are kept. */
rt_status_counts rt_status_counts_of(rt_arena *arena, const rt_corpus *corpus);

/* The trace's number must be its number in the corpus. Past that, only the totals count it. */
void rt_status_counts_add(rt_status_counts *self, const rt_trace *trace);

/* Fails if all the scenarios of an entry were counted, and all were rejected. */
RT_MUST_USE bool rt_status_counts_check(const rt_status_counts *self, rt_error *err);
RT_MUST_USE bool rt_status_counts_check_entry(const rt_status_counts *self, const rt_entry *entry,
                                              rt_error *err);

#endif

/* Counting what became of the scenarios of each entry. An entry whose every scenario is rejected
 * tests nothing, and every command that runs a corpus refuses it through this. */
#ifndef RT_SPEC_CENSUS_H
#define RT_SPEC_CENSUS_H

#include "spec/corpus.h"

typedef struct {
    int64_t by_status[4];
    rt_str rejection; /* the first one's message */
} rt_entry_census;

typedef struct {
    rt_arena *arena;
    const rt_corpus *corpus;
    rt_entry_census *entries;
    int64_t by_status[4];
} rt_census;

/* With a NULL corpus, only the totals are kept. */
rt_census rt_census_of(rt_arena *arena, const rt_corpus *corpus);

/* The trace's number must be its number in the corpus. */
void rt_census_add(rt_census *census, const rt_trace *trace);

/* Fails if all the scenarios of an entry were counted, and all were rejected. */
bool rt_census_check(const rt_census *census, rt_error *err);

/* Adds "rejected", "crashed", "timed_out", and "entries" with the same for each. */
void rt_census_describe(const rt_census *census, rt_doc result);

#endif

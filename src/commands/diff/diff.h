/* `diff` and `replay`: compare two sides over a source of scenarios, and say what differs. */
#ifndef RT_COMMANDS_DIFF_DIFF_H
#define RT_COMMANDS_DIFF_DIFF_H

#include "commands/diff/allow.h"
#include "commands/diff/save.h"
#include "search/source.h"

enum { RT_HUNT_AS_FITS = -1 };

/* An engine, or a complete run. */
typedef struct {
    const char *label;
    rt_pool *pool;
    rt_store *store;
    const rt_run *run;
} rt_side;

typedef struct {
    rt_side sides[2];  /* old and new */
    rt_source *source; /* if it is a run, it is one of the sides, or both sides are engines */
    rt_shard shard;
    rt_compare_options compare_options;
    rt_allowance *allowance; /* or NULL */

    /* These count only when both sides are engines. */
    const rt_corpus *ranges; /* within which numbers may be shrunk, or NULL */
    int64_t hunt_budget;     /* scenarios to spend on boundaries, if the source is a corpus */
    bool keeps_examples;     /* as they are, and not shrunk */
    rt_casebook *casebook;   /* or NULL */
} rt_diff;

/* Adds "ok", "old", "new", "scenarios", "differing", "rejected", "only_old", "only_new", "groups",
 * "shared_faults" and "problems"; and "hunt", "declared" and "declarations" where they apply. Fails
 * when nothing could be compared. */
bool rt_diff_run(const rt_diff *diff, rt_doc result, rt_error *err);

#endif

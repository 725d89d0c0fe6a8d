/* `bisect`: find every revision between two that changed behaviour, and say what it changed. */
#ifndef RT_COMMANDS_BISECT_BISECT_H
#define RT_COMMANDS_BISECT_BISECT_H

#include "commands/check/check.h"
#include "model/compare.h"
#include "search/source.h"

/* What behaviour is judged by: golden cases, or the scenarios of a source. It is read once. */
typedef struct {
    const rt_check *check; /* its suite and selection; or NULL */
    rt_source *source;
    const rt_corpus *ranges; /* for shrinking, or NULL */
    rt_compare_options compare_options;
} rt_evidence;

typedef struct {
    const char *old, *new; /* revisions, as the user named them */
    rt_words versions;     /* in place of those, oldest first */
    rt_evidence evidence;
    rt_engine engine; /* its folder is the user's, and it runs in the matching one */
    rt_command build; /* the same; its line may be NULL */
    int64_t build_timeout_ms;
    rt_store *store;   /* remembers results; failed builds leave their logs beside it */
    bool forgets;      /* what the store remembers is not to be used */
    bool builds_clean; /* every time, and never incrementally */
    void (*announce)(const char *doing, const char *revision, int64_t left, double seconds);
} rt_bisect;

/* Adds "ok", "verdict" (located, hidden, ends-agree or inconclusive), "message", "builds",
 * "changes", "skipped" and "strip". */
bool rt_bisect_run(const rt_bisect *bisect, rt_doc result, rt_error *err);

#endif

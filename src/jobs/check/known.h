/* Known failures: a file that says how each failing case fails, and why that is accepted. */
#ifndef RT_JOBS_CHECK_KNOWN_H
#define RT_JOBS_CHECK_KNOWN_H

#include "jobs/check/check.h"

typedef struct {
    rt_str name, engine, edition, file, failure, reason; /* all NUL-terminated, or empty */
    const rt_node *node; /* NULL for an entry that has just been made */
} rt_known_entry;

typedef struct {
    const char *path;
    rt_known_entry *entries;
    size_t count;
} rt_known;

RT_MUST_USE bool rt_known_load(rt_reading *in, const char *path, rt_known *known);

/* Marks the rows that fail as their entries say. An entry that the check covered, and whose case
 * passes, fails otherwise or is gone, becomes a problem. */
void rt_known_apply(rt_known *known, rt_check *check);

/* Rewrites the file to match the check. Entries that it did not cover stay, and so do reasons; a
 * new entry gets `reason`, which may be NULL. */
RT_MUST_USE bool rt_known_update(rt_known *known, const rt_check *check, const char *reason,
                                 rt_error *err);

#endif

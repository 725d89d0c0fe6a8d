/* What a bisect is asked to do. Everything here is borrowed. */
#ifndef RT_JOBS_BISECT_REQUEST_H
#define RT_JOBS_BISECT_REQUEST_H

#include "code/rule_files.h"
#include "jobs/bisect/evidence.h"

typedef struct {
    const char *old, *new; /* revisions, as the user named them */
    rt_words versions;     /* in place of those, oldest first */
    rt_evidence evidence;
    const rt_rule_files *rule_files;
    rt_engine engine; /* its folder is the user's, and it runs in the matching one */
    rt_command build; /* the same; its line may be NULL */
    int64_t build_timeout_ms;
    rt_store *store;    /* holds the cache; failed builds leave their logs beside it */
    bool ignores_cache; /* it is still written */
    bool builds_clean;  /* every time, and never incrementally */
    void (*announce)(const char *doing, const char *revision, int64_t left, double seconds);
} rt_bisect;

#endif

/* What the store remembers of earlier bisects: for a source tree, the digest of its behaviour under
 * given commands and evidence. It cannot see files outside the checkout, so a memo is a hint. */
#ifndef RT_JOBS_BISECT_CACHE_H
#define RT_JOBS_BISECT_CACHE_H

#include "git/repository.h"
#include "jobs/bisect/request.h"

typedef struct {
    rt_store *store;  /* NULL if there is no cache */
    uint64_t setting; /* a digest of the commands and the evidence */
} rt_bisect_cache;

typedef struct {
    bool exists;
    uint64_t digest;
} rt_bisect_memo;

/* With a NULL `git`, it is a cache that remembers nothing. */
rt_bisect_cache rt_bisect_cache_for(const rt_bisect *request, const rt_git *git);

RT_MUST_USE bool rt_bisect_cache_get(const rt_bisect_cache *cache, const char *tree,
                                     rt_bisect_memo *memo, rt_error *err);

/* A memo that does not exist removes what was there. */
RT_MUST_USE bool rt_bisect_cache_put(const rt_bisect_cache *cache, const char *tree,
                                     rt_bisect_memo memo, rt_error *err);

#endif

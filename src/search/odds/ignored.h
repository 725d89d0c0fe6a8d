/* Testing that ignored draws make no difference. They are no forks of a tree, so the seed decides
 * them. Some leaves are played again with their other draws as they were, and those varied. */
#ifndef RT_SEARCH_ODDS_IGNORED_H
#define RT_SEARCH_ODDS_IGNORED_H

#include "core/array.h"
#include "run/runner.h"
#include "search/odds/enumeration.h"

typedef struct {
    rt_steps witnesses;
    uint64_t digest;    /* of the draws that are not ignored */
    const char *answer; /* what the caller takes from it */
} rt_ignored_leaf;

/* A fixed, even sample of one scenario's leaves that have an ignored draw. Start with its index. */
typedef struct {
    size_t index;
    RT_ARRAY(rt_ignored_leaf) kept;
    uint64_t seen;
} rt_ignored_sample;

void rt_ignored_sample_offer(rt_ignored_sample *sample, const rt_enumeration *enumeration,
                             const rt_leaf *leaf, rt_arena *arena, rt_arena *scratch);

/* Overturns the scenario if a leaf comes out otherwise. */
RT_MUST_USE rt_work_end rt_ignored_sample_test(const rt_ignored_sample *sample, rt_runner *build,
                                               const rt_enumeration *enumeration, rt_error *err);

#endif

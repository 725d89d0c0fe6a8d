/* Running leaves again, which tests that the dice alone decide them. A leaf of an exact tree gets
 * another seed, and other values between the same cuts; neither may make a difference. */
#ifndef RT_SEARCH_ODDS_RECHECK_H
#define RT_SEARCH_ODDS_RECHECK_H

#include "run/runner.h"
#include "search/odds/enumeration.h"

typedef struct {
    rt_str forced, preferred;
    uint64_t seed, fingerprint;
    rt_str all_moves; /* if bots made some: a `preferred` with which it needs none */
} rt_kept_leaf;

/* What is to be run again of one scenario. A zeroed one has nothing. */
typedef struct {
    rt_kept_leaf *leaves;
    size_t count;
    int64_t runs; /* over those leaves in turn */
    bool takes_any_seed;
    bool has_crashed; /* then its one leaf is that crash, which another scenario may have caused */
    bool is_overturned;
} rt_kept_leaves;

uint64_t rt_leaf_fingerprint(const rt_trace *trace);

/* `kept` has an item for each scenario of the enumeration. */
RT_MUST_USE rt_work_end rt_recheck_leaves(rt_runner *build, const rt_enumeration *enumeration,
                                          rt_kept_leaves *kept, int fresh_rounds, rt_error *err);

#endif

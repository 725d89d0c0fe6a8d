/* Holding one leaf, that is one fall of the dice, to what a golden case claims. */
#ifndef RT_JOBS_CHECK_LEAF_CHECK_H
#define RT_JOBS_CHECK_LEAF_CHECK_H

#include "input/golden.h"
#include "model/refusal.h"
#include "search/odds/enumeration.h"

typedef struct {
    rt_words flaws;                 /* a line for each claim that it breaks */
    const rt_case_outcome *outcome; /* the one entry of `outcomes` that it fits, or NULL */
    bool pin_missed;     /* a pinned value lay outside its roll, which the seed then decided */
    rt_refusal refusal;  /* of a move that the case expects to be rejected, for no stated reason */
    bool is_put_to_test; /* its `holds` had something to judge */
} rt_leaf_findings;

/* The flaws live in the arena. */
rt_leaf_findings rt_leaf_check(rt_arena *arena, const rt_case *golden, const rt_leaf *leaf);

/* The same flaws as people are shown them. One may have several lines. */
rt_words rt_leaf_explain(rt_arena *arena, const rt_case *golden, const rt_leaf *leaf);

#endif

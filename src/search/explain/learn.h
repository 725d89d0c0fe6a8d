/* Finding the shortest condition that tells a group's points from the others. */
#ifndef RT_SEARCH_EXPLAIN_LEARN_H
#define RT_SEARCH_EXPLAIN_LEARN_H

#include "search/explain/candidates.h"

/* It has no term if chance alone could explain every one that was found. */
rt_condition rt_condition_learn(const rt_evidence *evidence, rt_arena *arena);

#endif

/* Makes a failing game shorter where its steps depend on each other, so that few can simply go:
 * players alternate, moves need resources, and the dice decide how soon those come. */
#ifndef RT_SEARCH_SHORTEN_SHORTEN_H
#define RT_SEARCH_SHORTEN_SHORTEN_H

#include "search/shrink/attempt.h"

/* It leaves a part of the budget, for simplifying the game that it ends with. */
void rt_shorten(rt_shrinker *shrinker);

#endif

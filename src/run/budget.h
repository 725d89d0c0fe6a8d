/* How many steps a command spends beyond its sample: on boundaries, trials, shrinking and odds.
 *
 * It is three times the sample's steps, and at least 30,000. Short games are cheap, so they get at
 * least 2,000,000 divided by the square of their mean length. An engine that starts a process for
 * each game gets at most 2,000 games, or as many as the sample had. --effort multiplies the result.
 */
#ifndef RT_RUN_BUDGET_H
#define RT_RUN_BUDGET_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* `steps` were played in `games`, both counted over all builds. */
int64_t rt_extra_steps(int64_t steps, int64_t games, bool starts_often, double effort);

/* A default amount of work, times the effort. It is at least 1. */
int64_t rt_with_effort(int64_t amount, double effort);

/* What one of `count` jobs may take of the steps that are left. */
int64_t rt_share_of_steps(int64_t left, size_t count);

enum { RT_SHORT_GAME_STEPS = 17 }; /* are read at a glance */

/* What shrinking may spend on a long example beyond that, since its cost depends on the example and
 * not on the sample. `rank` is the example's place in the report, from 0. */
#define RT_NO_RANK SIZE_MAX /* it gets none */
int64_t rt_spare_steps(size_t length, size_t builds, size_t rank, double effort);

#endif

/* How many steps to spend beyond a sample, on searching boundaries, on shrinking and on odds. */
#ifndef RT_SEARCH_BUDGET_H
#define RT_SEARCH_BUDGET_H

#include "core/memory.h"

#include <stdbool.h>
#include <stdint.h>

/* `steps` were played in `games`, both counted over all builds. On many long games the whole costs
 * at most four times the sample. Short games are cheap, and a small sample says little of what its
 * examples need, so those get more; but where each game starts a process, it is games that count.
 */
static inline int64_t rt_extra_steps(int64_t steps, int64_t games, bool starts_often)
{
    const int64_t long_game = 10, many_games = 100, fewest_processes = 2000;
    const int64_t for_many = 9000, for_few = 50000, for_one_step = 2000000;
    int64_t mean_length = RT_MAX(steps / RT_MAX(games, 1), 1);
    bool is_costly = mean_length >= long_game && games >= many_games;
    int64_t usual =
        RT_MAX(3 * steps, is_costly ? for_many : RT_MAX(for_few, for_one_step / mean_length));
    return starts_often ? RT_MIN(usual, RT_MAX(steps, fewest_processes * mean_length)) : usual;
}

/* What one of `count` jobs may take of the steps that are left. The first matter most. */
static inline int64_t rt_share_of_steps(int64_t left, size_t count)
{
    return left / (int64_t)RT_MIN(count, 4);
}

#endif

/* The games that have come nearest to one change. Each is kept for something that it was the first,
 * or the quickest, to show: a line of the change or above it, a name, or a record in a named field.
 */
#ifndef RT_SEARCH_AIM_NEAREST_H
#define RT_SEARCH_AIM_NEAREST_H

#include "run/runner.h"
#include "search/aim/mentions.h"
#include "search/aim/reach.h"

typedef struct {
    rt_arena arena;
    rt_scenario whole; /* that it is the start of, with no move or die laid down */
    rt_trace trace;
    int users;
} rt_near_game;

typedef struct {
    uint64_t key;
    double worth, record;
    uint32_t step;
    int uses;
    const rt_name *offered; /* by an option in that step, which was not taken; or NULL */
    rt_near_game *game;
} rt_approach;

enum { RT_KEPT_APPROACHES = 128 }; /* then the least worth gives way */

/* Start with the change. */
typedef struct {
    size_t change;
    rt_approach *approaches;
    size_t count;
} rt_nearest_games;

/* A game, as far as it can be built on. */
typedef struct {
    const rt_scenario *whole;
    const rt_trace *trace;
    size_t steps;
    bool shows_change; /* in the last of those */
    rt_change_hits hits;
    rt_mentions mentions;
} rt_aimed_game;

void rt_nearest_games_add(rt_nearest_games *self, rt_runner *runner, rt_arena *scratch,
                          const rt_aimed_game *game);

/* At random, by worth, and less often each time. NULL if there is none. It lasts until the next
 * game is added. */
const rt_approach *rt_nearest_games_choose(rt_nearest_games *self, rt_runner *runner);

void rt_nearest_games_free(rt_nearest_games *self);

#endif

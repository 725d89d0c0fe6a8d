/* The tests of a game's own bots. A game that they have played is pinned to their moves, so all
 * else replays it without them. That is sound only if a bot leaves the game as it finds it, and a
 * command can be repeated only if a bot decides the same each time. */
#ifndef RT_RUN_BOTS_H
#define RT_RUN_BOTS_H

#include "run/observation.h"

/* Whether a game that did not replay as it was seen is one that its bots change: in several fresh
 * processes, the moves that they make give another game without them, and always the same one. */
RT_MUST_USE rt_work_end rt_bots_change_game(rt_runner *runner, const rt_scenario *pinned,
                                            const rt_compare_options *options, bool *do_change,
                                            rt_error *err);

/* Has the bots play a few of the games that they were seen in again, each in a fresh process. Sets
 * `index` to one that came out otherwise, and `again` to its trace; or else to NULL. The trace
 * lasts until the runner next plays. */
RT_MUST_USE rt_work_end rt_bots_repeat(rt_runner *runner, const rt_observations *seen, int games,
                                       int64_t *index, const rt_trace **again, rt_error *err);

/* How many games that may take, beside so many that the bots have played. */
int rt_bot_games_to_repeat(int64_t played);

#endif

/* Save and load: a game that goes on from a saved state, with the same moves and dice, must have
 * the same outcomes.
 *
 * An example is a pair of traces, as of two builds: the game played through, and the same game
 * with a save and a load after one step. The second's `save` names that step, and its `states` has
 * the state. If it has none, it is the saving that crashed, or changed the game. */
#ifndef RT_SEARCH_RELOAD_H
#define RT_SEARCH_RELOAD_H

#include "core/words.h"
#include "search/drive.h"
#include "search/shrink/shrink.h"

/* Set the first part and zero the rest. */
typedef struct {
    const rt_builds *build; /* one pool, which obeys forced draws */
    rt_arena *arena;        /* for `flaws` */
    int64_t steps_left;

    int64_t games, loads, failures;
    rt_words flaws;     /* the first few different things that came out otherwise, such as fields */
    rt_example example; /* the shortest failure so far. The caller frees it */
} rt_reload_test;

/* Plays a game, and goes on from its states for as long as steps are left. */
RT_MUST_USE rt_work_end rt_reload_game(rt_reload_test *test, const rt_scenario *scenario,
                                       rt_error *err);

/* Whether another game would be of any use. */
bool rt_reload_wants_more(const rt_reload_test *test);

/* Replaces the example. Only `entry` and `max_steps` of the problem need be set. */
RT_MUST_USE bool rt_reload_shrink(const rt_builds *build, rt_shrink_problem problem,
                                  rt_example *example, rt_shrink_result *result, rt_error *err);

/* The step after which an example was saved. */
size_t rt_reload_step(const rt_example *example);

#endif

/* Save and load: a game that goes on from a saved state, with the same moves and dice, must have
 * the same outcomes.
 *
 * An example is a pair of traces, as of two builds: the game played through, and the same game
 * with a save and a load after one step. The second's `save` names that step, and its `states` has
 * the state. If it has none, it is the saving that crashed, or changed the game. */
#ifndef RT_SEARCH_RELOAD_H
#define RT_SEARCH_RELOAD_H

#include "core/words.h"
#include "model/compare.h"
#include "run/runner.h"
#include "search/shrink/shrink.h"

/* Set the first part and zero the rest. */
typedef struct {
    rt_runner *runner;                  /* whose budget it is */
    rt_pool *loader;                    /* a second pool of the same engine */
    rt_arena *arena;                    /* for `flaws` and `unsaved` */
    rt_compare_options compare_options; /* for rt_reload_game() alone; zero to compare all */

    int64_t games, loads, failures;
    rt_words flaws; /* the first few different things that came out otherwise, such as fields */
    const char *unsaved; /* why the states of some game were not loaded, or NULL */
    rt_example example;  /* the shortest failure so far. The caller frees it */
} rt_reload_test;

/* Plays a game, and goes on from its states for as long as steps are left. */
RT_MUST_USE rt_work_end rt_reload_game(rt_reload_test *test, const rt_scenario *scenario,
                                       rt_error *err);

/* Whether another game would be of any use. */
bool rt_reload_wants_more(const rt_reload_test *test);

/* Replaces the example. Only `runner`, `entry` and `effort` of the problem need be set. */
RT_MUST_USE bool rt_reload_shrink(rt_shrink_problem problem, rt_pool *loader, rt_example *example,
                                  rt_shrink_result *result, rt_error *err);

typedef enum {
    RT_STATE_LACKS_SOMETHING,
    RT_MAY_LACK_GENERATOR,   /* the same, of an engine with its own dice */
    RT_LACKS_GENERATOR,      /* the seed has a say in the loaded game */
    RT_LEFT_IN_THE_PROCESS,  /* the load goes right in the process that played the game */
    RT_LEFT_BY_ANOTHER_LOAD, /* it goes right in a new one */
} rt_reload_cause;

RT_MUST_USE bool rt_reload_find_cause(rt_pool *pool, const rt_example *example,
                                      rt_reload_cause *cause, rt_error *err);

/* The step after which an example was saved. */
size_t rt_reload_step(const rt_example *example);

#endif

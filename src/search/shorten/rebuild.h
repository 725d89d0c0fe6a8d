/* Building the game anew from its tasks, each as soon as it can be made legal. */
#ifndef RT_SEARCH_SHORTEN_REBUILD_H
#define RT_SEARCH_SHORTEN_REBUILD_H

#include "search/shorten/tasks.h"
#include "search/shorten/wait.h"

typedef struct {
    rt_task_memory tasks;
    rt_wait_memory waits;
    size_t patience; /* of the last rebuilding with all the tasks, or 0 */
} rt_rebuilder;

rt_rebuilder rt_rebuilder_of(rt_shortener *search, rt_turns *turns);

/* Each returns whether a game has failed, and so has become the example. */

/* Leaves out some tasks, and changes nothing else. It plays one game. */
bool rt_leave_out_tasks(rt_rebuilder *self);
/* Leaves out some, and has the others wait as long as they then must. */
bool rt_rebuild_with_fewer(rt_rebuilder *self);
/* Keeps them all, in much the same order, and tries harder each time. */
bool rt_rebuild(rt_rebuilder *self);

#endif

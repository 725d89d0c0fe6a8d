/* The one loop that drives engines. It asks a task for scenarios while the builds have room, plays
 * each on every build, and hands the traces back in the order that the scenarios came. */
#ifndef RT_SEARCH_DRIVE_H
#define RT_SEARCH_DRIVE_H

#include "engine/pool.h"
#include "search/work.h"

typedef struct {
    rt_pool *pools[2];   /* either may be NULL, and its trace then is */
    int64_t deadline_us; /* by rt_clock_us(); or 0 */
} rt_builds;

/* Whether the deadline has passed, or Ctrl-C has been caught. */
bool rt_builds_must_stop(const rt_builds *builds);
/* Whether every build obeys forced draws. */
bool rt_builds_force_dice(const rt_builds *builds);
/* Whether any build starts a process for each scenario. */
bool rt_builds_start_often(const rt_builds *builds);
/* Fails if a build is a plain program that has printed nothing so far: it would agree with any. */
RT_MUST_USE bool rt_builds_check_output(const rt_builds *builds, rt_error *err);
/* rt_pool_survive_errors() for each. */
void rt_builds_survive_errors(const rt_builds *builds, bool survives);

typedef enum { RT_FEED_FAILED, RT_FEED_NOTHING, RT_FEED_SCENARIO } rt_feed;

typedef struct {
    /* The scenario need last only until the next call. After RT_FEED_NOTHING the task is asked
     * again whenever a trace has come back, and it is over when none is left to come. */
    rt_feed (*next)(void *context, rt_scenario *scenario, void **tag, rt_error *err);
    /* The traces last until the next call. `tag` is the one that went with their scenario, and is
     * NULL if there is no build. */
    bool (*take)(void *context, const rt_trace *traces[2], void *tag, rt_error *err);
    void *context;
} rt_task;

/* The pools are idle before and after, however it ends. */
RT_MUST_USE rt_work_end rt_drive(const rt_builds *builds, rt_task task, rt_error *err);

/* The same for one scenario. Its traces last until the builds next play. */
RT_MUST_USE rt_work_end rt_drive_one(const rt_builds *builds, const rt_scenario *scenario,
                                     const rt_trace *traces[2], rt_error *err);

#endif

/* The runner plays scenarios on one build or two, and keeps the accounts of that: the steps played,
 * the faults met, and the random numbers of a search. Nothing else talks to a pool.
 *
 * Work that has a budget takes a share of its caller's runner, and all that it plays is charged to
 * both. Budgets count steps and never time, and a search decides only between rounds, so the same
 * command does the same work on any machine and whatever -j is.
 *
 * Of two builds, only the first uses its bots. The second is given their moves. */
#ifndef RT_RUN_RUNNER_H
#define RT_RUN_RUNNER_H

#include "engine/pool.h"
#include "run/work.h"

typedef struct rt_checkpoints rt_checkpoints;

/* Start with `{.pools = {pool}}`, which has no budget. It borrows all that it points to. */
typedef struct rt_runner {
    rt_pool *pools[2];           /* either may be NULL, and its trace then is */
    int64_t deadline_us;         /* by rt_clock_us(); or 0 */
    rt_checkpoints *checkpoints; /* or NULL; see rounds.h */
    bool plays_apart;            /* each build uses its own bots after all; no share does */
    uint64_t random;             /* the state of its generator; any will do */

    struct rt_runner *whole; /* that it is a share of, or NULL */
    bool has_budget;
    int64_t budget;

    /* Over all builds. A fault that does not name its step costs its whole game, but is known to
     * have played only one. */
    int64_t games, steps, known_steps;
    size_t longest_game;
    int faults; /* toward RT_MAX_FAULTS */
    bool has_timed_out;
} rt_runner;

/* The same builds, with a budget and accounts of its own. Neither may move while it is used. */
rt_runner rt_runner_share(rt_runner *whole, int64_t budget);
/* The same for one of the builds, which becomes the first, with all that is left. */
rt_runner rt_runner_side(rt_runner *whole, int side);

/* Raises its budget, and that of all that it is a share of; or lowers them. */
void rt_runner_extend(rt_runner *runner, int64_t steps);

/* Far more than any work takes, for one with no budget; never below 0. */
int64_t rt_runner_steps_left(const rt_runner *runner);
/* What a game of so many steps may cost, over all builds. */
int64_t rt_runner_price(const rt_runner *runner, size_t steps);
/* Whether it has a budget, and has met so many faults that its work should stop. */
bool rt_runner_has_given_up(const rt_runner *runner);
const char *rt_runner_fault_words(const rt_runner *runner); /* what made it give up */
/* Whether it has steps left, and has not given up. */
bool rt_runner_can_go_on(const rt_runner *runner);
/* Takes back the charge for a trace that was played only because it was already on its way. */
void rt_runner_refund(rt_runner *runner, const rt_trace *trace);

uint64_t rt_runner_random(rt_runner *runner);
size_t rt_runner_random_below(rt_runner *runner, size_t count);
/* From 0, and below 1. */
double rt_runner_random_real(rt_runner *runner);

/* Whether the deadline has passed, or Ctrl-C has been caught. */
bool rt_runner_must_stop(const rt_runner *runner);
/* Whether every build obeys forced draws. */
bool rt_runner_forces_dice(const rt_runner *runner);
/* Whether any build starts a process for each scenario. */
bool rt_runner_starts_often(const rt_runner *runner);
/* Fails if a build is a plain program that has printed nothing so far: it would agree with any. */
RT_MUST_USE bool rt_runner_check_output(const rt_runner *runner, rt_error *err);
/* rt_pool_survive_errors() and rt_pool_restart(), for each build. */
void rt_runner_survive_errors(const rt_runner *runner, bool survives);
void rt_runner_restart(const rt_runner *runner);

typedef enum { RT_FEED_FAILED, RT_FEED_NOTHING, RT_FEED_SCENARIO } rt_feed;

/* The traces last until the next call. `tag` is the one that went with their scenario, and is NULL
 * if there is no build. */
typedef bool rt_take(void *context, const rt_trace *traces[2], void *tag, rt_error *err);

typedef struct {
    /* The scenario need last only until the next call. After RT_FEED_NOTHING the task is asked
     * again whenever a trace has come back, and it is over when none is left to come. */
    rt_feed (*next)(void *context, rt_scenario *scenario, void **tag, rt_error *err);
    rt_take *take;
    void *context;
} rt_task;

/* Asks the task for scenarios while the builds have room, and hands the traces back in that order.
 * The pools are idle before and after, however it ends. */
RT_MUST_USE rt_work_end rt_runner_play(rt_runner *runner, rt_task task, rt_error *err);

/* The same for one scenario. Its traces last until the builds next play. */
RT_MUST_USE rt_work_end rt_runner_play_one(rt_runner *runner, const rt_scenario *scenario,
                                           const rt_trace *traces[2], rt_error *err);

#endif

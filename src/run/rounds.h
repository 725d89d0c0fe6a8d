/* Playing for a search, which chooses its next games from the traces that it has seen.
 *
 * Games go out in rounds, and each round is planned only when the last has come back. A runner that
 * has checkpoints plays the games from those. Whatever is then found is played again from the
 * start, and it is that game which the search is given. */
#ifndef RT_RUN_ROUNDS_H
#define RT_RUN_ROUNDS_H

#include "run/runner.h"

typedef struct rt_round rt_round;

/* The budget, less the most that the round's games so far may cost. */
int64_t rt_round_steps_left(const rt_round *round);
size_t rt_round_size(const rt_round *round);

/* Copies the scenario. False, and it is not added, if it may cost more than is left. */
bool rt_round_add(rt_round *round, const rt_scenario *scenario, void *tag);

/* Whether a result would rest on these traces. A fault, and a difference between two builds, count
 * without being asked about. */
typedef bool rt_is_finding(void *context, const rt_trace *const traces[2]);

typedef struct {
    bool (*plan)(void *context, rt_round *round, rt_error *err);
    rt_take *take;
    void *context;
    rt_is_finding *is_finding; /* or NULL */
    /* Is shown a game that is to be played again from the start; or NULL. */
    void (*preview)(void *context, const rt_trace *const traces[2], void *tag);
} rt_search;

/* Ends after a round with no game, or once the runner has given up. */
RT_MUST_USE rt_work_end rt_runner_search(rt_runner *runner, rt_search search, rt_error *err);

/* A round of one game. Its traces last until the runner next plays. */
RT_MUST_USE rt_work_end rt_runner_try(rt_runner *runner, const rt_scenario *scenario,
                                      rt_is_finding *is_finding, void *context,
                                      const rt_trace *traces[2], rt_error *err);

#endif

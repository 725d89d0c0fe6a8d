/* Aiming: playing games that are likely to run a change, and to show what it does.
 *
 * A game is either a new one of the corpus, with the values that the change names, or a variation
 * of one that came near it. Each is one that its entry could have made, less some steps. The change
 * that has cost least so far gets the next game. The same request makes the same search. */
#ifndef RT_SEARCH_AIM_AIM_H
#define RT_SEARCH_AIM_AIM_H

#include "code/names.h"
#include "input/corpus.h"
#include "run/runner.h"
#include "search/aim/reach.h"
#include "search/source.h"

typedef struct {
    size_t change;
    int64_t nearest;      /* the number of a scenario to start from, or -1 */
    int64_t games, steps; /* that were aimed at it, over all builds */
} rt_target;

typedef struct {
    size_t agreeing;   /* steps, from the first */
    bool shows_change; /* the next one differs, and the target may be the cause */
} rt_aim_verdict;

typedef struct {
    rt_source *sample; /* of a corpus, with the moves of its bots */
    rt_reach *reach;
    rt_names *names;
    size_t longest_game; /* of the sample */
    RT_ARRAY(rt_target *) targets;

    /* Its part of the steps, beside the others'. With 0 it gets no more games. */
    double (*share)(void *context, const rt_target *target);
    rt_aim_verdict (*take)(void *context, const rt_target *target, const rt_trace *traces[2]);
    void *context;

    int64_t most_games;
    int64_t bot_games; /* how many new games the bots may play, since they may cost far more */
} rt_aim;

/* On both of the runner's builds. A target that the budget has no room for gets no game. */
RT_MUST_USE rt_work_end rt_aim_run(rt_runner *runner, rt_aim *aim, rt_error *err);

#endif

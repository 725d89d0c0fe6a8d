/* A crash counts even if it took dice that no log had: the engine could have rolled them. */
#include "jobs/follower_report.h"

void rt_follower_report(const rt_follower *follower, rt_arena *arena, rt_problems *problems,
                        rt_words *notes)
{
    const char *label = rt_pool_engine(follower->runner.pools[0])->label;
    const rt_trace *fault = follower->fault;
    if (fault) {
        const rt_scenario *run = &fault->scenario;
        const rt_str forced = run->forced.len ? run->forced : RT_STR("[]");
        rt_problem *problem = rt_problems_add(
            arena, problems,
            "`%s` %s while following %s\n%.*s\ngiven %.400s\nsteps %.400s\nforced %.400s", label,
            fault->status == RT_CRASHED ? "crashed" : "timed out", rt_scenario_name(arena, run),
            RT_FMT(fault->message), run->given.at, run->steps.at, forced.at);
        problem->has_log = true;
        problem->log = fault->log;
    }
    if (follower->unsound)
        rt_problems_add(arena, problems, "in `%s`, %s", label, follower->unsound);
    if (follower->unstable)
        rt_problems_add(arena, problems, "`%s` is not deterministic\n%s", label,
                        follower->unstable);
    else if (follower->flaw)
        rt_words_add(arena, notes,
                     rt_format(arena,
                               "the saved states of `%s` are not whole, so games were followed "
                               "without them, which is slower\n%s",
                               label, follower->flaw));
}

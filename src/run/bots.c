#include "run/bots.h"

#include "model/moves.h"

enum {
    CONFIRMATIONS =
        8, /* rules that vary by process pass one in 4 at most, and all once in 65,536 */
    FEWEST_GAMES = 2,
    MOST_GAMES = 8,
    ONE_IN_REPEATED = 16, /* since a bot may cost far more than the rules */
};

RT_MUST_USE static rt_work_end play_afresh(rt_runner *runner, const rt_scenario *scenario,
                                           const rt_trace **trace, rt_error *err)
{
    const rt_trace *traces[2] = {0};
    rt_runner_restart(runner);
    rt_work_end end = rt_runner_play_one(runner, scenario, traces, err);
    *trace = traces[0];
    return end;
}

rt_work_end rt_bots_change_game(rt_runner *runner, const rt_scenario *pinned,
                                const rt_compare_options *options, bool *do_change, rt_error *err)
{
    rt_arena arena = {0};
    const rt_scenario copy = rt_scenario_copy(&arena, pinned), open = rt_scenario_unpinned(&copy);
    rt_work_end end = RT_WORK_DONE;
    *do_change = pinned->choosing == RT_AS_BOTS_DID;
    for (int round = 0; round < CONFIRMATIONS && *do_change; round++) {
        rt_scenario next = open;
        uint64_t fingerprints[3] = {0};
        bool has_called_bot = false; /* weights run none of the game's code */
        for (size_t i = 0; i < RT_COUNT(fingerprints) && end == RT_WORK_DONE; i++) {
            const rt_trace *trace;
            if ((end = play_afresh(runner, &next, &trace, err)) != RT_WORK_DONE)
                break;
            fingerprints[i] = rt_compare_fingerprint(options, trace);
            has_called_bot |= trace->bots.len > 0;
            next = rt_scenario_copy(&arena, &trace->scenario);
        }
        *do_change = end == RT_WORK_DONE && has_called_bot && fingerprints[0] != fingerprints[1] &&
                     fingerprints[1] == fingerprints[2];
    }
    rt_arena_free(&arena);
    return end;
}

/* The last come first, since a bot that keeps something between games is right in the first. */
rt_work_end rt_bots_repeat(rt_runner *runner, const rt_observations *seen, int games,
                           int64_t *index, const rt_trace **again, rt_error *err)
{
    rt_work_end end = RT_WORK_DONE;
    bool has_any = false;
    *again = NULL;
    for (int64_t turn = 0; games > 0 && end == RT_WORK_DONE && (has_any || turn < seen->count);
         turn++) {
        rt_observation observation = {0};
        const rt_trace *trace;
        *index = seen->count - 1 - turn % seen->count;
        rt_feed feed = seen->get(seen->context, *index, &observation, err);
        if (feed == RT_FEED_FAILED)
            return RT_WORK_FAILED;
        if (feed == RT_FEED_NOTHING || observation.scenario.choosing != RT_AS_BOTS_DID)
            continue;
        const rt_scenario open = rt_scenario_unpinned(&observation.scenario);
        has_any = true;
        games--;
        end = play_afresh(runner, &open, &trace, err);
        if (end == RT_WORK_DONE &&
            rt_compare_fingerprint(&seen->options, trace) != observation.fingerprint) {
            *again = trace;
            break;
        }
    }
    return end;
}

int rt_bot_games_to_repeat(int64_t played)
{
    return (int)RT_MIN(RT_MAX(played / ONE_IN_REPEATED, FEWEST_GAMES), MOST_GAMES);
}

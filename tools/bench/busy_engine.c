/* An engine for the benchmarks: in each step it computes for `spins` rounds, and rolls `rolls`
 * dice. With an argument, it forks for each scenario. */
#include <ruletrace/kit.h>

static void play_busy(rt_play *play)
{
    int64_t spins = rt_in_int(rt_given(play), "spins", 0, INT64_MAX, 0);
    int64_t rolls = rt_in_int(rt_given(play), "rolls", 0, INT64_MAX, 1);
    uint64_t state = 1;
    while (rt_next_step(play)) {
        for (int64_t i = 0; i < rolls; i++)
            state += (uint64_t)rt_roll(play, "die", 1, 6);
        for (int64_t i = 0; i < spins; i++)
            state = (state ^ state >> 31) * 0x9e3779b97f4a7c15;
        rt_out_int(rt_outcome(play), "state", (int64_t)(state >> 48));
    }
}

int main(int argc, char **argv)
{
    static const rt_rule rules[] = {{"busy", NULL, play_busy}};
    (void)argv;
    if (argc > 1 && !rt_fork_each_scenario())
        return 1;
    return rt_serve("busy", NULL, rules, 1);
}

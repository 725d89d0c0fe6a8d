/* Probing a tree of dice. */
#include "search/odds/probe.h"

enum {
    /* Times the budget. A walk by even chances overrates a tree so much at most once in as many. */
    SURELY_TOO_WIDE = 100,
    MOST_PROBES = 100, /* enough for coins, where three forks in four end the game */
};

static bool is_surely_too_wide(const rt_probe *probe, double leaves)
{
    return leaves > (double)SURELY_TOO_WIDE * (double)probe->budget;
}

static rt_probe_step go_further(rt_probe *probe)
{
    uint32_t depth = ++probe->depth;
    probe->next = probe->wide;
    probe->next_width = probe->width * (double)rt_tree_deviate(&probe->next, depth, depth);
    return probe->next_width > 0 && depth <= MOST_PROBES ? RT_PROBE_FURTHER : RT_PROBE_IN_VAIN;
}

rt_probe_step rt_probe_begin(rt_probe *probe, rt_tree_path first, int64_t budget)
{
    *probe = (rt_probe){.wide = first, .width = 1, .budget = budget};
    return is_surely_too_wide(probe, rt_tree_estimate(first, 0)) ? go_further(probe)
                                                                 : RT_PROBE_IN_VAIN;
}

rt_probe_step rt_probe_take(rt_probe *probe, const rt_tree_path *leaf)
{
    if (leaf &&
        is_surely_too_wide(probe, probe->next_width * rt_tree_estimate(*leaf, probe->depth))) {
        probe->wide = *leaf;
        probe->width = probe->next_width;
    }
    return is_surely_too_wide(probe, probe->width) ? RT_PROBE_TOO_WIDE : go_further(probe);
}

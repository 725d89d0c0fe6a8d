/* Most callers make their observations on demand. Those that keep them all share this. */
#include "run/observation.h"

static rt_feed get_listed(void *context, int64_t index, rt_observation *observation, rt_error *err)
{
    (void)err;
    *observation = ((const rt_observation *)context)[index];
    return RT_FEED_SCENARIO;
}

rt_observations rt_observations_of(const rt_observation *all, size_t count)
{
    return (rt_observations){.get = get_listed, .context = (void *)all, .count = (int64_t)count};
}

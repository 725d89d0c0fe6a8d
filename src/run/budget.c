/* The rule is continuous in the size of the sample and in the length of its games. */
#include "run/budget.h"

#include "core/memory.h"

#include <math.h>

static const double TIMES_THE_SAMPLE = 3; /* so that its sample bounds what a diff costs */
static const double FEWEST_STEPS = 30000; /* a small sample says little of what its examples need */
static const double STEPS_FOR_ONE_STEP = 2000000; /* a second of a fast engine */
static const double FEWEST_PROCESSES = 2000; /* some seconds of a program that starts for each */

static const double SPARE_PLAYS = 500,
                    MOST_SPARE_STEPS = 60000; /* on each build; tools/bench/shrink */

enum { JOBS_THAT_MATTER = 4 }; /* the first, which are the ones that a report shows in full */

int64_t rt_with_effort(int64_t amount, double effort)
{
    return (int64_t)fmin(fmax((double)amount * effort, 1), 0x1p60);
}

int64_t rt_extra_steps(int64_t steps, int64_t games, bool starts_often, double effort)
{
    double length = fmax((double)steps / (double)RT_MAX(games, 1), 1);
    double extra = fmax(fmax(TIMES_THE_SAMPLE * (double)steps, FEWEST_STEPS),
                        STEPS_FOR_ONE_STEP / (length * length));
    if (starts_often)
        extra = fmin(extra, fmax((double)steps, FEWEST_PROCESSES * length));
    return rt_with_effort((int64_t)extra, effort);
}

int64_t rt_share_of_steps(int64_t left, size_t count)
{
    return left / (int64_t)RT_MIN(count, JOBS_THAT_MATTER);
}

int64_t rt_spare_steps(size_t length, size_t builds, size_t rank, double effort)
{
    if (length <= RT_SHORT_GAME_STEPS || rank == RT_NO_RANK)
        return 0;
    double steps = fmin(SPARE_PLAYS * (double)(length - RT_SHORT_GAME_STEPS), MOST_SPARE_STEPS) *
                   (double)builds;
    return rt_with_effort((int64_t)(steps * fmin((double)JOBS_THAT_MATTER / (double)(rank + 1), 1)),
                          effort);
}

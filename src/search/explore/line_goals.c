/* A line of the engine's code that had not run is a goal, from the step that first runs it. The
 * lines that are new in one step have the same route, so the search goes back to only one. */
#include "search/explore/goal.h"

static void see_lines(rt_goal_visit *visit)
{
    bool has_new = false;
    RT_FOR_EACH (rt_line_hit, hit, visit->lines) {
        rt_goal *goal = rt_goal_find(visit, (uint64_t)hit->file << 32 | hit->line);
        bool is_new = goal && !goal->is_reached;
        rt_goal_reach(visit, goal);
        if (is_new)
            goal->is_passed_over = has_new;
        has_new |= is_new;
    }
}

const rt_goal_kind rt_line_goals = {see_lines, .counts_once = true};

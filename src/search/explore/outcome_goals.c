/* The goals that an outcome shows: its whole situation, and the values of its single fields. */
#include "search/explore/goal.h"

/* A field with more is a score or a log, whose values would take the turns of all other goals. */
enum { MOST_VALUES = 32 };

static void see_situation(rt_goal_visit *visit)
{
    rt_goal_reach(visit, rt_goal_find(visit, visit->situation->hash));
}

static void see_values(rt_goal_visit *visit)
{
    RT_FOR_EACH (rt_feature, feature, visit->situation->features) {
        rt_field_record *field = feature->field;
        rt_goal *goal = field->has_many_values ? NULL : rt_goal_find(visit, feature->hash);
        if (goal && !goal->route) {
            goal->is_void = &field->has_many_values;
            field->has_many_values = ++field->value_count > MOST_VALUES;
        }
        rt_goal_reach(visit, goal);
        for (size_t end = 0; end < 2 && rt_value_is_number(feature->value); end++) {
            double extent = end ? rt_value_real(feature->value) : -rt_value_real(feature->value);
            if (extent < field->records[end] || !(goal = rt_goal_find(visit, field->hash + end)))
                continue;
            goal->is_outdone = extent > field->records[end];
            field->records[end] = extent;
            rt_goal_reach(visit, goal);
        }
    }
}

const rt_goal_kind rt_situation_goals = {see_situation, .is_whole_state = true};
const rt_goal_kind rt_value_goals = {.see = see_values};

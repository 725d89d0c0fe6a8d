/* Each move that is ever offered is a goal. Its detail is the text of [name, option]. */
#include "core/digest.h"
#include "model/compare.h"
#include "search/explore/goal.h"

enum { UNVARIED_ONE_IN = 3 }; /* so most steps get a move, and some keep the one that they had */

static void see_option(rt_goal_visit *visit, rt_str name, const rt_value *option)
{
    rt_buf *text = visit->text;
    text->len = 0;
    rt_buf_putc(text, '[');
    rt_json_write_text(text, name);
    rt_buf_putc(text, ',');
    rt_json_write(text, option);
    rt_buf_add(text, (rt_str){"]", sizeof "]"});
    rt_goal *goal = rt_goal_find(visit, rt_digest(rt_buf_str(text)));
    if (goal && !goal->detail)
        goal->detail = rt_goal_keep(visit, rt_buf_str(text).at, text->len);
    if (rt_value_equal(option, rt_map_get(visit->step->choices, name)))
        rt_goal_reach(visit, goal);
    else
        rt_goal_offer(visit, goal);
}

static void see_moves(rt_goal_visit *visit)
{
    const rt_value *options = visit->step->options;
    for (size_t i = 0; options && i < options->count; i++)
        RT_EACH (option, options->members[i].value)
            see_option(visit, options->members[i].key, option);
}

static void prefer_move(const rt_goal *goal, rt_script *plan, size_t step)
{
    const rt_value *move = rt_json_parse(plan->arena, rt_str_of(goal->detail));
    rt_script_prefer(plan, step, rt_value_str(move->items[0]), move->items[1]);
}

/* An engine with its own dice must keep its seed, and would then choose as it did before. */
static void vary_moves(const rt_goal_list *goals, rt_runner *runner, rt_script *plan, size_t first)
{
    for (size_t at = first; at < plan->steps.count && !rt_runner_forces_dice(runner); at++)
        while (rt_runner_random_below(runner, UNVARIED_ONE_IN))
            prefer_move(goals->at[rt_runner_random_below(runner, goals->count)], plan, at);
}

const rt_goal_kind rt_move_goals = {.see = see_moves, .steer = prefer_move, .vary = vary_moves};

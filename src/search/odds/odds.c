/* Choosing how each scenario is answered. Those that cannot be merged go to the engine together. */
#include "search/odds/odds.h"

#include "search/odds/merged.h"
#include "search/odds/whole_games.h"

rt_work_end rt_odds_find(rt_runner *build, const rt_odds_question *question,
                         const rt_scenario *scenarios, size_t count, rt_arena *arena,
                         rt_odds_answer *answers, rt_error *err)
{
    rt_dice_pools pools = rt_dice_pools_within(build, question->limits, question->ignored_draws);
    rt_state_graph graph = {.build = build, .question = question, .pools = &pools};
    rt_whole_games *left = RT_NEW(arena, rt_whole_games, count);
    size_t left_count = 0;
    rt_work_end end = RT_WORK_DONE;
    bool is_spoilt = false;
    memset(answers, 0, count * sizeof *answers);
    for (size_t i = 0; i < count && end == RT_WORK_DONE && !is_spoilt; i++) {
        const char *obstacle = NULL;
        if (rt_can_merge(build, &scenarios[i]) && !graph.lacks_states) {
            end = rt_merged_odds(&graph, &scenarios[i], count, arena, &answers[i], err);
            if (end == RT_WORK_DONE && graph.needs_order) {
                rt_state_graph_clear(&graph);
                end = rt_merged_odds(&graph, &scenarios[i], count, arena, &answers[i], err);
            }
            answers[i].unsaved = graph.unsaved ? rt_format(arena, "%s", graph.unsaved) : NULL;
            obstacle = graph.obstacle ? rt_format(arena, "%s", graph.obstacle) : NULL;
        }
        is_spoilt = rt_odds_answer_is_spoilt(&answers[i]);
        if (answers[i].steps.count == 0)
            left[left_count++] = (rt_whole_games){&scenarios[i], obstacle, &answers[i]};
        if (question->state.count || graph.unsaved ||
            graph.obstacle) /* a history holds only under its own `given` */
            rt_state_graph_clear(&graph);
    }
    rt_state_graph_clear(&graph);
    if (end == RT_WORK_DONE && !is_spoilt)
        end = rt_whole_game_odds(build, question, &pools, left, left_count, arena, err);
    rt_dice_pools_free(&pools);
    return end;
}

/* It is the question `--of outcome`, about the game cut after that step. */
#include "search/odds/one_step.h"

#include "core/lookup.h"
#include "search/odds/merged.h"

#include <assert.h>

static rt_scenario cut_after(rt_arena *arena, const rt_scenario *scenario, size_t step)
{
    rt_scenario cut = *scenario;
    rt_value *steps = rt_json_parse(arena, scenario->steps);
    cut.step_count = steps->count = (uint32_t)RT_MIN(steps->count, step + 1);
    cut.steps = rt_value_json(arena, steps);
    return cut;
}

rt_work_end rt_one_step_distribution(rt_runner *build, const rt_scenario *scenario,
                                     const rt_odds_options *options, rt_arena *arena,
                                     rt_distribution *distribution, rt_error *err)
{
    const rt_scenario cut = cut_after(arena, scenario, options->step);
    *distribution = (rt_distribution){0};
    if (!rt_can_merge(build, &cut))
        return RT_WORK_DONE;

    rt_expr_mistake mistake;
    const rt_expr *outcome = rt_expr_parse(arena, RT_STR("outcome"), RT_ANY_VALUE, &mistake);
    assert(outcome);
    const rt_odds_question question = {.expressions = {&outcome, 1},
                                       .ignored_draws = options->ignored_draws,
                                       .drops_early_ends = true,
                                       .limits = options->limits};
    rt_dice_pools pools = rt_dice_pools_within(build, options->limits, options->ignored_draws);
    rt_state_graph graph = {.build = build, .question = &question, .pools = &pools};
    rt_odds_answer answer = {0};
    rt_work_end end = rt_merged_odds(&graph, &cut, 1, arena, &answer, err);
    rt_state_graph_clear(&graph);
    rt_dice_pools_free(&pools);
    distribution->enumerated = answer.enumerated;
    if (answer.steps.count == 0 || rt_odds_answer_is_spoilt(&answer))
        return end;
    RT_FOR_EACH (rt_value_chance, row, answer.steps.at->of->values) {
        rt_value *steps = rt_value_new(arena, RT_LIST);
        rt_list_add(arena, steps, rt_fields_keep(arena, row->value, &options->fields));
        *RT_PUSH(arena, distribution->at, distribution->count) =
            (rt_possibility){.steps = steps, .chance = row->chance};
    }
    return end;
}

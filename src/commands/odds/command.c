/* `ruletrace odds` */
#include "cli/context.h"

#include "cli/scenario.h"
#include "commands/odds/points.h"
#include "commands/odds/report.h"
#include "commands/odds/sweep.h"
#include "search/odds/distribution.h"
#include "search/odds/statistics.h"

/* Odds of nothing but a rejection, or of a field that is not there, come from a slip in typing. */
RT_MUST_USE static bool check_substance(rt_cli *cli, const rt_odds_result *odds)
{
    bool all_rejected = true, has_field = !rt_arg_given(&cli->args, &rt_field_option);
    RT_FOR_EACH (rt_odds_outcome, outcome, odds->outcomes) {
        all_rejected &= outcome->is_rejected && !rt_length(outcome->steps);
        RT_EACH (step, outcome->steps)
            has_field |= step->count > 0;
    }
    if (all_rejected && odds->outcomes.count)
        return rt_bad_input(cli->err, "the engine rejected the scenario: %.*s",
                            RT_FMT(odds->outcomes.at[0].rejection));
    return has_field || rt_bad_input(cli->err, "--field %s matches no field of any outcome",
                                     rt_arg_text(&cli->args, &rt_field_option, ""));
}

static void describe(const rt_distribution *odds, rt_arena *arena, rt_odds_result *result)
{
    int64_t leaves = odds->enumerated.leaves;
    result->whole.method = rt_odds_method_of(arena, &odds->enumerated);
    result->has_outcomes = true;
    RT_FOR_EACH (rt_possibility, possibility, *odds) {
        rt_odds_outcome *outcome = RT_APPEND(arena, result->outcomes);
        *outcome = (rt_odds_outcome){.steps = possibility->steps,
                                     .is_rejected = possibility->rejected,
                                     .rejection = possibility->message,
                                     .chance = rt_chance_of(arena, &possibility->chance),
                                     .is_sampled = odds->enumerated.why_sampled,
                                     .count = possibility->leaves};
        if (outcome->is_sampled)
            rt_sample_interval(outcome->count, leaves, &outcome->interval.low,
                               &outcome->interval.high);
    }
}

RT_MUST_USE static bool find_outcomes(rt_cli *cli, const rt_scenario *scenario,
                                      rt_odds_result *result)
{
    rt_odds_options options = {.limits = rt_cli_enumeration_limits(cli),
                               .fields = rt_cli_compare_options(cli).fields,
                               .ignored_draws = rt_arg_all(&cli->args, &rt_ignore_draws_option)};
    const rt_engine *engine = rt_cli_only_engine(cli);
    rt_pool *pool = engine ? rt_cli_pool(cli, engine) : NULL;
    if (!pool || !rt_pool_can_run(pool, scenario, cli->err))
        return false;

    rt_distribution odds;
    if (rt_distribution_find(&(rt_builds){.pools = {pool}}, scenario, &options, cli->arena, &odds,
                             cli->err) != RT_WORK_DONE ||
        !rt_odds_check_engine(&odds.enumerated, cli->err))
        return false;
    describe(&odds, cli->arena, result);
    return rt_pool_finish(pool, cli->err) && check_substance(cli, result);
}

RT_MUST_USE static bool refuse_any(rt_cli *cli, rt_options options, const char *reason)
{
    for (; *options; options++)
        if (rt_arg_given(&cli->args, *options))
            return rt_bad_input(cli->err, "--%s %s", (*options)->name, reason);
    return true;
}

static bool run_odds(rt_cli *cli, void *result)
{
    static const char needs_of[] = "needs --of, to say what the odds are of, as in --of 'hp = 0'";
    rt_odds_result *odds = result;
    rt_scenario scenario = {.rule = odds->rule = rt_str_of(cli->args.operands.at[0])};
    if (!rt_cli_scenario_input(cli, &scenario))
        return false;
    odds->given = rt_json_parse(cli->arena, scenario.given);
    if (rt_arg_given(&cli->args, &rt_of_option))
        return refuse_any(cli, RT_OPTIONS(&rt_field_option, &rt_ignore_option),
                          "narrows whole outcomes, and so does not go with --of") &&
               rt_odds_find_points(cli, &scenario, odds);
    if (rt_arg_all(&cli->args, &rt_engine_option).count > 1)
        return rt_bad_input(cli->err, "more than one engine %s", needs_of);
    return refuse_any(cli, RT_OPTIONS(&rt_by_option, &rt_state_option), needs_of) &&
           find_outcomes(cli, &scenario, odds);
}

const rt_cli_command rt_odds_command = {
    .name = "odds",
    .operands = "RULE",
    .fewest = 1,
    .most = 1,
    .summary = "work out the exact odds of one step or a whole game",
    .description =
        "Follows every way that the dice can fall in one scenario, and adds up the chances\n"
        "of its outcomes as exact fractions. With --of it gives the odds of an expression at\n"
        "the end of a whole game, merging the games that reach the same state. Past the budget\n"
        "it samples, and says so.",
    .example =
        "ruletrace odds unit-capture -e ref:unit-capture@chance --given 'attacker: {strength: 15}'",
    .options = RT_TAKES(&rt_engine_option, &rt_given_map_option, &rt_steps_option, &rt_of_option,
                        &rt_by_option, &rt_state_option, &rt_ignore_draws_option, &rt_field_option,
                        &rt_ignore_option, &rt_budget_option, &rt_samples_option,
                        &rt_recheck_option, RT_RUNNING_OPTIONS, &rt_csv_option, &rt_html_option,
                        &rt_verbose_option, &rt_json_option),
    .schema = &rt_odds_result_schema,
    .run = run_odds,
    .terminal = rt_odds_terminal,
    .html = rt_odds_html,
    .table = rt_odds_table,
};

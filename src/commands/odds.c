/* `ruletrace odds` */
#include "cli/context.h"

#include "cli/scenario.h"
#include "cli/sweep_options.h"
#include "input/expression.h"
#include "jobs/odds/odds.h"
#include "report/results/documents.h"

static const rt_option of_option = {
    .name = "of",
    .kind = RT_TAKES_MANY,
    .placeholder = "EXPR",
    .help = "the distribution of this value at the last step played",
};

static const rt_option state_option = {
    .name = "state",
    .kind = RT_TAKES_MANY,
    .placeholder = "FIELD,...",
    .help = "these fields of the outcome decide the rest of the game",
};

RT_MUST_USE static bool read_question(rt_cli *cli, rt_odds_question *question)
{
    rt_words texts = rt_arg_all(&cli->args, &of_option);
    *question = (rt_odds_question){.state = rt_arg_list(cli->arena, &cli->args, &state_option),
                                   .ignored_draws = rt_arg_all(&cli->args, &rt_ignore_draws_option),
                                   .limits = rt_cli_enumeration_limits(cli)};
    for (size_t i = 0; i < texts.count; i++)
        if (!(*RT_PUSH(cli->arena, question->expressions.at, question->expressions.count) =
                  rt_option_expression(&cli->in, "--of", texts.at[i], RT_ANY_VALUE)))
            return false;
    return true;
}

RT_MUST_USE static bool refuse_any(rt_cli *cli, rt_options options, const char *reason)
{
    for (; *options; options++)
        if (rt_arg_given(&cli->args, *options))
            return rt_bad_input(cli->err, "--%s %s", (*options)->name, reason);
    return true;
}

RT_MUST_USE static bool check_options(rt_cli *cli)
{
    static const char needs_of[] = "needs --of, to say what the odds are of, as in --of 'hp = 0'";
    size_t engines = rt_arg_all(&cli->args, &rt_engine_option).count;
    if (rt_arg_given(&cli->args, &of_option))
        return refuse_any(cli, RT_OPTIONS(&rt_field_option, &rt_ignore_option),
                          "narrows whole outcomes, and so does not go with --of") &&
               (engines <= 2 ||
                rt_bad_input(cli->err, "odds takes one engine, or two to show side by side"));
    return (engines <= 1 || rt_bad_input(cli->err, "more than one engine %s", needs_of)) &&
           refuse_any(cli, RT_OPTIONS(&rt_by_option, &state_option), needs_of);
}

/* Less the options that change neither the figures nor the page. */
static const char *command_line(rt_cli *cli)
{
    const rt_command_line line = rt_args_repeat(
        cli->arena, "odds", &cli->args,
        RT_OPTIONS(&rt_engine_option, &rt_given_map_option, &rt_steps_option, &of_option,
                   &rt_by_option, &state_option, &rt_ignore_draws_option, &rt_field_option,
                   &rt_ignore_option, &rt_effort_option, &rt_budget_option, &rt_samples_option,
                   &rt_isolate_option, &rt_fail_on_log_option, &rt_timeout_option,
                   &rt_verbose_option, &rt_html_option));
    return rt_format(cli->arena, "%s%s", line.start, line.end);
}

static bool run_odds(rt_cli *cli, void *result)
{
    rt_odds_result *odds = result;
    rt_scenario scenario = {.rule = odds->rule = rt_str_of(cli->args.operands.at[0])};
    if (!rt_cli_scenario_input(cli, &scenario))
        return false;
    odds->given = rt_json_parse(cli->arena, scenario.given);
    odds->command_line = command_line(cli);
    rt_odds_request request = {.fields = rt_cli_compare_options(cli).fields};
    if (!check_options(cli) || !read_question(cli, &request.question) ||
        !rt_sweep_read(cli, &scenario, &request.sweep))
        return false;
    request.question.by_step = request.sweep.step_axis >= 0;
    size_t count = 1;
    const rt_engine *engines = rt_arg_all(&cli->args, &rt_engine_option).count == 2
                                   ? rt_cli_engines(cli, &count)
                                   : rt_cli_only_engine(cli);
    for (size_t side = 0; engines && side < count; side++)
        if (!(request.pools[side] = rt_cli_pool(cli, &engines[side])))
            return count > 1 && rt_error_prefix(cli->err, "`%s`: ", engines[side].label);
    return engines && rt_odds_run(&request, cli->arena, odds, cli->err);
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
    .options = RT_TAKES(&rt_engine_option, &rt_given_map_option, &rt_steps_option, &of_option,
                        &rt_by_option, &state_option, &rt_ignore_draws_option, &rt_field_option,
                        &rt_ignore_option, &rt_effort_option, &rt_budget_option, &rt_samples_option,
                        &rt_recheck_option, RT_RUNNING_OPTIONS, &rt_csv_option, &rt_html_option,
                        &rt_verbose_option, &rt_json_option),
    .schema = &rt_odds_result_schema,
    .run = run_odds,
    .document = rt_odds_document,
    .table = rt_odds_table,
};

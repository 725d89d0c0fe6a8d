/* `ruletrace odds` */
#include "cli/cli.h"

#include "search/odds/distribution.h"

/* The option's YAML as a node, which is NULL if it is empty. */
static bool read_yaml(rt_cli *cli, rt_option_id id, const char *fallback, const rt_node **node)
{
    const char *name = rt_format(cli->arena, "--%s", rt_options[id].name);
    const rt_yaml *file =
        rt_yaml_parse(cli->arena, name, rt_str_of(rt_arg_text(&cli->args, id, fallback)), cli->err);
    if (!file || file->document_count != 1)
        return file && rt_bad_input(cli->err, "%s must hold one YAML value", name);
    *node = file->documents[0];
    return true;
}

static bool read_scenario(rt_cli *cli, rt_scenario *scenario)
{
    const rt_node *given_node, *steps_node;
    if (!read_yaml(cli, OPT_GIVEN, "{}", &given_node) ||
        !read_yaml(cli, OPT_STEPS, "[{}]", &steps_node))
        return false;
    const rt_value *given = rt_node_map(&cli->in, given_node, "given");
    const rt_value *steps = given ? rt_node_value(&cli->in, steps_node) : NULL;
    if (!steps ||
        !rt_template_check_steps(&cli->in, rt_template_fixed(cli->arena, steps, steps_node)))
        return false;
    *scenario = (rt_scenario){.rule = rt_str_of(cli->args.operands.at[0])};
    rt_scenario_set_input(scenario, cli->arena, given, steps);
    return true;
}

/* Odds of nothing but a rejection, or of a field that is not there, come from a slip in typing. */
static bool check_substance(rt_cli *cli)
{
    const rt_value *outcomes = rt_get(cli->result.value, "outcomes");
    bool all_rejected = true, has_field = !rt_arg_given(&cli->args, OPT_FIELD);
    RT_EACH (outcome, outcomes) {
        all_rejected &= rt_get(outcome, "rejected") && !rt_length(rt_get(outcome, "steps"));
        RT_EACH (step, rt_get(outcome, "steps"))
            has_field |= step->count > 0;
    }
    if (all_rejected)
        return rt_bad_input(cli->err, "the engine rejected the scenario: %.*s",
                            RT_FMT(rt_get_str(rt_item(outcomes, 0), "rejected")));
    return has_field || rt_bad_input(cli->err, "--field %s matches no field of any outcome",
                                     rt_arg_text(&cli->args, OPT_FIELD, ""));
}

static bool run_odds(rt_cli *cli)
{
    rt_scenario scenario;
    rt_odds_options options = {.survey = rt_cli_enumeration_limits(cli),
                               .fields = rt_cli_compare_options(cli).fields};
    rt_pool *pool =
        read_scenario(cli, &scenario) ? rt_cli_pool(cli, rt_cli_only_engine(cli)) : NULL;
    return pool && rt_pool_can_run(pool, &scenario, cli->err) &&
           rt_odds_find(pool, &scenario, &options, cli->result, cli->err) &&
           rt_pool_finish(pool, cli->err) && check_substance(cli);
}

const rt_cli_command rt_odds_command = {
    .name = "odds",
    .operands = "RULE",
    .fewest = 1,
    .most = 1,
    .summary = "show the exact distribution of one scenario's outcomes",
    .description =
        "Follows every way that the dice can fall in one scenario, and adds up the chances\n"
        "of its outcomes as exact fractions. Past the budget it samples, and says so.",
    .example =
        "ruletrace odds unit-capture -e ref:unit-capture@chance --given 'attacker: {strength: 15}'",
    .options = RT_TAKES(OPT_ENGINE, OPT_GIVEN, OPT_STEPS, OPT_FIELD, OPT_IGNORE, OPT_BUDGET,
                        OPT_SAMPLES, OPT_RECHECK, OPTS_RUNNING, OPT_VERBOSE, OPT_JSON),
    .run = run_odds,
    .report = rt_report_odds,
};

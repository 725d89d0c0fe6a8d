/* --given and --steps are YAML, and are checked as a corpus is. */
#include "cli/scenario.h"

const rt_option rt_given_map_option = {
    .name = "given",
    .kind = RT_TAKES_TEXT,
    .placeholder = "YAML",
    .help = "the scenario's given map",
};

const rt_option rt_steps_option = {
    .name = "steps",
    .kind = RT_TAKES_TEXT,
    .placeholder = "YAML",
    .help = "its list of steps, or a number of empty ones (1)",
};

/* The option's YAML as a node, which is NULL if it is empty. */
RT_MUST_USE static bool read_yaml(rt_cli *cli, const rt_option *option, const char *fallback,
                                  const rt_node **node)
{
    const char *name = rt_format(cli->arena, "--%s", option->name);
    const rt_yaml *file = rt_yaml_parse(
        cli->arena, name, rt_str_of(rt_arg_text(&cli->args, option, fallback)), cli->err);
    if (!file || file->document_count != 1)
        return file && rt_bad_input(cli->err, "%s must hold one YAML value", name);
    *node = file->documents[0];
    return true;
}

bool rt_cli_scenario_input(rt_cli *cli, rt_scenario *scenario)
{
    const rt_node *given_node, *steps_node;
    if (!read_yaml(cli, &rt_given_map_option, "{}", &given_node) ||
        !read_yaml(cli, &rt_steps_option, "[{}]", &steps_node))
        return false;
    const rt_value *given = rt_node_map(&cli->in, given_node, "given");
    const rt_value *steps = !given ? NULL
                            : rt_node_counts_steps(steps_node)
                                ? rt_node_empty_steps(&cli->in, steps_node)
                                : rt_node_value(&cli->in, steps_node);
    if (!steps ||
        !rt_template_check_steps(&cli->in, rt_template_fixed(cli->arena, steps, steps_node)))
        return false;
    rt_scenario_set_input(scenario, cli->arena, given, steps);
    return true;
}

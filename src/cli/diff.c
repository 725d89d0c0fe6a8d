/* `ruletrace replay` */
#include "cli/cli.h"

#include "diff/diff.h"

#include <inttypes.h>

static rt_side side_of_run(rt_cli *cli, const rt_run *run)
{
    return (rt_side){
        .label = rt_format(cli->arena, "run:%s", run->name), .store = cli->store, .run = run};
}

/* --number picks one scenario, as a shard that has no other. */
static bool choose_part(rt_cli *cli, rt_shard *shard)
{
    int64_t number = rt_arg_count(&cli->args, OPT_NUMBER, -1);
    if (number >= cli->source.total)
        return rt_bad_input(cli->err, "--number: the scenarios are numbered from 0 to %" PRId64,
                            cli->source.total - 1);
    *shard = number < 0 ? rt_arg_shard(&cli->args) : (rt_shard){number + 1, cli->source.total};
    if (number < 0)
        rt_shard_describe(*shard, cli->result);
    return true;
}

static void add_repeat_commands(rt_cli *cli, const char *key)
{
    const rt_option_id repeated[] = {OPT_ENGINE,       OPT_SEED, OPT_COUNT,   OPT_FIELD, OPT_IGNORE,
                                     OPT_IGNORE_DRAWS, OPT_DB,   OPT_TIMEOUT, OPT_NONE};
    const char *command = rt_args_repeat(cli->arena, cli->command->name, &cli->args, repeated);
    RT_EACH (group, rt_get(cli->result.value, key))
        if (rt_get_int(group, "count"))
            rt_doc_printf((rt_doc){cli->arena, (rt_value *)group}, "again", "%s --number %" PRId64,
                          command, rt_get_int(rt_get(group, "example"), "number"));
}

static bool compare(rt_cli *cli, rt_diff *diff)
{
    diff->source = &cli->source;
    diff->lens = rt_cli_lens(cli);
    if (!choose_part(cli, &diff->shard) || !rt_diff_run(diff, cli->result, cli->err))
        return false;
    add_repeat_commands(cli, "groups");
    add_repeat_commands(cli, "shared_faults");
    return true;
}

static bool run_replay(rt_cli *cli)
{
    const rt_engine *engine = rt_cli_only_engine(cli);
    const rt_run *run =
        engine ? rt_cli_run(cli, cli->args.operands.count ? cli->args.operands.at[0] : NULL, true)
               : NULL;
    rt_pool *pool = run ? rt_cli_pool(cli, engine) : NULL;
    if (!pool)
        return false;
    cli->source = rt_source_of_run(cli->store, run);
    rt_diff diff = {.sides = {side_of_run(cli, run), {.label = engine->label, .pool = pool}}};
    return compare(cli, &diff);
}

const rt_cli_command rt_replay_command = {
    .name = "replay",
    .operands = "[RUN]",
    .most = 1,
    .summary = "run stored scenarios again, and compare",
    .description = "Runs the scenarios of a stored run on an engine, and groups whatever differs.\n"
                   "Without a RUN, it takes the newest complete one.",
    .example = "ruletrace replay gems-5.53 -e ref:gem-usage@5.54",
    .options = RT_TAKES(OPT_ENGINE, OPT_FIELD, OPT_IGNORE, OPT_IGNORE_DRAWS, OPT_NUMBER, OPT_SHARD,
                        OPT_JUNIT, OPT_DB, OPTS_RUNNING, OPT_VERBOSE, OPT_JSON),
    .run = run_replay,
    .report = rt_report_diff,
};

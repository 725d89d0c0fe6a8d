/* `ruletrace record` */
#include "cli/cli.h"

#include "record/record.h"

static bool check_rules(rt_cli *cli, const rt_pool *pool)
{
    const rt_corpus *corpus = cli->source.corpus;
    for (size_t i = 0; i < corpus->entry_count; i++) {
        const rt_node *node = corpus->entries[i].node;
        if (!rt_pool_can_run(pool, &(rt_scenario){.rule = corpus->entries[i].rule}, cli->err))
            return rt_error_prefix(cli->err, "%s:%u:%u: ", node->file->path, node->line,
                                   node->column);
    }
    return true;
}

static bool run_record(rt_cli *cli)
{
    const rt_args *args = &cli->args;
    rt_record record = {.source = &cli->source,
                        .name = rt_cli_run_name(cli, rt_arg_text(args, OPT_NAME, "baseline")),
                        .shard = rt_arg_shard(args),
                        .recheck = rt_arg_count(args, OPT_RECHECK, RT_RECHECK_SOME),
                        .replace = rt_arg_given(args, OPT_REPLACE)};
    /* A corpus that is named is read first. Any other is cut down to the engine's rules. */
    bool is_named = args->operands.count > 0;
    const rt_engine *engine = record.name ? rt_cli_only_engine(cli) : NULL;
    return engine && (!is_named || rt_cli_corpus(cli, args->operands, NULL)) &&
           (record.pool = rt_cli_pool(cli, engine)) &&
           (is_named || rt_cli_corpus(cli, args->operands, NULL)) &&
           check_rules(cli, record.pool) && (record.store = rt_cli_store(cli, RT_STORE_CREATE)) &&
           rt_record_run(&record, cli->result, cli->err);
}

const rt_cli_command rt_record_command = {
    .name = "record",
    .operands = "[PATH...]",
    .most = SIZE_MAX,
    .summary = "store the traces of a corpus as a run",
    .description =
        "Runs a corpus on one engine and stores every trace, as the run \"baseline\" unless it is\n"
        "given a name. An engine that is not deterministic is refused.",
    .example = "ruletrace record ref:gem-usage -e ref:gem-usage@5.53 --name gems-5.53",
    .options = RT_TAKES(OPT_ENGINE, OPT_NAME, OPT_SEED, OPT_COUNT, OPT_REPLACE, OPT_RECHECK,
                        OPT_SHARD, OPT_DB, OPTS_RUNNING, OPT_JSON),
    .run = run_record,
    .report = rt_report_record,
};

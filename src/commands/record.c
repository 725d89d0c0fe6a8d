/* `ruletrace record` */
#include "cli/context.h"

#include "cli/watch_rules.h"
#include "jobs/record/explore.h"
#include "jobs/record/record.h"
#include "report/results/documents.h"
#include "store/reader.h"

static const rt_option resume_option = {
    .name = "resume",
    .kind = RT_TAKES_NOTHING,
    .help = "finish the run if it was cut short, or else begin it",
};

RT_MUST_USE static bool check_rules(rt_cli *cli, const rt_pool *pool)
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

RT_MUST_USE static bool count_trace(void *count, const rt_stored *stored, rt_error *err)
{
    (void)stored;
    (void)err;
    ++*(int64_t *)count;
    return true;
}

/* The run's digest will rest on the sum that is stored, so that must be the sum of its traces. */
RT_MUST_USE static bool check_resumed(rt_cli *cli, const rt_run *run)
{
    int64_t count = 0;
    rt_reader *reader = rt_reader_open(cli->store, run);
    bool sound = rt_reader_each(reader, "reading", count_trace, &count, cli->err);
    rt_reader_close(reader);
    if (run->status == RT_RUN_INCOMPLETE && count > run->sum.traces)
        return rt_bad_input(
            cli->err,
            "the run \"%s\" has more traces than a moment ago; is another program recording it?",
            run->name);
    return sound || rt_error_prefix(cli->err, "cannot resume, so start again with --replace: ");
}

/* The run to go on with: a replacement that was cut short, or else the run of that name. What a
 * killed import of real play has left is neither. */
RT_MUST_USE static bool find_resumed(rt_cli *cli, rt_record *record)
{
    rt_runs runs;
    if (!rt_cli_store(cli, RT_STORE_CREATE) ||
        !rt_store_runs(cli->store, cli->arena, true, &runs, cli->err))
        return false;
    for (size_t i = 0; i < runs.count; i++)
        if (strcmp(runs.at[i].name, record->name) == 0 &&
            !(runs.at[i].is_draft && runs.at[i].logged) &&
            !(record->replace && runs.at[i].status != RT_RUN_INCOMPLETE))
            record->resumed = &runs.at[i];
    if (record->resumed && !rt_arg_given(&cli->args, &rt_shard_option))
        record->shard = record->resumed->shard;
    return !record->resumed || check_resumed(cli, record->resumed);
}

/* A run that is resumed gives whatever the command line leaves out, even its corpus. */
RT_MUST_USE static bool load_corpus(rt_cli *cli, const rt_run *resumed)
{
    const rt_args *args = &cli->args;
    const rt_origin *origin =
        resumed ? rt_store_origin(cli->store, cli->arena, resumed, cli->err) : NULL;
    if (resumed && !origin)
        return false;
    if (!resumed || args->operands.count || rt_arg_given(args, &rt_seed_option) ||
        rt_arg_given(args, &rt_count_option))
        return rt_cli_corpus(cli, args->operands, origin ? origin->corpus : NULL);
    if (!origin->corpus)
        return rt_bad_input(cli->err,
                            "the run \"%s\" was made from no corpus, so it cannot be resumed",
                            resumed->name);
    rt_corpus *corpus = RT_NEW(cli->arena, rt_corpus, 1);
    bool ok = rt_corpus_restore(&cli->in, origin->corpus, corpus);
    cli->source = rt_source_of_corpus(corpus);
    return ok;
}

/* A corpus that is named is read first. Any other is cut down to the rules of the engine. */
RT_MUST_USE static bool open_engine_and_corpus(rt_cli *cli, const rt_engine *engine,
                                               rt_record *record)
{
    if (cli->args.operands.count)
        return load_corpus(cli, record->resumed) && (record->pool = rt_cli_pool(cli, engine));
    return (record->pool = rt_cli_pool(cli, engine)) && load_corpus(cli, record->resumed);
}

/* A run that is resumed must come to as many games as it was begun with. */
RT_MUST_USE static bool explore(rt_cli *cli, rt_record *record, rt_record_result *result)
{
    int64_t steps = rt_arg_count(&cli->args, &rt_explore_option, 0);
    rt_explored *explored = steps ? RT_NEW(cli->arena, rt_explored, 1) : NULL;
    result->explored = explored;
    if (steps && !rt_record_explore(record, steps, cli->arena, explored, cli->err))
        return false;
    const rt_run *begun = record->resumed;
    return !begun || begun->total == cli->source.total ||
           (!steps && begun->total < cli->source.total) ||
           rt_bad_input(cli->err,
                        "the run \"%s\" was begun with another corpus or another --explore, so it "
                        "cannot be resumed with this one; use the same, or start again with "
                        "--replace",
                        begun->name);
}

static bool run_record(rt_cli *cli, void *result)
{
    const rt_args *args = &cli->args;
    rt_record record = {.source = &cli->source,
                        .name = rt_arg_text(args, &rt_name_option, "baseline"),
                        .shard = rt_cli_shard(cli),
                        .recheck = rt_arg_count(args, &rt_recheck_option, RT_RECHECK_SOME),
                        .replace = rt_arg_given(args, &rt_replace_option)};
    rt_engine *engine = rt_cli_check_run_name(cli, record.name) ? rt_cli_only_engine(cli) : NULL;
    if (!engine || (rt_arg_given(args, &resume_option) && !find_resumed(cli, &record)) ||
        (rt_arg_count(args, &rt_explore_option, 0) && !rt_cli_watch_rules(cli, engine)) ||
        !open_engine_and_corpus(cli, engine, &record) || !check_rules(cli, record.pool) ||
        !rt_cli_verify_revisions(cli) || !(record.store = rt_cli_store(cli, RT_STORE_CREATE)) ||
        !explore(cli, &record, result))
        return false;
    return rt_record_run(&record, cli->arena, result, cli->err);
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
    .options = RT_TAKES(&rt_engine_option, &rt_name_option, &rt_seed_option, &rt_count_option,
                        &rt_explore_option, &rt_replace_option, &resume_option, &rt_recheck_option,
                        &rt_shard_option, &rt_db_option, RT_RUNNING_OPTIONS, &rt_json_option),
    .schema = &rt_record_result_schema,
    .run = run_record,
    .document = rt_record_document,
};

/* `ruletrace replay` */
#include "cli/infer_options.h"
#include "jobs/record/record.h"
#include "jobs/replay/outgrown.h"
#include "jobs/replay/result.h"
#include "report/results/documents.h"

RT_MUST_USE static bool record_anew(rt_cli *cli, rt_pool *pool, const char *name,
                                    rt_record_result *recorded)
{
    rt_record record = {.store = cli->store,
                        .pool = pool,
                        .source = &cli->source,
                        .name = name,
                        .replace = rt_arg_given(&cli->args, &rt_replace_option)};
    cli->source.leaves_moves_open = true; /* so that the run is the one that `record` would make */
    if (!rt_record_run(&record, cli->arena, recorded, cli->err))
        return false;
    if (!recorded->counts.timed_out)
        return true;
    const rt_record_fault *fault = &recorded->faults.at[0];
    return rt_error_set(
        cli->err, RT_ERROR_ENGINE,
        "nothing was accepted, for the engine timed out; its first fault was on %s\n%.*s",
        fault->scenario, RT_FMT(fault->message));
}

/* Records the run's scenarios anew, as `record` would, and then compares the two runs. */
RT_MUST_USE static bool accept_as(rt_cli *cli, rt_diff *diff, const char *name,
                                  rt_replay_result *result)
{
    const rt_run *old = diff->sides[RT_BEFORE].run;
    if (strcmp(name, old->name) == 0)
        return rt_bad_input(
            cli->err, "--accept keeps the old run, so it needs another name than \"%s\"", name);
    if (rt_arg_given(&cli->args, &rt_shard_option) || rt_arg_given(&cli->args, &rt_number_option))
        return rt_bad_input(cli->err,
                            "--accept takes a whole run, so it cannot go with --shard or --number");
    if (diff->casebook)
        return rt_bad_input(cli->err, "--save-cases keeps the old behaviour as cases, and --accept "
                                      "takes the new; choose one");
    if (rt_diff_is_tolerant(diff))
        return rt_bad_input(cli->err, "--accept takes the new behaviour whatever it is, so it "
                                      "cannot go with --within; replay with that first");
    rt_record_result *recorded = RT_NEW(cli->arena, rt_record_result, 1);
    if (!rt_cli_check_run_name(cli, name) ||
        !record_anew(cli, diff->sides[RT_AFTER].pool, name, recorded) ||
        !rt_diff_open_run(cli, name, &diff->sides[RT_AFTER]) ||
        !rt_diff_compare(cli, diff, &result->diff))
        return false;
    rt_cli_note(cli, "the new behaviour is stored as the run \"%s\", and \"%s\" is kept", name,
                old->name);
    result->accepted = recorded;
    result->diff.head.ok = recorded->head.ok;
    return true;
}

/* For --git-bisect, where exit 1 would have git blame a commit against which nothing was found. */
RT_MUST_USE static bool require_finding(rt_cli *cli, const rt_diff_result *diff)
{
    if (rt_diff_has_failing_group(diff))
        return true;
    if (diff->is_partial)
        return rt_bad_input(cli->err, "the replay was cut short before it found any difference");
    rt_measure_verdict verdict = rt_measured_verdict(diff->measures);
    return verdict == RT_WITHIN || verdict == RT_CHANGED ||
           rt_bad_input(cli->err, "the measures cannot tell good from bad: %s",
                        rt_diff_summary(cli->arena, diff));
}

static bool run_replay(rt_cli *cli, void *result)
{
    rt_replay_result *replay = result;
    rt_diff diff;
    rt_engine *engine = rt_diff_read_options(cli, &diff) ? rt_cli_only_engine(cli) : NULL;
    if (!engine ||
        !rt_diff_open_run(cli, cli->args.operands.count ? cli->args.operands.at[0] : NULL,
                          &diff.sides[RT_BEFORE]) ||
        !rt_diff_open_engines(cli, (rt_engine *[2]){[RT_AFTER] = engine}, diff.sides))
        return false;
    if (cli->args.operands.count == 0) /* `again` names it, since it may not stay the newest */
        rt_words_add(cli->arena, &cli->args.operands, diff.sides[RT_BEFORE].run->name);
    cli->source = rt_source_of_run(cli->store, diff.sides[RT_BEFORE].run);
    if (rt_arg_given(&cli->args, &rt_infer_option))
        return rt_cli_infer(cli, &diff);
    const rt_origin *origin = rt_store_origin(cli->store, cli->arena, cli->source.run, cli->err);
    if (!origin)
        return false;
    const char *outgrown =
        rt_outgrown_note(cli->arena, cli->source.run, origin, cli->project.corpus,
                         rt_pool_greeting(diff.sides[RT_AFTER].pool));
    if (outgrown)
        rt_cli_note(cli, "%s", outgrown);
    const char *accepted = rt_arg_text(&cli->args, &rt_accept_option, NULL);
    if (accepted)
        return accept_as(cli, &diff, accepted, replay);
    if (!rt_diff_compare(cli, &diff, &replay->diff))
        return false;
    if (cli->source.run->logged && replay->diff.groups.count)
        rt_cli_note(cli, "if the log leaves out draws, choices or fields, add --infer");
    return !rt_arg_given(&cli->args, &rt_git_bisect_option) || require_finding(cli, &replay->diff);
}

const rt_cli_command rt_replay_command = {
    .name = "replay",
    .operands = "[RUN]",
    .most = 1,
    .summary = "run stored scenarios again, and compare",
    .description =
        "Runs the scenarios of a stored run on an engine, and groups whatever differs.\n"
        "Without a RUN, it takes the newest complete one. With --infer, the run is a log\n"
        "of what was seen, and each game must be one that the engine could have played.",
    .example = "ruletrace replay gems-5.53 -e ref:gem-usage@5.54",
    .options = RT_TAKES(
        &rt_engine_option, &rt_infer_option, RT_COMPARING_OPTIONS, RT_MEASURE_OPTIONS,
        &rt_save_cases_option, &rt_accept_option, &rt_replace_option, &rt_effort_option,
        &rt_time_limit_option, &rt_number_option, &rt_shard_option, &rt_git_bisect_option,
        RT_REPORT_OPTIONS, &rt_db_option, RT_RUNNING_OPTIONS, &rt_verbose_option, &rt_json_option),
    .schema = &rt_replay_result_schema,
    .run = run_replay,
    .document = rt_diff_document,
    .history = {.count = 3, .rank = 2},
};

/* `ruletrace check` */
#include "cli/cli.h"

#include "commands/check/known.h"
#include "commands/check/refresh.h"
#include "os/files.h"

bool rt_cli_cases(rt_cli *cli, rt_words paths, rt_check *check)
{
    const rt_args *args = &cli->args;
    rt_suite *suite = RT_NEW(cli->arena, rt_suite, 1);
    *check = (rt_check){.arena = cli->arena,
                        .suite = suite,
                        .engines = check->engines,
                        .engine_count = check->engine_count,
                        .engines_are_named = rt_arg_given(args, OPT_ENGINE),
                        .only = args->values[OPT_ONLY],
                        .bases = rt_arg_list(cli->arena, args, OPT_BASIS),
                        .editions = args->values[OPT_EDITION],
                        .shard = rt_arg_shard(args),
                        .survey = rt_cli_enumeration_limits(cli),
                        .require_exact = rt_arg_given(args, OPT_REQUIRE_EXACT)};
    return rt_suite_load(&cli->in, paths, suite);
}

static bool load_known(rt_cli *cli, rt_known *known)
{
    bool updates = rt_arg_given(&cli->args, OPT_UPDATE_KNOWN);
    known->path = rt_arg_text(&cli->args, OPT_KNOWN, NULL);
    if (!known->path)
        return !updates ||
               rt_bad_input(cli->err, "--update-known-failures needs --known-failures FILE");
    return (updates && !rt_path_exists(known->path)) || rt_known_load(&cli->in, known->path, known);
}

static bool apply_known(rt_cli *cli, rt_known *known, rt_check *check)
{
    if (rt_arg_given(&cli->args, OPT_UPDATE_KNOWN)) {
        if (!rt_known_update(known, check, rt_arg_text(&cli->args, OPT_REASON, NULL), cli->err))
            return false;
        rt_cli_note(cli, "wrote %zu known failure%s to %s", known->count,
                    rt_plural((int64_t)known->count), known->path);
    }
    rt_known_apply(known, check);
    return true;
}

/* Runs the check. With --update it refreshes what it can, and then runs what the files now say. */
static bool judge(rt_cli *cli, rt_words paths, rt_check *check)
{
    rt_words refreshed = {0}, left = {0};
    if (!rt_check_run(check, cli->err) || (rt_arg_given(&cli->args, OPT_UPDATE) &&
                                           !rt_check_refresh(check, &refreshed, &left, cli->err)))
        return false;
    for (size_t i = 0; i < refreshed.count; i++)
        rt_cli_note(cli, "updated %s", refreshed.at[i]);
    for (size_t i = 0; i < left.count; i++)
        rt_cli_note(cli, "left %s as it is: new expected values alone would not make it pass",
                    left.at[i]);
    return refreshed.count == 0 ||
           (rt_cli_cases(cli, paths, check) && rt_check_run(check, cli->err));
}

static bool run_check(rt_cli *cli)
{
    const rt_args *args = &cli->args;
    rt_check check = {0};
    rt_known known = {0};
    rt_words paths;
    if (!(check.engines = rt_cli_engines(cli, &check.engine_count)))
        return false;
    cli->keeps_result = rt_cli_names_store(cli) ? RT_KEEP : RT_KEEP_NOT;
    if (!rt_cli_paths(cli, args->operands, "golden", args->values[OPT_ENGINE], &paths) ||
        !rt_cli_cases(cli, paths, &check) || !load_known(cli, &known) ||
        !judge(cli, paths, &check) || (cli->keeps_result && !rt_cli_store(cli, RT_STORE_CREATE)) ||
        !apply_known(cli, &known, &check))
        return false;
    const rt_option_id repeated[] = {OPT_EDITION,       OPT_BUDGET,  OPT_SAMPLES, OPT_RECHECK,
                                     OPT_REQUIRE_EXACT, OPT_TIMEOUT, OPT_NONE};
    rt_check_describe(&check, rt_args_repeat(cli->arena, "check", args, repeated), cli->result);
    return true;
}

const rt_cli_command rt_check_command = {
    .name = "check",
    .operands = "[PATH...]",
    .most = SIZE_MAX,
    .summary = "judge engines against golden cases",
    .description =
        "Judges golden cases on each engine that announces their rule. A case must hold for\n"
        "every roll of the dice. A PATH is a file, a folder or ref:RULE.",
    .example = "ruletrace check ref:attack-groups -e ./my-engine --basis documented,derived",
    .options = RT_TAKES(OPT_ENGINE, OPT_ONLY, OPT_BASIS, OPT_EDITION, OPT_KNOWN, OPT_UPDATE_KNOWN,
                        OPT_REASON, OPT_UPDATE, OPT_REQUIRE_EXACT, OPT_BUDGET, OPT_SAMPLES,
                        OPT_RECHECK, OPT_SHARD, OPT_GIT_BISECT, OPTS_REPORTS, OPT_DB, OPTS_RUNNING,
                        OPT_VERBOSE, OPT_JSON),
    .run = run_check,
    .report = rt_report_check,
};

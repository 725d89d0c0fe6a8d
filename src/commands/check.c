/* `ruletrace check` */
#include "cli/check_options.h"
#include "cli/example_option.h"
#include "cli/watch_rules.h"
#include "jobs/check/known.h"
#include "jobs/check/refresh.h"
#include "jobs/check/save.h"
#include "os/files.h"
#include "report/lcov.h"
#include "report/results/documents.h"

static const rt_option known_option = {
    .name = "known-failures",
    .kind = RT_TAKES_FILE,
    .placeholder = "FILE",
    .help = "accept the failures that this file lists",
};

static const rt_option update_known_option = {
    .name = "update-known-failures",
    .kind = RT_TAKES_NOTHING,
    .help = "rewrite that file from this check",
};

static const rt_option reason_option = {
    .name = "reason",
    .kind = RT_TAKES_TEXT,
    .placeholder = "TEXT",
    .help = "the reason to give to new known failures",
};

static const rt_option update_option = {
    .name = "update",
    .kind = RT_TAKES_NOTHING,
    .help = "refresh the failing cases whose basis is recorded",
};

static const rt_option require_exact_option = {
    .name = "require-exact",
    .kind = RT_TAKES_NOTHING,
    .help = "fail a case that can only be sampled",
};

static const rt_option save_cases_option = {
    .name = "save-cases",
    .kind = RT_TAKES_FILE,
    .placeholder = "FILE",
    .help = "add the example of each broken property to this golden file",
};

RT_MUST_USE static bool load_cases(rt_cli *cli, rt_check *check)
{
    if (!rt_check_load(cli, cli->args.operands, rt_arg_all(&cli->args, &rt_engine_option), check))
        return false;
    check->studies_examples = true;
    return rt_example_option_read_for_check(cli, check);
}

RT_MUST_USE static bool load_known(rt_cli *cli, rt_known *known)
{
    bool updates = rt_arg_given(&cli->args, &update_known_option);
    known->path = rt_arg_text(&cli->args, &known_option, NULL);
    if (!known->path)
        return !updates ||
               rt_bad_input(cli->err, "--update-known-failures needs --known-failures FILE");
    return (updates && !rt_path_exists(known->path)) || rt_known_load(&cli->in, known->path, known);
}

RT_MUST_USE static bool apply_known(rt_cli *cli, rt_known *known, rt_check *check)
{
    if (rt_arg_given(&cli->args, &update_known_option)) {
        if (!rt_known_update(known, check, rt_arg_text(&cli->args, &reason_option, NULL), cli->err))
            return false;
        rt_cli_note(cli, "wrote %zu known failure%s to %s", known->count,
                    rt_plural((int64_t)known->count), known->path);
    }
    rt_known_apply(known, check);
    return true;
}

/* The work tree's engines share one watch, in which their lines add up. Those of a revision are
 * lines of other files, and serve only for exploring. */
RT_MUST_USE static bool watch_rules(rt_cli *cli, rt_engine *engines, rt_check *check)
{
    for (size_t i = 0; i < check->engine_count; i++) {
        bool is_from_git = engines[i].from_git.checkout != NULL;
        if (!check->explore && (is_from_git || !check->needs_lines))
            continue;
        if (!is_from_git && check->watch)
            engines[i].watch = check->watch;
        else if (!rt_cli_watch_rules(cli, &engines[i]))
            return false;
        check->watch = is_from_git ? check->watch : engines[i].watch;
    }
    return true;
}

RT_MUST_USE static bool save_lcov(rt_cli *cli, const rt_check *check, const rt_line_coverage *code)
{
    const char *path = rt_arg_text(&cli->args, &rt_lcov_option, NULL);
    if (!code)
        return rt_bad_input(cli->err,
                            "%s was not written: no engine told of a line in the files that hold "
                            "rules, which are %s",
                            path,
                            cli->project.sources.count
                                ? "those under \"sources\" in ruletrace.yaml"
                                : "the project's own; name others under \"sources\" in "
                                  "ruletrace.yaml");
    for (size_t i = 0; i < check->engine_count; i++)
        if (!rt_check_has_lines_of(check, i))
            rt_cli_note(cli, "%s leaves out `%s`, which tells no lines of the work tree", path,
                        check->engines[i].label);
    if (check->unjudged_faults)
        rt_cli_note(cli,
                    "games that no property is about crashed or hung, so %s may lack their lines; "
                    "`ruletrace record` shows them",
                    path);
    rt_buf text = {0};
    bool ok =
        rt_write_lcov(&text, code, cli->err) && rt_file_write(path, rt_buf_str(&text), cli->err);
    rt_buf_free(&text);
    return ok;
}

/* Runs the check. With --update it refreshes what it can, and then runs what the files now say. */
RT_MUST_USE static bool judge(rt_cli *cli, rt_check *check)
{
    rt_words refreshed = {0}, left = {0};
    if (!rt_check_run(check, cli->err) || !rt_tolerances_check_use(cli->tolerances, cli->err) ||
        (rt_arg_given(&cli->args, &update_option) &&
         !rt_check_refresh(check, &refreshed, &left, cli->err)))
        return false;
    rt_cli_note_unused_tolerances(cli);
    for (size_t i = 0; i < refreshed.count; i++)
        rt_cli_note(cli, "updated %s", refreshed.at[i]);
    for (size_t i = 0; i < left.count; i++)
        rt_cli_note(cli, "left %s as it is: new expected values alone would not make it pass",
                    left.at[i]);
    return refreshed.count == 0 || (load_cases(cli, check) && rt_check_run(check, cli->err));
}

/* The command, with the options that pick out each failure's case, engine and example. */
static void add_again(rt_arena *arena, rt_command_line command, rt_check_result *result)
{
    for (size_t i = 0; i < result->cases.count; i++) {
        rt_case_result *entry = &result->cases.at[i];
        if (entry->failure)
            entry->again = rt_format(
                arena, "%s%s%s%s%s", command.start,
                rt_option_repeat(arena, &rt_only_option, rt_glob_quote(arena, entry->name)),
                rt_option_repeat(arena, &rt_engine_option, entry->engine),
                rt_example_option_for_check(arena, entry), command.end);
    }
}

static bool run_check(rt_cli *cli, void *result)
{
    const rt_args *args = &cli->args;
    rt_check check = {.require_exact = rt_arg_given(args, &require_exact_option),
                      .needs_lines = rt_arg_given(args, &rt_lcov_option)};
    rt_known known = {0};
    rt_casebook book;
    const char *book_path = rt_arg_text(args, &save_cases_option, NULL);
    rt_engine *engines = rt_cli_engines(cli, &check.engine_count);
    if (!(check.engines = engines))
        return false;
    cli->keeps_result = rt_cli_names_store(cli) ? RT_KEEP : RT_KEEP_NOT;
    if (!rt_cli_read_tolerances(cli) || !load_cases(cli, &check) || !load_known(cli, &known) ||
        !watch_rules(cli, engines, &check) ||
        (book_path && !rt_casebook_open(&cli->in, book_path, &book)) || !judge(cli, &check) ||
        (cli->keeps_result && !rt_cli_store(cli, RT_STORE_CREATE)) ||
        !apply_known(cli, &known, &check) ||
        (book_path && !rt_check_save_cases(&check, &book, cli->err)))
        return false;
    rt_options repeated =
        RT_OPTIONS(&rt_edition_option, &rt_tolerance_option, &rt_effort_option, &rt_budget_option,
                   &rt_samples_option, &rt_recheck_option, &require_exact_option, &rt_seed_option,
                   &rt_count_option, &rt_explore_option, &rt_isolate_option, &rt_fail_on_log_option,
                   &rt_timeout_option);
    rt_check_describe(&check, result);
    add_again(cli->arena, rt_args_repeat(cli->arena, "check", args, repeated), result);
    return !check.needs_lines || save_lcov(cli, &check, ((rt_check_result *)result)->code);
}

const rt_cli_command rt_check_command = {
    .name = "check",
    .operands = "[PATH...]",
    .most = SIZE_MAX,
    .summary = "judge engines against golden cases and properties",
    .description =
        "Judges golden cases on each engine that announces their rule. A case must hold for\n"
        "every roll of the dice. The properties of a corpus are judged as cases too, on its\n"
        "games. A PATH is a file, a folder or ref:RULE.",
    .example = "ruletrace check ref:attack-groups -e ./my-engine --basis documented,derived",
    .options = RT_TAKES(&rt_engine_option, &rt_only_option, &rt_basis_option, &rt_edition_option,
                        &rt_tolerance_option, &known_option, &update_known_option, &reason_option,
                        &update_option, &require_exact_option, &rt_effort_option, &rt_budget_option,
                        &rt_samples_option, &rt_recheck_option, &rt_seed_option, &rt_count_option,
                        &rt_explore_option, &rt_example_option, &save_cases_option,
                        &rt_shard_option, &rt_git_bisect_option, RT_REPORT_OPTIONS, &rt_lcov_option,
                        &rt_db_option, RT_RUNNING_OPTIONS, &rt_verbose_option, &rt_json_option),
    .schema = &rt_check_result_schema,
    .run = run_check,
    .document = rt_check_document,
    .history = {.count = 12, .rank = 4},
};

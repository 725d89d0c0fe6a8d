/* `ruletrace diff` */
#include "cli/diff_options.h"
#include "cli/edit_options.h"
#include "cli/example_option.h"
#include "cli/revision.h"
#include "cli/watch_rules.h"
#include "report/results/documents.h"

static const rt_option hunt_option = {
    .name = "hunt",
    .kind = RT_TAKES_AMOUNT,
    .placeholder = "N",
    .help = "scenarios to spend on finding boundaries; 0 for none",
};

static const rt_option no_shrink_option = {
    .name = "no-shrink",
    .kind = RT_TAKES_NOTHING,
    .help = "show examples as the corpus made them",
};

static const rt_option no_odds_option = {
    .name = "no-odds",
    .kind = RT_TAKES_NOTHING,
    .help = "do not work out the odds of examples",
};

/* With a run on either side and no PATH, the scenarios are the run's. */
RT_MUST_USE static bool choose_source(rt_cli *cli, rt_words paths, rt_diff *diff)
{
    const rt_run *run = diff->sides[diff->sides[RT_BEFORE].run ? RT_BEFORE : RT_AFTER].run;
    if (diff->sides[RT_AFTER].run && diff->casebook)
        return rt_bad_input(cli->err,
                            "--save-cases tries each case on NEW, so that must be an engine");
    if (run && paths.count == 0) {
        cli->source = rt_source_of_run(cli->store, run);
        return !(rt_arg_given(&cli->args, &rt_seed_option) ||
                 rt_arg_given(&cli->args, &rt_count_option)) ||
               rt_bad_input(
                   cli->err,
                   "--seed and --count are for a corpus, and the scenarios of a run are fixed");
    }
    const rt_origin *origin = run ? rt_store_origin(cli->store, cli->arena, run, cli->err) : NULL;
    if ((run && !origin) || !rt_cli_corpus(cli, paths, origin ? origin->corpus : NULL))
        return false;
    diff->ranges = cli->source.corpus;
    return true;
}

/* An engine that has not been built since the change would agree with the revision. */
RT_MUST_USE static bool refresh_engine(rt_cli *cli, const char *old, rt_engine *engine)
{
    const rt_project *project = &cli->project;
    if (!rt_revision_is_named(old) || rt_project_engine(project, old) || !project->build ||
        project->rebuilds || strstr(engine->definition, project->build))
        return true;
    const char *name = rt_revision_engine_name(&cli->in, project, old), *newer;
    if (!name || strcmp(name, engine->label) != 0)
        return name != NULL;
    if (!rt_revision_refresh(&cli->in, project, old, rt_cli_build_timeout_ms(cli), engine, &newer))
        return false;
    if (newer)
        rt_cli_note(cli,
                    "%s is newer than the work tree's engine, so a copy of the work tree was built "
                    "and compared",
                    newer);
    else
        rt_cli_note(cli, "only %s was built; the work tree's engine ran as it was last built", old);
    return true;
}

/* The engines start only once both are built, since what they are to watch depends on both. */
RT_MUST_USE static bool open_sides(rt_cli *cli, const char *const names[2], rt_diff *diff)
{
    rt_engine *engines[2] = {0};
    for (int side = 0; side < 2; side++) {
        const char *name = names[side];
        bool is_run = strncmp(name, "run:", 4) == 0 &&
                      !(rt_cli_project(cli) && rt_project_engine(&cli->project, name));
        engines[side] = is_run ? NULL : RT_NEW(cli->arena, rt_engine, 1);
        if (is_run
                ? !rt_diff_open_run(cli, name + 4, &diff->sides[side])
                : !rt_cli_engine(cli, name, engines[side]) ||
                      (side == RT_AFTER && !refresh_engine(cli, names[RT_BEFORE], engines[side])))
            return false;
    }
    if (engines[RT_BEFORE]) /* its crashes can be declared as mended */
        engines[RT_BEFORE]->log_matches = NULL;
    if (!rt_edit_options_read(cli, engines, &diff->known) ||
        (diff->explore && engines[RT_AFTER] && !rt_cli_watch_rules(cli, engines[RT_AFTER])))
        return false;
    return rt_diff_open_engines(cli, engines, diff->sides);
}

/* With git:REVISION as OLD, NEW may be left out, and is then the same engine in the work tree. */
RT_MUST_USE static bool read_operands(rt_cli *cli, const char *names[2], rt_words *paths)
{
    rt_words operands = cli->args.operands;
    const char *old = names[RT_BEFORE] = operands.at[0];
    const rt_project *project = &cli->project;
    bool is_revision = rt_revision_is_named(old);
    if ((is_revision || operands.count == 1) && !rt_cli_project(cli))
        return false;
    is_revision = is_revision && !rt_project_engine(project, old);
    if (operands.count > 1 && !(is_revision && rt_cli_is_corpus_path(cli, operands.at[1]))) {
        names[RT_AFTER] = operands.at[1];
        *paths = (rt_words){operands.at + 2, operands.count - 2};
        return true;
    }
    if (!is_revision)
        return rt_bad_input(cli->err, "too few arguments; usage: ruletrace diff OLD NEW [PATH...], "
                                      "or ruletrace diff git:REVISION [PATH...]");
    *paths = (rt_words){operands.at + 1, operands.count - 1};
    names[RT_AFTER] = rt_revision_engine_name(&cli->in, project, old);
    return names[RT_AFTER] != NULL;
}

/* Whether each group has a change of draws, and none is known to have other odds. */
static bool may_be_only_dice(const rt_diff_result *result)
{
    bool may = result->groups.count > 0;
    RT_FOR_EACH (rt_diff_group, group, result->groups)
        may &= !group->is_tolerated && !group->counts_cuts && group->odds.count == 0 &&
               (group->kind == RT_DRAWS || group->same_odds || group->example.draw);
    return may;
}

static bool run_diff(rt_cli *cli, void *result)
{
    rt_diff diff;
    const char *names[2];
    rt_words paths;
    if (!read_operands(cli, names, &paths) || !rt_diff_read_options(cli, &diff))
        return false;
    diff.hunt_budget = rt_arg_count(&cli->args, &hunt_option, RT_HUNT_AS_FITS);
    diff.explore = rt_arg_count(&cli->args, &rt_explore_option, 0);
    diff.skips_odds = rt_arg_given(&cli->args, &no_odds_option);
    diff.keeps_examples = rt_arg_given(&cli->args, &no_shrink_option);
    if (!rt_cli_by_odds(cli, &diff.compare_options, diff.measures, &diff.by_odds) ||
        !open_sides(cli, names, &diff))
        return false;
    if (diff.by_odds && !rt_diff_has_two_engines(&diff))
        return rt_bad_input(cli->err, "--by-odds needs two engines; to hold one to a run, use "
                                      "`ruletrace replay RUN --infer --ignore-draws`");
    if (!choose_source(cli, paths, &diff) || !rt_diff_compare(cli, &diff, result))
        return false;
    if (!diff.by_odds && rt_diff_has_two_engines(&diff) && rt_diff_forces_dice(&diff) &&
        may_be_only_dice(result))
        rt_cli_note(cli,
                    "each difference comes with a change of draws; if the dice need not match, "
                    "compare with --by-odds");
    return true;
}

const rt_cli_command rt_diff_command = {
    .name = "diff",
    .operands = "OLD NEW [PATH...]",
    .fewest = 1,
    .most = SIZE_MAX,
    .summary = "say what behaves differently between two builds",
    .description =
        "Compares two sides, each an ENGINE or run:NAME, over a corpus or the scenarios of the\n"
        "run. With two engines it also searches boundaries, and shrinks its examples.\n"
        "The ENGINE git:REVISION is the project's, built in that revision. With it as OLD, NEW\n"
        "may be left out, and is then the work tree's. With that, or with --patch, games are "
        "aimed\n"
        "at the lines that changed, and the report names those that never ran.",
    .example = "ruletrace diff ref:unit-capture@chance ref:unit-capture@surround ref:unit-capture",
    .options = RT_TAKES(&rt_seed_option, &rt_count_option, RT_COMPARING_OPTIONS, &rt_by_odds_option,
                        RT_MEASURE_OPTIONS, &rt_patch_option, &rt_require_reached_option,
                        &rt_save_cases_option, &hunt_option, &rt_explore_option, &no_shrink_option,
                        &no_odds_option, &rt_effort_option, &rt_time_limit_option,
                        &rt_number_option, &rt_example_option, &rt_shard_option, RT_REPORT_OPTIONS,
                        &rt_db_option, RT_RUNNING_OPTIONS, &rt_verbose_option, &rt_json_option),
    .schema = &rt_diff_result_schema,
    .run = run_diff,
    .document = rt_diff_document,
    .history = {.count = 3, .rank = 1},
};

/* `ruletrace bisect` */
#include "cli/context.h"

#include "cli/check_options.h"
#include "cli/diff_options.h"
#include "cli/edit_options.h"
#include "cli/measure_options.h"
#include "cli/revision.h"
#include "jobs/bisect/bisect.h"
#include "os/files.h"
#include "report/results/documents.h"
#include "report/terminal/progress.h"
#include "report/terminal/text.h"

static const rt_option build_option = {
    .name = "build",
    .kind = RT_TAKES_TEXT,
    .placeholder = "COMMAND",
    .help = "what builds the engine in a checkout",
};

static const rt_option golden_option = {
    .name = "golden",
    .kind = RT_TAKES_MANY,
    .placeholder = "PATH",
    .help = "judge by these golden cases",
};

static const rt_option corpus_option = {
    .name = "corpus",
    .kind = RT_TAKES_MANY,
    .placeholder = "PATH",
    .help = "judge by this corpus",
};

static const rt_option versions_option = {
    .name = "versions",
    .kind = RT_TAKES_MANY,
    .placeholder = "A,B,...",
    .help = "released builds, oldest first, in place of commits",
};

static const rt_option clean_option = {
    .name = "clean",
    .kind = RT_TAKES_NOTHING,
    .help = "never build incrementally",
};

static const rt_option no_cache_option = {
    .name = "no-cache",
    .kind = RT_TAKES_NOTHING,
    .help = "disregard what earlier bisects found",
};

RT_MUST_USE static bool read_range(rt_cli *cli, rt_bisect *bisect)
{
    rt_words operands = cli->args.operands, distinct = {0};
    if (!rt_arg_given(&cli->args, &versions_option)) {
        if (operands.count != 2)
            return rt_bad_input(cli->err, "name the two ends, OLD and NEW, or give --versions");
        bisect->old = operands.at[0];
        bisect->new = operands.at[1];
        return true;
    }
    bisect->versions = rt_arg_list(cli->arena, &cli->args, &versions_option);
    for (size_t i = 0; i < bisect->versions.count; i++)
        rt_words_add_once(cli->arena, &distinct, rt_str_of(bisect->versions.at[i]));
    if (operands.count)
        return rt_bad_input(cli->err, "--versions stands in place of OLD and NEW");
    return (distinct.count >= 2 && distinct.count == bisect->versions.count) ||
           rt_bad_input(cli->err, "--versions needs two or more, oldest first, and none twice");
}

RT_MUST_USE static bool read_run(rt_cli *cli, rt_evidence *evidence)
{
    const rt_run *run = rt_cli_run(cli, rt_arg_text(&cli->args, &rt_run_option, NULL), true);
    if (!run)
        return false;
    cli->source = rt_source_of_run(cli->store, run);
    const rt_corpus_description *description;
    if (!rt_source_corpus(&cli->source, cli->arena, &description, cli->err))
        return false;
    if (!description)
        return true;
    rt_corpus *corpus = RT_NEW(cli->arena, rt_corpus, 1);
    evidence->ranges = corpus;
    return rt_corpus_restore(&cli->in, description, corpus);
}

RT_MUST_USE static bool read_evidence(rt_cli *cli, rt_evidence *evidence)
{
    const rt_args *args = &cli->args;
    int named = rt_arg_given(args, &golden_option) + rt_arg_given(args, &corpus_option) +
                rt_arg_given(args, &rt_run_option);
    bool picks_cases = rt_arg_given(args, &rt_only_option) || rt_arg_given(args, &rt_basis_option);
    bool by_cases = rt_arg_given(args, &golden_option) ||
                    (named == 0 && (picks_cases || cli->project.corpus.count == 0));
    if (!rt_cli_read_tolerances(cli))
        return false;
    *evidence = (rt_evidence){.source = &cli->source,
                              .examples = RT_NEW(cli->arena, rt_diff_examples, 1),
                              .compare_options = rt_cli_compare_options(cli)};
    if (named > 1 || (named == 0 && !cli->project.golden.count && !cli->project.corpus.count))
        return rt_bad_input(cli->err,
                            "say what to judge by, with one of --golden, --corpus and --run");
    if (by_cases ? evidence->compare_options.fields.only.count ||
                       evidence->compare_options.fields.ignored.count
                 : picks_cases)
        return rt_bad_input(cli->err, "--only and --basis choose among golden cases; --field and "
                                      "--ignore are for --corpus and --run");
    evidence->effort = rt_cli_effort(cli);
    if (rt_arg_given(args, &rt_run_option))
        return read_run(cli, evidence);
    if (by_cases) {
        rt_check *check = RT_NEW(cli->arena, rt_check, 1);
        evidence->check = check;
        evidence->trials = RT_NEW(cli->arena, rt_trials, 1);
        return rt_check_load(cli, rt_arg_all(args, &golden_option), (rt_words){0}, check);
    }
    if (!rt_cli_corpus(cli, rt_arg_all(args, &corpus_option), NULL))
        return false;
    evidence->ranges = cli->source.corpus;
    return true;
}

RT_MUST_USE static bool read_measures(rt_cli *cli, rt_evidence *evidence)
{
    if (!rt_measure_options_read(cli, &evidence->measures))
        return false;
    if (evidence->measures.count == 0)
        return true;
    if (!rt_measures_have_limits(evidence->measures))
        return rt_bad_input(cli->err, "say how far a commit may move a measure, with --within");
    evidence->source->leaves_moves_open = true; /* or a move that was gained is never played */
    return !evidence->check ||
           rt_bad_input(cli->err,
                        "--measure needs games and not golden cases; give --corpus or --run");
}

RT_MUST_USE static bool read_by_odds(rt_cli *cli, rt_evidence *evidence)
{
    return rt_cli_by_odds(cli, &evidence->compare_options, evidence->measures,
                          &evidence->by_odds) &&
           (!evidence->by_odds || !evidence->check ||
            rt_bad_input(cli->err,
                         "--by-odds needs games and not golden cases; give --corpus or --run"));
}

RT_MUST_USE static bool read_explore(rt_cli *cli, rt_bisect *bisect)
{
    rt_evidence *evidence = &bisect->evidence;
    evidence->explore = rt_arg_count(&cli->args, &rt_explore_option, 0);
    if (evidence->explore &&
        (evidence->check || !evidence->source->corpus || evidence->measures.count))
        return rt_bad_input(
            cli->err,
            "--explore needs a corpus, and does not go with --golden, --run or --measure");
    return !evidence->explore || !bisect->versions.count || !bisect->build.line ||
           rt_bad_input(cli->err, "--explore runs two versions at once, and --build may overwrite "
                                  "one with the other; build them first");
}

/* A file that the command names in the user's own folder is an adapter outside the history. */
static const rt_rule_files *rule_files_of(rt_cli *cli, const rt_command *engine)
{
    static const char variable[] = "RULETRACE_PROJECT";
    rt_rule_files *files = rt_cli_rule_files(cli);
    const rt_words evidence[] = {rt_arg_all(&cli->args, &corpus_option),
                                 rt_arg_all(&cli->args, &golden_option)};
    for (size_t kind = 0; kind < RT_COUNT(evidence); kind++)
        for (size_t i = 0; i < evidence[kind].count; i++)
            rt_rule_files_leave_out(files, evidence[kind].at[i]);
    for (const char *at = engine->line; (at = strstr(at, variable));) {
        at += strlen(variable);
        at += strspn(at, "}%\"/\\");
        const char *name = rt_format(cli->arena, "%.*s", (int)strcspn(at, "\"' ;&|"), at);
        const char *path = rt_path_join(cli->arena, engine->folder ? engine->folder : ".", name);
        if (!rt_path_is_folder(path))
            rt_rule_files_leave_out(files, path);
    }
    return files;
}

/* This comes before the engine is opened, which would check the revision out and build it. */
RT_MUST_USE static bool refuse_revisions(const rt_cli *cli)
{
    rt_words given = rt_arg_all(&cli->args, &rt_engine_option);
    rt_words names = given.count ? given : cli->project.engine_names;
    for (size_t i = 0; i < names.count; i++) {
        const char *defined = rt_project_engine(&cli->project, names.at[i]);
        const char *engine = defined ? defined : names.at[i];
        if (rt_revision_is_named(engine))
            return rt_bad_input(cli->err,
                                "bisect chooses the revisions itself, so its engine cannot be %s; "
                                "give revisions as OLD and NEW, and to -e a command or the name of "
                                "an engine of the project",
                                engine);
    }
    return true;
}

/* A line on standard error, for each revision that is built. */
static void announce(const char *doing, const char *revision, int64_t left, double seconds)
{
    rt_arena arena = {0};
    rt_text text = rt_text_for_errors();
    rt_progress_clear();
    rt_text_line(&text, RT_FAINT, "%s %s; %s left to search, %s so far", doing, revision,
                 rt_thousands(&arena, left), rt_duration(&arena, seconds));
    rt_text_print_to_errors(&text);
    rt_arena_free(&arena);
}

static bool run_bisect(rt_cli *cli, void *result)
{
    const rt_args *args = &cli->args;
    rt_bisect bisect = {.build.line = rt_arg_text(args, &build_option, NULL),
                        .build_timeout_ms = rt_cli_build_timeout_ms(cli),
                        .ignores_cache = rt_arg_given(args, &no_cache_option),
                        .builds_clean = rt_arg_given(args, &clean_option),
                        .announce = announce};
    cli->skips_rebuild = true;
    const rt_engine *engine =
        refuse_revisions(cli) && read_range(cli, &bisect) ? rt_cli_only_engine(cli) : NULL;
    if (!engine || !read_evidence(cli, &bisect.evidence) || !read_measures(cli, &bisect.evidence) ||
        !read_by_odds(cli, &bisect.evidence) || !read_explore(cli, &bisect) ||
        !(bisect.store = rt_cli_store(cli, RT_STORE_CREATE)))
        return false;
    bisect.engine = *engine;
    bisect.engine.log_matches = NULL; /* a match may be the very change that is sought */
    bisect.rule_files = rule_files_of(cli, &engine->command);
    if (!bisect.build.line && !bisect.versions.count)
        bisect.build = (rt_command){.line = cli->project.build, .folder = cli->project.folder};
    cli->keeps_result = RT_KEEP;
    if (!rt_bisect_run(&bisect, cli->arena, result, cli->err))
        return false;
    rt_measure_options_note(cli, ((const rt_bisect_result *)result)->measures);
    rt_cli_note_unused_tolerances(cli);
    return true;
}

const rt_cli_command rt_bisect_command = {
    .name = "bisect",
    .operands = "OLD NEW",
    .most = 2,
    .summary = "find every commit that changed behaviour",
    .description =
        "Builds revisions between OLD and NEW in a scratch checkout, and names each commit that\n"
        "changed behaviour, with what it changed. Commands get RULETRACE_REV, the revision, and\n"
        "RULETRACE_PROJECT, the folder that they would run in otherwise.",
    .example = "ruletrace bisect v1.0 HEAD --build make -e ./engine --corpus corpus",
    .options = RT_TAKES(
        &rt_engine_option, &build_option, &golden_option, &corpus_option, &rt_run_option,
        &versions_option, &rt_only_option, &rt_basis_option, &rt_edition_option, &rt_field_option,
        &rt_ignore_option, &rt_ignore_draws_option, &rt_tolerance_option, &rt_by_odds_option,
        RT_MEASURE_OPTIONS, &rt_seed_option, &rt_count_option, &rt_explore_option,
        &rt_effort_option, &rt_budget_option, &rt_samples_option, &clean_option, &no_cache_option,
        &rt_html_option, &rt_db_option, RT_RUNNING_OPTIONS, &rt_verbose_option, &rt_json_option),
    .schema = &rt_bisect_result_schema,
    .run = run_bisect,
    .document = rt_bisect_document,
    .history = {.count = 2, .rank = 3},
};

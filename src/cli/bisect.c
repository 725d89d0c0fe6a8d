/* `ruletrace bisect` */
#include "cli/cli.h"

#include "commands/bisect/bisect.h"

enum { BUILD_TIMEOUT_MS = 3600 * 1000 };

static bool read_range(rt_cli *cli, rt_bisect *bisect)
{
    rt_words operands = cli->args.operands, distinct = {0};
    if (!rt_arg_given(&cli->args, OPT_VERSIONS)) {
        if (operands.count != 2)
            return rt_bad_input(cli->err, "name the two ends, OLD and NEW, or give --versions");
        bisect->old = operands.at[0];
        bisect->new = operands.at[1];
        return true;
    }
    bisect->versions = rt_arg_list(cli->arena, &cli->args, OPT_VERSIONS);
    for (size_t i = 0; i < bisect->versions.count; i++)
        rt_words_add_once(cli->arena, &distinct, rt_str_of(bisect->versions.at[i]));
    if (operands.count)
        return rt_bad_input(cli->err, "--versions stands in place of OLD and NEW");
    return (distinct.count >= 2 && distinct.count == bisect->versions.count) ||
           rt_bad_input(cli->err, "--versions needs two or more, oldest first, and none twice");
}

static bool read_run(rt_cli *cli, rt_evidence *evidence)
{
    const rt_run *run = rt_cli_run(cli, rt_arg_text(&cli->args, OPT_RUN, NULL), true);
    if (!run)
        return false;
    cli->source = rt_source_of_run(cli->store, run);
    const rt_value *description = rt_source_corpus(&cli->source, cli->arena, cli->err);
    if (!rt_value_is(description, RT_MAP))
        return description != NULL;
    rt_corpus *corpus = RT_NEW(cli->arena, rt_corpus, 1);
    evidence->ranges = corpus;
    return rt_corpus_restore(&cli->in, description, corpus);
}

static bool read_evidence(rt_cli *cli, rt_evidence *evidence)
{
    const rt_args *args = &cli->args;
    int named = rt_arg_given(args, OPT_GOLDEN) + rt_arg_given(args, OPT_CORPUS) +
                rt_arg_given(args, OPT_RUN);
    bool picks_cases = rt_arg_given(args, OPT_ONLY) || rt_arg_given(args, OPT_BASIS);
    bool by_cases = rt_arg_given(args, OPT_GOLDEN) ||
                    (named == 0 && (picks_cases || cli->project.corpus.count == 0));
    *evidence =
        (rt_evidence){.source = &cli->source, .compare_options = rt_cli_compare_options(cli)};
    if (named > 1 || (named == 0 && !cli->project.golden.count && !cli->project.corpus.count))
        return rt_bad_input(cli->err,
                            "say what to judge by, with one of --golden, --corpus and --run");
    if (by_cases ? evidence->compare_options.fields.only.count ||
                       evidence->compare_options.fields.ignored.count
                 : picks_cases)
        return rt_bad_input(cli->err, "--only and --basis choose among golden cases; --field and "
                                      "--ignore are for --corpus and --run");
    if (rt_arg_given(args, OPT_RUN))
        return read_run(cli, evidence);
    if (by_cases) {
        rt_check *check = RT_NEW(cli->arena, rt_check, 1);
        rt_words paths;
        evidence->check = check;
        return rt_cli_paths(cli, args->values[OPT_GOLDEN], "golden", (rt_words){0}, &paths) &&
               rt_cli_cases(cli, paths, check);
    }
    if (!rt_cli_corpus(cli, args->values[OPT_CORPUS], NULL))
        return false;
    evidence->ranges = cli->source.corpus;
    return true;
}

static bool run_bisect(rt_cli *cli)
{
    const rt_args *args = &cli->args;
    rt_bisect bisect = {.build.line = rt_arg_text(args, OPT_BUILD, NULL),
                        .build_timeout_ms = rt_arg_ms(args, OPT_BUILD_TIMEOUT, BUILD_TIMEOUT_MS),
                        .forgets = rt_arg_given(args, OPT_NO_CACHE),
                        .builds_clean = rt_arg_given(args, OPT_CLEAN),
                        .announce = rt_bisect_announce};
    const rt_engine *engine = read_range(cli, &bisect) ? rt_cli_only_engine(cli) : NULL;
    if (!engine || !read_evidence(cli, &bisect.evidence) ||
        !(bisect.store = rt_cli_store(cli, RT_STORE_CREATE)))
        return false;
    bisect.engine = *engine;
    if (!bisect.build.line && !bisect.versions.count)
        bisect.build = (rt_command){.line = cli->project.build, .folder = cli->project.folder};
    cli->keeps_result = RT_KEEP;
    return rt_bisect_run(&bisect, cli->result, cli->err);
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
    .options = RT_TAKES(OPT_ENGINE, OPT_BUILD, OPT_GOLDEN, OPT_CORPUS, OPT_RUN, OPT_VERSIONS,
                        OPT_ONLY, OPT_BASIS, OPT_EDITION, OPT_FIELD, OPT_IGNORE, OPT_IGNORE_DRAWS,
                        OPT_SEED, OPT_COUNT, OPT_BUDGET, OPT_SAMPLES, OPT_BUILD_TIMEOUT, OPT_CLEAN,
                        OPT_NO_CACHE, OPT_HTML, OPT_DB, OPTS_RUNNING, OPT_VERBOSE, OPT_JSON),
    .run = run_bisect,
    .report = rt_report_bisect,
};

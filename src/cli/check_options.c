/* From options to a check. */
#include "cli/check_options.h"

#include "input/suite.h"

const rt_option rt_only_option = {
    .name = "only",
    .kind = RT_TAKES_MANY,
    .placeholder = "GLOB",
    .help = "only the cases whose RULE/ID or ID matches",
};

const rt_option rt_basis_option = {
    .name = "basis",
    .kind = RT_TAKES_CHOICES,
    .placeholder = "LIST",
    .help = "only these: documented, derived, assumed, recorded",
    .choices = "documented derived assumed recorded",
};

const rt_option rt_edition_option = {
    .name = "edition",
    .kind = RT_TAKES_MANY,
    .placeholder = "RULE@EDITION",
    .help = "hold the engines to this edition",
};

/* A project may have properties and no golden cases. */
RT_MUST_USE static bool find_paths(rt_cli *cli, rt_words given, rt_words engines, rt_words *paths,
                                   rt_words *corpus_paths)
{
    if (!rt_cli_project(cli))
        return false;
    *paths = given;
    *corpus_paths = given.count ? (rt_words){0} : cli->project.corpus;
    return (corpus_paths->count && !cli->project.golden.count &&
            !rt_cli_references(cli, engines).count) ||
           rt_cli_paths(cli, given, RT_GOLDEN_FILES, engines, paths);
}

bool rt_check_load(rt_cli *cli, rt_words given, rt_words engines, rt_check *check)
{
    const rt_args *args = &cli->args;
    rt_arena_free(&cli->cases);
    rt_suite *suite = RT_NEW(cli->arena, rt_suite, 1);
    rt_corpus *corpus = RT_NEW(cli->arena, rt_corpus, 1);
    suite->tolerances = cli->tolerances;
    corpus->seed = rt_arg_seed(args, &rt_seed_option, 0);
    corpus->count = rt_arg_count(args, &rt_count_option, 0);
    *check = (rt_check){.arena = &cli->cases,
                        .effort = rt_cli_effort(cli),
                        .suite = suite,
                        .corpus = corpus,
                        .explore = rt_arg_count(args, &rt_explore_option, 0),
                        .engines = check->engines,
                        .engine_count = check->engine_count,
                        .engines_are_named = rt_arg_given(args, &rt_engine_option),
                        .only = rt_arg_all(args, &rt_only_option),
                        .bases = rt_arg_list(cli->arena, args, &rt_basis_option),
                        .editions = rt_arg_all(args, &rt_edition_option),
                        .shard = rt_cli_shard(cli),
                        .limits = rt_cli_enumeration_limits(cli),
                        .require_exact = check->require_exact,
                        .watch = check->watch,
                        .needs_lines = check->needs_lines};
    rt_words paths, corpus_paths;
    if (!find_paths(cli, given, engines, &paths, &corpus_paths) ||
        !rt_suite_load(&(rt_reading){&cli->cases, cli->err}, paths, corpus_paths, suite, corpus))
        return false;
    rt_cli_note_unread(cli, &suite->files);
    rt_cli_note_ignored_count(cli, corpus);
    if (corpus->count && corpus->total == 0)
        rt_cli_note(cli,
                    "--count does not apply to golden cases; --samples sets the size of a sample");
    return check->explore == 0 || corpus->total > 0 ||
           rt_bad_input(cli->err, "--explore needs a corpus, and these files have none");
}

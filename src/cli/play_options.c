/* A scenario is named as the other commands name it: RUN NUMBER as for `show`, RULE/ID as `check`
 * prints it, RULE/ID#INDEX and --number as `diff` does, and RULE with --given as for `odds`. */
#include "cli/play_options.h"

#include "cli/example_option.h"
#include "cli/scenario.h"
#include "core/nearest.h"
#include "core/number.h"
#include "jobs/show/inspect.h"

#include <inttypes.h>

const rt_option rt_play_number_option = {
    .name = "number",
    .kind = RT_TAKES_AMOUNT,
    .placeholder = "N",
    .help = "the scenario with this number in the PATHs, or in --run",
};

const rt_option rt_play_seed_option = {
    .name = "seed",
    .kind = RT_TAKES_SEED,
    .placeholder = "N",
    .help = "the seed of the scenario, or of its corpus (0)",
};

static bool read_number(const char *text, int64_t *number)
{
    uint64_t read;
    if (!rt_number_read_unsigned(rt_str_of(text), 10, &read) || read > INT64_MAX)
        return false;
    *number = (int64_t)read;
    return true;
}

RT_MUST_USE static bool refuse(rt_cli *cli, rt_options options, const char *reason)
{
    for (; *options; options++)
        if (rt_arg_given(&cli->args, *options))
            return rt_bad_input(cli->err, "--%s does not apply: %s", (*options)->name, reason);
    return true;
}

RT_MUST_USE static bool take(rt_cli *cli, int64_t number, rt_play_selection *selection)
{
    rt_scenario scenario;
    if (!refuse(cli, RT_OPTIONS(&rt_given_map_option, &rt_steps_option),
                "this scenario has its own input; write `play RULE --given YAML` for a new one") ||
        !rt_source_get(&cli->source, number, &scenario, cli->err))
        return false;
    selection->scenario = rt_scenario_copy(cli->arena, &scenario);
    selection->stored = cli->source.stored ? &cli->source.stored->trace : NULL;
    return true;
}

RT_MUST_USE static bool select_stored(rt_cli *cli, const char *name, int64_t number,
                                      rt_play_selection *selection)
{
    const rt_run *run = rt_cli_run(cli, name, false);
    if (!run || !rt_inspect_has_number(run, number, cli->err) ||
        !refuse(cli, RT_OPTIONS(&rt_play_seed_option, &rt_count_option),
                "a stored game is played as it was recorded"))
        return false;
    cli->source = rt_source_of_run(cli->store, run);
    return take(cli, number, selection);
}

RT_MUST_USE static bool load_corpus(rt_cli *cli, rt_words paths)
{
    const rt_corpus_description like = {.seed = rt_arg_seed(&cli->args, &rt_play_seed_option, 0)};
    return rt_cli_corpus(cli, paths, &like);
}

/* The PATHs given, or else the project's of that kind, or those of a reference engine. */
static rt_words paths_of(rt_cli *cli, rt_words given, rt_file_kind kind)
{
    rt_words listed = kind == RT_GOLDEN_FILES ? cli->project.golden : cli->project.corpus;
    return given.count    ? given
           : listed.count ? listed
                          : rt_cli_references(cli, rt_arg_all(&cli->args, &rt_engine_option));
}

RT_MUST_USE static bool select_numbered(rt_cli *cli, rt_play_selection *selection)
{
    int64_t number = rt_arg_count(&cli->args, &rt_play_number_option, 0);
    const char *run = rt_arg_text(&cli->args, &rt_run_option, NULL);
    if (run && cli->args.operands.count)
        return rt_bad_input(cli->err, "give PATHs or --run, and not both");
    if (run)
        return select_stored(cli, run, number, selection);
    if (!load_corpus(cli, cli->args.operands))
        return false;
    if (number >= cli->source.total)
        return rt_bad_input(cli->err,
                            "there is no scenario %" PRId64 "; the numbers run from 0 to %" PRId64,
                            number, cli->source.total - 1);
    return take(cli, number, selection);
}

/* A search for a name among files. */
typedef struct {
    rt_nearest nearest; /* its `wrong` is the name */
    rt_play_selection *selection;
    bool is_found;
} name_search;

RT_MUST_USE static bool find_case(rt_cli *cli, rt_words paths, name_search *search)
{
    rt_yaml_files files = {0};
    rt_suite suite = {0};
    if (paths.count && !rt_paths_load(&cli->in, paths, "golden", &files))
        return false;
    for (size_t i = 0; i < files.count; i++)
        for (size_t k = 0; k < files.at[i]->document_count; k++)
            if (rt_node_get(files.at[i]->documents[k], "cases") &&
                !rt_suite_read(&cli->in, files.at[i]->documents[k], &suite))
                return false;
    for (size_t i = 0; i < suite.count; i++) {
        rt_nearest_offer(&search->nearest, suite.cases[i].name);
        if (!rt_str_equal(suite.cases[i].name, search->nearest.wrong))
            continue;
        rt_scenario *scenario = RT_NEW(cli->arena, rt_scenario, 1);
        *scenario = rt_case_scenario(cli->arena, &suite.cases[i]);
        scenario->seed = rt_arg_seed(&cli->args, &rt_play_seed_option, scenario->seed);
        cli->source = rt_source_of_list(scenario, 1);
        search->is_found = true;
        rt_cli_note(cli, "what the case expects was not judged; `ruletrace check` does that");
        return take(cli, 0, search->selection);
    }
    return true;
}

RT_MUST_USE static bool find_generated(rt_cli *cli, rt_words paths, name_search *search)
{
    if (paths.count == 0)
        return true;
    if (!load_corpus(cli, paths))
        return false;
    const char *name = search->nearest.wrong.at, *mark = strrchr(name, '#');
    int64_t index = 0;
    if (mark && read_number(mark + 1, &index))
        search->nearest.wrong.len = (size_t)(mark - name);
    const rt_corpus *corpus = cli->source.corpus;
    for (size_t i = 0; i < corpus->entry_count; i++) {
        const rt_entry *entry = &corpus->entries[i];
        rt_str entry_name = rt_str_of(rt_format(cli->arena, "%s/%s", entry->rule.at, entry->id.at));
        rt_nearest_offer(&search->nearest, entry_name);
        if (!rt_str_equal(entry_name, search->nearest.wrong))
            continue;
        search->is_found = true;
        if (index >= entry->count)
            return rt_bad_input(cli->err, "the indices of %s run from 0 to %" PRId64, entry_name.at,
                                entry->count - 1);
        return take(cli, entry->first + index, search->selection);
    }
    return true;
}

RT_MUST_USE static bool select_named(rt_cli *cli, rt_play_selection *selection)
{
    const char *name = cli->args.operands.at[0];
    rt_words paths = {cli->args.operands.at + 1, cli->args.operands.count - 1};
    name_search search = {.nearest.wrong = rt_str_of(name), .selection = selection};
    if (!find_case(cli, paths_of(cli, paths, RT_GOLDEN_FILES), &search) ||
        (!search.is_found && !find_generated(cli, paths_of(cli, paths, RT_CORPUS_FILES), &search)))
        return false;
    return search.is_found || rt_bad_input(cli->err,
                                           "no golden case or corpus entry is named \"%s\"%s\n"
                                           "a file goes after the name, or before --number N",
                                           name, rt_nearest_hint(&search.nearest, cli->arena));
}

RT_MUST_USE static bool select_written(rt_cli *cli, rt_play_selection *selection)
{
    rt_words operands = cli->args.operands;
    if (operands.count > 1)
        return rt_bad_input(cli->err, "\"%s\" is not the number of a trace", operands.at[1]);
    selection->scenario = (rt_scenario){.rule = rt_str_of(operands.count ? operands.at[0] : ""),
                                        .entry = RT_STR(""),
                                        .seed = rt_arg_seed(&cli->args, &rt_play_seed_option, 0)};
    return refuse(cli, RT_OPTIONS(&rt_count_option), "no corpus is read") &&
           rt_cli_scenario_input(cli, &selection->scenario);
}

RT_MUST_USE static bool select_by_operands(rt_cli *cli, rt_play_selection *selection)
{
    const rt_args *args = &cli->args;
    rt_words operands = args->operands;
    int64_t number;
    if (rt_arg_given(args, &rt_play_number_option))
        return select_numbered(cli, selection);
    if (rt_arg_given(args, &rt_run_option))
        return rt_bad_input(cli->err, "--run needs --number");
    if (operands.count == 2 && read_number(operands.at[1], &number))
        return select_stored(cli, operands.at[0], number, selection);
    bool is_written =
        rt_arg_given(args, &rt_given_map_option) || rt_arg_given(args, &rt_steps_option);
    if (operands.count && strchr(operands.at[0], '/') && !is_written)
        return select_named(cli, selection);
    return select_written(cli, selection);
}

bool rt_play_select(rt_cli *cli, rt_play_selection *selection)
{
    *selection = (rt_play_selection){0};
    if (!rt_cli_project(cli) || !select_by_operands(cli, selection))
        return false;
    if (!rt_arg_given(&cli->args, &rt_example_option))
        return true;
    selection->stored = NULL;
    selection->scenario = rt_scenario_unpinned(&selection->scenario);
    return refuse(cli, RT_OPTIONS(&rt_given_map_option, &rt_steps_option),
                  "--example holds the input") &&
           rt_example_option_apply(cli, &selection->scenario);
}

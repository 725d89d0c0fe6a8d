/* `ruletrace diff` and `replay` */
#include "cli/cli.h"

#include "commands/diff/diff.h"
#include "commands/record/record.h"

#include <inttypes.h>

#define OPTS_COMPARING OPT_FIELD, OPT_IGNORE, OPT_IGNORE_DRAWS, OPT_TOLERANCE, OPT_ALLOW

static bool open_run(rt_cli *cli, const char *name, rt_side *side)
{
    const rt_run *run = rt_cli_run(cli, name, true);
    if (run)
        *side = (rt_side){
            .label = rt_format(cli->arena, "run:%s", run->name), .store = cli->store, .run = run};
    return run != NULL;
}

static bool open_engine(rt_cli *cli, const rt_engine *engine, rt_side *side)
{
    *side = (rt_side){.label = engine->label, .pool = rt_cli_pool(cli, engine)};
    return side->pool != NULL;
}

static bool read_options(rt_cli *cli, rt_diff *diff)
{
    const rt_args *args = &cli->args;
    *diff = (rt_diff){.source = &cli->source,
                      .compare_options = rt_cli_compare_options(cli),
                      .hunt_budget = rt_arg_count(args, OPT_HUNT, RT_HUNT_AS_FITS),
                      .keeps_examples = rt_arg_given(args, OPT_NO_SHRINK)};
    if (rt_arg_given(args, OPT_ALLOW))
        diff->allowance = RT_NEW(cli->arena, rt_allowance, 1);
    if (rt_arg_given(args, OPT_SAVE_CASES))
        diff->casebook = RT_NEW(cli->arena, rt_casebook, 1);
    return (!diff->allowance ||
            rt_allowance_load(&cli->in, rt_arg_text(args, OPT_ALLOW, ""), diff->allowance)) &&
           (!diff->casebook ||
            rt_casebook_open(&cli->in, rt_arg_text(args, OPT_SAVE_CASES, ""), diff->casebook));
}

/* --number picks one scenario, as a shard that has no other. */
static bool choose_part(rt_cli *cli, rt_shard *shard)
{
    int64_t number = rt_arg_count(&cli->args, OPT_NUMBER, -1);
    if (number >= cli->source.total)
        return rt_bad_input(cli->err, "--number: the scenarios are numbered from 0 to %" PRId64,
                            cli->source.total - 1);
    *shard = number < 0 ? rt_arg_shard(&cli->args) : (rt_shard){number + 1, cli->source.total};
    if (number < 0)
        rt_shard_describe(*shard, cli->result);
    return true;
}

static void add_repeat_commands(rt_cli *cli, const char *key)
{
    const rt_option_id repeated[] = {OPT_ENGINE, OPT_SEED,    OPT_COUNT, OPTS_COMPARING,
                                     OPT_DB,     OPT_TIMEOUT, OPT_NONE};
    const char *command = rt_args_repeat(cli->arena, cli->command->name, &cli->args, repeated);
    RT_EACH (group, rt_get(cli->result.value, key))
        rt_doc_printf((rt_doc){cli->arena, (rt_value *)group}, "again", "%s --number %" PRId64,
                      command, rt_get_int(rt_get(group, "example"), "number"));
}

static void note_saved_cases(rt_cli *cli, const char *path)
{
    int64_t saved = 0;
    RT_EACH (group, rt_get(cli->result.value, "groups")) {
        saved += rt_get_str(group, "saved_as").len > 0;
        if (rt_get_str(group, "saved_as").len == 0)
            rt_cli_note(cli, "no case can express group %zu: %.*s", group_at + 1,
                        RT_FMT(rt_get_str(group, "title")));
    }
    rt_cli_note(cli, "saved %" PRId64 " case%s to %s", saved, rt_plural(saved), path);
}

static bool compare(rt_cli *cli, rt_diff *diff)
{
    if (!choose_part(cli, &diff->shard) || !rt_diff_run(diff, cli->result, cli->err))
        return false;
    add_repeat_commands(cli, "groups");
    add_repeat_commands(cli, "shared_faults");
    if (diff->casebook)
        note_saved_cases(cli, diff->casebook->path);
    /* A replay that agrees leaves its store as it was, for that may be a baseline kept in git. */
    if (rt_cli_names_store(cli) && rt_length(rt_get(cli->result.value, "groups")))
        cli->keeps_result = RT_KEEP_IF_ABLE;
    return true;
}

/* With a run on either side and no PATH, the scenarios are the run's. */
static bool choose_source(rt_cli *cli, rt_diff *diff)
{
    rt_words paths = {cli->args.operands.at + 2, cli->args.operands.count - 2};
    const rt_run *run = diff->sides[diff->sides[RT_BEFORE].run ? RT_BEFORE : RT_AFTER].run;
    if (run && diff->casebook)
        return rt_bad_input(cli->err,
                            "--save-cases tries each case on both sides, so both must be engines");
    if (run && paths.count == 0) {
        cli->source = rt_source_of_run(cli->store, run);
        return !(rt_arg_given(&cli->args, OPT_SEED) || rt_arg_given(&cli->args, OPT_COUNT)) ||
               rt_bad_input(
                   cli->err,
                   "--seed and --count are for a corpus, and the scenarios of a run are fixed");
    }
    const rt_value *origin = run ? rt_store_origin(cli->store, cli->arena, run, cli->err) : NULL;
    if ((run && !origin) || !rt_cli_corpus(cli, paths, rt_get(origin, "corpus")))
        return false;
    diff->ranges = cli->source.corpus;
    return true;
}

static bool run_diff(rt_cli *cli)
{
    rt_diff diff;
    if (!read_options(cli, &diff))
        return false;
    for (int side = 0; side < 2; side++) {
        const char *name = cli->args.operands.at[side];
        rt_engine engine;
        if (strncmp(name, "run:", 4) == 0 ? !open_run(cli, name + 4, &diff.sides[side])
                                          : !rt_cli_engine(cli, name, &engine) ||
                                                !open_engine(cli, &engine, &diff.sides[side]))
            return false;
    }
    return choose_source(cli, &diff) && compare(cli, &diff);
}

const rt_cli_command rt_diff_command = {
    .name = "diff",
    .operands = "OLD NEW [PATH...]",
    .fewest = 2,
    .most = SIZE_MAX,
    .summary = "say what behaves differently between two builds",
    .description =
        "Compares two sides, each an ENGINE or run:NAME, over a corpus or the scenarios of the\n"
        "run. With two engines it also hunts for boundaries, and shrinks its examples.",
    .example = "ruletrace diff ref:unit-capture@chance ref:unit-capture@surround ref:unit-capture",
    .options =
        RT_TAKES(OPT_SEED, OPT_COUNT, OPTS_COMPARING, OPT_SAVE_CASES, OPT_HUNT, OPT_NO_SHRINK,
                 OPT_NUMBER, OPT_SHARD, OPTS_REPORTS, OPT_DB, OPTS_RUNNING, OPT_VERBOSE, OPT_JSON),
    .run = run_diff,
    .report = rt_report_diff,
};

/* Records the run's scenarios anew, as `record` would, and then compares the two runs. */
static bool accept(rt_cli *cli, rt_diff *diff, const char *name)
{
    const rt_run *old = diff->sides[RT_BEFORE].run;
    if (strcmp(name, old->name) == 0)
        return rt_bad_input(
            cli->err, "--accept keeps the old run, so it needs another name than \"%s\"", name);
    if (rt_arg_given(&cli->args, OPT_SHARD) || rt_arg_given(&cli->args, OPT_NUMBER))
        return rt_bad_input(cli->err,
                            "--accept takes a whole run, so it cannot go with --shard or --number");
    rt_record record = {.store = cli->store,
                        .pool = diff->sides[RT_AFTER].pool,
                        .source = &cli->source,
                        .name = rt_cli_run_name(cli, name),
                        .replace = rt_arg_given(&cli->args, OPT_REPLACE)};
    rt_doc recorded = rt_doc_map(cli->result, "accepted");
    if (!record.name || !rt_record_run(&record, recorded, cli->err))
        return false;
    if (rt_get_int(recorded.value, "timed_out")) {
        const rt_value *fault = rt_item(rt_get(recorded.value, "faults"), 0);
        return rt_error_set(
            cli->err, RT_ERROR_ENGINE,
            "nothing was accepted, for the engine timed out; its first fault was on %.*s\n%.*s",
            RT_FMT(rt_get_str(fault, "scenario")), RT_FMT(rt_get_str(fault, "message")));
    }
    if (!open_run(cli, name, &diff->sides[RT_AFTER]) || !compare(cli, diff))
        return false;
    rt_cli_note(cli, "the new behaviour is stored as the run \"%s\", and \"%s\" is kept", name,
                old->name);
    rt_doc_bool(cli->result, "ok", rt_get_bool(recorded.value, "ok"));
    return true;
}

static bool run_replay(rt_cli *cli)
{
    rt_diff diff;
    const rt_engine *engine = read_options(cli, &diff) ? rt_cli_only_engine(cli) : NULL;
    if (!engine ||
        !open_run(cli, cli->args.operands.count ? cli->args.operands.at[0] : NULL,
                  &diff.sides[RT_BEFORE]) ||
        !open_engine(cli, engine, &diff.sides[RT_AFTER]))
        return false;
    cli->source = rt_source_of_run(cli->store, diff.sides[RT_BEFORE].run);
    const char *accepted = rt_arg_text(&cli->args, OPT_ACCEPT, NULL);
    return accepted ? accept(cli, &diff, accepted) : compare(cli, &diff);
}

const rt_cli_command rt_replay_command = {
    .name = "replay",
    .operands = "[RUN]",
    .most = 1,
    .summary = "run stored scenarios again, and compare",
    .description = "Runs the scenarios of a stored run on an engine, and groups whatever differs.\n"
                   "Without a RUN, it takes the newest complete one.",
    .example = "ruletrace replay gems-5.53 -e ref:gem-usage@5.54",
    .options = RT_TAKES(OPT_ENGINE, OPTS_COMPARING, OPT_ACCEPT, OPT_REPLACE, OPT_NUMBER, OPT_SHARD,
                        OPT_GIT_BISECT, OPTS_REPORTS, OPT_DB, OPTS_RUNNING, OPT_VERBOSE, OPT_JSON),
    .run = run_replay,
    .report = rt_report_diff,
};

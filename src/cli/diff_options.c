/* From options to a diff, and from its result to the commands that repeat it. */
#include "cli/diff_options.h"

#include "cli/edit_options.h"
#include "cli/example_option.h"
#include "os/clock.h"
#include "os/interrupt.h"

#include <inttypes.h>

const rt_option rt_allow_option = {
    .name = "allow",
    .kind = RT_TAKES_FILE,
    .placeholder = "FILE",
    .help = "accept the changes that this file declares",
};

const rt_option rt_save_cases_option = {
    .name = "save-cases",
    .kind = RT_TAKES_FILE,
    .placeholder = "FILE",
    .help = "add the examples to this file, as golden cases",
};

const rt_option rt_number_option = {
    .name = "number",
    .kind = RT_TAKES_AMOUNT,
    .placeholder = "N",
    .help = "only the scenario with this number",
};

const rt_option rt_time_limit_option = {
    .name = "time-limit",
    .kind = RT_TAKES_SECONDS,
    .placeholder = "SECONDS",
    .help = "stop then, and report what was found so far",
};

const rt_option rt_by_odds_option = {
    .name = "by-odds",
    .kind = RT_TAKES_NOTHING,
    .help = "compare the odds of each step, whatever the dice",
};

bool rt_cli_by_odds(rt_cli *cli, rt_compare_options *options, rt_measures measures, bool *by_odds)
{
    if (!(*by_odds = rt_arg_given(&cli->args, &rt_by_odds_option)))
        return true;
    options->ignored_draws = rt_words_split(cli->arena, RT_STR("*"), ',');
    return measures.count == 0 ||
           rt_bad_input(cli->err,
                        "--by-odds does not go with --measure; run one and then the other");
}

bool rt_diff_open_run(rt_cli *cli, const char *name, rt_side *side)
{
    const rt_run *run = rt_cli_run(cli, name, true);
    if (!run)
        return false;
    *side = (rt_side){
        .label = rt_format(cli->arena, "run:%s", run->name), .store = cli->store, .run = run};

    const rt_origin *origin = rt_store_origin(cli->store, cli->arena, run, cli->err);
    side->greeting = origin ? origin->greeting : NULL;
    return origin != NULL;
}

/* A command may build as it starts, so two start at the same time only in folders of their own. */
bool rt_diff_open_engines(rt_cli *cli, rt_engine *engines[2], rt_side sides[2])
{
    for (int side = 0; side < 2; side++) {
        if (!engines[side])
            continue;
        sides[side] =
            (rt_side){.label = engines[side]->label, .pool = rt_cli_start_pool(cli, engines[side])};
        if (!engines[side]->from_git.checkout && side == RT_BEFORE &&
            !rt_cli_await_greeting(cli, sides[side].pool))
            return false;
    }
    for (int side = 0; side < 2; side++)
        if (engines[side] && !rt_cli_await_greeting(cli, sides[side].pool))
            return false;
    return true;
}

bool rt_diff_read_options(rt_cli *cli, rt_diff *diff)
{
    const rt_args *args = &cli->args;
    if (!rt_cli_read_tolerances(cli))
        return false;
    *diff = (rt_diff){.source = &cli->source,
                      .effort = rt_cli_effort(cli),
                      .compare_options = rt_cli_compare_options(cli),
                      .hunt_budget = RT_HUNT_AS_FITS};
    rt_measures measures;
    if (!rt_measure_options_read(cli, &measures))
        return false;
    rt_diff_set_measures(diff, measures);
    if (rt_arg_given(args, &rt_time_limit_option))
        diff->deadline_us = rt_clock_us() + 1000 * rt_arg_ms(args, &rt_time_limit_option, 0);
    if (rt_arg_given(args, &rt_allow_option))
        diff->allowance = RT_NEW(cli->arena, rt_allowance, 1);
    if (rt_arg_given(args, &rt_save_cases_option))
        diff->casebook = RT_NEW(cli->arena, rt_casebook, 1);
    return (!diff->allowance || rt_allowance_load(&cli->in, rt_arg_text(args, &rt_allow_option, ""),
                                                  diff->allowance)) &&
           (!diff->casebook ||
            rt_casebook_open(&cli->in, rt_arg_text(args, &rt_save_cases_option, ""),
                             diff->casebook));
}

bool rt_cli_part(rt_cli *cli, rt_shard *shard)
{
    int64_t number = rt_arg_count(&cli->args, &rt_number_option, -1);
    if (number >= cli->source.total)
        return rt_bad_input(cli->err, "--number: the scenarios are numbered from 0 to %" PRId64,
                            cli->source.total - 1);
    *shard = number < 0 ? rt_cli_shard(cli) : (rt_shard){number + 1, cli->source.total};
    return true;
}

/* The result names only a true shard. */
RT_MUST_USE static bool choose_part(rt_cli *cli, rt_diff *diff, rt_diff_result *result)
{
    diff->is_one_scenario = rt_arg_given(&cli->args, &rt_number_option);
    if (!diff->is_one_scenario)
        result->shard = rt_cli_shard(cli);
    return rt_cli_part(cli, &diff->shard);
}

/* A run has its corpus files as they were. Where they cannot be read, groups go without a place. */
static const rt_corpus *corpus_of(rt_arena *arena, const rt_source *source)
{
    if (source->corpus)
        return source->corpus;
    rt_error unreadable;
    const rt_corpus_description *description;
    rt_corpus *corpus = RT_NEW(arena, rt_corpus, 1);
    bool ok = rt_source_corpus(source, arena, &description, &unreadable) && description &&
              rt_corpus_restore(&(rt_reading){arena, &unreadable}, description, corpus);
    return ok ? corpus : NULL;
}

/* A measure leaves a run's moves open, and a limit puts a rejection before what differs earlier. So
 * a failure may not show again without them. */
static const char *repeat_measure(rt_cli *cli, const rt_diff_group *group)
{
    if (group->kind != RT_REJECTION && group->kind != RT_CRASH && group->kind != RT_TIMEOUT)
        return "";
    const char *text = "";
    const rt_option *const options[] = {RT_MEASURE_OPTIONS};
    for (size_t i = 0; i < RT_COUNT(options); i++) {
        rt_words given = rt_arg_all(&cli->args, options[i]);
        if (given.count)
            text = rt_format(cli->arena, "%s%s", text,
                             rt_option_repeat(cli->arena, options[i], given.at[0]));
    }
    return text;
}

static void add_repeat_commands(rt_cli *cli, rt_diff_groups groups, bool has_untried_cuts)
{
    rt_options repeated =
        RT_OPTIONS(&rt_engine_option, &rt_seed_option, &rt_count_option, RT_COMPARING_OPTIONS,
                   &rt_by_odds_option, &rt_patch_option, &rt_effort_option, &rt_db_option,
                   &rt_isolate_option, &rt_fail_on_log_option, &rt_timeout_option);
    rt_command_line command = rt_args_repeat(cli->arena, cli->command->name, &cli->args, repeated);
    bool explores = rt_arg_given(&cli->args, &rt_explore_option);
    for (size_t i = 0; i < groups.count; i++) {
        const rt_diff_example *example = &groups.at[i].example;
        const char *spelt = rt_example_option_text(cli->arena, example);
        /* An explored game that is too long to spell out is found again by the same search. */
        const char *which =
            example->explored && !spelt[0] && explores
                ? rt_option_repeat(cli->arena, &rt_explore_option,
                                   rt_arg_text(&cli->args, &rt_explore_option, ""))
                : rt_format(cli->arena, "%s --number %" PRId64, spelt, example->number);
        /* One scenario alone would have the budget to try all its rolls, and might pass. A game
         * that was aimed, or that left the bots' moves, is found again only by the whole search. */
        if ((has_untried_cuts && groups.at[i].counts_cuts) ||
            ((example->aimed || (example->explored && !explores)) && !spelt[0]))
            which = "";
        groups.at[i].again = rt_format(cli->arena, "%s%s%s%s", command.start,
                                       repeat_measure(cli, &groups.at[i]), which, command.end);
    }
}

static void note_saved_cases(rt_cli *cli, rt_diff_groups groups, const char *path)
{
    int64_t saved = 0;
    for (size_t i = 0; i < groups.count; i++) {
        if (groups.at[i].saved_as)
            saved++;
        else if (groups.at[i].tried_saving)
            rt_cli_note(cli, "no case can express group %zu: %s", i + 1, groups.at[i].title);
    }
    rt_cli_note(cli, "saved %" PRId64 " case%s to %s", saved, rt_plural(saved), path);
}

bool rt_diff_compare(rt_cli *cli, rt_diff *diff, rt_diff_result *result)
{
    if (!choose_part(cli, diff, result) || !rt_example_option_read(cli, diff) ||
        !rt_cli_verify_revisions(cli))
        return false;
    if (diff->explore && (!rt_diff_has_two_engines(diff) || !diff->source->corpus ||
                          rt_arg_given(&cli->args, &rt_number_option)))
        return rt_bad_input(cli->err, "--explore needs two engines and a whole corpus; for a run, "
                                      "give it to record");
    /* A new side that had to follow a run's moves would never play a move that it has gained. */
    diff->source->leaves_moves_open |= diff->measures.count > 0;
    diff->places = corpus_of(cli->arena, diff->source);
    rt_interrupt_catch(true);
    bool ok = rt_diff_run(diff, cli->arena, result, cli->err);
    rt_interrupt_catch(false);
    if (!ok)
        return false;

    rt_measure_options_note(cli, result->measures);
    rt_cli_note_unused_tolerances(cli);
    add_repeat_commands(cli, result->groups, result->has_untried_cuts);
    add_repeat_commands(cli, result->shared_faults, result->has_untried_cuts);
    if (diff->casebook)
        note_saved_cases(cli, result->groups, diff->casebook->path);
    /* A replay that agrees leaves its store as it was, for that may be a baseline kept in git. */
    if (rt_cli_names_store(cli) &&
        (result->groups.count || rt_measured_verdict(result->measures) != RT_WITHIN))
        cli->keeps_result = RT_KEEP_IF_ABLE;
    return true;
}

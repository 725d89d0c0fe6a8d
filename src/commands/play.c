/* `ruletrace play` */
#include "cli/context.h"

#include "cli/example_option.h"
#include "cli/play_options.h"
#include "cli/scenario.h"
#include "jobs/play/result.h"
#include "os/files.h"
#include "report/results/documents.h"
#include "report/terminal/text.h"
#include "run/runner.h"

/* Someone may be sitting in a debugger. It is small enough to be counted in microseconds. */
static const int64_t no_timeout_ms = INT64_MAX / 4000;

static const rt_option request_option = {
    .name = "request",
    .kind = RT_TAKES_NOTHING,
    .help = "print the request, to feed to the engine under a debugger",
};

RT_MUST_USE static bool start_engine(rt_cli *cli)
{
    const rt_engine *named = rt_cli_only_engine(cli);
    if (!named)
        return false;
    rt_engine engine = *named;
    engine.jobs = 1;
    engine.takes_no_sample = true;
    engine.timeout_ms = engine.start_timeout_ms = no_timeout_ms;
    engine.command.shares_errors = engine.fail_on_log.count == 0;
    engine.isolates = engine.fail_on_log.count > 0; /* so that the game answers for all its log */
    return rt_cli_pool(cli, &engine) != NULL;
}

RT_MUST_USE static bool take_only_rule(rt_cli *cli, rt_scenario *scenario)
{
    if (!cli->pools[0] && !start_engine(cli))
        return false;
    const rt_greeting *greeting = rt_pool_greeting(cli->pools[0]);
    if (greeting->editions->count != 1)
        return rt_bad_input(cli->err, "name the rule to play; the engine has %s",
                            rt_greeting_rules(cli->arena, greeting));
    scenario->rule = greeting->editions->members[0].key;
    return true;
}

RT_MUST_USE static bool print_request(rt_cli *cli, const rt_scenario *scenario)
{
    rt_buf request = {0};
    rt_request_write(&request, 0, scenario, false);
    return rt_file_write("-", rt_buf_finish(&request, cli->arena), cli->err);
}

static void compare_with_stored(rt_cli *cli, const rt_trace *stored, const rt_trace *trace)
{
    if (rt_trace_same(stored, trace)) {
        rt_cli_note(cli, "it plays as it was stored");
        return;
    }
    rt_steps then = rt_trace_steps(cli->arena, stored), now = rt_trace_steps(cli->arena, trace);
    size_t step = 0, shared = RT_MIN(then.count, now.count);
    while (step < shared && rt_value_equal(then.at[step].outcome, now.at[step].outcome) &&
           rt_value_equal(then.at[step].choices, now.at[step].choices))
        step++;
    if (step < shared && !rt_value_equal(then.at[step].choices, now.at[step].choices))
        rt_cli_note(cli, "it leaves the stored game at step %zu, whose moves it cannot make", step);
    else if (step < shared)
        rt_cli_note(cli, "it leaves the stored game at step %zu, with another outcome", step);
    else
        rt_cli_note(cli, "it does not play as it was stored; `ruletrace replay` tells how");
}

/* What the engine printed beside its messages goes where its standard error went. */
static void pass_on_output(rt_cli *cli, const rt_trace *trace)
{
    rt_text text = rt_text_for_errors();
    rt_text_lines(&text, 0, "", RT_PLAIN, trace->log);
    if (!rt_trace_is_fault(trace))
        rt_text_lines(&text, 0, "", RT_PLAIN, rt_pool_take_log(cli->pools[0], cli->arena));
    rt_text_print_to_errors(&text);
}

RT_MUST_USE static bool play_selected(rt_cli *cli, const rt_play_selection *selection,
                                      rt_play_result *play)
{
    rt_pool *pool = cli->pools[0];
    const rt_trace *traces[2];
    if (!rt_pool_can_run(pool, &selection->scenario, cli->err) ||
        rt_runner_play_one(&(rt_runner){.pools = {pool}}, &selection->scenario, traces, cli->err) !=
            RT_WORK_DONE)
        return false;
    pass_on_output(cli, traces[0]);
    play->head.ok = !rt_trace_is_fault(traces[0]);
    play->game = rt_shown_game_of(cli->arena, traces[0]);
    const rt_value *outcomes = play->game.outcomes;
    RT_EACH (outcome, outcomes)
        *RT_PUSH(cli->arena, play->changes.at, play->changes.count) = (rt_play_step){
            rt_value_changes(cli->arena, outcomes->items[outcome_at - (outcome_at > 0)], outcome)};
    if (selection->stored)
        compare_with_stored(cli, selection->stored, traces[0]);
    if (!rt_pool_finish(pool, cli->err)) {
        play->head.ok = false;
        rt_cli_note(cli, "%s", cli->err->text);
    }
    return true;
}

static bool run_play(rt_cli *cli, void *result)
{
    rt_play_result *play = result;
    rt_play_selection selection;
    bool wants_request = rt_arg_given(&cli->args, &request_option);
    if (wants_request && rt_arg_given(&cli->args, &rt_json_option))
        return rt_bad_input(cli->err, "--request prints JSON already; leave out --json");
    /* The numbers of the project's corpus depend on the rules that the engine announces. */
    bool numbers_need_engine = rt_arg_given(&cli->args, &rt_play_number_option) &&
                               !cli->args.operands.count &&
                               !rt_arg_given(&cli->args, &rt_run_option);
    if ((numbers_need_engine && !start_engine(cli)) || !rt_play_select(cli, &selection) ||
        (!selection.scenario.rule.len && !take_only_rule(cli, &selection.scenario)))
        return false;
    if (wants_request)
        return print_request(cli, &selection.scenario);
    if ((!cli->pools[0] && !start_engine(cli)) || !play_selected(cli, &selection, play))
        return false;
    play->remarks = play->head.notes;
    play->head.notes = (rt_words){0};
    return true;
}

static void play_document(rt_doc *doc, const void *result)
{
    const rt_play_result *play = result;
    if (!play->game.given) /* the request was printed instead */
        return;
    rt_shown_game_document(doc, &play->game, !doc->is_verbose);
    if (play->game.status != RT_OK) {
        rt_str message = play->game.explained_message;
        rt_doc_str(rt_doc_line(doc->remarks, RT_BAD, "%s: ", rt_status_names[play->game.status]),
                   RT_PLAIN, rt_str_take_line(&message));
    }
    rt_doc_notes(doc, play->remarks);
}

const rt_cli_command rt_play_command = {
    .name = "play",
    .operands = "RUN NUMBER | NAME [PATH...] | RULE",
    .most = SIZE_MAX,
    .summary = "play one scenario, and show it step by step",
    .description =
        "Plays a stored game with its moves; the golden case or corpus scenario with a NAME such\n"
        "as RULE/ID or RULE/ID#INDEX; or a RULE from --given, --steps and --seed, or --example.\n"
        "There are no time-outs, and the engine's standard error stays on the terminal.",
    .example = "ruletrace play duel --given '{hp: 20}' --steps 200 --seed 7",
    .options =
        RT_TAKES(&rt_engine_option, &rt_given_map_option, &rt_steps_option, &rt_play_seed_option,
                 &rt_example_option, &rt_play_number_option, &rt_run_option, &rt_count_option,
                 &request_option, &rt_db_option, &rt_build_timeout_option, &rt_fail_on_log_option,
                 &rt_verbose_option, &rt_json_option),
    .schema = &rt_play_result_schema,
    .run = run_play,
    .document = play_document,
};

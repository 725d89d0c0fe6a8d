/* The order of the tests, their scenarios, and the advice. A test that rests on a failed one is
 * left untested, so that each fault is named once. */
#include "jobs/doctor/doctor.h"

#include "core/dice.h"
#include "jobs/doctor/run.h"

enum {
    MOST_SCENARIOS = 120,     /* a few seconds of a slow engine */
    MOST_SLOW_SCENARIOS = 24, /* the same, where each starts a process */
    EMPTY_SCENARIOS = 12,     /* of a rule with no corpus, which differ only in seed */
};

static const struct {
    const char *name, *advice;
} known_checks[RT_DOCTOR_CHECKS] = {
    [RT_GREETS] = {"greeting", "Write the byte 0x1E, the greeting and a newline before reading "
                               "anything, and then flush."},
    [RT_EXITS] = {"exit at end of input",
                  "Leave the loop when reading gives end of file, and exit with status 0."},
    [RT_FLUSHES] = {"flushing", "Flush standard output before waiting for the next request: a pipe "
                                "is not flushed at a newline."},
    [RT_KEEPS_ORDER] =
        {"order of replies",
         "Answer each line once, in order, with its own \"id\". One read may bring many lines."},
    [RT_REPLIES] = {"replies",
                    "Reply with the byte 0x1E and one line of JSON: an outcome for each step, or\n"
                    "\"rejected\" for input that the game refuses."},
    [RT_ROLLS] = {"dice function",
                  "Test the port against the known answers in the specification. Look for\n"
                  "arithmetic that is not unsigned 64-bit, a seed read as a float, and\n"
                  "n not counted for each label in each step."},
    [RT_OBEYS] = {"forced draws", "Before rolling, look for [step, label, n] in \"forced\", and "
                                  "use its value if it is within lo..hi."},
    [RT_REPEATS] =
        {"determinism",
         "Roll with the kit's dice, or put its stand-in in place of the game's generator.\n"
         "Let nothing depend on a clock, a process id, an address or the order of a hash."},
    [RT_FORGETS] = {"state between scenarios",
                    "Build the game anew from \"given\" in each "
                    "scenario. Look for globals, caches and counters.\nWhere they cannot be reset, "
                    "use --isolate."},
    [RT_CHOOSES] = {"choices",
                    "Sort the options. Take the choice from the step's input, or else from\n"
                    "\"preferred\", or else by the dice function, and never from the game's own\n"
                    "generator. Refuse the step if its input names no legal option."},
    [RT_BOTS_DECIDE] =
        {"bots", "Let a bot decide from the position alone, and leave the game as it found it."},
    [RT_SAVES] =
        {"saving states",
         "Save only after the steps that \"save\" names, and let saving roll and change\n"
         "nothing. If it names the last step, tell by \"done\" whether the game ended there."},
    [RT_LOADS] = {"loading states",
                  "Put all that later steps depend on into the state, and roll nothing while\n"
                  "loading it. `ruletrace check` on the corpus tests this in many more games."},
    [RT_KEEPS_INTEGERS] =
        {"64-bit integers",
         "Keep an integer past 2^53 out of doubles, in reading JSON, in the game\n"
         "and in writing JSON."},
    [RT_KEEPS_DIGITS] =
        {"exact numbers",
         "Write each number with 17 digits, or as the shortest text that reads back the same.\n"
         "Rounding hides small changes, and makes a loaded game drift from the one that was "
         "saved."},
    [RT_TELLS_LINES] = {"lines",
                        "Use this release's kit, and build the game from its present source. Let\n"
                        "no branch depend on a clock, an address or the order of a hash."},
};

static void add_empty_scenarios(rt_doctor_run *run, rt_str rule)
{
    for (int64_t k = 0; k < EMPTY_SCENARIOS; k++)
        *RT_PUSH(run->arena, run->scenarios, run->count) =
            (rt_scenario){.rule = rule,
                          .entry = RT_STR("(empty)"),
                          .index = k,
                          .seed = rt_dice_mix((uint64_t)k + 1),
                          .given = RT_STR("{}"),
                          .steps = RT_STR("[{}]"),
                          .step_count = 1};
}

/* Takes scenarios from each entry in turn. A rule that the corpus lacks gets empty ones. */
RT_MUST_USE static bool choose_scenarios(rt_doctor_run *run, const rt_corpus *corpus)
{
    rt_buf text = {0};
    rt_words rules = {0};
    size_t most = rt_engine_starts_often(&run->engine) ? MOST_SLOW_SCENARIOS : MOST_SCENARIOS;
    bool ok = true;
    for (int64_t turn = 0; corpus && turn < MOST_SCENARIOS; turn++) {
        for (size_t i = 0; ok && i < corpus->entry_count && run->count < most; i++) {
            const rt_entry *entry = &corpus->entries[i];
            rt_scenario scenario;
            if (turn >= entry->count || !rt_greeting_has_rule(&run->greeting, entry->rule) ||
                !(ok = rt_corpus_scenario(corpus, entry->first + turn, &text, &scenario, run->err)))
                continue;
            *RT_PUSH(run->arena, run->scenarios, run->count) =
                rt_scenario_copy(run->arena, &scenario);
            rt_words_add_once(run->arena, &rules, entry->rule);
        }
    }
    rt_buf_free(&text);
    run->from_corpus = run->count;
    if (run->greeting.is_plain && run->count == 0)
        add_empty_scenarios(run, RT_STR("any"));
    for (size_t i = 0; i < run->greeting.editions->count; i++) {
        rt_str rule = run->greeting.editions->members[i].key;
        if (!rt_words_have(rules, rule))
            add_empty_scenarios(run, rule);
    }
    return ok && (run->count || rt_unfit_engine(run->err, "the engine `%s` announces no rule",
                                                run->engine.label));
}

static const char *advice_on(const rt_doctor_run *run, size_t check)
{
    if (run->greeting.is_plain && check == RT_REPLIES)
        return "Print the outcome as UTF-8 text on standard output, and exit with status 0.";
    if (run->greeting.is_plain && check == RT_REPEATS)
        return "Pass {seed} or {seed31} to the program, and keep the time and any address out of "
               "its output.";
    if (run->greeting.is_plain && check == RT_FORGETS)
        return "Look for a file that one run writes and the next reads.";
    if (check == RT_REPLIES && run->answered >= run->from_corpus)
        return rt_format(run->arena,
                         "%s\nNo corpus has this rule, so its \"given\" was empty. If it needs "
                         "input, write one.",
                         known_checks[check].advice);
    return known_checks[check].advice;
}

static void describe(const rt_doctor_run *run, rt_doctor_engine *result)
{
    *result = (rt_doctor_engine){.label = run->engine.label,
                                 .greeting = rt_greeting_copy(run->arena, &run->greeting),
                                 .ok = true};
    for (size_t i = run->greeting.is_plain ? RT_REPLIES : 0; i < RT_DOCTOR_CHECKS; i++) {
        const rt_doctor_answer *answer = &run->answers[i];
        if (i >= RT_CHOOSES && !answer->message)
            continue;
        *RT_PUSH(run->arena, result->checks.at, result->checks.count) = (rt_doctor_finding){
            .name = known_checks[i].name,
            .status = answer->state,
            .message = answer->message ? answer->message : "mend what failed first",
            .has_advice = answer->state == RT_CHECK_FAILED,
            .advice = advice_on(run, i),
            .log = answer->log};
        result->ok &= answer->state != RT_CHECK_FAILED;
    }
}

RT_MUST_USE static bool examine_adapter(rt_doctor_run *run, const rt_corpus *corpus)
{
    if (!rt_doctor_greeting(run) || !choose_scenarios(run, corpus) || !rt_doctor_pipes(run))
        return false;
    rt_doctor_answer *order = &run->answers[RT_KEEPS_ORDER];
    if ((order->state == RT_CHECK_PASSED || run->died_in_burst) && !rt_doctor_play(run))
        return false;
    /* An engine that also fails on one request at a time did not die of getting many. */
    if (run->died_in_burst && (run->answers[RT_REPLIES].state == RT_CHECK_FAILED ||
                               run->answers[RT_REPEATS].state == RT_CHECK_FAILED ||
                               run->answers[RT_FORGETS].state == RT_CHECK_FAILED))
        *order = (rt_doctor_answer){0};
    return true;
}

/* It has no protocol to keep to, so only what it plays is tested. */
RT_MUST_USE static bool examine_plain_program(rt_doctor_run *run, const rt_corpus *corpus)
{
    run->greeting = rt_greeting_of_plain_program(run->arena);
    if (!choose_scenarios(run, corpus))
        return false;
    return rt_doctor_play(run) ||
           (!corpus && run->err->kind == RT_ERROR_INPUT &&
            rt_error_prefix(run->err, "with no corpus to take input from, "));
}

bool rt_doctor_examine(const rt_engine *engine, const rt_corpus *corpus, rt_words rule_files,
                       rt_arena *arena, rt_doctor_engine *result, rt_error *err)
{
    rt_doctor_run run = {.arena = arena,
                         .engine = *engine,
                         .jobs = engine->jobs,
                         .rule_files = rule_files,
                         .err = err};
    run.engine.jobs = 1;
    if (!(rt_engine_is_plain(engine) ? examine_plain_program : examine_adapter)(&run, corpus))
        return false;
    describe(&run, result);
    return true;
}

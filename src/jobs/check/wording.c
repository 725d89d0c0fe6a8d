/* Files of known failures hold the failure lines, so those never change, and have no count in them:
 * another --seed or --count must not make a known failure stale. */
#include "jobs/check/wording.h"

#include "model/moves.h"
#include "search/reload.h"
#include "search/stated.h"
#include "wording/contrast.h"
#include "wording/format.h"

#include <inttypes.h>

enum { SHOWN_BYTES = 400, VALUE_BYTES = 80, SHOWN_CHANGES = 4 };

static const char *counted(rt_arena *arena, int64_t count, const char *noun)
{
    return rt_format(arena, "%s %s%s", rt_thousands(arena, count), noun, rt_plural(count));
}

/* On one line, however it was laid out in its file. */
static const char *claim_of(rt_arena *arena, const rt_stated *stated)
{
    const char *claim = stated->when ? rt_format(arena, "%s, when %s", rt_expr_text(stated->holds),
                                                 rt_expr_text(stated->when))
                                     : rt_expr_text(stated->holds);
    return rt_words_join(arena, rt_words_split(arena, rt_str_of(claim), '\n'), " ");
}

static void word_broken(rt_arena *arena, const rt_property_tally *tally)
{
    rt_verdict *verdict = tally->verdict;
    const rt_stated *stated = verdict->golden->stated;
    const rt_game game = rt_game_of(arena, tally->witness.example.traces);
    const rt_stated_finding found = rt_stated_judge(arena, stated, tally->witness.entry, &game);
    const rt_scope scope = rt_game_scope(&game, found.step);
    const char *claim = claim_of(arena, stated);
    const char *why =
        found.error ? found.error : rt_expr_explain(stated->when, stated->holds, &scope, arena);
    verdict->failure = rt_format(arena, "%s: %s",
                                 tally->is_in_error ? "cannot be judged" : "does not hold", claim);
    verdict->message = rt_format(arena, "%s %s: %s\nin step %zu%s%s\nit fails in %s of %s",
                                 rt_stated_kind_names[stated->kind],
                                 found.error ? "cannot be judged" : "is broken", claim, found.step,
                                 why[0] ? ", " : "", why, rt_thousands(arena, tally->games_broken),
                                 counted(arena, tally->games, "game"));
}

typedef enum { SAVED, LOADED } treatment;

static const char *describe_desync(rt_arena *arena, const rt_difference *difference,
                                   const rt_trace *trace, treatment done)
{
    const char *game = done == LOADED ? "the loaded game" : "the saved game";
    if (rt_trace_is_fault(trace) || (difference->kind == RT_REJECTION && difference->at_fault[1]))
        return rt_format(arena, "%s %s: %s", game,
                         trace->status == RT_REJECTED  ? "is rejected"
                         : trace->status == RT_CRASHED ? "crashes"
                                                       : "times out",
                         trace->message.at);
    rt_words lines = {0};
    for (size_t i = 0; i < RT_MIN(difference->change_count, SHOWN_CHANGES); i++) {
        const rt_field_change *change = &difference->changes[i];
        rt_words_add(arena, &lines,
                     rt_format(arena, "%s is %s after %s, and %s without", change->path,
                               rt_reveal_value(arena, change->values[1], VALUE_BYTES),
                               done == LOADED ? "loading" : "saving",
                               rt_reveal_value(arena, change->values[0], VALUE_BYTES)));
    }
    const char *what =
        lines.count                    ? rt_words_join(arena, lines, "\nand ")
        : difference->kind == RT_MOVES ? rt_move_change_describe(arena, difference->moves.at)
        : difference->kind == RT_DRAWS
            ? rt_format(arena, "%s rolls otherwise: %s", game,
                        rt_draw_change_describe(arena, &difference->draw))
        : difference->at_fault[1] ? rt_format(arena, "%s has ended, and the other goes on", game)
                                  : rt_format(arena, "%s goes on, and the other does not", game);
    return rt_format(arena, "in step %zu, %s", difference->step, what);
}

static void word_desync(rt_arena *arena, const rt_property_tally *tally)
{
    static const char *const causes[] = {
        [RT_STATE_LACKS_SOMETHING] = "",
        [RT_MAY_LACK_GENERATOR] =
            "\nthe engine keeps its own dice, so see that the state holds its generator too",
        [RT_LACKS_GENERATOR] = "\nthe state lacks the generator: a loaded game takes its dice from "
                               "the seed, where it should go on with those that were saved",
        [RT_LEFT_IN_THE_PROCESS] = "\nit goes on rightly in the process that played the game, so "
                                   "something outside the state, such as a cache, decides the rest",
        [RT_LEFT_BY_ANOTHER_LOAD] = "\nit goes on rightly in a new process, so loading does not "
                                    "clear what another loaded game has left behind"};
    const rt_example *example = &tally->witness.example;
    const rt_trace *loaded = &example->traces[1];
    rt_verdict *verdict = tally->verdict;
    rt_words_sort(tally->flaws);
    verdict->failure =
        rt_format(arena, "a loaded game differs in: %s", rt_words_join(arena, tally->flaws, ", "));
    rt_difference difference;
    rt_compare(arena, &(rt_compare_options){0}, example->traces, loaded, &difference);
    if (loaded->states.len == 0) {
        verdict->message =
            rt_trace_is_fault(loaded)
                ? rt_format(arena, "saving the state fails: %s", loaded->message.at)
                : rt_format(arena, "saving the state changes the game, even with no load\n%s",
                            describe_desync(arena, &difference, loaded, SAVED));
        return;
    }
    const rt_value *state = rt_item(rt_item(rt_json_parse(arena, loaded->states), 0), 1);
    verdict->state = rt_value_copy(arena, state);
    verdict->saved_at = (int64_t)rt_reload_step(example);
    verdict->message =
        rt_format(arena,
                  "a game that is saved after step %" PRId64 " and loaded goes on otherwise\n%s\n"
                  "the state was %s%s",
                  verdict->saved_at, describe_desync(arena, &difference, loaded, LOADED),
                  rt_reveal_value(arena, state, SHOWN_BYTES), causes[tally->witness.cause]);
}

static void word_untested(rt_arena *arena, const rt_property_tally *tally)
{
    rt_verdict *verdict = tally->verdict;
    const rt_stated *stated = verdict->golden->stated;
    const char *games = counted(arena, tally->games, "game");
    if (stated->kind == RT_SOMETIMES) {
        verdict->failure = rt_format(arena, "never holds: %s", claim_of(arena, stated));
        bool has_items = rt_expr_free_lists(arena, stated->holds).count > 0;
        verdict->message = rt_format(
            arena, "sometimes never held: %s\nin none of %s; --explore may get there%s",
            claim_of(arena, stated), games,
            has_items ? "\nit must hold for all items at once; for one item, write `some`" : "");
        return;
    }
    const char *why =
        stated->kind == RT_SAVE_AND_LOAD ? "none went on after a saved state"
        : tally->games == 0              ? "its file has no scenarios"
        : stated->when                   ? rt_format(arena, "no step met its `when`: %s",
                                                     claim_of(arena, &(rt_stated){.holds = stated->when}))
        : rt_expr_free_lists(arena, stated->holds).count ? "its list was always empty"
                                                         : "no step had all that it reads";
    verdict->failure = "never put to the test";
    verdict->message = rt_format(arena, "%s in %s: %s", verdict->failure, games, why);
}

static const char *describe_pass(rt_arena *arena, const rt_property_tally *tally)
{
    rt_stated_kind kind = tally->verdict->golden->stated->kind;
    const char *games = counted(arena, tally->games_held, "game");
    if (kind == RT_FINALLY)
        return rt_format(arena, "held at the last step of %s, which is evidence and not proof",
                         games);
    if (tally->unsaved)
        games = rt_format(arena, "%s (no state can hold some others: %s)", games, tally->unsaved);
    return rt_format(arena, "held on %s in %s%s",
                     counted(arena, tally->held, kind == RT_SAVE_AND_LOAD ? "load" : "step"), games,
                     kind == RT_SOMETIMES ? "" : ", which is evidence and not proof");
}

void rt_word_verdict(rt_arena *arena, const rt_property_tally *tally)
{
    rt_verdict *verdict = tally->verdict;
    rt_stated_kind kind = verdict->golden->stated->kind;
    verdict->leaves = RT_MAX(tally->held, 0);
    if (tally->games_broken)
        (kind == RT_SAVE_AND_LOAD ? word_desync : word_broken)(arena, tally);
    else if (tally->held == 0 && !tally->unsaved)
        word_untested(arena, tally);
    else if (tally->held == 0)
        verdict->message = rt_format(arena, "no state can hold its games: %s", tally->unsaved);
    else
        verdict->message = describe_pass(arena, tally);
    verdict->status = verdict->failure ? RT_FAILED : tally->held ? RT_PASSED : RT_SKIPPED;
    verdict->exact = kind == RT_SOMETIMES && !verdict->failure; /* one game is proof of it */
}

const char *rt_witness_origin(rt_arena *arena, const rt_witness *witness)
{
    const char *game =
        witness->is_given
            ? "the game of --example"
            : rt_format(arena, "%s game of %s/%s", witness->is_explored ? "an explored" : "a",
                        witness->entry->rule.at, witness->entry->id.at);
    const char *end = witness->gave_up ? rt_format(arena, ", until %s", witness->gave_up)
                      : witness->is_out_of_budget
                          ? ", as far as the budget for shrinking went (--effort)"
                          : "";
    return rt_format(arena, "this is %s%s%s", witness->is_shrunk ? "shrunk from " : "", game, end);
}

const char *rt_game_in_words(rt_arena *arena, const rt_trace *trace)
{
    const rt_scenario *scenario = &trace->scenario;
    return rt_format(arena, "given: %s\nsteps: %s\nseed: 0x%016" PRIx64 "\nforced: %s",
                     rt_yaml_brief(arena, rt_json_parse(arena, scenario->given), SHOWN_BYTES),
                     rt_yaml_brief(arena, rt_trace_inputs(arena, trace, NULL), SHOWN_BYTES),
                     scenario->seed,
                     rt_yaml_brief(arena, rt_json_parse(arena, scenario->forced), SHOWN_BYTES));
}

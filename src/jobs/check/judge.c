/* A case passes only if every leaf of its dice meets every claim, and then the leaves add up to
 * the chances that it states. After a failure the enumeration goes on, to see all the ways it
 * fails. */
#include "jobs/check/judge.h"

#include "core/digest.h"
#include "jobs/check/leaf_check.h"
#include "wording/contrast.h"
#include "wording/format.h"

#include <inttypes.h>

enum {
    MAX_FLAWS = 256, /* the case has failed, and more would not be read */
    SHOWN_FLAWS = 8,
    NAMED_FLAWS = 3,
    SHOWN_BYTES = 160,
};

enum { FEWEST_CHARTED = 3, MAX_CHARTED_BYTES = 16384 };

/* The test of determinism asks for each scenario three times more. Long ones are written anew,
 * since all the cases of a file may share one large `given`. */
enum { MAX_KEPT_SCENARIO_BYTES = 1024 };

const char *const rt_case_status_names[6] = {"passed",    "failed", "crashed",
                                             "timed-out", "known",  "skipped"};

typedef struct {
    rt_verdict **verdicts;
    rt_arena *keep;
    rt_scenario *scenarios; /* for each verdict; zeroed unless it is kept */
    rt_arena own, scratch;  /* for those, and for one leaf */
} check_batch;

typedef struct {
    rt_fraction chance;
    int64_t leaves;
} tally;

typedef struct {
    check_batch *batch;
    rt_verdict *verdict;
    rt_arena *arena;
    tally *tallies;      /* for each entry of `outcomes` */
    rt_table flaws;      /* every different line, from all leaves */
    const char *refusal; /* what to say of a move that was rejected, as the case expects */
    bool is_put_to_test;
} case_state;

bool rt_case_forces_dice(const rt_case *golden)
{
    for (size_t i = 0; i < golden->step_count; i++)
        for (size_t k = 0; golden->steps[i].pins && k < golden->steps[i].pins->count; k++)
            if (golden->steps[i].pins->members[k].value->count)
                return true;
    return false;
}

static void note_flaws(case_state *t, rt_words flaws, const rt_leaf *example)
{
    rt_verdict *verdict = t->verdict;
    rt_arena *keep = t->batch->keep;
    if (flaws.count && t->flaws.count == 0) {
        rt_words all =
            example ? rt_leaf_explain(&t->batch->scratch, verdict->golden, example) : flaws;
        rt_words shown = {all.at, RT_MIN(all.count, SHOWN_FLAWS)};
        verdict->message = rt_words_join(keep, shown, "\n");
        if (shown.count < all.count)
            verdict->message =
                rt_format(keep, "%s\nand %zu more", verdict->message, all.count - shown.count);
        if (example) {
            rt_trace *copy = RT_NEW(keep, rt_trace, 1);
            *copy = rt_trace_copy(keep, example->trace);
            verdict->example = copy;
        }
    }
    for (size_t i = 0; i < flaws.count; i++)
        rt_table_put(&t->flaws, rt_str_of(flaws.at[i]));
}

/* Letter case may tell two moves apart, as in bxc3 and Bxc3, so such a near miss does not fail. */
static void note_refusal(case_state *t, const rt_refusal *refusal)
{
    rt_arena *scratch = &t->batch->scratch;
    if (!refusal->move || t->verdict->has_near_miss || (t->refusal && !refusal->but_for_case))
        return;
    const char *move = rt_reveal_value(scratch, refusal->move, SHOWN_BYTES);
    t->verdict->has_near_miss = refusal->but_for_case != NULL;
    t->refusal =
        refusal->but_for_case
            ? rt_format(t->batch->keep, "%s is %s, but %s is on offer, and differs in letter case",
                        move, refusal->name.at ? "rejected" : "excluded",
                        rt_reveal_value(scratch, refusal->but_for_case, SHOWN_BYTES))
            : rt_format(t->batch->keep, "%s is rejected; %s", move,
                        rt_refusal_nearest(scratch, refusal));
}

static rt_visit visit(void *state, const rt_leaf *leaf)
{
    case_state *t = state;
    rt_verdict *verdict = t->verdict;
    rt_arena *scratch = &t->batch->scratch;
    rt_arena_reset(scratch);
    rt_tolerances_note_trace(verdict->golden->tolerances, leaf->trace);
    rt_leaf_findings found = rt_leaf_check(scratch, verdict->golden, leaf);
    if (found.outcome) {
        tally *sum = &t->tallies[found.outcome - verdict->golden->outcomes];
        sum->leaves++;
        rt_fraction_add(t->arena, &sum->chance, leaf->weight);
    }
    note_flaws(t, found.flaws, leaf);
    note_refusal(t, &found.refusal);
    if (!verdict->timeline && rt_steps_finished(leaf->steps) >= FEWEST_CHARTED &&
        leaf->trace->played.len <= MAX_CHARTED_BYTES)
        verdict->timeline = rt_value_copy(t->batch->keep, rt_steps_outcomes(scratch, leaf->steps));
    t->is_put_to_test |= found.is_put_to_test;
    verdict->pin_missed |= found.pin_missed;
    return t->flaws.count >= MAX_FLAWS ? RT_VISIT_NO_MORE : RT_VISIT_MORE;
}

static void restart(void *state)
{
    case_state *t = state;
    for (size_t i = 0; i < t->verdict->golden->outcome_count; i++)
        t->tallies[i] = (tally){0};
}

static rt_scenario scenario_of(void *context, size_t index, rt_arena *arena, bool *one_seed)
{
    check_batch *batch = context;
    const rt_case *golden = batch->verdicts[index]->golden;
    *one_seed = golden->has_seed;
    if (batch->scenarios[index].rule.at)
        return batch->scenarios[index];
    rt_scenario scenario = rt_case_scenario(arena, golden);
    if (scenario.given.len + scenario.steps.len + scenario.forced.len <= MAX_KEPT_SCENARIO_BYTES)
        batch->scenarios[index] = rt_scenario_copy(&batch->own, &scenario);
    return scenario;
}

static void *begin(void *context, size_t index, rt_arena *arena)
{
    check_batch *batch = context;
    case_state *t = RT_NEW(arena, case_state, 1);
    *t =
        (case_state){.batch = batch,
                     .verdict = batch->verdicts[index],
                     .arena = arena,
                     .tallies = RT_NEW(arena, tally, batch->verdicts[index]->golden->outcome_count),
                     .flaws = {.arena = arena}};
    return t;
}

/* NULL, or what is wrong with how often an entry of `outcomes` came. */
static const char *weigh_entry(rt_arena *arena, const rt_case_outcome *entry, const tally *sum,
                               const rt_enumerated *result)
{
    if (!result->why_sampled && sum->leaves == 0)
        return result->exact ? "this can never happen" : "this never happens in the ways followed";
    return entry->chance ? rt_chance_flaw(arena, entry->chance, &sum->chance, result) : NULL;
}

static void weigh_outcomes(case_state *t, const rt_enumerated *result)
{
    const rt_case *golden = t->verdict->golden;
    rt_words flaws = {0};
    rt_arena *keep = t->batch->keep;
    for (size_t i = 0; i < golden->outcome_count; i++) {
        rt_case_odds *odds = RT_APPEND(keep, t->verdict->odds);
        *odds = (rt_case_odds){golden->outcomes[i].pattern,
                               rt_chance_found(keep, &t->tallies[i].chance, result)};
        const char *wrong = weigh_entry(t->arena, &golden->outcomes[i], &t->tallies[i], result);
        if (wrong)
            rt_words_add(
                t->arena, &flaws,
                rt_format(t->arena, "outcomes[%zu] %s: %s", i,
                          rt_yaml_brief(t->arena, golden->outcomes[i].pattern, SHOWN_BYTES),
                          wrong));
    }
    note_flaws(t, flaws, NULL);
}

/* The first few flaws in sorted order, and a digest that stands for the rest. */
static const char *summarize_flaws(const case_state *t)
{
    rt_words lines = {0};
    for (size_t i = 0; i < t->flaws.count; i++)
        rt_words_add(t->arena, &lines, t->flaws.entries[i].key.at);
    rt_words_sort(lines);
    const char *all = rt_words_join(t->batch->keep, lines, "; ");
    if (lines.count <= NAMED_FLAWS)
        return all;
    return rt_format(t->batch->keep, "%s; and %zu more (%08" PRIx64 ")",
                     rt_words_join(t->arena, (rt_words){lines.at, NAMED_FLAWS}, "; "),
                     lines.count - NAMED_FLAWS, rt_digest(rt_str_of(all)) >> 32);
}

static void record_fault(rt_verdict *verdict, const rt_trace *fault, rt_arena *keep)
{
    rt_trace *example = RT_NEW(keep, rt_trace, 1);
    *example = rt_trace_copy(keep, fault);
    rt_str message = example->message;
    verdict->status = fault->status == RT_CRASHED ? RT_CASE_CRASHED : RT_CASE_TIMED_OUT;
    verdict->nondeterministic = fault->fault_cause == RT_NOT_REPEATABLE;
    verdict->example = example;
    verdict->log = example->log;
    verdict->message = message.at;
    verdict->failure = rt_str_copy(keep, rt_str_take_line(&message)).at;
}

/* What spoils an enumeration outranks all else that was found. */
static void record_misbehaviour(rt_verdict *verdict, const rt_enumerated *result, rt_arena *keep)
{
    if (result->fault) {
        record_fault(verdict, result->fault, keep);
    } else if (result->unstable && !verdict->pin_missed) {
        verdict->status = RT_FAILED;
        verdict->nondeterministic = true;
        verdict->example = NULL;
        verdict->failure = "the engine is not deterministic";
        verdict->message = rt_format(keep, "%s: %s", verdict->failure, result->unstable);
    } else if (result->unsound) {
        rt_str message = rt_str_of(verdict->message = rt_format(keep, "%s", result->unsound));
        verdict->status = RT_FAILED;
        verdict->example = NULL;
        verdict->failure = rt_str_copy(keep, rt_str_take_line(&message)).at;
    }
}

static void note_inexact(rt_verdict *verdict, const rt_enumerated *result, rt_arena *keep)
{
    if (result->exact)
        return;
    verdict->exact = false;
    verdict->leaves = result->leaves;
    verdict->unfollowed = rt_chance_unless_zero(keep, &result->unfollowed);
    if (verdict->status == RT_PASSED)
        verdict->message = verdict->unfollowed
                               ? rt_unfollowed_text(keep, verdict->unfollowed)
                               : rt_format(keep, "sampled, because %s", result->why_sampled);
}

static void end(void *state, const rt_enumerated *result)
{
    case_state *t = state;
    rt_verdict *verdict = t->verdict;
    rt_arena *keep = t->batch->keep;
    verdict->leaves = result->leaves;
    if (t->flaws.count < MAX_FLAWS && !result->fault)
        weigh_outcomes(t, result);
    /* A case with a seed is one game that went wrong once, and its cure may be an empty list. */
    if (verdict->golden->holds && !verdict->golden->has_seed && !t->is_put_to_test &&
        t->flaws.count == 0)
        note_flaws(t, (rt_words){(const char *[]){"holds: " RT_NOTHING_TO_JUDGE}, 1}, NULL);
    verdict->status = t->flaws.count ? RT_FAILED : RT_PASSED;
    if (t->flaws.count)
        verdict->failure = summarize_flaws(t);
    note_inexact(verdict, result, keep);
    if (t->refusal && !t->flaws.count)
        verdict->message =
            rt_format(keep, "%s%s%s", t->refusal, result->exact ? "" : "; ", verdict->message);
    record_misbehaviour(verdict, result, keep);
}

static void overturn(void *context, size_t index, const rt_enumerated *result)
{
    const check_batch *batch = context;
    record_misbehaviour(batch->verdicts[index], result, batch->keep);
}

static const char *answer(void *context, size_t index, const rt_leaf *leaf, rt_arena *arena)
{
    const rt_case *golden = ((const check_batch *)context)->verdicts[index]->golden;
    rt_leaf_findings found = rt_leaf_check(arena, golden, leaf);
    if (found.flaws.count)
        return rt_format(arena, "a failure: %s", found.flaws.at[0]);
    return found.outcome ? rt_format(arena, "outcomes[%td]", found.outcome - golden->outcomes)
                         : "a pass";
}

typedef struct {
    rt_runner *build;
    rt_enumeration_limits limits;
    rt_arena *arena;
    rt_error *err;
} judging;

/* The cases ignore the same draws. */
RT_MUST_USE static rt_work_end judge_leaves(const judging *self, rt_verdict **verdicts,
                                            size_t count, const char *phase)
{
    check_batch batch = {.verdicts = verdicts, .keep = self->arena};
    batch.scenarios = RT_NEW(&batch.own, rt_scenario, count);
    rt_dice_pools pools =
        rt_dice_pools_within(self->build, self->limits, verdicts[0]->golden->ignored_draws);
    const rt_enumeration enumeration = {.scenario = scenario_of,
                                        .begin = begin,
                                        .visit = visit,
                                        .restart = restart,
                                        .end = end,
                                        .overturn = overturn,
                                        .answer = answer,
                                        .context = &batch,
                                        .count = count,
                                        .phase = phase,
                                        .ignored_draws = pools.ignored_draws,
                                        .pools = &pools};
    rt_work_end ending = rt_enumerate(self->build, self->limits, &enumeration, self->err);
    rt_arena_free(&batch.own);
    rt_arena_free(&batch.scratch);
    rt_dice_pools_free(&pools);
    return ending;
}

/* Known failures hold this line, so it names no options, which change as a game grows. */
static const char *failure_of_chances(rt_arena *arena, const char *message)
{
    rt_words lines = rt_words_split(arena, rt_str_of(message), '\n');
    for (size_t i = 0; i < lines.count; i++) {
        const char *line = lines.at[i], *hint = strstr(line, RT_REFUSAL_HINT);
        lines.at[i] = hint ? rt_format(arena, "%.*s", (int)(hint - line), line) : line;
    }
    return rt_words_join(arena, lines, "; ");
}

/* The verdict has passed so far. */
RT_MUST_USE static rt_work_end judge_chances(const judging *self, rt_verdict *verdict)
{
    rt_chance_findings findings;
    rt_work_end ending = rt_chances_check(self->build, self->limits, verdict->golden, self->arena,
                                          &findings, self->err);
    verdict->chances.at = findings.found.at;
    verdict->chances.count = findings.found.count;
    if (ending == RT_WORK_DONE)
        note_inexact(verdict, &findings.enumerated, self->arena);
    if (findings.flaws.count) {
        verdict->status = RT_FAILED;
        verdict->message = rt_words_join(self->arena, findings.flaws, "\n");
        verdict->failure = failure_of_chances(self->arena, verdict->message);
    }
    record_misbehaviour(verdict, &findings.enumerated, self->arena);
    return ending;
}

static const char *ignored_by(rt_arena *arena, const rt_verdict *verdict)
{
    return rt_words_join(arena, verdict->golden->ignored_draws, "\n");
}

rt_work_end rt_judge_all(rt_runner *build, rt_enumeration_limits limits, rt_verdict **verdicts,
                         size_t count, const char *phase, rt_arena *arena, rt_error *err)
{
    typedef RT_ARRAY(rt_verdict *) batch;
    const judging self = {build, limits, arena, err};
    rt_table batches = {.arena = arena};
    for (size_t i = 0; i < count; i++) {
        *verdicts[i] = (rt_verdict){verdicts[i]->golden, RT_PASSED, .exact = true, .message = ""};
        if (!rt_case_is_about_leaves(verdicts[i]->golden))
            continue;
        rt_table_entry *entry = rt_table_put(&batches, rt_str_of(ignored_by(arena, verdicts[i])));
        batch *alike = entry->value = entry->value ? entry->value : RT_NEW(arena, batch, 1);
        *RT_PUSH(arena, alike->at, alike->count) = verdicts[i];
        verdicts[i]->status = RT_FAILED;
    }
    rt_work_end ending = RT_WORK_DONE;
    for (size_t i = 0; i < batches.count && ending == RT_WORK_DONE; i++) {
        const batch *alike = batches.entries[i].value;
        ending = judge_leaves(&self, alike->at, alike->count, phase);
    }
    for (size_t i = 0; i < count; i++) {
        if (verdicts[i]->status != RT_PASSED || verdicts[i]->golden->chances.count == 0)
            continue;
        if (ending == RT_WORK_DONE)
            ending = judge_chances(&self, verdicts[i]);
        if (ending != RT_WORK_DONE)
            verdicts[i]->status = RT_FAILED;
    }
    return ending;
}

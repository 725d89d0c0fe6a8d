/* A case passes only if every leaf of its survey meets every claim, and then the leaves add up to
 * the chances that it states. After a failure the survey goes on, to see all the ways it fails. */
#include "commands/check/judge.h"

#include "core/digest.h"
#include "input/pattern.h"
#include "search/odds/statistics.h"

#include <inttypes.h>

enum { MAX_FLAWS = 256, SHOWN_FLAWS = 8, NAMED_FLAWS = 3, SHOWN_BYTES = 160 };

enum { FEWEST_CHARTED = 3, MAX_CHARTED_BYTES = 16384 };

const char *const rt_case_status_names[6] = {"passed",    "failed", "crashed",
                                             "timed-out", "known",  "skipped"};

typedef struct {
    rt_verdict **verdicts;
    rt_arena *keep;
    rt_arena scratch; /* for one leaf */
} court;

typedef struct {
    rt_fraction chance;
    int64_t leaves;
} tally;

typedef struct {
    court *court;
    rt_verdict *verdict;
    rt_arena *arena;
    tally *tallies; /* for each entry of `outcomes` */
    rt_table flaws; /* every different line, from all leaves */
    bool pin_missed;
} trial;

/* One leaf, and what is wrong with it. */
typedef struct {
    rt_arena *arena;
    const rt_case *golden;
    const rt_leaf *leaf;
    size_t finished;
    rt_words flaws;
    bool pin_missed; /* a pinned value lay outside its roll, which the seed then decided */
} hearing;

bool rt_case_forces_dice(const rt_case *golden)
{
    for (size_t i = 0; i < golden->step_count; i++)
        for (size_t k = 0; golden->steps[i].pins && k < golden->steps[i].pins->count; k++)
            if (golden->steps[i].pins->members[k].value->count)
                return true;
    return false;
}

static const char *step_prefix(const hearing *h, size_t step)
{
    return h->golden->step_count > 1 ? rt_format(h->arena, "step %zu: ", step) : "";
}

static void flaw(hearing *h, size_t step, const char *format, ...) RT_PRINTF(3, 4);

static void flaw(hearing *h, size_t step, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char *text = rt_vformat(h->arena, format, arguments);
    va_end(arguments);
    rt_words_add(h->arena, &h->flaws, rt_format(h->arena, "%s%s", step_prefix(h, step), text));
}

static void hear_pins(hearing *h, size_t at)
{
    const rt_case_step *claim = &h->golden->steps[at];
    rt_step step = at < h->leaf->steps.count ? h->leaf->steps.at[at] : (rt_step){0};
    size_t *rolls = RT_NEW(h->arena, size_t, claim->pins->count);
    for (size_t i = 0; i < step.draw_count; i++) {
        const rt_draw *draw = &step.draws[i];
        const rt_member *pins = rt_map_find(claim->pins, draw->label);
        const rt_value *pin = pins ? rt_item(pins->value, draw->n) : NULL;
        if (pins)
            rolls[pins - claim->pins->members]++;
        bool missed = pin && pin->integer != draw->value;
        h->pin_missed |= missed;
        if (missed)
            flaw(h, at,
                 "the pinned value %" PRId64 " of \"%.*s\" went unused: the roll is %" PRId64
                 "..%" PRId64,
                 pin->integer, RT_FMT(draw->label), draw->lo, draw->hi);
        if (!pin && claim->pins_are_all && draw->n == (pins ? pins->value->count : 0))
            flaw(h, at, "\"%.*s\" was rolled%s, which dice does not allow", RT_FMT(draw->label),
                 draw->n ? " once more" : "");
    }
    for (size_t i = 0; i < claim->pins->count; i++) {
        const rt_member *pins = &claim->pins->members[i];
        if (rolls[i] < pins->value->count)
            flaw(h, at, "the pinned value %" PRId64 " of \"%.*s\" went unused: %s",
                 pins->value->items[rolls[i]]->integer, RT_FMT(pins->key),
                 rolls[i] ? "it was rolled too few times" : "it was never rolled");
    }
}

static void hear_expectation(hearing *h, size_t at, const rt_value *pattern)
{
    if (!pattern)
        return;
    if (at >= h->finished)
        flaw(h, at, "there is no outcome: the game ended before this step");
    else if (!rt_pattern_matches(pattern, h->leaf->steps.at[at].outcome))
        rt_pattern_explain(h->arena, pattern, h->leaf->steps.at[at].outcome, step_prefix(h, at),
                           &h->flaws);
}

/* Returns whether the scenario went past this step as it should. */
static bool hear_step(hearing *h, size_t at)
{
    const rt_case_step *claim = &h->golden->steps[at];
    const rt_trace *trace = h->leaf->trace;
    bool refused = trace->status == RT_REJECTED && at == h->finished;
    if (refused && !claim->rejected) {
        flaw(h, at, "the engine rejected it: %.*s", RT_FMT(trace->message));
        return false;
    }
    if (claim->rejected && at < h->finished)
        flaw(h, at, "expected a rejection, got %s",
             rt_yaml_brief(h->arena, h->leaf->steps.at[at].outcome, SHOWN_BYTES));
    else if (claim->rejected && !refused)
        flaw(h, at, "expected a rejection, but the game ended before this step");
    else if (refused && !rt_str_contains(trace->message, claim->rejection))
        flaw(h, at, "expected a rejection that says \"%.*s\", got: %.*s", RT_FMT(claim->rejection),
             RT_FMT(trace->message));
    else if (claim->pins_are_all && !refused && at >= h->finished && !claim->expect.pattern &&
             h->golden->outcome_count == 0)
        flaw(h, at, "its dice cannot be judged: the game ended before this step");
    if (claim->pins)
        hear_pins(h, at);
    hear_expectation(h, at, claim->expect.pattern);
    return !claim->rejected;
}

/* The one entry of `outcomes` that the leaf fits, or NULL. */
static const rt_case_outcome *hear_outcomes(hearing *h)
{
    const rt_case *golden = h->golden;
    const rt_value *all = rt_steps_outcomes(h->arena, h->leaf->steps);
    const rt_value *last = rt_item(all, golden->step_count - 1);
    const rt_case_outcome *fit = NULL;
    bool shows_all = !last;
    for (size_t i = 0; i < golden->outcome_count; i++) {
        const rt_case_outcome *entry = &golden->outcomes[i];
        const rt_value *actual = entry->covers_all_steps ? all : last;
        shows_all |= entry->covers_all_steps;
        if (!actual || !rt_pattern_matches(entry->pattern, actual))
            continue;
        if (fit) {
            rt_words_add(h->arena, &h->flaws,
                         rt_format(h->arena, "one roll fits both outcomes[%td] and outcomes[%zu]",
                                   fit - golden->outcomes, i));
            return NULL;
        }
        fit = entry;
    }
    if (!fit)
        rt_words_add(
            h->arena, &h->flaws,
            rt_format(h->arena, "no entry of outcomes fits %s",
                      rt_yaml_brief(h->arena, shows_all ? all : last, 2 * (size_t)SHOWN_BYTES)));
    return fit;
}

static void note_flaws(trial *t, rt_words flaws, const rt_trace *example)
{
    rt_verdict *verdict = t->verdict;
    rt_arena *keep = t->court->keep;
    if (flaws.count && t->flaws.count == 0) {
        rt_words shown = {flaws.at, RT_MIN(flaws.count, SHOWN_FLAWS)};
        verdict->message = rt_words_join(keep, shown, "\n");
        if (shown.count < flaws.count)
            verdict->message =
                rt_format(keep, "%s\nand %zu more", verdict->message, flaws.count - shown.count);
        if (example) {
            rt_trace *copy = RT_NEW(keep, rt_trace, 1);
            *copy = rt_trace_copy(keep, example);
            verdict->example = copy;
        }
    }
    for (size_t i = 0; i < flaws.count; i++)
        rt_table_put(&t->flaws, rt_str_of(flaws.at[i]));
}

static rt_survey_order visit(void *state, const rt_leaf *leaf)
{
    trial *t = state;
    const rt_case *golden = t->verdict->golden;
    rt_arena_reset(&t->court->scratch);
    hearing h = {&t->court->scratch, golden, leaf, rt_steps_finished(leaf->steps), {0}, false};
    bool to_the_end = true, fits = true;
    for (size_t i = 0; to_the_end && i < golden->step_count; i++)
        to_the_end = hear_step(&h, i);
    if (to_the_end)
        hear_expectation(&h, golden->step_count - 1, golden->expect.pattern);
    const rt_case_outcome *entry = to_the_end && golden->outcome_count ? hear_outcomes(&h) : NULL;
    if (entry) {
        tally *sum = &t->tallies[entry - golden->outcomes];
        sum->leaves++;
        fits = rt_fraction_add(&sum->chance, leaf->weight);
    }
    note_flaws(t, h.flaws, leaf->trace);
    if (!t->verdict->timeline && h.finished >= FEWEST_CHARTED &&
        leaf->trace->played.len <= MAX_CHARTED_BYTES)
        t->verdict->timeline =
            rt_value_copy(t->court->keep, rt_steps_outcomes(h.arena, leaf->steps));
    t->pin_missed |= h.pin_missed;
    return t->flaws.count >= MAX_FLAWS ? RT_SURVEY_STOP
           : fits                      ? RT_SURVEY_GO_ON
                                       : RT_SURVEY_OVERFLOW;
}

static void restart(void *state)
{
    trial *t = state;
    for (size_t i = 0; i < t->verdict->golden->outcome_count; i++)
        t->tallies[i] = (tally){rt_fraction_of(0, 1), 0};
}

static void *begin(void *context, size_t index, rt_arena *arena, rt_scenario *scenario,
                   bool *one_seed)
{
    court *self = context;
    const rt_case *golden = self->verdicts[index]->golden;
    trial *t = RT_NEW(arena, trial, 1);
    *t = (trial){.court = self,
                 .verdict = self->verdicts[index],
                 .arena = arena,
                 .tallies = RT_NEW(arena, tally, golden->outcome_count),
                 .flaws = {.arena = arena}};
    restart(t);
    *scenario = rt_case_scenario(arena, golden);
    *one_seed = golden->has_seed;
    return t;
}

/* NULL, or what is wrong with how often an entry of `outcomes` came. */
static const char *weigh_entry(rt_arena *arena, const rt_case_outcome *entry, const tally *sum,
                               const rt_survey_result *survey)
{
    const rt_fraction *stated = entry->chance;
    if (survey->exact && sum->leaves == 0)
        return "this can never happen";
    if (!stated || (survey->exact ? rt_fraction_equal(stated, &sum->chance)
                                  : !rt_sample_excludes(sum->leaves, survey->leaves,
                                                        rt_fraction_real(stated))))
        return NULL;
    const char *got = survey->exact ? rt_fraction_text(arena, &sum->chance)
                                    : rt_format(arena, "%" PRId64 " in %" PRId64 " samples",
                                                sum->leaves, survey->leaves);
    return rt_format(arena, "expected a chance of %s, got %s", rt_fraction_text(arena, stated),
                     got);
}

static void weigh_outcomes(trial *t, const rt_survey_result *survey)
{
    const rt_case *golden = t->verdict->golden;
    rt_words flaws = {0};
    rt_doc odds = rt_doc_new_list(t->court->keep);
    t->verdict->odds = golden->outcome_count ? odds.value : NULL;
    for (size_t i = 0; i < golden->outcome_count; i++) {
        const rt_fraction *chance = &t->tallies[i].chance;
        rt_doc entry = rt_doc_map(odds, NULL);
        rt_doc_value(entry, "expect", golden->outcomes[i].pattern);
        rt_doc_printf(entry, "chance", "%s%s", rt_fraction_text(t->arena, chance),
                      survey->exact ? "" : " of the sample");
        rt_doc_real(entry, "probability", rt_fraction_real(chance));
        const char *wrong = weigh_entry(t->arena, &golden->outcomes[i], &t->tallies[i], survey);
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
static const char *summarize_flaws(const trial *t)
{
    rt_words lines = {0};
    for (size_t i = 0; i < t->flaws.count; i++)
        rt_words_add(t->arena, &lines, t->flaws.entries[i].key.at);
    rt_words_sort(lines);
    const char *all = rt_words_join(t->court->keep, lines, "; ");
    if (lines.count <= NAMED_FLAWS)
        return all;
    return rt_format(t->court->keep, "%s; and %zu more (%08" PRIx64 ")",
                     rt_words_join(t->arena, (rt_words){lines.at, NAMED_FLAWS}, "; "),
                     lines.count - NAMED_FLAWS, rt_digest(rt_str_of(all)) >> 32);
}

static void convict_of_fault(rt_verdict *verdict, const rt_trace *fault, rt_arena *keep)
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

static void end(void *state, const rt_survey_result *survey)
{
    trial *t = state;
    rt_verdict *verdict = t->verdict;
    rt_arena *keep = t->court->keep;
    verdict->exact = survey->exact;
    verdict->leaves = survey->leaves;
    if (survey->fault) {
        convict_of_fault(verdict, survey->fault, keep);
        return;
    }
    if (t->flaws.count < MAX_FLAWS)
        weigh_outcomes(t, survey);
    verdict->status = t->flaws.count || survey->unstable ? RT_FAILED : RT_PASSED;
    if (survey->unstable && !t->pin_missed) {
        verdict->nondeterministic = true;
        verdict->example = NULL;
        verdict->failure = "the engine is not deterministic";
        verdict->message = rt_format(keep, "%s: %s", verdict->failure, survey->unstable);
    } else if (t->flaws.count) {
        verdict->failure = summarize_flaws(t);
    } else {
        verdict->message =
            survey->exact ? "" : rt_format(keep, "sampled, because %s", survey->why_sampled);
    }
}

bool rt_judge_all(rt_pool *pool, rt_enumeration_limits options, rt_verdict **verdicts, size_t count,
                  const char *task, rt_arena *arena, rt_error *err)
{
    static const rt_surveyor surveyor = {begin, visit, restart, end};
    court self = {.verdicts = verdicts, .keep = arena};
    bool ok = rt_survey_all(pool, options, &surveyor, &self, count, task, err);
    rt_arena_free(&self.scratch);
    return ok;
}

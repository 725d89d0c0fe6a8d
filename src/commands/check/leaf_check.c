/* Steps are checked in order, up to the first that is rejected or should have been. */
#include "commands/check/leaf_check.h"

#include "input/pattern.h"
#include "model/steps.h"

#include <inttypes.h>

enum { SHOWN_BYTES = 160 };

typedef struct {
    rt_arena *arena;
    const rt_case *golden;
    const rt_leaf *leaf;
    size_t finished;
    rt_leaf_findings found;
} checker;

static const char *step_prefix(const checker *self, size_t step)
{
    return self->golden->step_count > 1 ? rt_format(self->arena, "step %zu: ", step) : "";
}

static void add_flaw(checker *self, size_t step, const char *format, ...) RT_PRINTF(3, 4);

static void add_flaw(checker *self, size_t step, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char *text = rt_vformat(self->arena, format, arguments);
    va_end(arguments);
    rt_words_add(self->arena, &self->found.flaws,
                 rt_format(self->arena, "%s%s", step_prefix(self, step), text));
}

static void check_pins(checker *self, size_t at)
{
    const rt_case_step *claim = &self->golden->steps[at];
    rt_step step = at < self->leaf->steps.count ? self->leaf->steps.at[at] : (rt_step){0};
    size_t *rolls = RT_NEW(self->arena, size_t, claim->pins->count);
    for (size_t i = 0; i < step.draw_count; i++) {
        const rt_draw *draw = &step.draws[i];
        const rt_member *pins = rt_map_find(claim->pins, draw->label);
        const rt_value *pin = pins ? rt_item(pins->value, draw->n) : NULL;
        if (pins)
            rolls[pins - claim->pins->members]++;
        bool missed = pin && pin->integer != draw->value;
        self->found.pin_missed |= missed;
        if (missed)
            add_flaw(self, at,
                     "the pinned value %" PRId64 " of \"%.*s\" went unused: the roll is %" PRId64
                     "..%" PRId64,
                     pin->integer, RT_FMT(draw->label), draw->lo, draw->hi);
        if (!pin && claim->pins_are_all && draw->n == (pins ? pins->value->count : 0))
            add_flaw(self, at, "\"%.*s\" was rolled%s, which dice does not allow",
                     RT_FMT(draw->label), draw->n ? " once more" : "");
    }
    for (size_t i = 0; i < claim->pins->count; i++) {
        const rt_member *pins = &claim->pins->members[i];
        if (rolls[i] < pins->value->count)
            add_flaw(self, at, "the pinned value %" PRId64 " of \"%.*s\" went unused: %s",
                     pins->value->items[rolls[i]]->integer, RT_FMT(pins->key),
                     rolls[i] ? "it was rolled too few times" : "it was never rolled");
    }
}

static void check_expectation(checker *self, size_t at, const rt_value *pattern)
{
    if (!pattern)
        return;
    if (at >= self->finished)
        add_flaw(self, at, "there is no outcome: the game ended before this step");
    else if (!rt_pattern_matches(pattern, self->leaf->steps.at[at].outcome))
        rt_pattern_explain(self->arena, pattern, self->leaf->steps.at[at].outcome,
                           step_prefix(self, at), &self->found.flaws);
}

/* Returns whether the scenario went past this step as it should. */
static bool check_step(checker *self, size_t at)
{
    const rt_case_step *claim = &self->golden->steps[at];
    const rt_trace *trace = self->leaf->trace;
    bool refused = trace->status == RT_REJECTED && at == self->finished;
    if (refused && !claim->rejected) {
        add_flaw(self, at, "the engine rejected it: %.*s", RT_FMT(trace->message));
        return false;
    }
    if (claim->rejected && at < self->finished)
        add_flaw(self, at, "expected a rejection, got %s",
                 rt_yaml_brief(self->arena, self->leaf->steps.at[at].outcome, SHOWN_BYTES));
    else if (claim->rejected && !refused)
        add_flaw(self, at, "expected a rejection, but the game ended before this step");
    else if (refused && !rt_str_contains(trace->message, claim->rejection))
        add_flaw(self, at, "expected a rejection that says \"%.*s\", got: %.*s",
                 RT_FMT(claim->rejection), RT_FMT(trace->message));
    else if (claim->pins_are_all && !refused && at >= self->finished && !claim->expect.pattern &&
             self->golden->outcome_count == 0)
        add_flaw(self, at, "its dice cannot be judged: the game ended before this step");
    if (claim->pins)
        check_pins(self, at);
    check_expectation(self, at, claim->expect.pattern);
    return !claim->rejected;
}

/* The one entry of `outcomes` that the leaf fits, or NULL. */
static const rt_case_outcome *check_outcomes(checker *self)
{
    const rt_case *golden = self->golden;
    const rt_value *all = rt_steps_outcomes(self->arena, self->leaf->steps);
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
            rt_words_add(self->arena, &self->found.flaws,
                         rt_format(self->arena,
                                   "one roll fits both outcomes[%td] and outcomes[%zu]",
                                   fit - golden->outcomes, i));
            return NULL;
        }
        fit = entry;
    }
    if (!fit)
        rt_words_add(
            self->arena, &self->found.flaws,
            rt_format(self->arena, "no entry of outcomes fits %s",
                      rt_yaml_brief(self->arena, shows_all ? all : last, 2 * (size_t)SHOWN_BYTES)));
    return fit;
}

rt_leaf_findings rt_leaf_check(rt_arena *arena, const rt_case *golden, const rt_leaf *leaf)
{
    checker self = {arena, golden, leaf, .finished = rt_steps_finished(leaf->steps)};
    for (size_t i = 0; i < golden->step_count; i++)
        if (!check_step(&self, i))
            return self.found;
    check_expectation(&self, golden->step_count - 1, golden->expect.pattern);
    if (golden->outcome_count)
        self.found.outcome = check_outcomes(&self);
    return self.found;
}

/* Steps are checked in order, up to the first that is rejected or should have been.
 *
 * Files of known failures hold the text of flaws, so that text never changes. Where people need
 * more, an explanation is worded apart. */
#include "jobs/check/leaf_check.h"

#include "core/choice.h"
#include "input/edit.h"
#include "input/offers.h"
#include "input/pattern.h"
#include "model/game.h"
#include "model/moves.h"
#include "wording/contrast.h"

#include <inttypes.h>

enum { SHOWN_BYTES = 160, LETTER_BYTES = 3 };

typedef struct {
    rt_arena *arena;
    const rt_case *golden;
    const rt_leaf *leaf;
    size_t finished;
    bool explains;
    bool has_missed; /* some expectation */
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

static const char *misspelling_hint(rt_arena *arena, const rt_nearest *key)
{
    /* Distance counts bytes, so one letter in place of another may be as far as its length. */
    if (!rt_nearest_is_close(key) && (!key->best.at || key->distance > LETTER_BYTES))
        return "";
    rt_contrast names = rt_contrast_texts(arena, key->wrong, key->best, SHOWN_BYTES);
    return rt_str_is(key->wrong, names.first) && rt_str_is(key->best, names.second)
               ? rt_nearest_hint(key, arena)
               : rt_format(arena, " (the case has %s, and the outcome %s)", names.first,
                           names.second);
}

static void explain_mismatch(checker *self, size_t at, const char *path, const rt_mismatch *place)
{
    rt_arena *arena = self->arena;
    const rt_value *literal = rt_map_get(place->pattern, RT_STR("$literal"));
    const rt_value *wanted = literal ? literal : place->pattern;
    rt_contrast values = rt_contrast_values(arena, wanted, place->actual, SHOWN_BYTES);
    rt_words lines = rt_contrast_lines(arena, wanted, place->actual);
    add_flaw(self, at, "%s: expected %s%s, got %s%s%s%s", rt_reveal(arena, rt_str_of(path)),
             literal ? "exactly " : "", values.first, values.second,
             place->key.wrong.len ? misspelling_hint(arena, &place->key) : "",
             lines.count ? "\n  " : "", rt_words_join(arena, lines, "\n  "));
}

static void add_mismatch(checker *self, size_t at, const rt_mismatch *place)
{
    rt_arena *arena = self->arena;
    const char *path = place->path[0] ? place->path : "outcome";
    if (self->explains)
        explain_mismatch(self, at, path, place);
    else
        add_flaw(self, at, "%s: expected %s, got %s%s", path,
                 rt_yaml_brief(arena, place->pattern, SHOWN_BYTES),
                 rt_yaml_brief(arena, place->actual, SHOWN_BYTES),
                 rt_nearest_hint(&place->key, arena));
}

static void add_other_rejection(checker *self, size_t at, rt_str wanted, rt_str message)
{
    /* The one need only be a part of the other, so neither is cut to a window. */
    if (self->explains) {
        rt_str first_line = rt_str_take_line(&message);
        rt_contrast texts = rt_contrast_texts(self->arena, wanted, first_line, SIZE_MAX);
        wanted = rt_str_of(texts.first);
        message = rt_str_of(rt_format(self->arena, "%s%s%.*s", texts.second,
                                      message.len ? "\n" : "", RT_FMT(message)));
    }
    add_flaw(self, at, "expected a rejection that says \"%.*s\", got: %.*s", RT_FMT(wanted),
             RT_FMT(message));
}

/* `rejected: true` says that a move is not on offer, which is true of any misspelt one. */
static void check_spelling(checker *self, size_t at)
{
    rt_arena *arena = self->arena;
    const rt_refusal refusal = self->found.refusal = rt_refusal_of(arena, self->leaf->trace);
    if (!refusal.but_for_spaces)
        return;
    add_flaw(self, at, "%s is rejected, but %s is on offer, and differs only in spaces or quotes%s",
             rt_reveal_value(arena, refusal.move, SHOWN_BYTES),
             rt_reveal_value(arena, refusal.but_for_spaces, SHOWN_BYTES),
             self->explains ? "\nspell the move as the engine does; or if this spelling is meant, "
                              "give the rejection's text in place of true"
                            : "");
}

/* The first step before `failed` that was not quite as expected. */
static void explain_parting(checker *self, size_t failed)
{
    for (size_t at = 0; at < failed; at++) {
        const rt_value *pattern = self->golden->steps[at].expect.pattern;
        const rt_mismatches places =
            pattern ? rt_pattern_mismatches(self->arena, (rt_tolerances){0}, pattern,
                                            self->leaf->steps.at[at].outcome)
                    : (rt_mismatches){0};
        if (places.count) {
            explain_mismatch(self, at,
                             rt_format(self->arena, "%s first drifted, within the tolerance",
                                       places.at->path[0] ? places.at->path : "outcome"),
                             places.at);
            return;
        }
    }
}

static void check_expectation(checker *self, size_t at, const rt_value *pattern)
{
    if (!pattern)
        return;
    if (at >= self->finished) {
        add_flaw(self, at, "there is no outcome: the game ended before this step");
        return;
    }
    rt_mismatches places = rt_pattern_mismatches(self->arena, self->golden->tolerances, pattern,
                                                 self->leaf->steps.at[at].outcome);
    if (places.count && self->explains && !self->has_missed && self->golden->tolerances.count)
        explain_parting(self, at);
    self->has_missed |= places.count > 0;
    RT_FOR_EACH (rt_mismatch, place, places)
        add_mismatch(self, at, place);
}

/* A misspelt move is not on offer either. */
static void check_excluded(checker *self, size_t at, rt_str name, const rt_value *move,
                           const rt_value *options)
{
    rt_arena *arena = self->arena;
    RT_EACH (each, rt_get(move, "$one-of"))
        check_excluded(self, at, name, each, options);
    const rt_refusal slip = rt_refusal_among(arena, move, options);
    if (slip.but_for_spaces)
        add_flaw(self, at,
                 "offers.%s: %s is not on offer, but %s is, and differs only in spaces or quotes%s",
                 rt_reveal(arena, name), rt_reveal_value(arena, move, SHOWN_BYTES),
                 rt_reveal_value(arena, slip.but_for_spaces, SHOWN_BYTES),
                 self->explains ? "\nspell the move as the engine does; or if this spelling is "
                                  "meant, put it under $literal"
                                : "");
    else if (slip.but_for_case)
        self->found.refusal = slip;
}

/* What a long list would hide: the options that make it differ from the one that is expected. */
static const char *contrast_options(rt_arena *arena, const rt_value *pattern,
                                    const rt_value *options)
{
    const rt_value *excluded = rt_offer_excluded(pattern), *wanted = rt_get(pattern, "$contains");
    RT_EACH (option, options)
        if (excluded && rt_pattern_matches(excluded, option))
            return rt_format(arena, "\n  %s is on offer",
                             rt_reveal_value(arena, option, SHOWN_BYTES));
    if (wanted && wanted->type != RT_MAP) {
        const rt_refusal missing = rt_refusal_among(arena, wanted, options);
        return rt_format(arena, "\n  %s", rt_refusal_nearest(arena, &missing));
    }
    const rt_value *all = pattern->type == RT_LIST ? pattern : rt_get(pattern, "$unordered");
    if (!all || rt_pattern_of(arena, all) != all)
        return "";
    const rt_value *sorted = rt_choice_sort(arena, all);
    if (rt_value_equal(sorted, options))
        return "\n  the options are sorted, and each stands once; $unordered takes any order";
    rt_step sides[2] = {0};
    for (int side = 0; side < 2; side++) {
        rt_value *map = rt_value_new(arena, RT_MAP);
        rt_map_put(arena, map, RT_STR("the engine"), side ? options : sorted);
        sides[side].options = sides[side].choices = map;
    }
    const rt_move_changes changes = rt_moves_compare(arena, sides);
    return changes.count ? rt_format(arena, "\n  %s", rt_move_change_describe(arena, changes.at))
                         : "";
}

static void add_unasked(checker *self, size_t at, rt_str name, const rt_value *asked)
{
    rt_arena *arena = self->arena;
    rt_words names = {0};
    for (size_t i = 0; asked && i < asked->count; i++)
        rt_words_add(arena, &names, rt_reveal(arena, asked->members[i].key));
    bool has_begun = at < self->finished + (self->leaf->trace->status == RT_REJECTED);
    add_flaw(self, at, "offers.%s: no such choice was asked; %s%s", rt_reveal(arena, name),
             !has_begun ? "the game ended before this step"
             : asked    ? "the step asked "
                        : "the step asked none",
             rt_words_join(arena, names, ", "));
}

static void check_offers(checker *self, size_t at, const rt_value *offers)
{
    if (!offers)
        return;
    rt_arena *arena = self->arena;
    const rt_value *asked = rt_steps_at(self->leaf->steps, at).options;
    for (const rt_member *offer = offers->members; offer < offers->members + offers->count;
         offer++) {
        const rt_value *options = rt_map_get(asked, offer->key);
        if (!options)
            add_unasked(self, at, offer->key, asked);
        else if (!rt_offer_matches(arena, offer->value, options))
            add_flaw(self, at, "offers.%s: expected %s, got %s%s", rt_reveal(arena, offer->key),
                     rt_yaml_brief(arena, offer->value, SHOWN_BYTES),
                     rt_yaml_brief(arena, options, SHOWN_BYTES),
                     self->explains ? contrast_options(arena, offer->value, options) : "");
        else if (rt_offer_excluded(offer->value))
            check_excluded(self, at, offer->key, rt_offer_excluded(offer->value), options);
    }
}

/* Returns whether the scenario went past this step as it should. A case with `holds` and `seed` is
 * one game that went wrong once, and the cure may well be a roll that is no longer made. */
static bool check_step(checker *self, size_t at)
{
    const rt_case_step *claim = &self->golden->steps[at];
    const rt_trace *trace = self->leaf->trace;
    bool refused = trace->status == RT_REJECTED && at == self->finished;
    rt_str message =
        refused && self->explains ? rt_trace_explained_message(self->arena, trace) : trace->message;
    check_offers(self, at, claim->offers.pattern);
    if (at + 1 == self->golden->step_count)
        check_offers(self, at, self->golden->offers.pattern);
    if (refused && !claim->rejected) {
        add_flaw(self, at, "the engine rejected it: %.*s", RT_FMT(message));
        return false;
    }
    if (claim->rejected && at < self->finished)
        add_flaw(self, at, "expected a rejection, got %s",
                 rt_yaml_brief(self->arena, self->leaf->steps.at[at].outcome, SHOWN_BYTES));
    else if (claim->rejected && !refused)
        add_flaw(self, at, "expected a rejection, but the game ended before this step");
    else if (refused && !rt_str_contains(trace->message, claim->rejection))
        add_other_rejection(self, at, claim->rejection, message);
    else if (refused && claim->rejection.len == 0)
        check_spelling(self, at);
    else if (claim->pins_are_all && !refused && at >= self->finished && !claim->expect.pattern &&
             self->golden->outcome_count == 0)
        add_flaw(self, at, "its dice cannot be judged: the game ended before this step");
    if (claim->pins && !(self->golden->holds && self->golden->has_seed))
        check_pins(self, at);
    check_expectation(self, at, claim->expect.pattern);
    return !claim->rejected;
}

/* Where the entry that misses by the fewest places does so, if some of that is text. The outcome
 * alone could then look as if it fitted. */
static void explain_nearest_entry(checker *self, const rt_value *all, const rt_value *last)
{
    const rt_case *golden = self->golden;
    rt_mismatches fewest = {0};
    size_t nearest = 0;
    for (size_t i = 0; i < golden->outcome_count; i++) {
        const rt_case_outcome *entry = &golden->outcomes[i];
        rt_mismatches places =
            rt_pattern_mismatches(self->arena, self->golden->tolerances, entry->pattern,
                                  entry->covers_all_steps ? all : last);
        if (i == 0 || places.count < fewest.count) {
            fewest = places;
            nearest = i;
        }
    }
    RT_FOR_EACH (rt_mismatch, place, fewest)
        if (rt_value_is(place->actual, RT_TEXT) || rt_value_is(place->pattern, RT_TEXT))
            explain_mismatch(self, golden->step_count - 1,
                             rt_format(self->arena, "%s in outcomes[%zu]", place->path, nearest),
                             place);
}

static void add_misfit(checker *self, const rt_value *all, const rt_value *last, bool shows_all)
{
    const char *(*show)(rt_arena *, const rt_value *, size_t) =
        self->explains ? rt_reveal_value : rt_yaml_brief;
    const char *line =
        rt_format(self->arena, "no entry of outcomes fits %s",
                  show(self->arena, shows_all ? all : last, 2 * (size_t)SHOWN_BYTES));
    if (self->explains && !last)
        line = rt_format(self->arena, "%s: the game ended early, after %zu of %zu steps", line,
                         self->finished, self->golden->step_count);
    rt_words_add(self->arena, &self->found.flaws, line);
    if (self->explains && last)
        explain_nearest_entry(self, all, last);
}

static bool fits_exactly(const rt_case *golden, const rt_value *all, const rt_value *last)
{
    for (size_t i = 0; i < golden->outcome_count; i++) {
        const rt_value *actual = golden->outcomes[i].covers_all_steps ? all : last;
        if (actual && rt_pattern_matches(golden->outcomes[i].pattern, actual))
            return true;
    }
    return false;
}

/* The one entry of `outcomes` that the leaf fits, or NULL. An exact fit needs no tolerance, which
 * might bring in a second. */
static const rt_case_outcome *check_outcomes(checker *self)
{
    const rt_case *golden = self->golden;
    const rt_value *all = rt_steps_outcomes(self->arena, self->leaf->steps);
    const rt_value *last = rt_item(all, golden->step_count - 1);
    const rt_case_outcome *fit = NULL;
    const rt_tolerances tolerances = golden->tolerances.count && fits_exactly(golden, all, last)
                                         ? (rt_tolerances){0}
                                         : golden->tolerances;
    bool shows_all = !last;
    for (size_t i = 0; i < golden->outcome_count; i++) {
        const rt_case_outcome *entry = &golden->outcomes[i];
        const rt_value *actual = entry->covers_all_steps ? all : last;
        shows_all |= entry->covers_all_steps;
        if (!actual || !rt_pattern_matches_within(tolerances, entry->pattern, actual))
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
        add_misfit(self, all, last, shows_all);
    return fit;
}

static void check_holds(checker *self)
{
    const rt_expr *holds = self->golden->holds;
    const rt_game game = rt_game_of_steps(self->arena, self->leaf->trace, self->leaf->steps);
    size_t last = self->finished - 1;
    const rt_scope scope = rt_game_scope(&game, last);
    rt_expr_result result = rt_expr_judge(NULL, holds, &scope, self->arena);
    self->found.is_put_to_test =
        result.status != RT_EXPR_PASSED_OVER ||
        rt_expr_evaluate(holds, &scope, self->arena).status == RT_EXPR_DONE;
    if (result.status == RT_EXPR_ERROR)
        add_flaw(self, last, "holds: %s", result.message);
    else if (result.status == RT_EXPR_DONE && !rt_expr_is_true(result))
        add_flaw(self, last, "expected %s, got %s", rt_expr_text(holds),
                 rt_expr_explain(NULL, holds, &scope, self->arena));
}

static rt_leaf_findings check_leaf(rt_arena *arena, const rt_case *golden, const rt_leaf *leaf,
                                   bool explains)
{
    checker self = {arena, golden, leaf, rt_steps_finished(leaf->steps), .explains = explains};
    for (size_t i = 0; i < golden->step_count; i++)
        if (!check_step(&self, i))
            return self.found;
    check_expectation(&self, golden->step_count - 1, golden->expect.pattern);
    if (golden->holds && self.finished)
        check_holds(&self);
    else if (golden->holds)
        add_flaw(&self, 0, "there is no outcome: the game ended before this step");
    if (golden->outcome_count)
        self.found.outcome = check_outcomes(&self);
    return self.found;
}

rt_leaf_findings rt_leaf_check(rt_arena *arena, const rt_case *golden, const rt_leaf *leaf)
{
    return check_leaf(arena, golden, leaf, false);
}

rt_words rt_leaf_explain(rt_arena *arena, const rt_case *golden, const rt_leaf *leaf)
{
    return check_leaf(arena, golden, leaf, true).flaws;
}

/* A distance guides the search, and orders the nearest outcomes. It decides no verdict. */
#include "search/follow/misfit.h"

#include "input/pattern.h"

#include <inttypes.h>
#include <math.h>

/* What a deviation adds to the distance, beyond 1. */
static const double PER_DOUBLING = 0.15; /* of a number's excess, so two near misses are worse */
static const double OF_ANOTHER_KIND = 1; /* as far as a number that is off by 100 */
static const double OF_NO_OUTCOME = 1000;

enum { HINTED_LABELS = 32 };  /* of a step, among which a slip is looked for */
enum { KEPT_DEVIATIONS = 8 }; /* of a way that is reported */

typedef struct {
    rt_arena *arena;
    rt_misfit misfit;
} comparison;

/* The number that is nearest to `made` of those that the pattern names, or NULL. */
static const rt_value *nearest_bound(const rt_value *pattern, const rt_value *made)
{
    const rt_value *range = rt_get(pattern, "$between"), *near = rt_get(pattern, "$near");
    if (range)
        pattern = rt_item(range, rt_value_real(made) > rt_value_real(rt_item(range, 1)));
    else if (near)
        pattern = rt_item(near, 0);
    return rt_value_is_number(pattern) ? pattern : NULL;
}

/* From 0 to 1, for two texts or lists: the share of places in which they differ. */
static double share_unlike(const rt_value *a, const rt_value *b)
{
    if (!a || !b || a->type != b->type || (a->type != RT_TEXT && a->type != RT_LIST))
        return 1;
    size_t alike = 0;
    for (size_t i = 0; i < RT_MIN(a->count, b->count); i++)
        alike += a->type == RT_TEXT ? a->text[i] == b->text[i]
                                    : rt_pattern_matches(a->items[i], b->items[i]);
    return 1 - (double)alike / (double)RT_MAX(RT_MAX(a->count, b->count), 1);
}

static void deviate(comparison *self, rt_deviation deviation)
{
    const rt_value *bound =
        rt_value_is_number(deviation.made) ? nearest_bound(deviation.seen, deviation.made) : NULL;
    if (bound)
        deviation.excess = rt_value_real(deviation.made) - rt_value_real(bound);
    self->misfit.distance +=
        1 + (bound ? PER_DOUBLING * log2(1 + fabs(deviation.excess))
                   : OF_ANOTHER_KIND * share_unlike(deviation.seen, deviation.made));
    if (rt_value_is(deviation.seen, RT_TEXT) && rt_value_is_number(deviation.made))
        deviation.hint = rt_format(self->arena, "%s is logged as text, and the engine has a number",
                                   deviation.path);
    *RT_PUSH(self->arena, self->misfit.deviations.at, self->misfit.deviations.count) = deviation;
}

/* NULL unless a name is near. */
static const char *slip_hint(comparison *self, const char *words, const rt_nearest *nearest)
{
    return rt_nearest_is_close(nearest)
               ? rt_format(self->arena, "there is no %s \"%.*s\"%s", words, RT_FMT(nearest->wrong),
                           rt_nearest_hint(nearest, self->arena))
               : NULL;
}

static const char *label_hint(comparison *self, const rt_step *made, rt_str label)
{
    rt_nearest nearest = {.wrong = label};
    for (size_t i = 0; i < RT_MIN(made->draw_count, HINTED_LABELS); i++) {
        if (rt_str_equal(made->draws[i].label, label))
            return NULL;
        rt_nearest_offer(&nearest, made->draws[i].label);
    }
    return slip_hint(self, "draw", &nearest);
}

static bool has_draw(const rt_step *made, const rt_step *logged, size_t index)
{
    const rt_draw *seen = &logged->draws[index], *draw = rt_step_find_draw(made, logged, index);
    return draw && draw->lo == seen->lo && draw->hi == seen->hi && draw->value == seen->value;
}

static const rt_value *draw_as_value(rt_arena *arena, const rt_draw *draw)
{
    return draw ? rt_value_text(arena,
                                rt_str_of(rt_format(arena, "%" PRId64 " of %" PRId64 "..%" PRId64,
                                                    draw->value, draw->lo, draw->hi)))
                : NULL;
}

static void compare_draws(comparison *self, const rt_step *seen, const rt_step *made)
{
    for (size_t i = 0; i < seen->draw_count; i++) {
        const rt_draw *draw = &seen->draws[i];
        if (has_draw(made, seen, i))
            continue;
        const char *count = draw->n ? rt_format(self->arena, "#%" PRIu32, draw->n + 1) : "";
        deviate(self,
                (rt_deviation){
                    .path = rt_format(self->arena, "the draw %.*s%s", RT_FMT(draw->label), count),
                    .seen = draw_as_value(self->arena, draw),
                    .hint = label_hint(self, made, draw->label),
                    .made = draw_as_value(self->arena, rt_step_find_draw(made, seen, i))});
    }
}

static bool has_members(const rt_value *made, const rt_value *seen)
{
    for (size_t i = 0; seen && i < seen->count; i++)
        if (!rt_value_equal(seen->members[i].value, rt_map_get(made, seen->members[i].key)))
            return false;
    return true;
}

static void compare_members(comparison *self, const char *words, const rt_value *seen,
                            const rt_value *made)
{
    for (size_t i = 0; seen && i < seen->count; i++) {
        const rt_member *member = &seen->members[i];
        const rt_value *value = rt_map_get(made, member->key);
        rt_nearest nearest = {.wrong = member->key};
        for (size_t k = 0; !value && made && k < made->count; k++)
            rt_nearest_offer(&nearest, made->members[k].key);
        if (!rt_value_equal(member->value, value))
            deviate(self, (rt_deviation){
                              .path = rt_format(self->arena, "%s %.*s", words, RT_FMT(member->key)),
                              .seen = member->value,
                              .hint = slip_hint(self, "choice", &nearest),
                              .made = value});
    }
}

static void note_field(void *context, const rt_field_change *change)
{
    comparison *self = context;
    deviate(self, (rt_deviation){.path = rt_format(self->arena, "%s", change->path),
                                 .seen = change->values[RT_BEFORE],
                                 .made = change->values[RT_AFTER]});
}

static void compare_outcomes(comparison *self, const rt_log *log, const rt_value *seen,
                             const rt_value *made)
{
    if (!log->has_patterns) {
        rt_compare_each_field(self->arena, &log->compared, seen, made, note_field, self);
        return;
    }
    const rt_mismatches mismatches =
        rt_pattern_mismatches(self->arena, log->compared.tolerances, seen, made);
    RT_FOR_EACH (rt_mismatch, it, mismatches)
        deviate(self,
                (rt_deviation){.path = it->path[0] ? it->path : "the outcome",
                               .seen = it->pattern,
                               .made = it->actual,
                               .hint = it->actual ? NULL : slip_hint(self, "field", &it->key)});
}

static const rt_value *result_in_words(rt_arena *arena, const rt_way *way)
{
    rt_str message = way->message;
    const rt_str line = rt_str_take_line(&message);
    const char *words = way->step.outcome   ? "is played"
                        : !way->is_rejected ? "comes after the end"
                        : line.len          ? rt_format(arena, "is rejected: %.*s", RT_FMT(line))
                                            : "is rejected";
    return rt_value_text(arena, rt_str_of(words));
}

static bool ends_alike(const rt_log *log, const rt_step *seen, const rt_way *way)
{
    return seen->outcome ? way->step.outcome != NULL
                         : !way->step.outcome && way->is_rejected == log->is_rejected;
}

rt_misfit rt_log_compare(const rt_log *log, size_t step, const rt_way *way, rt_arena *arena)
{
    const rt_step *seen = &log->seen.at[step];
    comparison self = {.arena = arena};
    if (!ends_alike(log, seen, way)) {
        const rt_way logged = {.step = *seen, .is_rejected = log->is_rejected};
        deviate(&self, (rt_deviation){.path = "the step",
                                      .seen = result_in_words(arena, &logged),
                                      .made = result_in_words(arena, way)});
        self.misfit.distance = OF_NO_OUTCOME;
        return self.misfit;
    }
    compare_draws(&self, seen, &way->step);
    compare_members(&self, "the choice", seen->choices, way->step.choices);
    compare_members(&self, "the options of", seen->options, way->step.options);
    if (seen->outcome)
        compare_outcomes(&self, log, seen->outcome, way->step.outcome);
    return self.misfit;
}

bool rt_log_has_same_dice(const rt_log *log, size_t step, const rt_way *way)
{
    const rt_step *seen = &log->seen.at[step];
    for (size_t i = 0; i < seen->draw_count; i++)
        if (!has_draw(&way->step, seen, i))
            return false;
    return has_members(way->step.choices, seen->choices) &&
           has_members(way->step.options, seen->options);
}

static void note_any(void *differs, const rt_field_change *change)
{
    (void)change;
    *(bool *)differs = true;
}

bool rt_outcomes_agree(const rt_compare_options *options, const rt_value *a, const rt_value *b,
                       rt_arena *scratch)
{
    bool differs = false;
    rt_compare_each_field(scratch, options, a, b, note_any, &differs);
    return !differs;
}

bool rt_log_fits(const rt_log *log, size_t step, const rt_way *way, rt_arena *scratch)
{
    const rt_step *seen = &log->seen.at[step];
    bool differs = !ends_alike(log, seen, way) || !rt_log_has_same_dice(log, step, way);
    if (differs || !seen->outcome)
        return !differs;
    return log->has_patterns
               ? rt_pattern_matches_within(log->compared.tolerances, seen->outcome,
                                           way->step.outcome)
               : rt_outcomes_agree(&log->compared, seen->outcome, way->step.outcome, scratch);
}

static bool look_alike(const rt_misfit *kept, const rt_misfit *misfit)
{
    bool alike =
        kept->distance == misfit->distance && kept->deviations.count <= misfit->deviations.count;
    for (size_t i = 0; alike && i < kept->deviations.count; i++) {
        const rt_deviation *a = &kept->deviations.at[i], *b = &misfit->deviations.at[i];
        alike = strcmp(a->path, b->path) == 0 && rt_value_equal(a->made, b->made);
    }
    return alike;
}

void rt_nearest_ways_offer(rt_nearest_ways *nearest, const rt_misfit *misfit, rt_arena *arena)
{
    size_t at = 0;
    for (; at < nearest->count && nearest->at[at].distance <= misfit->distance; at++)
        if (look_alike(&nearest->at[at], misfit))
            return;
    if (at == RT_NEAREST_WAYS)
        return;
    nearest->count = RT_MIN(nearest->count + 1, RT_NEAREST_WAYS);
    for (size_t i = nearest->count - 1; i > at; i--)
        nearest->at[i] = nearest->at[i - 1];
    rt_misfit *copy = &nearest->at[at];
    *copy = (rt_misfit){.distance = misfit->distance};
    for (size_t i = 0; i < RT_MIN(misfit->deviations.count, KEPT_DEVIATIONS); i++) {
        const rt_deviation *it = &misfit->deviations.at[i];
        *RT_PUSH(arena, copy->deviations.at, copy->deviations.count) =
            (rt_deviation){rt_format(arena, "%s", it->path), rt_value_copy(arena, it->seen),
                           rt_value_copy(arena, it->made),
                           it->hint ? rt_format(arena, "%s", it->hint) : NULL, it->excess};
    }
}

/* A field's gap is the distance between its two values, as a share of the largest size that it has
 * had. The first gap is drift if rounding could make it, and otherwise a jump.
 *
 * A gap of g tips a comparison, such as whether a ball has reached a wall, in about one step of
 * 1/g. So the gaps of all earlier steps, added up and divided by a new gap, estimate the chance
 * that they led to it. If that is tiny, the new gap is a jump. The estimate fails for a game that
 * moves in round amounts, which meets its thresholds exactly: that is a tie. */
#include "model/parting.h"

#include "core/limits.h"
#include "core/number.h"
#include "core/table.h"

#include <float.h>
#include <math.h>

static const double DOUBLE_ROUNDING = 1e-8; /* half of a double's digits may cancel in a formula */
static const double SINGLE_ROUNDING = 2e-6; /* a few operations on floats, or six decimals */
static const double UNLIKELY = 1e-4;        /* a stray group in one of 100 diffs of 100 games */
static const double GROWTH = 1.5; /* from one half of the steps to the next; a steady rise is 2 */

/* A round value is a whole number of these parts, as are sums of steps at 30, 60, 120 or 144 a
 * second, and numbers of four decimals. Other values come this near to one in 1 of 1,000 cases. */
static const double ROUND_PARTS = 360000, NEARLY_ROUND = 5e-4;

const char *const rt_parting_cause_names[3] = {"drift", "jump", "tie"};

typedef struct {
    double size;      /* the largest that either value has had, since just before they parted */
    double widest[2]; /* distance, in the first and the second half of the steps since the first */
} field_history;

/* What one step shows. */
typedef struct {
    double gap, jump;         /* the widest of all its fields, and of those that jump */
    rt_parting_place all;     /* only in the first step that has a gap */
    rt_parting_place jumping; /* the fields that do */
    bool is_discrete;         /* some value differs that is no fraction on either side */
    bool has_round_value;
} step_gaps;

typedef struct {
    rt_arena *arena;
    const rt_difference *difference;
    rt_table fields;     /* their histories, by path */
    rt_parting *parting; /* NULL until the first gap */
    double sum;          /* of the gaps of earlier steps */
    size_t step;
    step_gaps now;
} follower;

static bool is_single_precision(double x)
{
    return (fabs(x) <= FLT_MAX && (double)(float)x == x) ||
           rt_number_digits(x).significant <= FLT_DECIMAL_DIG;
}

static bool is_rounding(double gap, const rt_field_change *change)
{
    return gap <= DOUBLE_ROUNDING ||
           (gap <= SINGLE_ROUNDING &&
            (is_single_precision(rt_value_real(change->values[RT_BEFORE])) ||
             is_single_precision(rt_value_real(change->values[RT_AFTER]))));
}

static bool is_round(double x)
{
    return fabs(remainder(x * ROUND_PARTS, 1)) <= NEARLY_ROUND;
}

static field_history *history_of(follower *self, rt_str path)
{
    rt_table_entry *entry = rt_table_put(&self->fields, path);
    if (entry->value)
        return entry->value;
    field_history *history = entry->value = RT_NEW(self->arena, field_history, 1);
    const rt_value *earlier =
        self->step
            ? rt_path_get(self->difference->steps[RT_BEFORE].at[self->step - 1].outcome, path)
            : NULL;
    history->size = rt_value_is_number(earlier) ? fabs(rt_value_real(earlier)) : 0;
    return history;
}

static double measure_gap(follower *self, const char *path, double x, double y)
{
    field_history *history = history_of(self, rt_str_of(path));
    size_t first = self->parting ? (size_t)self->parting->first.step : self->step;
    bool is_late = 2 * self->step >= first + self->difference->step;
    history->size = fmax(history->size, fmax(fabs(x), fabs(y)));
    if (self->step < self->difference->step)
        history->widest[is_late] = fmax(history->widest[is_late], fabs(x - y));
    self->now.has_round_value |= is_round(x);
    return fabs(x / history->size - y / history->size);
}

static void add_field(rt_arena *arena, rt_parting_place *place, const rt_field_change *change,
                      bool is_widest)
{
    if (is_widest) {
        place->change = *change;
        place->change.path = rt_format(arena, "%s", change->path);
    }
    rt_buf folded = {0};
    rt_path_fold(&folded, rt_str_of(change->path));
    if (place->fields.count < RT_MAX_GROUP_FIELDS)
        rt_words_add_once(arena, &place->fields, rt_buf_str(&folded));
    rt_buf_free(&folded);
}

static void note_change(void *context, const rt_field_change *change)
{
    follower *self = context;
    step_gaps *now = &self->now;
    const rt_value *old = change->values[RT_BEFORE], *new = change->values[RT_AFTER];
    bool are_numbers = rt_value_is_number(old) && rt_value_is_number(new);
    bool is_discrete = !are_numbers || (old->type == RT_INT && new->type == RT_INT);
    double gap =
        are_numbers ? measure_gap(self, change->path, rt_value_real(old), rt_value_real(new)) : 1;
    gap = fmax(gap, DBL_EPSILON / 2); /* so that it is not lost in rounding itself */
    if (!self->parting)
        add_field(self->arena, &now->all, change, gap > now->gap);
    if (self->sum < UNLIKELY * gap && (is_discrete || !is_rounding(gap, change))) {
        add_field(self->arena, &now->jumping, change, gap > now->jump);
        now->jump = fmax(now->jump, gap);
    }
    now->gap = fmax(now->gap, gap);
    now->is_discrete |= is_discrete;
}

static void measure_step(follower *self, const rt_compare_options *exact)
{
    const rt_difference *difference = self->difference;
    const rt_value *old = rt_steps_at(difference->steps[RT_BEFORE], self->step).outcome,
                   *new = rt_steps_at(difference->steps[RT_AFTER], self->step).outcome;
    self->now = (step_gaps){.all.step = (int64_t)self->step, .jumping.step = (int64_t)self->step};
    if (old && new)
        rt_compare_each_field(self->arena, exact, old, new, note_change, self);
    rt_words_sort(self->now.all.fields);
    rt_words_sort(self->now.jumping.fields);
    /* Other moves, or another ending, are as wide as a gap can be. */
    if (self->step == difference->step && difference->kind && !difference->change_count) {
        self->now.is_discrete = true;
        self->now.jump = self->sum < UNLIKELY ? 1 : 0;
    }
}

static void note_jump(follower *self, rt_parting_cause cause, rt_parting_place place)
{
    self->parting->cause = cause;
    self->parting->jump = memcpy(RT_NEW(self->arena, rt_parting_place, 1), &place, sizeof place);
}

static void follow_step(follower *self, const rt_compare_options *exact)
{
    bool was_round = self->now.has_round_value;
    measure_step(self, exact);
    const step_gaps *now = &self->now;
    if (self->parting && now->jump > 0) {
        bool is_tie = self->parting->cause == RT_BY_DRIFT && was_round;
        note_jump(self, is_tie ? RT_BY_TIE : RT_BY_JUMP, now->jumping);
    } else if (!self->parting && now->gap > 0) {
        self->parting = RT_NEW(self->arena, rt_parting, 1);
        self->parting->cause = now->jump > 0 ? RT_BY_JUMP : RT_BY_DRIFT;
        self->parting->first = now->jump > 0 && now->jumping.change.path ? now->jumping : now->all;
    }
    self->sum += now->gap;
}

/* A gap that stays as it is, such as that of a timing, is no cause of what differs later. */
static bool is_steady(const follower *self)
{
    if ((size_t)self->parting->first.step + 1 == self->difference->step)
        return self->now.is_discrete; /* one step cannot show growth */
    for (size_t i = 0; i < self->fields.count; i++) {
        const field_history *history = self->fields.entries[i].value;
        if (history->widest[true] > GROWTH * history->widest[false])
            return false;
    }
    return true;
}

const rt_parting *rt_parting_find(rt_arena *arena, const rt_compare_options *options,
                                  const rt_difference *difference)
{
    const rt_compare_options exact = {.fields = options->fields};
    follower self = {.arena = arena, .difference = difference, .fields.arena = arena};
    for (; self.step <= difference->step; self.step++)
        follow_step(&self, &exact);
    if (!self.parting || self.parting->cause != RT_BY_JUMP || !difference->kind)
        return self.parting;
    int64_t last = (int64_t)difference->step;
    if (self.parting->first.step == last)
        return NULL;
    if (rt_parting_origin(self.parting)->step < last && is_steady(&self))
        note_jump(&self, RT_BY_JUMP,
                  difference->change_count
                      ? (rt_parting_place){last, difference->changes[0], difference->fields}
                      : (rt_parting_place){.step = last});
    return self.parting;
}

const rt_parting *rt_difference_parting(const rt_difference *difference)
{
    const rt_parting *parting = difference->parting;
    bool counts = parting && difference->kind == RT_OUTCOME && !difference->has_cause &&
                  (parting->cause != RT_BY_JUMP ||
                   (size_t)rt_parting_origin(parting)->step < difference->step);
    return counts ? parting : NULL;
}

size_t rt_difference_origin(const rt_difference *difference)
{
    const rt_parting *parting = rt_difference_parting(difference);
    return parting ? (size_t)rt_parting_origin(parting)->step : difference->step;
}

/* Shrinking a group's example. Each edit is tried on both engines, and stays only if the difference
 * is still one of this group. Rounds of edits go on until one changes nothing. */
#include "commands/diff/comparison.h"
#include "commands/diff/knobs.h"

#include <math.h>

enum { MAX_TRIES = 20000, MAX_TRIED_BYTES = 256 << 20, SCANNED_VALUES = 32, MAX_PAIRED = 8 };

typedef struct {
    rt_comparison *comparison;
    rt_group *group;
    rt_knobs *knobs;
    rt_buf text, key, cause, wanted_cause;
    int64_t tries, bytes, kept;
    bool failed;
    rt_error *err;
} shrinker;

/* A crash or rejection must stay the same one: its message's first line, less any numbers. */
static void write_cause(rt_buf *out, const rt_group *group, const rt_trace *old,
                        const rt_trace *new)
{
    rt_str message = group->at_fault[RT_BEFORE]  ? old->message
                     : group->at_fault[RT_AFTER] ? new->message
                                                 : RT_STR("");
    out->len = 0;
    rt_label_fold(out, rt_str_take_line(&message));
}

static bool is_spent(const shrinker *self)
{
    return self->failed || self->tries >= MAX_TRIES || self->bytes >= MAX_TRIED_BYTES;
}

/* Runs the input as it now stands, and makes it the example if it is in the group. */
static bool holds(shrinker *self)
{
    rt_scenario scenario;
    const rt_trace *traces[2];
    if (is_spent(self) || !rt_knobs_write(self->knobs, &self->text, &scenario))
        return false;
    self->tries++;
    self->bytes += (int64_t)self->text.len;
    if ((self->failed = !rt_comparison_run(self->comparison, &scenario, traces, self->err)))
        return false;
    rt_difference difference;
    rt_comparison_judge(self->comparison, traces[RT_BEFORE], traces[RT_AFTER], false, &difference);
    if (difference.kind == RT_TIMEOUT)
        self->tries += MAX_TRIES / 3; /* these are dear */
    if (!difference.kind)
        return false;
    rt_group_key(&self->key, scenario.rule, &difference);
    write_cause(&self->cause, self->group, traces[RT_BEFORE], traces[RT_AFTER]);
    if (!rt_str_equal(rt_buf_str(&self->key), self->group->key) ||
        !rt_str_equal(rt_buf_str(&self->cause), rt_buf_str(&self->wanted_cause)))
        return false;
    rt_group_set_example(self->group, traces[RT_BEFORE], traces[RT_AFTER]);
    self->kept++;
    return true;
}

static void set_dropped(rt_knob *knob, size_t from, size_t to, bool dropped)
{
    for (size_t i = from; i < to; i++)
        knob->parts[i].dropped = dropped;
}

/* Tries to drop runs of parts, long ones first, and later ones before earlier. */
static void drop_parts(shrinker *self, rt_knob *knob)
{
    for (size_t run = knob->count; run > 0 && !is_spent(self); run /= 2) {
        for (size_t end = knob->count; end >= run && knob->count - run >= knob->fewest;
             end -= run) {
            set_dropped(knob, end - run, end, true);
            if (holds(self)) {
                memmove(knob->parts + end - run, knob->parts + end,
                        (knob->count - end) * sizeof *knob);
                knob->count -= run;
            } else {
                set_dropped(knob, end - run, end, false);
            }
            if (knob->count < run)
                break;
        }
    }
}

static bool try_value(shrinker *self, rt_knob *knob, rt_value value)
{
    rt_value before = knob->value;
    knob->value = value;
    if (!rt_value_equal(&before, &value) && holds(self))
        return true;
    knob->value = before;
    return false;
}

/* A number is searched in whole steps of 1/scale. */
static bool try_step(shrinker *self, rt_knob *knob, int64_t step, double scale)
{
    rt_knob changed = {.value = {.type = RT_INT, .integer = step}};
    if (scale != 1)
        rt_knob_set_real(&changed, (double)step / scale);
    return rt_value_compare_numbers(knob->shape->lo, &changed.value) <= 0 &&
           rt_value_compare_numbers(&changed.value, knob->shape->hi) <= 0 &&
           try_value(self, knob, changed.value);
}

static uint64_t distance(int64_t a, int64_t b)
{
    return a < b ? (uint64_t)b - (uint64_t)a : (uint64_t)a - (uint64_t)b;
}

static int64_t toward(int64_t from, int64_t to, uint64_t steps)
{
    return (int64_t)(from < to ? (uint64_t)from + steps : (uint64_t)from - steps);
}

/* Rules round and wrap, so the values nearest the goal are each tried before the rest is halved. */
static void lower(shrinker *self, rt_knob *knob, int64_t goal, int64_t now, double scale)
{
    uint64_t fails_below = 0, holds_at = distance(goal, now);
    for (; fails_below < RT_MIN(holds_at, SCANNED_VALUES); fails_below++)
        if (try_step(self, knob, toward(goal, now, fails_below), scale))
            return;
    while (fails_below < holds_at) {
        uint64_t middle = fails_below + (holds_at - fails_below) / 2;
        if (try_step(self, knob, toward(goal, now, middle), scale))
            holds_at = middle;
        else
            fails_below = middle + 1;
    }
}

/* The value in an $int's range that is nearest to 0. */
static int64_t goal_of(const rt_knob *knob)
{
    return RT_MIN(RT_MAX(0, knob->shape->lo->integer), knob->shape->hi->integer);
}

/* A float first loses as many decimals as it can. */
static void lower_float(shrinker *self, rt_knob *knob)
{
    double real = rt_value_real(&knob->value), lo = rt_value_real(knob->shape->lo),
           hi = rt_value_real(knob->shape->hi);
    for (int decimals = 0; decimals <= 6; decimals++) {
        double scale = pow(10, decimals), scaled = real * scale, nearest = round(scaled);
        if (fabs(scaled) > 0x1p52)
            return;
        double goal = lo > 0 ? ceil(lo * scale) : hi < 0 ? floor(hi * scale) : 0;
        if (nearest / scale == real || try_step(self, knob, (int64_t)floor(scaled), scale) ||
            try_step(self, knob, (int64_t)ceil(scaled), scale)) {
            lower(self, knob, (int64_t)goal, (int64_t)round(rt_value_real(&knob->value) * scale),
                  scale);
            return;
        }
    }
}

static void lower_choice(shrinker *self, rt_knob *knob)
{
    for (size_t i = 0; i < knob->shape->part_count; i++) {
        const rt_template *option = knob->shape->parts[i].shape;
        if (option->kind == RT_FIXED && rt_value_is_number(option->value) &&
            fabs(rt_value_real(option->value)) < fabs(rt_value_real(&knob->value)))
            try_value(self, knob, *option->value);
    }
}

static void drop_all(shrinker *self, rt_knob *knob)
{
    drop_parts(self, knob);
    for (size_t i = 0; i < knob->count; i++)
        drop_all(self, &knob->parts[i]);
}

static void lower_all(shrinker *self, rt_knob *knob)
{
    for (size_t i = 0; i < knob->count; i++)
        lower_all(self, &knob->parts[i]);
    if (!knob->shape || !rt_value_is_number(&knob->value))
        return;
    if (knob->shape->kind == RT_GEN_INT)
        lower(self, knob, goal_of(knob), knob->value.integer, 1);
    else if (knob->shape->kind == RT_GEN_FLOAT)
        lower_float(self, knob);
    else
        lower_choice(self, knob);
}

/* Two numbers that must keep their distance, as on either side of a threshold, fall together. */
static void lower_pair(shrinker *self, rt_knob *a, rt_knob *b)
{
    rt_knob *pair[2] = {a, b};
    uint64_t stride =
        RT_MIN(distance(a->value.integer, goal_of(a)), distance(b->value.integer, goal_of(b)));
    for (; stride > 0; stride /= 2) {
        int64_t before[2];
        bool fits = true;
        for (int i = 0; i < 2; i++) {
            before[i] = pair[i]->value.integer;
            fits &= distance(before[i], goal_of(pair[i])) >= stride;
            pair[i]->value.integer = toward(before[i], goal_of(pair[i]), stride);
        }
        if (!fits || !holds(self))
            for (int i = 0; i < 2; i++)
                pair[i]->value.integer = before[i];
    }
}

static void lower_pairs(shrinker *self, rt_arena *arena)
{
    rt_knob_list numbers = rt_knobs_numbers(arena, self->knobs);
    for (size_t i = 0; i < numbers.count && i < MAX_PAIRED; i++)
        for (size_t k = 0; k < i; k++)
            if (numbers.at[i]->shape->kind == RT_GEN_INT &&
                numbers.at[k]->shape->kind == RT_GEN_INT)
                lower_pair(self, numbers.at[i], numbers.at[k]);
}

bool rt_comparison_shrink(rt_comparison *comparison, rt_group *group, rt_error *err)
{
    rt_arena arena = {0};
    const rt_scenario *scenario = &group->example[RT_BEFORE].scenario;
    const rt_corpus *ranges = comparison->request->ranges;
    shrinker self = {.comparison = comparison,
                     .group = group,
                     .err = err,
                     .knobs = rt_knobs_of(&arena, scenario,
                                          ranges ? rt_corpus_entry_of(ranges, scenario) : NULL)};
    write_cause(&self.wanted_cause, group, &group->example[RT_BEFORE], &group->example[RT_AFTER]);
    for (int64_t kept = -1; kept < self.kept;) {
        kept = self.kept;
        drop_all(&self, &self.knobs->steps);
        drop_all(&self, &self.knobs->given);
        lower_all(&self, &self.knobs->given);
        lower_all(&self, &self.knobs->steps);
        lower_pairs(&self, &arena);
    }
    group->example_is_shrunk = self.kept > 0;
    rt_buf *buffers[] = {&self.text, &self.key, &self.cause, &self.wanted_cause};
    for (size_t i = 0; i < RT_COUNT(buffers); i++)
        rt_buf_free(buffers[i]);
    rt_arena_free(&arena);
    return !self.failed;
}

/* One reader serves replies, stored traces and imports, so all three are held to the same shape. */
#include "model/steps.h"

#include "core/dice.h"
#include "core/json_series.h"
#include "core/limits.h"
#include "core/number.h"

#include <inttypes.h>

/* Cuts that divide nothing, such as that of a certain chance, are dropped. */
static void read_cuts(rt_json *json, rt_draw *draw)
{
    static const int64_t no_cuts[1];
    if (rt_json_skip_null(json))
        return;
    int64_t *cuts = NULL, previous = INT64_MIN;
    draw->cut_count = 0;
    rt_json_open(json, '[');
    while (rt_json_next_item(json)) {
        int64_t cut = rt_json_int(json);
        if (cut < previous)
            rt_json_fail(json, "the cuts of \"%.*s\" are not in order", RT_FMT(draw->label));
        if (cut > previous && cut > draw->lo && cut <= draw->hi)
            *RT_PUSH(json->arena, cuts, draw->cut_count) = cut;
        previous = cut;
    }
    draw->cuts = cuts ? cuts : no_cuts;
}

static bool next_part(rt_json *json)
{
    return rt_json_next_item(json) || rt_json_fail(json, "a draw must be [label, lo, hi, value]");
}

static void read_draw(rt_json *json, rt_draw *draw)
{
    *draw = (rt_draw){0};
    rt_json_open(json, '[');
    if (next_part(json))
        draw->label = rt_json_text(json);
    draw->lo = next_part(json) ? rt_json_int(json) : 0;
    draw->hi = next_part(json) ? rt_json_int(json) : 0;
    draw->value = next_part(json) ? rt_json_int(json) : 0;
    if (draw->label.len > RT_MAX_LABEL_BYTES)
        rt_json_fail(json, "a label is longer than the limit of %d bytes", RT_MAX_LABEL_BYTES);
    if (!rt_dice_range_is_valid(draw->lo, draw->hi))
        rt_json_fail(json, "the range of \"%.*s\" is empty or too wide", RT_FMT(draw->label));
    if (draw->value < draw->lo || draw->value > draw->hi)
        rt_json_fail(json, "the draw \"%.*s\" is %" PRId64 ", outside %" PRId64 "..%" PRId64,
                     RT_FMT(draw->label), draw->value, draw->lo, draw->hi);
    if (rt_json_next_item(json)) {
        read_cuts(json, draw);
        if (rt_json_next_item(json))
            rt_json_fail(json, "a draw has nothing after its cuts");
    }
}

/* The earlier draws of the step that have the label of its last. Most steps have so few draws that
 * they need no table. */
static uint32_t count_earlier(const rt_step *step, rt_dice *table)
{
    enum { FEW_DRAWS = 8 };
    size_t last = step->draw_count - 1;
    for (size_t i = 0; last == FEW_DRAWS && i < last; i++)
        rt_dice_count(table, step->draws[i].label);
    if (last >= FEW_DRAWS)
        return rt_dice_count(table, step->draws[last].label);
    uint32_t count = 0;
    for (size_t i = 0; i < last; i++)
        count += rt_str_equal(step->draws[i].label, step->draws[last].label);
    return count;
}

static void read_draws(rt_json *json, rt_step *step, rt_dice *labels, size_t *total)
{
    rt_dice_enter_step(labels, 0);
    step->draw_count = 0;
    rt_json_open(json, '[');
    while (rt_json_next_item(json)) {
        if (++*total > RT_MAX_DRAWS)
            rt_json_fail(json, "more than the limit of %d draws", RT_MAX_DRAWS);
        rt_draw *draw = RT_PUSH(json->arena, step->draws, step->draw_count);
        read_draw(json, draw);
        draw->n = count_earlier(step, labels);
    }
}

/* An empty map is left out, so that it is in no digest. */
static const rt_value *read_decisions(rt_json *json, const char *what)
{
    const rt_value *map = rt_json_map(json, what);
    return map && map->count ? map : NULL;
}

static const rt_value *read_options(rt_json *json)
{
    const rt_value *options = read_decisions(json, "options");
    for (size_t i = 0; options && i < options->count; i++)
        if (options->members[i].value->type != RT_LIST)
            rt_json_fail(json, "the options of \"%.*s\" must be a list",
                         RT_FMT(options->members[i].key));
    return options;
}

/* It stops early, after the step that has the place `last`, unless that is the end of the text. */
static void read_steps(rt_json *json, rt_steps *steps, bool strictly, rt_json_series outcomes,
                       const char *last)
{
    size_t draws = 0;
    rt_dice labels = {.arena = json->arena};
    *steps = (rt_steps){0};
    rt_json_open(json, '[');
    while (json->at <= last && rt_json_next_item(json)) {
        bool is_null = strictly && rt_json_skip_null(json);
        if (!is_null && !rt_json_open(json, '{'))
            break;
        if (steps->count == RT_MAX_STEPS)
            rt_json_fail(json, "more than the limit of %d steps", RT_MAX_STEPS);
        rt_step *step = RT_PUSH(json->arena, steps->at, steps->count);
        *step = (rt_step){0};
        for (rt_str key; !is_null && rt_json_next_key(json, &key);) {
            if (rt_json_skip_null(json))
                continue;
            if (rt_str_is(key, "outcome"))
                step->outcome = rt_json_series_next(&outcomes, json, "an outcome");
            else if (rt_str_is(key, "draws"))
                read_draws(json, step, &labels, &draws);
            else if (rt_str_is(key, "choices"))
                step->choices = read_decisions(json, "choices");
            else if (rt_str_is(key, "options"))
                step->options = read_options(json);
            else if (strictly)
                rt_json_fail(json,
                             "unknown key \"%.*s\"; a step has \"choices\", \"draws\", "
                             "\"options\" and \"outcome\"",
                             RT_FMT(key));
            else
                rt_json_value(json);
        }
    }
}

void rt_steps_drop_empty_refusal(rt_steps *steps)
{
    size_t finished = 0;
    while (finished < steps->count && steps->at[finished].outcome)
        finished++;
    const rt_step last = rt_steps_at(*steps, finished);
    steps->count -=
        finished + 1 == steps->count && !last.draw_count && !last.choices && !last.options;
}

void rt_steps_read(rt_json *json, rt_steps *steps)
{
    rt_steps_read_to_pack(json, steps, NULL);
}

void rt_steps_read_to_pack(rt_json *json, rt_steps *steps, rt_buf *scratch)
{
    read_steps(json, steps, false, (rt_json_series){.scratch = scratch}, json->end);
    rt_steps_drop_empty_refusal(steps);
}

void rt_steps_read_strictly(rt_json *json, rt_steps *steps)
{
    read_steps(json, steps, true, (rt_json_series){0}, json->end);
}

size_t rt_steps_finished(rt_steps steps)
{
    return steps.count - (steps.count && !steps.at[steps.count - 1].outcome);
}

const char *rt_steps_misfit(rt_steps steps, size_t asked, rt_status status)
{
    if (steps.count > asked)
        return "it has more steps than the scenario";
    for (size_t i = 0; i < steps.count; i++)
        if (!steps.at[i].outcome && (status == RT_OK || i + 1 < steps.count))
            return "a step has no outcome";
    if (status == RT_REJECTED && rt_steps_finished(steps) == asked)
        return "it is rejected, yet every step has an outcome";
    return NULL;
}

static void write_draws(rt_buf *out, const rt_step *step)
{
    for (size_t i = 0; i < step->draw_count; i++) {
        const rt_draw *draw = &step->draws[i];
        rt_buf_add(out, i ? RT_STR(",[") : RT_STR("\"draws\":[["));
        rt_json_write_text(out, draw->label);
        rt_buf_putc(out, ',');
        rt_number_write_int(out, draw->lo);
        rt_buf_putc(out, ',');
        rt_number_write_int(out, draw->hi);
        rt_buf_putc(out, ',');
        rt_number_write_int(out, draw->value);
        rt_buf_putc(out, ']');
    }
    if (step->draw_count)
        rt_buf_add(out, RT_STR("],"));
}

static void write_member(rt_buf *out, rt_str key, const rt_value *value)
{
    if (!value)
        return;
    rt_buf_add(out, key);
    if (value->type == RT_TEXT) /* from rt_steps_read_to_pack() */
        rt_buf_add(out, rt_value_str(value));
    else
        rt_json_write(out, value);
    rt_buf_putc(out, ',');
}

/* Turns the comma after the last item into the closing bracket. */
static void close_with(rt_buf *out, char bracket)
{
    out->len -= out->at[out->len - 1] == ',';
    rt_buf_putc(out, bracket);
}

static void write_cuts(rt_buf *out, rt_steps steps)
{
    rt_buf_putc(out, '[');
    for (const rt_step *step = steps.at; step < steps.at + steps.count; step++) {
        for (size_t i = 0; i < step->draw_count; i++) {
            const rt_draw *draw = &step->draws[i];
            rt_buf_puts(out, draw->cuts ? "[" : "null");
            for (size_t k = 0; draw->cuts && k < draw->cut_count; k++) {
                rt_number_write_int(out, draw->cuts[k]);
                rt_buf_putc(out, ',');
            }
            if (draw->cuts)
                close_with(out, ']');
            rt_buf_putc(out, ',');
        }
    }
    close_with(out, ']');
}

void rt_steps_pack(rt_steps steps, rt_trace *trace, rt_arena *arena, rt_buf *scratch)
{
    bool has_cuts = false;
    scratch->len = 0;
    rt_buf_putc(scratch, '[');
    for (size_t i = 0; i < steps.count; i++) {
        const rt_step *step = &steps.at[i];
        rt_buf_putc(scratch, '{');
        write_member(scratch, RT_STR("\"choices\":"), step->choices);
        write_draws(scratch, step);
        write_member(scratch, RT_STR("\"options\":"), step->options);
        write_member(scratch, RT_STR("\"outcome\":"), step->outcome);
        close_with(scratch, '}');
        rt_buf_putc(scratch, ',');
        for (size_t k = 0; k < step->draw_count; k++)
            has_cuts |= step->draws[k].cuts != NULL;
    }
    close_with(scratch, ']');
    trace->played = rt_str_copy(arena, rt_buf_str(scratch));

    scratch->len = 0;
    if (has_cuts)
        write_cuts(scratch, steps);
    trace->cuts = has_cuts ? rt_str_copy(arena, rt_buf_str(scratch)) : (rt_str){0};
}

/* Gives the draws their cuts, from the start of the list. False if that has too few. */
static bool read_all_cuts(rt_json *json, rt_steps steps)
{
    rt_json_open(json, '[');
    for (size_t i = 0; i < steps.count; i++) {
        for (size_t k = 0; k < steps.at[i].draw_count; k++) {
            if (!rt_json_next_item(json))
                return false;
            read_cuts(json, &steps.at[i].draws[k]);
        }
    }
    return true;
}

bool rt_steps_unpack(rt_arena *arena, const rt_trace *trace, rt_steps *steps)
{
    rt_json json = rt_json_reader(arena, trace->played);
    rt_steps_read(&json, steps);
    if (!rt_json_finish(&json) || trace->cuts.len == 0)
        return !json.problem;
    json = rt_json_reader(arena, trace->cuts);
    return read_all_cuts(&json, *steps) && !rt_json_next_item(&json) && rt_json_finish(&json);
}

rt_steps rt_trace_first_steps(rt_arena *arena, const rt_trace *trace, size_t offset)
{
    rt_steps steps;
    rt_json json = rt_json_reader(arena, trace->played), cuts = rt_json_reader(arena, trace->cuts);
    read_steps(&json, &steps, false, (rt_json_series){0}, json.at + offset);
    return !json.problem && (!trace->cuts.len || read_all_cuts(&cuts, steps)) ? steps
                                                                              : (rt_steps){0};
}

rt_steps rt_trace_steps(rt_arena *arena, const rt_trace *trace)
{
    rt_steps steps;
    return rt_steps_unpack(arena, trace, &steps) ? steps : (rt_steps){0};
}

rt_value *rt_steps_outcomes(rt_arena *arena, rt_steps steps)
{
    rt_value *outcomes = rt_value_new(arena, RT_LIST);
    for (size_t i = 0; i < steps.count && steps.at[i].outcome; i++)
        rt_list_add(arena, outcomes, steps.at[i].outcome);
    return outcomes;
}

/* Taking a trace apart into fields, and writing them. */
#include "jobs/bisect/fields.h"

#include "core/array.h"
#include "core/dice.h"
#include "core/digest.h"

#include <stdlib.h>

#define VALUE_MASK (((uint64_t)1 << RT_FIELD_VALUE_BITS) - 1)

typedef struct {
    rt_arena *arena;
    RT_ARRAY(uint64_t) parts; /* as fields are, but a name may come many times */
} digester;

static uint64_t chain(uint64_t digest, uint64_t more)
{
    return rt_dice_mix(rt_dice_mix(digest + 1) ^ more);
}

static void add_part(digester *self, uint64_t name, uint64_t value)
{
    *RT_PUSH(self->arena, self->parts.at, self->parts.count) =
        (name & ~VALUE_MASK) | (value & VALUE_MASK);
}

/* The name goes on with the text, less its digits if `folds`. */
static uint64_t extend_name(uint64_t name, rt_str text, bool folds)
{
    for (size_t i = 0; i < text.len; i++)
        if (!folds || text.at[i] < '0' || text.at[i] > '9')
            name = name * 131 + (unsigned char)text.at[i];
    return chain(name, 0);
}

static bool is_number(rt_str key)
{
    while (key.len && key.at[key.len - 1] >= '0' && key.at[key.len - 1] <= '9')
        key.len--;
    return key.len == 0;
}

/* `place` is a digest of the step and of the path as it is. */
static void add_value(digester *self, uint64_t name, uint64_t place, const rt_value *value)
{
    if (value->type == RT_MAP && value->count) {
        for (size_t i = 0; i < value->count; i++) {
            rt_member member = value->members[i];
            add_value(self, extend_name(name, member.key, is_number(member.key)),
                      chain(place, rt_digest(member.key)), member.value);
        }
    } else if (value->type == RT_LIST && value->count) {
        for (size_t i = 0; i < value->count; i++)
            add_value(self, name, chain(place, i), value->items[i]);
    } else {
        uint64_t content = value->type == RT_INT ? (uint64_t)value->integer
                                                 : rt_digest(rt_value_json(self->arena, value));
        add_part(self, name, chain(place, content));
    }
}

static uint64_t chain_cuts(uint64_t digest, const rt_draw *draw)
{
    digest = chain(chain(digest, (uint64_t)draw->lo), (uint64_t)draw->hi);
    for (size_t i = 0; i < draw->cut_count; i++)
        digest = chain(digest, (uint64_t)draw->cuts[i]);
    return digest;
}

static void add_draw(digester *self, uint64_t name, uint64_t place, const rt_draw *draw)
{
    uint64_t value = chain(chain(place, rt_digest(draw->label)), draw->n);
    add_part(self, extend_name(name, draw->label, true),
             chain_cuts(chain(value, (uint64_t)draw->value), draw));
}

static int by_size(const void *a, const void *b)
{
    uint64_t one = *(const uint64_t *)a, other = *(const uint64_t *)b;
    return (one > other) - (one < other);
}

uint64_t rt_disregarded_cuts(const rt_compare_options *options, const rt_trace *trace)
{
    if (!options->ignored_draws.count || !trace->cuts.len || rt_trace_is_fault(trace))
        return 0;
    rt_arena arena = {0};
    RT_ARRAY(uint64_t) each = {0};
    rt_steps steps = rt_trace_steps(&arena, trace);
    RT_FOR_EACH (rt_step, step, steps)
        for (size_t i = 0; i < step->draw_count; i++) {
            const rt_draw *draw = &step->draws[i];
            if (draw->cuts && rt_compare_ignores_draw(options, draw->label))
                *RT_PUSH(&arena, each.at, each.count) =
                    chain_cuts(extend_name(0, draw->label, true), draw);
        }
    if (each.count)
        qsort(each.at, each.count, sizeof *each.at, by_size);
    uint64_t digest = 0;
    for (size_t i = 0; i < each.count; i++)
        digest += i == 0 || each.at[i] != each.at[i - 1] ? each.at[i] : 0;
    rt_arena_free(&arena);
    return digest;
}

static void add_trace(digester *self, const rt_compare_options *options, const rt_trace *trace)
{
    enum { STATUS, OUTCOME, DRAW, DISREGARDED_CUTS };
    add_part(self, chain(DISREGARDED_CUTS, 0), rt_disregarded_cuts(options, trace));
    add_part(self, STATUS, trace->status);
    rt_steps steps = rt_trace_is_fault(trace) ? (rt_steps){0} : rt_trace_steps(self->arena, trace);
    for (size_t i = 0; i < steps.count; i++) {
        rt_step step = rt_compare_view(self->arena, options, steps.at[i]);
        if (step.outcome)
            add_value(self, chain(OUTCOME, 0), i, step.outcome);
        for (size_t k = 0; k < step.draw_count; k++)
            add_draw(self, chain(DRAW, 0), i, &step.draws[k]);
    }
}

static rt_field_row *make_row(rt_arena *arena, const rt_compare_options *options,
                              const rt_trace *trace)
{
    digester self = {.arena = arena};
    if (trace) {
        add_trace(&self, options, trace);
        qsort(self.parts.at, self.parts.count, sizeof *self.parts.at, by_size);
    }
    rt_field_row *made =
        rt_arena_zeroed(arena, 1, sizeof *made + self.parts.count * sizeof *made->fields);
    RT_FOR_EACH (uint64_t, part, self.parts) {
        if (!made->count || rt_field_name(made->fields[made->count - 1]) != rt_field_name(*part))
            made->count++;
        uint64_t *field = &made->fields[made->count - 1];
        *field = (*part & ~VALUE_MASK) | ((*field + *part) & VALUE_MASK);
    }
    return made;
}

RT_MUST_USE static bool write_row(rt_field_writer *writer, const rt_field_row *it, rt_error *err)
{
    return rt_output_write(writer->output, (rt_str){(const char *)it, rt_field_row_size(it)}, err);
}

/* Writes empty rows for those that were left out and that the baseline has. */
RT_MUST_USE static bool skip_to(rt_field_writer *writer, size_t number, rt_error *err)
{
    for (; writer->baseline && writer->next < number; writer->next++)
        if (writer->baseline[writer->next] &&
            !write_row(writer, &(rt_field_row){.number = (uint32_t)writer->next}, err))
            return false;
    writer->next = number + 1;
    return true;
}

bool rt_field_writer_add(rt_field_writer *writer, size_t number, uint64_t fingerprint,
                         const rt_compare_options *options, const rt_trace *trace, rt_error *err)
{
    if (!skip_to(writer, number, err))
        return false;
    if (writer->baseline && writer->baseline[number] == fingerprint)
        return true;
    rt_arena_reset(&writer->scratch);
    rt_field_row *made = make_row(&writer->scratch, options, trace);
    made->number = (uint32_t)number;
    made->fingerprint = fingerprint;
    return write_row(writer, made, err);
}

bool rt_field_writer_finish(rt_field_writer *writer, rt_error *err)
{
    bool ok = skip_to(writer, writer->total, err) &&
              write_row(writer, &(rt_field_row){.number = RT_LAST_ROW}, err);
    if (ok) {
        ok = rt_output_finish(writer->output, err);
        writer->output = NULL;
    }
    rt_field_writer_discard(writer);
    return ok;
}

void rt_field_writer_discard(rt_field_writer *writer)
{
    rt_output_discard(writer->output);
    rt_arena_free(&writer->scratch);
    writer->output = NULL;
}

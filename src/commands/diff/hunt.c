/* The hunt for boundaries, where a sample all but never lands.
 *
 * A line is one scenario with one generated number set free. The look of a trace is all in it but
 * its numbers: flags, words, and the lengths of lists. Between two points of a line that look
 * different lies an edge, and halving closes in on it. Every point runs on both engines, so the two
 * sides of each edge are compared on the way. Many lines advance together, a point at a time. */
#include "commands/diff/comparison.h"
#include "commands/diff/knobs.h"

#include "core/dice.h"
#include "core/progress.h"

enum { LINES_AT_ONCE = 32, LINES_PER_SCENARIO = 16, EDGES_PER_LINE = 4, ANCHORS = 3 };
enum { PROBES_PER_LINE = ANCHORS + 64 }; /* enough to reach one edge in any range */

typedef struct {
    int64_t at;
    uint64_t look;
    bool is_on_trust; /* it differs, perhaps only by way of a declared draw */
} point;

typedef struct {
    rt_knobs *knobs;
    rt_knob *knob;
    point anchors[ANCHORS]; /* the ends of the range, and between them the scenario's own value */
    size_t anchors_seen;
    point spans[EDGES_PER_LINE][2]; /* each has an edge inside; the last is being halved */
    size_t span_count, spans_opened;
} line;

typedef struct {
    rt_comparison *comparison;
    rt_arena arena; /* for one wave of lines */
    line lines[LINES_AT_ONCE + LINES_PER_SCENARIO];
    size_t line_count;
    rt_buf text;
    bool timed_out;
} hunt;

/* Doubles are numbered in their order, so that one search serves them and integers. */
static int64_t position_of(const rt_knob *knob, const rt_value *number)
{
    if (knob->shape->kind == RT_GEN_INT)
        return number->integer;
    double real = rt_value_real(number);
    int64_t bits;
    memcpy(&bits, &real, sizeof bits);
    return bits < 0 ? INT64_MIN - bits : bits;
}

static void set_position(rt_knob *knob, int64_t position)
{
    int64_t bits = position < 0 ? INT64_MIN - position : position;
    double real;
    memcpy(&real, &bits, sizeof real);
    if (knob->shape->kind == RT_GEN_INT)
        knob->value.integer = position;
    else
        rt_knob_set_real(knob, real);
}

static uint64_t look_of_value(uint64_t look, const rt_value *value)
{
    if (!value || rt_value_is_number(value))
        return look;
    look = rt_dice_mix(look + value->type + 8 * (uint64_t)value->count +
                       (value->type == RT_BOOL && value->flag ? 8 : 0));
    if (value->type == RT_TEXT)
        return look ^ rt_dice_hash_label(rt_value_str(value));
    for (size_t i = 0; i < value->count; i++)
        look = value->type == RT_LIST
                   ? look_of_value(look, value->items[i])
                   : look_of_value(look ^ rt_dice_hash_label(value->members[i].key),
                                   value->members[i].value);
    return look;
}

static uint64_t look_of(rt_comparison *comparison, const rt_trace *trace)
{
    rt_steps steps;
    rt_arena *arena = &comparison->scratch;
    rt_steps_unpack(arena, trace, &steps);
    uint64_t look = trace->status;
    for (size_t i = 0; i < steps.count; i++)
        look = look_of_value(rt_dice_mix(look + 1),
                             rt_fields_keep(arena, steps.at[i].outcome,
                                            &comparison->request->compare_options.fields));
    return look;
}

static uint64_t width_of(const point span[2])
{
    return (uint64_t)span[1].at - (uint64_t)span[0].at;
}

/* False if the point repeats an item of a unique list. The scenario lasts until the next call. */
static bool write_point(hunt *self, line *l, int64_t position, rt_scenario *scenario)
{
    rt_value own = l->knob->value;
    set_position(l->knob, position);
    bool valid = rt_knobs_write(l->knobs, &self->text, scenario);
    l->knob->value = own;
    return valid;
}

static void note_edge(hunt *self, line *l, const point span[2])
{
    rt_comparison *comparison = self->comparison;
    comparison->edges++;
    for (int end = 0; end < 2; end++) {
        rt_scenario scenario;
        if (!span[end].is_on_trust || comparison->trusted_edge_count == RT_MOST_AUDITED ||
            comparison->trusted_edge_bytes >= RT_MOST_AUDITED_BYTES ||
            !write_point(self, l, span[end].at, &scenario))
            continue;
        comparison->trusted_edge_bytes += self->text.len;
        *RT_PUSH(comparison->arena, comparison->trusted_edges, comparison->trusted_edge_count) =
            rt_scenario_copy(comparison->arena, &scenario);
    }
}

static void open_span(hunt *self, line *l, point from, point to)
{
    const point span[2] = {from, to};
    if (from.look == to.look || from.at == to.at)
        return;
    if (width_of(span) == 1)
        note_edge(self, l, span);
    else
        memcpy(l->spans[l->span_count++], span, sizeof span);
}

static bool is_active(const line *l)
{
    return l->anchors_seen < ANCHORS || l->span_count > 0;
}

static int64_t next_position(const line *l)
{
    if (l->anchors_seen < ANCHORS)
        return l->anchors[l->anchors_seen].at;
    const point *span = l->spans[l->span_count - 1];
    return (int64_t)((uint64_t)span[0].at + width_of(span) / 2);
}

static void take_point(hunt *self, line *l, uint64_t look, bool is_on_trust)
{
    point seen = {next_position(l), look, is_on_trust};
    if (l->anchors_seen < ANCHORS) {
        l->anchors[l->anchors_seen++] = seen;
        if (l->anchors_seen > 1)
            open_span(self, l, l->anchors[l->anchors_seen - 2], seen);
        l->spans_opened = l->span_count;
        return;
    }
    l->span_count--;
    point from = l->spans[l->span_count][0], to = l->spans[l->span_count][1];
    bool splits = from.look != look && to.look != look;
    open_span(self, l, from, seen);
    if (!splits || l->spans_opened++ < EDGES_PER_LINE)
        open_span(self, l, seen, to);
}

static bool submit_point(hunt *self, line *l)
{
    rt_scenario scenario;
    bool valid = write_point(self, l, next_position(l), &scenario);
    if (valid)
        rt_comparison_submit(self->comparison, &scenario);
    return valid;
}

static bool receive_point(hunt *self, line *l, rt_error *err)
{
    rt_comparison *comparison = self->comparison;
    const rt_trace *traces[2];
    rt_difference difference;
    if (!rt_comparison_receive(comparison, traces, err))
        return false;
    comparison->probes++;
    bool is_declared =
        rt_comparison_judge(comparison, traces[RT_BEFORE], traces[RT_AFTER], true, &difference);
    if (difference.kind) {
        rt_groups_add(&comparison->groups, &comparison->scratch, &difference, traces[RT_BEFORE],
                      traces[RT_AFTER], true);
        comparison->differing_probes++;
    }
    self->timed_out |= difference.kind == RT_TIMEOUT;
    take_point(self, l,
               look_of(comparison, traces[RT_BEFORE]) + 3 * look_of(comparison, traces[RT_AFTER]),
               is_declared && comparison->is_on_trust);
    return true;
}

static bool run_wave(hunt *self, int64_t budget, rt_error *err)
{
    for (size_t sent = 1; sent > 0;) {
        line *waiting[RT_COUNT(self->lines)];
        sent = 0;
        for (size_t i = 0; i < self->line_count && !self->timed_out; i++) {
            line *l = &self->lines[i];
            if (!is_active(l) || self->comparison->probes + (int64_t)sent >= budget)
                continue;
            if (submit_point(self, l))
                waiting[sent++] = l;
            else /* the point repeats an item of a unique list, so the line ends here */
                *l = (line){.anchors_seen = ANCHORS};
        }
        for (size_t i = 0; i < sent; i++)
            if (!receive_point(self, waiting[i], err))
                return false;
        rt_progress("hunting", self->comparison->probes, budget);
    }
    self->line_count = 0;
    rt_arena_reset(&self->arena);
    return true;
}

/* Adds a line for each of the scenario's numbers, or for a run of them if it has very many. */
static bool add_lines(hunt *self, const rt_entry *entry, int64_t number, rt_error *err)
{
    rt_scenario scenario;
    if (!rt_source_get(self->comparison->request->source, number, &scenario, err))
        return false;
    rt_knobs *knobs = rt_knobs_of(&self->arena, &scenario, entry);
    rt_knob_list numbers = rt_knobs_numbers(&self->arena, knobs);
    for (size_t i = 0; i < RT_MIN(numbers.count, LINES_PER_SCENARIO); i++) {
        rt_knob *knob = numbers.at[(scenario.seed % numbers.count + i) % numbers.count];
        self->lines[self->line_count++] =
            (line){knobs, knob,
                   .anchors = {{.at = position_of(knob, knob->shape->lo)},
                               {.at = position_of(knob, &knob->value)},
                               {.at = position_of(knob, knob->shape->hi)}}};
    }
    return true;
}

static bool has_range(const rt_template *shape)
{
    for (size_t i = 0; i < shape->part_count; i++)
        if (has_range(shape->parts[i].shape))
            return true;
    return shape->kind == RT_GEN_INT || shape->kind == RT_GEN_FLOAT;
}

/* The entry's scenario for this turn, or -1. A large prime stride spreads turns over any sweep. */
static int64_t choose_scenario(const rt_comparison *comparison, const rt_entry *entry, int64_t turn)
{
    rt_shard shard = comparison->request->shard;
    int64_t before = rt_shard_size(shard, entry->first),
            own = rt_shard_size(shard, entry->first + entry->count) - before;
    if (turn >= own || !(has_range(entry->given) || has_range(entry->steps)) ||
        !rt_words_have(comparison->rules, entry->rule))
        return -1;
    return rt_shard_first(shard) + (before + turn * 2147483647 % own) * rt_shard_stride(shard);
}

/* A wave has no more lines than the rest of the budget can follow to their edges. */
static bool is_wave_full(const hunt *self, int64_t budget)
{
    int64_t affordable = (budget - self->comparison->probes) / PROBES_PER_LINE;
    return (int64_t)self->line_count >= RT_MIN(affordable, LINES_AT_ONCE);
}

bool rt_comparison_hunt(rt_comparison *comparison, int64_t budget, rt_error *err)
{
    const rt_corpus *corpus = comparison->request->source->corpus;
    hunt self = {.comparison = comparison};
    bool ok = true, more = true;
    for (int64_t turn = 0; ok && more && turn < budget; turn++) {
        more = false;
        for (size_t i = 0;
             ok && i < corpus->entry_count && comparison->probes < budget && !self.timed_out; i++) {
            int64_t number = choose_scenario(comparison, &corpus->entries[i], turn);
            more |= number >= 0;
            ok = (number < 0 || add_lines(&self, &corpus->entries[i], number, err)) &&
                 (!is_wave_full(&self, budget) || run_wave(&self, budget, err));
        }
    }
    ok = ok && run_wave(&self, budget, err);
    rt_arena_free(&self.arena);
    rt_buf_free(&self.text);
    return ok;
}

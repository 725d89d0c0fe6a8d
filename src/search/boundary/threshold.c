/* Once two points are known to part at some step, the probes between them stop soon after it. */
#include "search/boundary/threshold.h"

#include "core/dice.h"
#include "model/steps.h"

static int64_t position_of(const rt_input_node *node, const rt_value *number)
{
    if (node->kind == RT_INPUT_INT)
        return number->integer;
    double real = rt_value_real(number);
    int64_t bits;
    memcpy(&bits, &real, sizeof bits);
    return bits < 0 ? INT64_MIN - bits : bits;
}

rt_threshold_search rt_threshold_begin(const rt_input_tree *tree, size_t node, size_t steps)
{
    const rt_input_node *number = &tree->nodes[node];
    return (rt_threshold_search){node, steps,
                                 .anchors = {{.at = position_of(number, number->shape->lo)},
                                             {.at = position_of(number, &number->value)},
                                             {.at = position_of(number, number->shape->hi)}}};
}

void rt_threshold_place(const rt_threshold_search *search, int64_t at, rt_input_tree *draft)
{
    rt_input_node *node = &draft->nodes[search->node];
    if (node->kind == RT_INPUT_INT) {
        node->value.integer = at;
        return;
    }
    int64_t bits = at < 0 ? INT64_MIN - at : at;
    double real;
    memcpy(&real, &bits, sizeof real);
    rt_input_set_real(node, real);
}

static uint64_t add_to_signature(uint64_t digest, const rt_value *value)
{
    if (!value || rt_value_is_number(value))
        return digest;
    digest = rt_dice_mix(digest + value->type + 8 * (uint64_t)value->count +
                         (value->type == RT_BOOL && value->flag ? 8 : 0));
    if (value->type == RT_TEXT)
        return digest ^ rt_dice_hash_label(rt_value_str(value));
    for (size_t i = 0; i < value->count; i++)
        digest = value->type == RT_LIST
                     ? add_to_signature(digest, value->items[i])
                     : add_to_signature(digest ^ rt_dice_hash_label(value->members[i].key),
                                        value->members[i].value);
    return digest;
}

rt_probed_value rt_point_of(rt_arena *arena, const rt_trace *const traces[2],
                            const rt_field_filter *fields)
{
    size_t count = traces[traces[0] ? 0 : 1]->scenario.step_count;
    uint64_t *signature = RT_NEW(arena, uint64_t, count);
    rt_probed_value point = {.signature = signature};
    rt_arena scratch = {0};
    for (size_t side = 0; side < 2; side++) {
        if (!traces[side])
            continue;
        rt_steps steps = rt_trace_steps(&scratch, traces[side]);
        point.is_fault |= rt_trace_is_fault(traces[side]);
        for (size_t i = 0; i < count; i++) {
            const rt_value *outcome =
                rt_fields_keep(&scratch, rt_steps_at(steps, i).outcome, fields);
            uint64_t digest = rt_dice_mix(signature[i] + 1);
            signature[i] =
                outcome ? add_to_signature(digest, outcome) : digest + traces[side]->status;
        }
    }
    rt_arena_free(&scratch);
    return point;
}

static uint64_t width_of(const rt_span *span)
{
    return (uint64_t)span->ends[1].at - (uint64_t)span->ends[0].at;
}

/* The first step in which the ends differ, or `steps` if there is none. */
static size_t parting_step(const rt_span *span)
{
    size_t step = 0;
    while (step < span->steps && span->ends[0].signature[step] == span->ends[1].signature[step])
        step++;
    return step;
}

/* Returns whether the span is an edge. */
static bool open_span(rt_threshold_search *search, rt_span *span)
{
    size_t step = parting_step(span);
    if (step == span->steps || width_of(span) == 0)
        return false;
    if (!span->ends[0].is_fault && !span->ends[1].is_fault) /* a fault differs in every step */
        span->steps = RT_MIN(span->steps, step + 1 + RT_PROBE_LOOKAHEAD);
    if (width_of(span) > 1)
        search->spans[search->span_count++] = *span;
    return width_of(span) == 1;
}

int64_t rt_threshold_next(const rt_threshold_search *search, size_t *steps)
{
    *steps = search->steps;
    if (search->anchors_seen < RT_THRESHOLD_ANCHORS)
        return search->anchors[search->anchors_seen].at;
    const rt_span *span = &search->spans[search->span_count - 1];
    *steps = span->steps;
    return (int64_t)((uint64_t)span->ends[0].at + width_of(span) / 2);
}

size_t rt_threshold_take(rt_threshold_search *search, rt_probed_value point, rt_span edges[2])
{
    size_t steps, count = 0;
    point.at = rt_threshold_next(search, &steps);
    if (search->anchors_seen < RT_THRESHOLD_ANCHORS) {
        search->anchors[search->anchors_seen++] = point;
        if (search->anchors_seen > 1) {
            edges[0] = (rt_span){{search->anchors[search->anchors_seen - 2], point}, steps};
            count = open_span(search, edges);
        }
        search->spans_opened = search->span_count;
        return count;
    }
    rt_span whole = search->spans[--search->span_count];
    rt_span halves[2] = {{{whole.ends[0], point}, steps}, {{point, whole.ends[1]}, steps}};
    bool has_two_edges = parting_step(&halves[0]) < steps && parting_step(&halves[1]) < steps;
    size_t followed = has_two_edges && search->spans_opened++ >= RT_THRESHOLD_EDGES ? 1 : 2;
    for (size_t i = 0; i < followed; i++)
        if (open_span(search, &halves[i]))
            edges[count++] = halves[i];
    return count;
}

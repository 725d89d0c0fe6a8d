/* Values are only ever compared, so a call keeps their digests. Messages read the text again. */
#include "model/pool_calls.h"

#include "core/dice.h"
#include "core/digest.h"
#include "core/json_scan.h"
#include "core/lookup.h"

enum { SHOWN_BYTES = 200 };

static const uint32_t NO_CALL = UINT32_MAX;

typedef struct {
    rt_json *json;
    rt_buf *scratch;
    rt_pool_calls calls;
    uint32_t open;       /* the innermost call. While one is open, its `after` is the next outer */
    int64_t step, draws; /* of the last mark */
} reader;

/* Of the next item of a mark, or 0 if it has none. A function may go through a map in the order of
 * its keys, so arguments count as they are spelt. Results are merged whatever that order is. */
static uint64_t read_digest(reader *self, bool is_as_spelt, bool *is_text)
{
    rt_json *json = self->json;
    if (!rt_json_next_item(json))
        return 0;
    *is_text = rt_json_peek(json) == '"';
    const char *start = json->at;
    const rt_str canonical = rt_json_canonical(json, self->scratch);
    return rt_digest(is_as_spelt ? (rt_str){start, (size_t)(json->at - start)} : canonical) | 1;
}

static rt_pool_call *end_call(reader *self, uint32_t end)
{
    rt_pool_call *call = &self->calls.at[self->open];
    self->open = call->after;
    call->after = (uint32_t)self->calls.count;
    call->end = end;
    return call;
}

static void read_mark(reader *self)
{
    rt_json *json = self->json;
    size_t place = (size_t)(json->at - self->calls.text.at);
    rt_json_open(json, '[');
    int64_t step = rt_json_next_item(json) ? rt_json_int(json) : -1;
    int64_t draws = rt_json_next_item(json) ? rt_json_int(json) : -1;
    bool is_name = false;
    uint64_t first = read_digest(self, false, &is_name);
    uint64_t arguments = first ? read_digest(self, true, &(bool){0}) : 0;
    if (json->problem || (uint64_t)(step | draws) >= UINT32_MAX ||
        (arguments && (!is_name || rt_json_next_item(json)))) {
        rt_json_fail(json, "a mark of a pool must be [step, draws, name, arguments], "
                           "[step, draws, result] or [step, draws]");
    } else if (step < self->step || (step == self->step && draws < self->draws)) {
        rt_json_fail(json, "the marks of pools must be in the order that they happened");
    } else if (self->open != NO_CALL && step != self->step) {
        rt_json_fail(json, "a pool must end in the step where it starts");
    } else if (arguments) {
        uint64_t key = rt_dice_mix(first) + arguments;
        *RT_PUSH(json->arena, self->calls.at, self->calls.count) =
            (rt_pool_call){(uint32_t)step, (uint32_t)draws, .after = self->open,
                           .name = first,  .key = key,      .marks = {place}};
        self->open = (uint32_t)self->calls.count - 1;
    } else if (self->open == NO_CALL) {
        rt_json_fail(json, "a pool ends that has not started");
    } else {
        rt_pool_call *call = end_call(self, (uint32_t)draws);
        call->result = first;
        call->marks[1] = first ? place : 0;
    }
    self->step = step;
    self->draws = draws;
}

rt_pool_calls rt_pool_calls_read(rt_json *json, rt_buf *scratch)
{
    reader self = {json, scratch, .calls.text.at = json->at, .open = NO_CALL};
    rt_json_open(json, '[');
    while (rt_json_next_item(json))
        read_mark(&self);
    while (self.open != NO_CALL)
        end_call(&self, UINT32_MAX);
    self.calls.text.len = (size_t)(json->at - self.calls.text.at);
    return self.calls;
}

rt_pool_calls rt_pool_calls_copy(rt_arena *arena, rt_pool_calls calls)
{
    size_t bytes = calls.count * sizeof *calls.at;
    if (calls.count == 0)
        return (rt_pool_calls){0};
    return (rt_pool_calls){memcpy(rt_arena_take(arena, bytes), calls.at, bytes), calls.count,
                           rt_str_copy(arena, calls.text)};
}

static const rt_value *const *mark_at(rt_arena *arena, const rt_pool_calls *calls, size_t place)
{
    rt_json json = rt_json_reader(arena, (rt_str){calls->text.at + place, calls->text.len - place});
    return rt_json_value(&json)->items;
}

rt_str rt_pool_call_name(rt_arena *arena, const rt_pool_calls *calls, size_t index)
{
    return rt_str_copy(arena, rt_value_str(mark_at(arena, calls, calls->at[index].marks[0])[2]));
}

const char *rt_pool_call_text(rt_arena *arena, const rt_pool_calls *calls, size_t index)
{
    const rt_value *const *mark = mark_at(arena, calls, calls->at[index].marks[0]);
    rt_str arguments = rt_value_json(arena, mark[3]);
    if (mark[3]->type == RT_LIST)
        arguments = (rt_str){arguments.at + 1, arguments.len - 2};
    arguments.len =
        rt_utf8_valid_length((rt_str){arguments.at, RT_MIN(arguments.len, SHOWN_BYTES)});
    return rt_format(arena, "%.*s(%.*s)", RT_FMT(rt_value_str(mark[2])), RT_FMT(arguments));
}

const char *rt_pool_result_text(rt_arena *arena, const rt_pool_calls *calls, size_t index)
{
    size_t place = calls->at[index].marks[1];
    return place ? rt_format(arena, "%.*s", SHOWN_BYTES,
                             rt_value_json(arena, mark_at(arena, calls, place)[2]).at)
                 : "no result";
}

/* Moves are any values, so they are compared as canonical text. With its quotes dropped, the text
 * "5" is then spelt as the number 5, and "[2, 9]" as the list. */
#include "model/refusal.h"

#include "core/choice.h"
#include "core/nearest.h"
#include "model/moves.h"

#include <math.h>

enum { NEAREST_OPTIONS = 3, OPTION_BYTES = 160 };

static bool is_space_or_quote(uint32_t code)
{
    return (code && code < 0x80 && strchr(" \"'`", (int)code)) || code == 0xa0 || code == 0xab ||
           code == 0xb4 || code == 0xbb || (code >= 0x2000 && code <= 0x200b) ||
           (code >= 0x2018 && code <= 0x201f) || code == 0x202f || code == 0x3000;
}

/* For the capitals of ASCII, Latin-1, Greek and Cyrillic, which all lie 32 before their letters. */
static uint32_t lower_case(uint32_t code)
{
    bool is_capital = (code >= 'A' && code <= 'Z') || (code >= 0xc0 && code <= 0xde) ||
                      (code >= 0x391 && code <= 0x3ab) || (code >= 0x410 && code <= 0x42f);
    return is_capital ? code + 32 : code;
}

/* Its text without spaces and quotes. */
static rt_str bare_spelling(rt_arena *arena, const rt_value *move, bool in_lower_case)
{
    rt_str rest = rt_value_json(arena, move);
    char *bare = (char *)rest.at; /* it is written behind what is still to be read */
    size_t len = 0;
    for (size_t used; rest.len; rest = (rt_str){rest.at + used, rest.len - used}) {
        uint32_t code = 0;
        used = RT_MAX(rt_utf8_decode(rest, &code), 1);
        if (code == '\\')
            code = strchr("\"tnr", rest.at[used++]) ? ' ' : code;
        if (!is_space_or_quote(code))
            len += rt_utf8_encode(in_lower_case ? lower_case(code) : code, bare + len);
    }
    return (rt_str){bare, len};
}

static const rt_value *find_alike(rt_arena *arena, const rt_refusal *refusal, bool in_lower_case)
{
    rt_str named = bare_spelling(arena, refusal->move, in_lower_case);
    RT_EACH (option, refusal->options)
        if (rt_str_equal(named, bare_spelling(arena, option, in_lower_case)))
            return option;
    return NULL;
}

rt_refusal rt_refusal_among(rt_arena *arena, const rt_value *move, const rt_value *options)
{
    rt_refusal refusal = {.move = move, .options = options};
    refusal.but_for_case = find_alike(arena, &refusal, true);
    refusal.but_for_spaces = refusal.but_for_case ? find_alike(arena, &refusal, false) : NULL;
    return refusal;
}

rt_refusal rt_refusal_of(rt_arena *arena, const rt_trace *trace)
{
    rt_steps steps = trace->status == RT_REJECTED ? rt_trace_steps(arena, trace) : (rt_steps){0};
    size_t at = rt_steps_finished(steps);
    rt_step step = rt_steps_at(steps, at);
    const rt_value *input =
        step.options ? rt_item(rt_json_parse(arena, trace->scenario.steps), at) : NULL;
    for (size_t i = 0; input && i < step.options->count; i++) {
        rt_member offer = step.options->members[i];
        const rt_value *move = rt_map_get(input, offer.key);
        if (!move || !offer.value->count || rt_choice_find(offer.value, move) < offer.value->count)
            continue;
        rt_refusal refusal = rt_refusal_among(arena, move, offer.value);
        refusal.step = at;
        refusal.name = offer.key;
        return refusal;
    }
    return (rt_refusal){0};
}

static double distance_to(rt_arena *arena, const rt_refusal *refusal, const rt_value *option)
{
    if (option == refusal->but_for_spaces || option == refusal->but_for_case)
        return option == refusal->but_for_spaces ? -2 : -1;
    if (rt_value_is_number(refusal->move) && rt_value_is_number(option))
        return fabs(rt_value_real(refusal->move) - rt_value_real(option));
    rt_str a = bare_spelling(arena, refusal->move, true), b = bare_spelling(arena, option, true);
    size_t shared = 0; /* only the starts of long texts are compared */
    while (shared < RT_MIN(a.len, b.len) && a.at[shared] == b.at[shared])
        shared++;
    rt_nearest nearest = {.wrong = {a.at + shared, a.len - shared}};
    rt_nearest_offer(&nearest, (rt_str){b.at + shared, b.len - shared});
    return (double)nearest.distance;
}

const char *rt_refusal_nearest(rt_arena *arena, const rt_refusal *refusal)
{
    const rt_value *nearest[NEAREST_OPTIONS + 1];
    double distances[NEAREST_OPTIONS + 1];
    rt_value list = {.type = RT_LIST, .items = nearest};
    rt_arena scratch = {0};
    RT_EACH (option, refusal->options) {
        double distance = distance_to(&scratch, refusal, option);
        size_t at = list.count;
        for (; at > 0 && distance < distances[at - 1]; at--) {
            nearest[at] = nearest[at - 1];
            distances[at] = distances[at - 1];
        }
        nearest[at] = option;
        distances[at] = distance;
        list.count += list.count < NEAREST_OPTIONS;
        rt_arena_reset(&scratch);
    }
    rt_arena_free(&scratch);
    return rt_format(arena, "the nearest option%s %s", list.count == 1 ? " is" : "s are",
                     rt_options_describe(arena, &list, OPTION_BYTES));
}

rt_str rt_trace_explained_message(rt_arena *arena, const rt_trace *trace)
{
    rt_arena scratch = {0};
    rt_buf text = {0};
    rt_str rest = trace->message;
    const rt_refusal refusal = rt_refusal_of(&scratch, trace);
    if (refusal.move) {
        rt_buf_add(&text, rt_str_take_line(&rest));
        rt_buf_printf(&text, "; %s%s", rt_refusal_nearest(&scratch, &refusal),
                      rest.len ? "\n" : "");
    }
    rt_buf_add(&text, rest);
    rt_arena_free(&scratch);
    return rt_buf_finish(&text, arena);
}

/* A plain word stands bare, and any other value is shown as it would be typed. */
#include "wording/input.h"

#include "core/json.h"
#include "wording/contrast.h"

enum { VALUE_BYTES = 60 };

/* Text that starts with a letter, and is no word of JSON, cannot be taken for anything else. */
static const char *move_text(rt_arena *arena, const rt_value *move)
{
    rt_str text = rt_value_str(move);
    bool is_plain = text.len && text.len <= VALUE_BYTES && rt_is_ascii_letter(text.at[0]) &&
                    !rt_json_parse(arena, text);
    return is_plain ? rt_reveal(arena, text) : rt_reveal_value(arena, move, VALUE_BYTES);
}

const char *rt_step_input_text(rt_arena *arena, const rt_value *input)
{
    rt_words fields = {0};
    for (size_t i = 0; rt_value_is(input, RT_MAP) && i < input->count; i++)
        rt_words_add(arena, &fields,
                     rt_format(arena, "%s: %s", rt_reveal(arena, input->members[i].key),
                               move_text(arena, input->members[i].value)));
    return rt_words_join(arena, fields, "   ");
}

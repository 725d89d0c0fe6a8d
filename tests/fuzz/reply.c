/* Each of the first two lines is tried as a greeting and as a reply. Replies that are accepted must
 * unpack and pack to the same text, and are then compared with each other. */
#include "fuzz.h"

#include "engine/protocol.h"
#include "model/compare.h"
#include "wording/difference.h"

static bool read_reply(rt_arena *arena, rt_str line, bool own_dice, rt_trace *trace)
{
    rt_reply_reader reader = {.own_dice = own_dice};
    rt_greeting greeting;
    rt_greeting_read(arena, line, &greeting);
    *trace = (rt_trace){.scenario = {.step_count = 2, .forced = RT_STR("[[0,\"hit\",0,1]]")}};
    bool accepted = !rt_reply_read(&reader, line, 1, trace, arena);
    if (accepted) {
        rt_steps steps;
        rt_trace again;
        bool unpacked = rt_steps_unpack(arena, trace, &steps);
        rt_steps_pack(steps, &again, arena, &reader.text);
        assert(unpacked && rt_str_equal(again.played, trace->played) &&
               rt_str_equal(again.cuts, trace->cuts));
    }
    rt_reply_reader_free(&reader);
    return accepted;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    rt_arena arena = {0};
    rt_str rest = fuzz_text(data, size), first = rt_str_take_line(&rest),
           second = rt_str_take_line(&rest);
    rt_trace old, new;
    read_reply(&arena, first, false, &old);
    if (read_reply(&arena, first, true, &old) && read_reply(&arena, second, true, &new)) {
        rt_difference difference;
        rt_compare(&arena, &(rt_compare_options){0}, &old, &new, &difference);
        assert((difference.kind == RT_SAME) ==
               (rt_trace_same(&old, &new) && !rt_trace_is_fault(&old)));
        if (difference.kind)
            rt_difference_describe(&arena, &difference);
    }
    rt_arena_free(&arena);
    return 0;
}

#include "search/pins.h"

#include "core/dice.h"
#include "core/digest.h"
#include "os/files.h"

typedef struct {
    fpos_t place;
    size_t len;
    rt_choosing choosing;
} pin;

RT_MUST_USE static bool fail(rt_error *err)
{
    return rt_error_set(err, RT_ERROR_SYSTEM, "cannot keep the bots' moves in a temporary file");
}

bool rt_pins_keep(rt_pins *pins, const rt_scenario *scenario, rt_error *err)
{
    uint64_t number = (uint64_t)scenario->number;
    pins->by_number.arena = &pins->arena;
    pin *it = RT_NEW(&pins->arena, pin, 1);
    *it = (pin){.len = scenario->preferred.len, .choosing = scenario->choosing};
    rt_table_put(&pins->by_number, rt_key_of(&number))->value = it;
    if (it->len == 0)
        return true;
    pins->digest = rt_dice_mix(pins->digest + number) + rt_digest(scenario->preferred);
    if (!pins->file && !(pins->file = rt_file_temporary(err)))
        return false;
    return (fseek(pins->file, 0, SEEK_END) == 0 && fgetpos(pins->file, &it->place) == 0 &&
            fwrite(scenario->preferred.at, it->len, 1, pins->file) == 1) ||
           fail(err);
}

bool rt_pins_add(rt_pins *pins, const rt_trace *trace, rt_error *err)
{
    return pins->is_complete || !(rt_trace_had_bots(trace) || rt_trace_is_open_fault(trace)) ||
           rt_pins_keep(pins, &trace->scenario, err);
}

bool rt_pins_apply(rt_pins *pins, rt_scenario *scenario, rt_error *err)
{
    uint64_t number = (uint64_t)scenario->number;
    if (!pins->is_complete || scenario->choosing != RT_AS_RULE_SAYS)
        return true;
    const pin *it = rt_table_get(&pins->by_number, rt_key_of(&number));
    scenario->choosing = it ? it->choosing : RT_EVENLY;
    if (!it || it->len == 0)
        return true;
    pins->text.len = 0;
    scenario->preferred = (rt_str){rt_buf_room(&pins->text, it->len), it->len};
    return (fsetpos(pins->file, &it->place) == 0 &&
            fread(pins->text.at, it->len, 1, pins->file) == 1) ||
           fail(err);
}

void rt_pins_free(rt_pins *pins)
{
    if (pins->file)
        fclose(pins->file);
    rt_arena_free(&pins->arena);
    rt_buf_free(&pins->text);
    *pins = (rt_pins){0};
}

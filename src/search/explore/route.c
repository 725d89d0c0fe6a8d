/* A node is found by its parent's address and its own text. The table's copy of that key is also
 * where the text lives. */
#include "search/explore/route.h"

#include "core/number.h"
#include "model/moves.h"

enum { BYTES_FOR_A_NODE = 128 }; /* with its share of the table */

static void begin_key(rt_routes *routes, const rt_route *parent)
{
    uintptr_t address = (uintptr_t)parent;
    routes->key.len = 0;
    rt_buf_add(&routes->key, (rt_str){(const char *)&address, sizeof address});
    rt_buf_putc(&routes->key, '[');
}

static const rt_route *node_for_key(rt_routes *routes, const rt_route *parent)
{
    rt_buf_putc(&routes->key, ']');
    rt_table_entry *entry = rt_table_put(&routes->nodes, rt_buf_str(&routes->key));
    if (!entry->value) {
        rt_route *node = entry->value = RT_NEW(routes->nodes.arena, rt_route, 1);
        *node = (rt_route){parent,
                           parent ? parent->length + 1 : 0,
                           {entry->key.at + sizeof(uintptr_t), entry->key.len - sizeof(uintptr_t)}};
        routes->bytes += entry->key.len + BYTES_FOR_A_NODE;
    }
    return entry->value;
}

const rt_route *rt_route_start(rt_routes *routes, const rt_scenario *scenario)
{
    begin_key(routes, NULL);
    rt_buf_add(&routes->key, scenario->given);
    rt_buf_putc(&routes->key, ',');
    rt_number_write_int(&routes->key, (int64_t)scenario->seed);
    return node_for_key(routes, NULL);
}

const rt_route *rt_route_extend(rt_routes *routes, const rt_route *route, const rt_value *input,
                                const rt_step *step)
{
    rt_buf *key = &routes->key;
    begin_key(routes, route);
    rt_json_write(key, input);
    rt_buf_putc(key, ',');
    rt_json_write(key, step->choices ? step->choices : &(rt_value){.type = RT_NULL});
    rt_buf_puts(key, ",[");
    for (size_t i = 0; i < step->draw_count; i++)
        rt_forced_write(
            key, (rt_forced){0, step->draws[i].n, step->draws[i].label, step->draws[i].value});
    rt_buf_putc(key, ']');
    return node_for_key(routes, route);
}

rt_plan rt_plan_of(rt_arena *arena, const rt_route *route)
{
    rt_plan plan = {.arena = arena};
    for (size_t i = 0; i < route->length; i++)
        RT_APPEND(arena, plan.steps);
    for (size_t i = plan.steps.count; i-- > 0; route = route->parent) {
        const rt_value *const *parts = rt_json_parse(arena, route->text)->items;
        rt_planned_step *step = &plan.steps.at[i];
        step->input = parts[0];
        step->choices = parts[1]->type == RT_MAP ? (rt_value *)parts[1] : NULL;
        RT_EACH (draw, parts[2])
            *RT_PUSH(arena, step->draws.at, step->draws.count) =
                (rt_forced){0, (uint32_t)draw->items[2]->integer, rt_value_str(draw->items[1]),
                            draw->items[3]->integer};
    }
    const rt_value *start = rt_json_parse(arena, route->text);
    plan.given = start->items[0];
    plan.seed = (uint64_t)start->items[1]->integer;
    return plan;
}

void rt_plan_prefer(rt_plan *plan, size_t step, rt_str name, const rt_value *value)
{
    rt_value **choices = &plan->steps.at[step].choices;
    *choices = *choices ? *choices : rt_value_new(plan->arena, RT_MAP);
    rt_map_put(plan->arena, *choices, name, value);
}

void rt_plan_force(rt_plan *plan, size_t step, rt_forced draw)
{
    rt_planned_step *planned = &plan->steps.at[step];
    size_t at = 0;
    while (at < planned->draws.count && !(planned->draws.at[at].n == draw.n &&
                                          rt_str_equal(planned->draws.at[at].label, draw.label)))
        at++;
    if (at == planned->draws.count)
        RT_APPEND(plan->arena, planned->draws);
    planned->draws.at[at] = draw;
}

void rt_plan_write(const rt_plan *plan, bool forces_dice, rt_scenario *scenario)
{
    rt_value *inputs = rt_value_new(plan->arena, RT_LIST);
    rt_buf forced = {0}, preferred = {0};
    for (uint32_t at = 0; at < plan->steps.count; at++) {
        const rt_planned_step *step = &plan->steps.at[at];
        rt_list_add(plan->arena, inputs, step->input);
        for (size_t i = 0; step->choices && i < step->choices->count; i++)
            rt_preferred_write(&preferred, at, step->choices->members[i].key,
                               step->choices->members[i].value);
        for (size_t i = 0; forces_dice && i < step->draws.count; i++) {
            const rt_forced *draw = &step->draws.at[i];
            rt_buf_puts(&forced, forced.len ? "" : "[");
            rt_forced_write(&forced, (rt_forced){at, draw->n, draw->label, draw->value});
        }
    }
    rt_buf_puts(&forced, forced.len ? "]" : "");
    rt_scenario_set_input(scenario, plan->arena, plan->given, inputs);
    scenario->seed = plan->seed;
    scenario->forced = rt_buf_finish(&forced, plan->arena);
    scenario->preferred = rt_buf_finish(&preferred, plan->arena);
}

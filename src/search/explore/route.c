/* A node is found by its parent's address and its own text. The table's copy of that key is also
 * where the text lives. */
#include "search/explore/route.h"

#include "core/number.h"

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
    for (const rt_draw *draw = step->draws; draw && draw < step->draws + step->draw_count; draw++) {
        rt_buf_putc(key, ',');
        rt_json_write_text(key, draw->label);
        rt_buf_putc(key, ',');
        rt_number_write_int(key, draw->n);
        rt_buf_putc(key, ',');
        rt_number_write_int(key, draw->value);
    }
    return node_for_key(routes, route);
}

rt_script rt_route_script(rt_arena *arena, const rt_route *route, bool forces_dice)
{
    rt_script script = {.arena = arena};
    while (script.steps.count < route->length)
        rt_script_add_step(&script, NULL);
    for (size_t at = script.steps.count; at-- > 0; route = route->parent) {
        const rt_value *step = rt_json_parse(arena, route->text), *const *parts = step->items;
        script.steps.at[at].input = parts[0];
        script.steps.at[at].moves = parts[1]->type == RT_MAP ? parts[1] : NULL;
        for (size_t i = 2; i < step->count && forces_dice; i += 3)
            rt_script_add_die(&script, at,
                              (rt_script_die){rt_value_str(parts[i]),
                                              (uint32_t)parts[i + 1]->integer,
                                              parts[i + 2]->integer});
    }
    const rt_value *start = rt_json_parse(arena, route->text);
    script.start.given = rt_value_json(arena, start->items[0]);
    script.start.seed = (uint64_t)start->items[1]->integer;
    return script;
}

/* The tree is made by walking a value beside the template that yielded it. Where the template had a
 * choice, we take the first alternative that could have yielded the value. */
#include "commands/diff/knobs.h"

static bool is_choice(const rt_template *shape)
{
    return shape && (shape->kind == RT_GEN_ONE_OF || shape->kind == RT_GEN_EACH);
}

static const rt_value *part_of(const rt_value *value, size_t index)
{
    return value->type == RT_MAP ? value->members[index].value : value->items[index];
}

static const rt_template *shape_of_part(const rt_template *shape, size_t index)
{
    return !shape || shape->kind == RT_FIXED
               ? NULL
               : shape->parts[shape->kind == RT_GEN_LIST ? 0 : index].shape;
}

static bool is_between(const rt_template *shape, const rt_value *number)
{
    return rt_value_compare_numbers(shape->lo, number) <= 0 &&
           rt_value_compare_numbers(number, shape->hi) <= 0;
}

static bool admits(const rt_template *shape, const rt_value *value)
{
    switch (shape->kind) {
    case RT_FIXED:
        return rt_value_equal(shape->value, value);
    case RT_GEN_BOOL:
        return value->type == RT_BOOL;
    case RT_GEN_INT:
    case RT_GEN_FLOAT:
        return (value->type == RT_INT || (value->type == RT_REAL && shape->kind == RT_GEN_FLOAT)) &&
               is_between(shape, value);
    case RT_GEN_ONE_OF:
    case RT_GEN_EACH:
        for (size_t i = 0; i < shape->part_count; i++)
            if (admits(shape->parts[i].shape, value))
                return true;
        return false;
    default:
        break;
    }
    if (value->type != (shape->kind == RT_FIELDS ? RT_MAP : RT_LIST) ||
        (shape->kind == RT_GEN_LIST
             ? !is_between(shape, &(rt_value){.type = RT_INT, .integer = value->count})
             : value->count != shape->part_count))
        return false;
    for (size_t i = 0; i < value->count; i++)
        if ((value->type == RT_MAP && !rt_str_equal(value->members[i].key, shape->parts[i].key)) ||
            !admits(shape_of_part(shape, i), part_of(value, i)))
            return false;
    return true;
}

/* A choice of fixed numbers stays a choice, so that a smaller one of them can be tried. */
static const rt_template *resolve(const rt_template *shape, const rt_value *value)
{
    for (size_t i = 0; is_choice(shape) && i < shape->part_count; i++) {
        const rt_template *option = shape->parts[i].shape;
        if (admits(option, value))
            return option->kind == RT_FIXED && rt_value_is_number(value) ? shape
                                                                         : resolve(option, value);
    }
    return shape;
}

/* `shape` admits the value, or is NULL. */
static rt_knob build(rt_arena *arena, const rt_template *shape, const rt_value *value)
{
    rt_knob knob = {.value = *value, .shape = resolve(shape, value)};
    if (value->type != RT_MAP && value->type != RT_LIST)
        return knob;
    if (knob.shape && knob.shape->kind == RT_GEN_LIST)
        knob.fewest = (size_t)knob.shape->lo->integer;
    knob.parts = RT_NEW(arena, rt_knob, knob.count = value->count);
    for (size_t i = 0; i < knob.count; i++) {
        knob.parts[i] = build(arena, shape_of_part(knob.shape, i), part_of(value, i));
        if (value->type == RT_MAP)
            knob.parts[i].key = value->members[i].key;
    }
    return knob;
}

rt_knobs *rt_knobs_of(rt_arena *arena, const rt_scenario *scenario, const rt_entry *entry)
{
    const rt_value *input = rt_scenario_input(arena, scenario);
    const rt_value *given = rt_get(input, "given"), *steps = rt_get(input, "steps");
    rt_knobs *knobs = RT_NEW(arena, rt_knobs, 1);
    knobs->scenario = rt_scenario_copy(arena, scenario);
    knobs->given = build(arena, entry && admits(entry->given, given) ? entry->given : NULL, given);
    knobs->steps = build(arena, entry && admits(entry->steps, steps) ? entry->steps : NULL, steps);
    knobs->steps.fewest = RT_MAX(knobs->steps.fewest, 1);
    return knobs;
}

/* Sets `count` to the number of parts written. */
static bool write_knob(rt_buf *out, const rt_knob *knob, size_t *count)
{
    bool is_map = knob->value.type == RT_MAP, distinct = true;
    *count = 0;
    if (!is_map && knob->value.type != RT_LIST) {
        rt_json_write(out, &knob->value);
        return true;
    }
    rt_arena scratch = {0};
    rt_table seen = {.arena = &scratch};
    rt_buf_putc(out, is_map ? '{' : '[');
    for (size_t i = 0, inner; i < knob->count; i++) {
        if (knob->parts[i].dropped)
            continue;
        rt_buf_puts(out, (*count)++ ? "," : "");
        if (is_map) {
            rt_json_write_text(out, knob->parts[i].key);
            rt_buf_putc(out, ':');
        }
        size_t start = out->len;
        distinct &= write_knob(out, &knob->parts[i], &inner);
        if (knob->shape && knob->shape->unique) {
            rt_table_put(&seen, (rt_str){out->at + start, out->len - start});
            distinct &= seen.count == *count;
        }
    }
    rt_buf_putc(out, is_map ? '}' : ']');
    rt_arena_free(&scratch);
    return distinct;
}

bool rt_knobs_write(const rt_knobs *knobs, rt_buf *text, rt_scenario *scenario)
{
    *scenario = knobs->scenario;
    text->len = 0;
    bool distinct = write_knob(text, &knobs->given, &scenario->step_count);
    size_t given_len = text->len;
    distinct &= write_knob(text, &knobs->steps, &scenario->step_count);
    scenario->given = (rt_str){text->at, given_len};
    scenario->steps = (rt_str){text->at + given_len, text->len - given_len};
    return distinct;
}

static void find_numbers(rt_arena *arena, rt_knob *knob, rt_knob_list *found)
{
    if (knob->dropped)
        return;
    if (knob->shape && (knob->shape->kind == RT_GEN_INT || knob->shape->kind == RT_GEN_FLOAT))
        *RT_PUSH(arena, found->at, found->count) = knob;
    for (size_t i = 0; i < knob->count; i++)
        find_numbers(arena, &knob->parts[i], found);
}

rt_knob_list rt_knobs_numbers(rt_arena *arena, rt_knobs *knobs)
{
    rt_knob_list found = {0};
    find_numbers(arena, &knobs->given, &found);
    find_numbers(arena, &knobs->steps, &found);
    return found;
}

void rt_knob_set_real(rt_knob *knob, double real)
{
    rt_arena scratch = {0};
    knob->value = *rt_value_number(&scratch, real);
    rt_arena_free(&scratch);
}

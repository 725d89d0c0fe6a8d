/* Reading templates. Sizes are bounded here, so that generating cannot run away. */
#include "input/template.h"

#include "core/dice.h"
#include "core/lookup.h"

#include <math.h>
#include <stdlib.h>

enum { NUMBER_BYTES = 24 };

static rt_template *new_template(rt_arena *arena, rt_template_kind kind, const rt_node *node)
{
    rt_template *shape = RT_NEW(arena, rt_template, 1);
    *shape = (rt_template){.kind = kind, .node = node, .combinations = 1, .max_bytes = 2};
    return shape;
}

const rt_template *rt_template_fixed(rt_arena *arena, const rt_value *value, const rt_node *node)
{
    if (!value)
        return NULL;
    rt_template *shape = new_template(arena, RT_FIXED, node);
    shape->value = value;
    shape->text = rt_value_json(arena, value);
    shape->max_bytes = (double)shape->text.len;
    return shape;
}

static bool has_generator(const rt_node *node)
{
    for (size_t i = 0; i < node->count; i++) {
        const rt_pair *pair = &node->pairs[i];
        if (pair->key && pair->key->text.at[0] == '$')
            return !rt_str_is(pair->key->text, "$literal");
        if (has_generator(pair->value))
            return true;
    }
    return false;
}

RT_MUST_USE static bool add_part(rt_reading *in, rt_template *whole, const rt_pair *pair)
{
    rt_template_part part = {.shape = rt_template_read(in, pair->value)};
    if (!part.shape)
        return false;
    if (pair->key) {
        rt_buf prefix = {0};
        rt_json_write_text(&prefix, part.key = pair->key->text);
        rt_buf_putc(&prefix, ':');
        part.prefix = rt_buf_finish(&prefix, in->arena);
        part.hash = rt_dice_hash_label(part.key);
    }
    *RT_PUSH(in->arena, whole->parts, whole->part_count) = part;

    if (whole->kind == RT_GEN_EACH)
        whole->combinations += part.shape->combinations;
    else
        whole->combinations *= part.shape->combinations;
    if (whole->kind == RT_GEN_EACH || whole->kind == RT_GEN_ONE_OF)
        whole->max_bytes = RT_MAX(whole->max_bytes, part.shape->max_bytes);
    else
        whole->max_bytes += (double)part.prefix.len + part.shape->max_bytes + 1;
    return whole->combinations <= RT_MAX_SCENARIOS ||
           rt_node_fail(pair->value, in->err, "$each makes more than the limit of %d scenarios",
                        RT_MAX_SCENARIOS);
}

static int compare_parts(const void *a, const void *b)
{
    return rt_str_compare(((const rt_template_part *)a)->key, ((const rt_template_part *)b)->key);
}

RT_MUST_USE static bool read_parts(rt_reading *in, const rt_node *node, rt_template *shape)
{
    for (size_t i = 0; i < node->count; i++)
        if (!add_part(in, shape, &node->pairs[i]))
            return false;
    if (shape->kind == RT_FIELDS && shape->part_count > 1)
        qsort(shape->parts, shape->part_count, sizeof *shape->parts, compare_parts);
    return true;
}

RT_MUST_USE static bool read_range(rt_reading *in, const rt_node *node, rt_template *shape)
{
    bool whole = shape->kind == RT_GEN_INT;
    const rt_value *ends[2];
    if (!rt_node_two_numbers(in, node, whole ? "$int takes [lo, hi]" : "$float takes [lo, hi]",
                             ends))
        return false;
    if (whole && (ends[0]->type != RT_INT || ends[1]->type != RT_INT))
        return rt_node_fail(node, in->err, "$int takes whole numbers that fit 64 bits");
    shape->lo = ends[0];
    shape->hi = ends[1];
    shape->max_bytes = whole ? (double)RT_MAX(rt_value_json(in->arena, ends[0]).len,
                                              rt_value_json(in->arena, ends[1]).len)
                             : (double)NUMBER_BYTES;
    return rt_value_compare_numbers(ends[0], ends[1]) <= 0 ||
           rt_node_fail(node, in->err, "the range is backwards");
}

RT_MUST_USE static bool read_bool(rt_reading *in, const rt_node *node, rt_template *shape)
{
    shape->max_bytes = sizeof "false" - 1;
    if (!(shape->value = rt_node_number(in, node, "$bool takes the chance of true")))
        return false;
    double chance = rt_value_real(shape->value);
    return (chance >= 0 && chance <= 1) ||
           rt_node_fail(node, in->err, "$bool takes the chance of true, from 0 to 1");
}

enum { FEW_CHOICES = 16 }; /* are sooner compared than looked up */

static uint64_t magnitude(int64_t integer)
{
    return integer < 0 ? -(uint64_t)integer : (uint64_t)integer;
}

int rt_compare_magnitudes(const rt_value *a, const rt_value *b)
{
    double x = fabs(rt_value_real(a)), y = fabs(rt_value_real(b));
    if (x != y)
        return x < y ? -1 : 1;
    if (a->type == RT_INT && b->type == RT_INT && magnitude(a->integer) != magnitude(b->integer))
        return magnitude(a->integer) < magnitude(b->integer) ? -1 : 1;
    return (rt_value_real(a) < 0) - (rt_value_real(b) < 0);
}

static void add_choices(rt_arena *arena, const rt_template *shape, rt_choices *choices)
{
    if (!rt_template_is_choice(shape))
        *RT_PUSH(arena, choices->at, choices->count) = shape;
    for (size_t i = 0; rt_template_is_choice(shape) && i < shape->part_count; i++)
        add_choices(arena, shape->parts[i].shape, choices);
}

static int compare_choices(const void *a, const void *b)
{
    return rt_compare_magnitudes((*(const rt_template *const *)a)->value,
                                 (*(const rt_template *const *)b)->value);
}

static void index_choices(rt_arena *arena, rt_template *shape)
{
    rt_choices *choices = &shape->choices;
    add_choices(arena, shape, choices);
    bool are_fixed = true, are_numbers = true;
    for (size_t i = 0; i < choices->count; i++) {
        are_fixed &= choices->at[i]->kind == RT_FIXED;
        are_numbers &= are_fixed && rt_value_is_number(choices->at[i]->value);
    }
    if (are_numbers)
        qsort(choices->at, choices->count, sizeof *choices->at, compare_choices);
    shape->places.arena = arena;
    for (size_t i = choices->count; are_fixed && choices->count > FEW_CHOICES && i-- > 0;)
        rt_table_put(&shape->places, choices->at[i]->text)->value = &choices->at[i];
}

RT_MUST_USE static bool read_choices(rt_reading *in, rt_pair op, rt_template *shape)
{
    shape->combinations = shape->kind == RT_GEN_ONE_OF;
    if (!rt_node_check_list(in, op.value, op.key->text.at))
        return false;
    if (op.value->count == 0)
        return rt_node_fail(op.value, in->err, "%s has nothing to choose from", op.key->text.at);
    if (!read_parts(in, op.value, shape))
        return false;
    index_choices(in->arena, shape);
    return true;
}

/* At most how many different values it can yield. */
static double variety(const rt_template *shape)
{
    bool chooses = shape->kind == RT_GEN_ONE_OF || shape->kind == RT_GEN_EACH;
    double count = !chooses;
    for (size_t i = 0; i < shape->part_count; i++) {
        double part = variety(shape->parts[i].shape);
        count = shape->kind == RT_GEN_EACH ? RT_MAX(count, part)
                : chooses                  ? count + part
                                           : count * part;
    }
    if (shape->kind == RT_GEN_INT)
        return (double)((uint64_t)shape->hi->integer - (uint64_t)shape->lo->integer) + 1;
    if (shape->kind == RT_GEN_FLOAT || shape->kind == RT_GEN_LIST)
        return RT_MAX_LIST_ITEMS;
    return shape->kind == RT_GEN_BOOL ? 2 : count;
}

RT_MUST_USE static bool read_list(rt_reading *in, const rt_node *node, rt_template *shape)
{
    int64_t least = 0, most = 0;
    if (!rt_node_check_keys(in, node, "$list", "max! of! min unique") ||
        !rt_node_int(in, rt_node_get(node, "min"), "min", 0, RT_MAX_LIST_ITEMS, &least) ||
        !rt_node_int(in, rt_node_get(node, "max"), "max", least, RT_MAX_LIST_ITEMS, &most) ||
        !rt_node_bool(in, rt_node_get(node, "unique"), "unique", &shape->unique) ||
        !add_part(in, shape, &(rt_pair){NULL, rt_node_get(node, "of")}))
        return false;
    double available = shape->unique ? variety(shape->parts[0].shape) : (double)most;
    if (available < (double)least)
        return rt_node_fail(node, in->err, "\"of\" has too few different values for a unique list");
    if (available < (double)most)
        most = (int64_t)available;
    shape->lo = rt_value_int(in->arena, least);
    shape->hi = rt_value_int(in->arena, most);
    shape->max_bytes = 2 + (double)most * (shape->parts[0].shape->max_bytes + 1);
    return true;
}

const rt_template *rt_template_read(rt_reading *in, const rt_node *node)
{
    static const char *const names[] = {"$int", "$float", "$bool", "$one-of", "$each", "$list"};
    rt_pair op;
    if (!rt_node_operator(in, node, RT_GENERATORS, &op))
        return NULL;
    if (!has_generator(node))
        return rt_template_fixed(in->arena, rt_node_value(in, node), node);

    rt_template *shape =
        new_template(in->arena, node->kind == RT_NODE_MAP ? RT_FIELDS : RT_ITEMS, node);
    for (size_t i = 0; op.key && i < RT_COUNT(names); i++)
        if (rt_str_is(op.key->text, names[i]))
            shape->kind = (rt_template_kind)(RT_GEN_INT + i);
    bool ok;
    if (!op.key)
        ok = read_parts(in, node, shape);
    else if (shape->kind == RT_GEN_INT || shape->kind == RT_GEN_FLOAT)
        ok = read_range(in, op.value, shape);
    else if (shape->kind == RT_GEN_BOOL)
        ok = read_bool(in, op.value, shape);
    else if (shape->kind == RT_GEN_LIST)
        ok = read_list(in, op.value, shape);
    else
        ok = read_choices(in, op, shape);
    return ok ? shape : NULL;
}

bool rt_template_check_map(rt_reading *in, const rt_template *shape, const char *what)
{
    for (size_t i = 0; rt_template_is_choice(shape) && i < shape->part_count; i++)
        if (!rt_template_check_map(in, shape->parts[i].shape, what))
            return false;
    return rt_template_is_choice(shape) || shape->kind == RT_FIELDS ||
           (shape->kind == RT_FIXED && shape->value->type == RT_MAP) ||
           rt_node_fail(shape->node, in->err, "%s must be a map", what);
}

bool rt_template_check_steps(rt_reading *in, const rt_template *shape)
{
    for (size_t i = 0; i < shape->part_count; i++) {
        const rt_template *part = shape->parts[i].shape;
        if (rt_template_is_choice(shape)
                ? !rt_template_check_steps(in, part)
                : shape->kind != RT_FIELDS && !rt_template_check_map(in, part, "a step"))
            return false;
    }
    RT_EACH (step, shape->kind == RT_FIXED ? shape->value : NULL)
        if (step->type != RT_MAP)
            return rt_node_fail(shape->node, in->err, "each step must be a map");
    size_t fewest = shape->kind == RT_FIXED      ? rt_length(shape->value)
                    : shape->kind == RT_ITEMS    ? shape->part_count
                    : shape->kind == RT_GEN_LIST ? (size_t)shape->lo->integer
                                                 : rt_template_is_choice(shape);
    return (fewest >= 1 && fewest <= RT_MAX_STEPS) ||
           rt_node_fail(shape->node, in->err, "steps must be a list of 1 to %d maps%s",
                        RT_MAX_STEPS, shape->kind == RT_GEN_LIST ? "; set min to 1 or more" : "");
}

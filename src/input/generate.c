/* Writing what a template yields, straight to canonical text. A child's key comes from its
 * parent's and from its own name or position alone, so a new field changes no other. */
#include "input/template.h"

#include "core/dice.h"
#include "core/number.h"
#include "core/table.h"

#include <math.h>

uint64_t rt_template_field_key(uint64_t key, uint64_t name_hash)
{
    return rt_dice_mix(key ^ name_hash);
}

static uint64_t item_key(uint64_t key, size_t position)
{
    return rt_dice_mix(key + (position + 1) * 0x9e3779b97f4a7c15);
}

static int64_t whole_between(const rt_template *shape, uint64_t key)
{
    uint64_t lo = (uint64_t)shape->lo->integer, span = (uint64_t)shape->hi->integer - lo + 1;
    return (int64_t)(lo + (span ? rt_dice_scale(key, span) : key));
}

static double unit_fraction(uint64_t key)
{
    return (double)(key >> 11) / 0x1p53;
}

static void write_float(rt_buf *out, const rt_template *shape, uint64_t key)
{
    double lo = rt_value_real(shape->lo), hi = rt_value_real(shape->hi), u = unit_fraction(key);
    double number = fmin(fmax(lo * (1 - u) + hi * u, lo), hi);
    if (number >= -0x1p63 && number < 0x1p63 && number == floor(number))
        rt_number_write_int(out, (int64_t)number);
    else
        rt_number_write_real(out, number);
}

int64_t rt_template_share(const rt_template *part, int64_t combination, int64_t *remaining)
{
    if (part->combinations == 1)
        return 0;
    *remaining /= part->combinations;
    return combination / *remaining % part->combinations;
}

RT_MUST_USE static bool write_parts(rt_buf *out, const rt_template *shape, uint64_t key,
                                    int64_t combination, rt_error *err)
{
    bool is_map = shape->kind == RT_FIELDS;
    int64_t remaining = shape->combinations;
    for (size_t i = 0, length; i < shape->part_count; i++) {
        const rt_template_part *part = &shape->parts[i];
        rt_buf_putc(out, (char)(i ? ',' : is_map ? '{' : '['));
        rt_buf_add(out, part->prefix);
        if (!rt_template_write(out, part->shape,
                               is_map ? rt_template_field_key(key, part->hash) : item_key(key, i),
                               rt_template_share(part->shape, combination, &remaining), &length,
                               err))
            return false;
    }
    rt_buf_putc(out, is_map ? '}' : ']');
    return true;
}

const rt_template *rt_template_swept(const rt_template *each, int64_t *combination)
{
    const rt_template_part *part = each->parts;
    if (each->combinations == (int64_t)each->part_count)
        part += *combination;
    else
        for (; *combination >= part->shape->combinations; part++)
            *combination -= part->shape->combinations;
    *combination %= part->shape->combinations;
    return part->shape;
}

static const rt_template *choose(const rt_template *shape, uint64_t key, int64_t *combination)
{
    const rt_template_part *part = shape->parts;
    if (shape->kind == RT_GEN_EACH)
        return rt_template_swept(shape, combination);
    const rt_template_part *chosen = part + rt_dice_scale(key, shape->part_count);
    int64_t remaining = shape->combinations, share = 0;
    for (; shape->combinations > 1 && part <= chosen; part++)
        share = rt_template_share(part->shape, *combination, &remaining);
    *combination = share;
    return chosen->shape;
}

RT_MUST_USE static bool write_list(rt_buf *out, const rt_template *shape, uint64_t key,
                                   int64_t combination, size_t *length, rt_error *err)
{
    size_t wanted = (size_t)whole_between(shape, key), inner;
    size_t attempts = shape->unique ? 64 * (wanted + 4) : wanted;
    rt_arena scratch = {0};
    rt_table seen = {.arena = &scratch};
    bool ok = true;
    *length = 0;
    rt_buf_putc(out, '[');
    for (size_t attempt = 0; ok && attempt < attempts && *length < wanted; attempt++) {
        size_t before = out->len, start = before + (*length > 0);
        rt_buf_puts(out, *length ? "," : "");
        ok = rt_template_write(out, shape->parts[0].shape, item_key(key, attempt), combination,
                               &inner, err);
        if (shape->unique)
            rt_table_put(&seen, (rt_str){out->at + start, out->len - start});
        if (shape->unique && seen.count == *length)
            out->len = before;
        else
            ++*length;
    }
    rt_buf_putc(out, ']');
    rt_arena_free(&scratch);
    return ok && ((int64_t)*length >= shape->lo->integer ||
                  rt_node_fail(shape->node, err,
                               "\"of\" has too few different values for a unique list"));
}

bool rt_template_write(rt_buf *out, const rt_template *shape, uint64_t key, int64_t combination,
                       size_t *length, rt_error *err)
{
    switch (shape->kind) {
    case RT_FIXED:
        rt_buf_add(out, shape->text);
        *length = shape->value->count;
        break;
    case RT_FIELDS:
    case RT_ITEMS:
        *length = shape->part_count;
        return write_parts(out, shape, key, combination, err);
    case RT_GEN_INT:
        rt_number_write_int(out, whole_between(shape, key));
        break;
    case RT_GEN_FLOAT:
        write_float(out, shape, key);
        break;
    case RT_GEN_BOOL:
        rt_buf_puts(out, unit_fraction(key) < rt_value_real(shape->value) ? "true" : "false");
        break;
    case RT_GEN_ONE_OF:
    case RT_GEN_EACH:
        shape = choose(shape, key, &combination);
        return rt_template_write(out, shape, item_key(key, 0), combination, length, err);
    case RT_GEN_LIST:
        return write_list(out, shape, key, combination, length, err);
    }
    return true;
}

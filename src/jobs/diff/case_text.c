/* A case expects only what changed, so that it outlives other changes to the rule. */
#include "jobs/diff/case_text.h"

#include "core/array.h"
#include "core/dice.h"
#include "input/edit.h"
#include "input/offers.h"
#include "input/yaml.h"
#include "model/refusal.h"

#include <inttypes.h>

static rt_value *matcher(rt_arena *arena, const char *name, const rt_value *argument)
{
    rt_value *map = rt_value_new(arena, RT_MAP);
    rt_map_append(arena, map, rt_str_of(name), argument);
    return map;
}

static bool is_container(const rt_value *value)
{
    return value->type == RT_MAP || value->type == RT_LIST;
}

/* A pattern that the whole of `old` matches, and `new` does not. It names only what differs between
 * them as they are compared: `seen` is the part of `old` that counts, and may be NULL. */
static const rt_value *tell_apart(rt_arena *arena, const rt_value *old, const rt_value *seen,
                                  const rt_value *new)
{
    if (!old)
        return matcher(arena, "$absent", rt_value_bool(arena, true));
    if (!seen || seen->type != old->type)
        return matcher(arena, "$absent", rt_value_bool(arena, false));
    if (!is_container(old))
        return old;
    rt_value *pattern = rt_value_new(arena, old->type);
    bool in_step = rt_length(new) == rt_length(seen);
    RT_EACH (item, old)
        rt_list_add(arena, pattern,
                    tell_apart(arena, item, rt_item(seen, item_at),
                               in_step ? rt_item(new, item_at) : NULL));
    size_t added = new &&new->type == RT_MAP ? new->count : 0;
    for (size_t i = 0; old->type == RT_MAP && i < seen->count + added; i++) {
        rt_str key = i < seen->count ? seen->members[i].key : new->members[i - seen->count].key;
        if (rt_value_equal(rt_map_get(seen, key), rt_map_get(new, key)))
            continue;
        if (key.len && key.at[0] == '$')
            return matcher(arena, "$literal", old);
        rt_map_put(
            arena, pattern, key,
            tell_apart(arena, rt_map_get(old, key), rt_map_get(seen, key), rt_map_get(new, key)));
    }
    return pattern;
}

const rt_value *rt_case_expectation(const rt_case_draft *d)
{
    const rt_value *old = rt_steps_at(d->difference.steps[RT_BEFORE], d->last_step).outcome;
    const rt_value *new = rt_steps_at(d->difference.steps[RT_AFTER], d->last_step).outcome;
    if (!old)
        return NULL;
    bool by_fields = d->difference.kind == RT_OUTCOME && new;
    return tell_apart(d->arena, old, rt_fields_keep(d->arena, old, &d->fields),
                      by_fields ? rt_fields_keep(d->arena, new, &d->fields) : NULL);
}

/* The step's draws, or those that the example forced. A label's values are listed in order, so the
 * list ends at the first that is left out. */
static const rt_value *pins_of(const rt_case_draft *d, size_t at, bool only_forced)
{
    rt_step step = rt_steps_at(d->difference.steps[RT_BEFORE], at);
    rt_dice dice = {.arena = d->arena, .step = (uint32_t)at};
    if (only_forced && d->old->scenario.forced.len) {
        rt_json json = rt_json_reader(d->arena, d->old->scenario.forced);
        rt_dice_read_forced(&dice, &json);
    }
    rt_value *pins = rt_value_new(d->arena, RT_MAP);
    for (const rt_draw *draw = step.draws; draw && draw < step.draws + step.draw_count; draw++) {
        const rt_forced *forced = rt_dice_find_forced(&dice, draw->label, draw->n);
        if (only_forced && !(forced && forced->value == draw->value))
            continue;
        if (draw->n == 0)
            rt_map_put(d->arena, pins, draw->label, rt_value_new(d->arena, RT_LIST));
        rt_value *values = (rt_value *)rt_map_get(pins, draw->label);
        if (values && values->count == draw->n)
            rt_list_add(d->arena, values, rt_value_int(d->arena, draw->value));
    }
    return pins;
}

static void write_line(rt_buf *out, const char *start, const char *key, const rt_value *pattern)
{
    rt_buf_printf(out, "%s%s: ", start, key);
    rt_yaml_write_pattern(out, pattern);
    rt_buf_putc(out, '\n');
}

/* `rejected: true` fails on a move that looks misspelt. */
static void write_rejected(rt_buf *out, const char *margin, rt_refusal refusal, rt_str message)
{
    rt_buf_printf(out, "%srejected: ", margin);
    if (refusal.but_for_spaces)
        rt_yaml_write_text(out, rt_str_take_line(&message));
    else
        rt_buf_puts(out, "true");
    rt_buf_putc(out, '\n');
}

/* Names one option that was lost, or else one that was gained; or failing that, all of them. */
static const rt_value *tell_options_apart(rt_arena *arena, const rt_move_change *change,
                                          const rt_value *old)
{
    const rt_value *lost = rt_item(change->lost, 0), *gained = rt_item(change->gained, 0);
    const rt_value *option = lost ? lost : gained;
    if (option) {
        if (is_container(option) || (!lost && rt_refusal_among(arena, gained, old).but_for_case))
            option = matcher(arena, "$literal", option);
        const rt_value *has = matcher(arena, "$contains", option);
        const rt_value *pattern = lost ? has : matcher(arena, "$not", has);
        if (rt_offer_matches(arena, pattern, old))
            return pattern;
    }
    return rt_pattern_of(arena, old);
}

static const rt_value *offers_of(const rt_case_draft *d)
{
    const rt_value *old = rt_steps_at(d->difference.steps[RT_BEFORE], d->last_step).options;
    rt_value *offers = rt_value_new(d->arena, RT_MAP);
    RT_FOR_EACH (rt_move_change, change, d->difference.moves)
        if (rt_map_get(old, change->name))
            rt_map_put(d->arena, offers, change->name,
                       tell_options_apart(d->arena, change, rt_map_get(old, change->name)));
    return offers;
}

static void write_claims(rt_buf *out, const rt_case_draft *d, rt_case_form form, size_t at,
                         const char *margin)
{
    const rt_value *pins = form >= RT_FORM_FORCED ? pins_of(d, at, form == RT_FORM_ONE_SEED) : NULL;
    if (form == RT_FORM_ONLY_THESE_DICE || (pins && pins->count))
        write_line(out, margin, form == RT_FORM_ONLY_THESE_DICE ? "dice" : "force", pins);
    if (at < d->last_step || form == RT_FORM_WITH_ODDS)
        return;
    const rt_value *expect = rt_case_expectation(d);
    const rt_value *offers = d->difference.kind == RT_MOVES ? offers_of(d) : NULL;
    if (offers && offers->count)
        write_line(out, margin, "offers", offers);
    if (expect && expect->count && !offers)
        write_line(out, margin, "expect", expect);
    else if (!expect && d->old->status == RT_REJECTED)
        write_rejected(out, margin, rt_refusal_of(d->arena, d->old), d->old->message);
}

static void write_outcomes(rt_buf *out, const rt_case_draft *d)
{
    rt_buf_puts(out, "    outcomes:\n");
    RT_FOR_EACH (rt_possibility, possibility, d->odds) {
        const rt_value *fields = rt_item(possibility->steps, 0);
        rt_buf_puts(out, "      - {expect: ");
        rt_yaml_write_pattern(out, tell_apart(d->arena, fields, fields, NULL));
        rt_buf_printf(out, ", chance: %s}\n", rt_fraction_text(d->arena, &possibility->chance));
    }
}

const char *rt_case_text(const rt_case_draft *d, rt_case_form form)
{
    rt_buf out = {0};
    const rt_value *steps = d->inputs;
    rt_buf_printf(&out, "  - id: %s\n    basis: recorded\n    note: ", d->id);
    rt_yaml_write_text(&out, rt_str_of(d->title));
    rt_buf_puts(&out, "\n    given: ");
    rt_yaml_write(&out, rt_json_parse(d->arena, d->old->scenario.given));
    rt_buf_putc(&out, '\n');
    if (form == RT_FORM_ONE_SEED)
        rt_buf_printf(&out, "    seed: 0x%016" PRIx64 "\n", d->old->scenario.seed);
    if (d->last_step == 0 && rt_item(steps, 0)->count == 0) {
        write_claims(&out, d, form, 0, "    ");
    } else {
        rt_buf_puts(&out, "    steps:\n");
        for (size_t i = 0; i <= d->last_step; i++) {
            rt_buf_puts(&out, "      - do: ");
            rt_yaml_write(&out, rt_item(steps, i));
            rt_buf_putc(&out, '\n');
            write_claims(&out, d, form, i, "        ");
        }
    }
    if (form == RT_FORM_WITH_ODDS)
        write_outcomes(&out, d);
    return rt_buf_finish(&out, d->arena).at;
}

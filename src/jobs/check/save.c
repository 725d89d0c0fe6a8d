/* A broken property does not tell what the right outcome is, so its case claims only the property
 * itself, at the last step of that one game. */
#include "jobs/check/save.h"

#include "core/digest.h"
#include "model/moves.h"

#include <inttypes.h>

/* For each step, a map from each label to its forced values. A list of pins has no gaps. */
static rt_value **pins_by_step(rt_arena *arena, const rt_scenario *scenario)
{
    rt_value **pins = RT_NEW(arena, rt_value *, scenario->step_count);
    RT_EACH (draw, rt_json_parse(arena, scenario->forced)) {
        rt_value **step = &pins[draw->items[0]->integer];
        rt_str label = rt_value_str(draw->items[1]);
        *step = *step ? *step : rt_value_new(arena, RT_MAP);
        if (draw->items[2]->integer == 0)
            rt_map_put(arena, *step, label, rt_value_new(arena, RT_LIST));
        rt_value *values = (rt_value *)rt_map_get(*step, label);
        if (values && values->count == draw->items[2]->integer)
            rt_list_add(arena, values, draw->items[3]);
    }
    return pins;
}

static const rt_value *input_at(const rt_value *played, const rt_value *written, size_t step)
{
    return (step < played->count ? played : written)->items[step];
}

/* Once the engine is put right, a game that ended may go on, and `finally` must wait for its end.
 */
static void write_steps(rt_buf *out, rt_arena *arena, const rt_verdict *verdict)
{
    const rt_value *inputs = rt_trace_inputs(arena, verdict->example, NULL);
    rt_value *const *pins = pins_by_step(arena, &verdict->example->scenario);
    const rt_template *all = verdict->entry->steps;
    bool goes_on = verdict->golden->stated->kind == RT_FINALLY && verdict->status == RT_FAILED &&
                   all->kind == RT_FIXED;
    const rt_value *steps = goes_on ? all->value : inputs;
    size_t spelt = steps->count; /* the rest are empty */
    while (spelt && input_at(inputs, steps, spelt - 1)->count == 0 &&
           !(spelt <= inputs->count && pins[spelt - 1]))
        spelt--;
    if (spelt == 0) {
        rt_buf_printf(out, "    steps: %" PRIu32 "\n", steps->count);
        return;
    }
    rt_buf_puts(out, "    steps:\n");
    for (size_t i = 0; i < spelt; i++) {
        rt_buf_puts(out, "      - {do: ");
        rt_yaml_write(out, input_at(inputs, steps, i));
        if (i < inputs->count && pins[i]) {
            rt_buf_puts(out, ", force: ");
            rt_yaml_write_pattern(out, pins[i]);
        }
        rt_buf_puts(out, "}\n");
    }
    if (spelt < steps->count)
        rt_buf_printf(out, "      - {steps: %zu}\n", steps->count - spelt);
}

static const char *claim_of(rt_arena *arena, const rt_verdict *verdict)
{
    const rt_stated *stated = verdict->golden->stated;
    if (rt_trace_is_fault(verdict->example))
        return "true";
    return stated->when ? rt_format(arena, "not (%s) or (%s)", rt_expr_text(stated->when),
                                    rt_expr_text(stated->holds))
                        : rt_expr_text(stated->holds);
}

static void write_text(rt_buf *out, const char *key, rt_str text)
{
    if (text.len == 0)
        return;
    rt_buf_printf(out, "    %s: ", key);
    rt_yaml_write_text(out, text);
    rt_buf_putc(out, '\n');
}

/* All of the case but its id. */
static rt_str body_of(rt_arena *arena, const rt_verdict *verdict)
{
    const rt_case *property = verdict->golden;
    const rt_scenario *scenario = &verdict->example->scenario;
    rt_buf out = {0};
    if (!rt_trace_is_fault(verdict->example)) {
        write_text(&out, "basis", rt_str_of(rt_basis_names[property->basis]));
        write_text(&out, "cite", property->cite);
    }
    for (size_t i = 0; i < property->editions.count; i++) {
        rt_buf_puts(&out, i ? ", " : "    editions: [");
        rt_yaml_write_text(&out, rt_str_of(property->editions.at[i]));
        rt_buf_puts(&out, i + 1 == property->editions.count ? "]\n" : "");
    }
    rt_buf_puts(&out, "    given: ");
    rt_yaml_write(&out, rt_json_parse(arena, scenario->given));
    rt_buf_printf(&out, "\n    seed: 0x%016" PRIx64 "\n", scenario->seed);
    write_steps(&out, arena, verdict);
    write_text(&out, "holds", rt_str_of(claim_of(arena, verdict)));
    return rt_buf_finish(&out, arena);
}

/* The file must stay readable, whatever limit the case may pass. */
static bool reads_back(rt_arena *arena, const char *text)
{
    rt_error no_case;
    const rt_yaml *file = rt_yaml_parse(
        arena, "", rt_str_of(rt_format(arena, "rule: r\ncases:\n%s", text)), &no_case);
    return file &&
           rt_suite_read(&(rt_reading){arena, &no_case}, file->documents[0], &(rt_suite){0});
}

/* The id has a digest of the case, so that saving it twice makes one. */
static const char *add_case(rt_arena *arena, rt_casebook *book, const rt_verdict *verdict)
{
    const rt_case *property = verdict->golden;
    rt_str body = body_of(arena, verdict);
    const char *id = rt_format(arena, "%s-%06" PRIx64,
                               rt_trace_is_fault(verdict->example) ? "crash" : property->id.at,
                               rt_digest(body) >> 40);
    const char *name = rt_format(arena, "%s/%s", property->rule.at, id);
    book->existing.by_name.arena = arena;
    if (rt_table_get(&book->existing.by_name, rt_str_of(name)))
        return name;
    rt_buf out = {0};
    rt_buf_puts(&out, "  - id: ");
    rt_yaml_write_text(&out, rt_str_of(id));
    rt_buf_printf(&out, "\n%s", body.at);
    const char *text = rt_buf_finish(&out, arena).at;
    if (!reads_back(arena, text))
        return NULL;
    rt_table_put(&book->existing.by_name, rt_str_of(name))->value = (void *)property->node;
    rt_table_entry *cases = rt_table_put(&book->added, property->rule);
    cases->value =
        (void *)rt_format(arena, "%s%s", cases->value ? (const char *)cases->value : "", text);
    return name;
}

bool rt_check_save_cases(rt_check *check, rt_casebook *book, rt_error *err)
{
    for (rt_check_row *row = check->rows; row && row < check->rows + check->row_count; row++) {
        const rt_verdict *verdict = &row->verdict;
        const rt_stated *stated = verdict->golden->stated;
        /* The cure for a bad state is another state, so no one state can stand in a case. */
        if (stated && verdict->example && rt_case_status_fails(verdict->status) &&
            !verdict->nondeterministic &&
            (stated->kind != RT_SAVE_AND_LOAD || rt_trace_is_fault(verdict->example)))
            row->saved_as = add_case(check->arena, book, verdict);
    }
    return rt_casebook_write(book, err);
}

/* Reading golden files. A case that could not fail, or could not pass, is refused here. */
#include "input/golden.h"

#include "core/dice.h"
#include "input/expression.h"
#include "input/pattern.h"

const char *const rt_basis_names[4] = {"documented", "derived", "assumed", "recorded"};
const char *const rt_stated_kind_names[4] = {"always", "sometimes", "finally", "save-and-load"};

RT_MUST_USE static bool read_expectation(rt_reading *in, const rt_node *node,
                                         rt_expectation *expect)
{
    if (!node)
        return true;
    const rt_value *pattern = rt_pattern_read(in, node);
    if (!pattern)
        return false;
    if (rt_pattern_is_empty(pattern))
        return rt_node_fail(node, in->err, "this expects nothing; name at least one field");
    if (pattern->type != RT_MAP)
        return rt_node_fail(node, in->err, "expect must be a map of the outcome's fields");
    *expect = (rt_expectation){pattern, node};
    return true;
}

RT_MUST_USE static bool read_pins(rt_reading *in, const rt_node *node, rt_case_step *step)
{
    if (node->kind != RT_NODE_MAP)
        return rt_node_fail(node, in->err, "expected a map from labels to lists of values");
    rt_value *pins = rt_value_new(in->arena, RT_MAP);
    for (size_t i = 0; i < node->count; i++) {
        const rt_node *rolls = node->pairs[i].value;
        bool is_list = rolls->kind == RT_NODE_LIST;
        rt_value *values = rt_value_new(in->arena, RT_LIST);
        for (size_t k = 0; k < (is_list ? rolls->count : 1); k++) {
            int64_t value = 0;
            if (!rt_node_int(in, is_list ? rolls->pairs[k].value : rolls, "a pinned value",
                             INT64_MIN, INT64_MAX, &value))
                return false;
            rt_list_add(in->arena, values, rt_value_int(in->arena, value));
        }
        rt_map_append(in->arena, pins, node->pairs[i].key->text, values);
    }
    rt_map_sort(pins);
    step->pins = pins;
    return true;
}

RT_MUST_USE static bool read_rejection(rt_reading *in, const rt_node *node, rt_case_step *step)
{
    const rt_value *value = rt_node_literal(in, node);
    if (!value)
        return false;
    step->rejected = value->type != RT_BOOL || value->flag;
    if (value->type == RT_BOOL)
        return true;
    step->rejection = node->text;
    return (node->text.len && value->type != RT_NULL) ||
           rt_node_fail(node, in->err, "rejected must be true, or text that the message contains");
}

/* Reads what a step, or a case without steps, says about itself. */
RT_MUST_USE static bool read_claims(rt_reading *in, const rt_node *node, rt_case_step *step)
{
    const rt_node *dice = rt_node_get(node, "dice"), *force = rt_node_get(node, "force");
    const rt_node *rejected = rt_node_get(node, "rejected");
    if (dice && force)
        return rt_node_fail(force, in->err, "use \"dice\" or \"force\", not both");
    step->pins_are_all = dice != NULL;
    if (((dice || force) && !read_pins(in, dice ? dice : force, step)) ||
        (rejected && !read_rejection(in, rejected, step)) ||
        !read_expectation(in, rt_node_get(node, "expect"), &step->expect))
        return false;
    return !(step->rejected && step->expect.pattern) ||
           rt_node_fail(step->expect.node, in->err, "a rejected step has no outcome to expect");
}

static bool claims_something(const rt_case_step *step)
{
    return step->expect.pattern || step->rejected || step->pins_are_all;
}

RT_MUST_USE static bool read_empty_steps(rt_reading *in, const rt_node *count, rt_case *golden)
{
    const rt_value *steps = rt_node_empty_steps(in, count);
    golden->steps = RT_NEW(in->arena, rt_case_step, golden->step_count = rt_length(steps));
    RT_EACH (step, steps)
        golden->steps[step_at].input = step;
    return steps && read_expectation(in, rt_node_get(golden->node, "expect"), &golden->expect);
}

RT_MUST_USE static bool read_steps(rt_reading *in, const rt_node *list, rt_case *golden)
{
    static const char *const for_steps[] = {"dice", "force", "rejected"};
    for (size_t i = 0; i < RT_COUNT(for_steps); i++)
        if (rt_node_get(golden->node, for_steps[i]))
            return rt_node_fail(rt_node_get(golden->node, for_steps[i]), in->err,
                                "in a case with steps, \"%s\" stands on a step", for_steps[i]);
    if (rt_node_counts_steps(list))
        return read_empty_steps(in, list, golden);
    if (!rt_node_check_list(in, list, "steps"))
        return false;
    if (list->count == 0 || list->count > RT_MAX_STEPS)
        return rt_node_fail(list, in->err, "a case has from 1 to %d steps", RT_MAX_STEPS);

    golden->steps = RT_NEW(in->arena, rt_case_step, golden->step_count = list->count);
    bool refused = false;
    for (size_t i = 0; i < list->count; i++) {
        const rt_node *node = list->pairs[i].value;
        rt_case_step *step = &golden->steps[i];
        if (!rt_node_check_keys(in, node, "a step", "do expect dice force rejected note") ||
            !(step->input = rt_node_map(in, rt_node_get(node, "do"), "do")) ||
            !read_claims(in, node, step))
            return false;
        if (refused && (claims_something(step) || step->pins))
            return rt_node_fail(node, in->err,
                                "this step follows a rejected one, so it never runs");
        refused |= step->rejected;
    }
    return read_expectation(in, rt_node_get(golden->node, "expect"), &golden->expect);
}

RT_MUST_USE static bool read_outcome_steps(rt_reading *in, const rt_node *list,
                                           const rt_case *golden, rt_case_outcome *outcome)
{
    if (!rt_node_check_list(in, list, "steps") || !(outcome->pattern = rt_pattern_read(in, list)))
        return false;
    if (list->count > golden->step_count)
        return rt_node_fail(list, in->err, "this lists more steps than the case has");
    outcome->covers_all_steps = true;
    bool expects = list->count < golden->step_count; /* that the game ends early */
    RT_EACH (step, outcome->pattern) {
        if (step->type != RT_MAP)
            return rt_node_fail(list->pairs[step_at].value, in->err,
                                "expected a map of the outcome's fields, or {} for any");
        expects |= !rt_pattern_is_empty(step);
    }
    return expects || rt_node_fail(list, in->err, "this expects nothing; name at least one field");
}

RT_MUST_USE static bool read_outcome(rt_reading *in, const rt_node *node, const rt_case *golden,
                                     rt_case_outcome *outcome)
{
    if (!rt_node_check_keys(in, node, "an entry of outcomes", "expect steps chance note"))
        return false;
    const rt_node *steps = rt_node_get(node, "steps"), *chance = rt_node_get(node, "chance");
    if (!steps == !rt_node_get(node, "expect"))
        return rt_node_fail(node, in->err,
                            "an entry of outcomes needs either \"expect\" or \"steps\"");
    rt_expectation expect = {0};
    if (!read_expectation(in, rt_node_get(node, "expect"), &expect))
        return false;
    outcome->pattern = expect.pattern;
    if (steps && !read_outcome_steps(in, steps, golden, outcome))
        return false;
    if (!chance)
        return true;
    rt_fraction *fraction = RT_NEW(in->arena, rt_fraction, 1);
    outcome->chance = fraction;
    if (!rt_fraction_read(in->arena, chance->text, fraction))
        return rt_node_fail(chance, in->err, "a chance is written as 1/4, 25%% or 0.25");
    return (!rt_fraction_is_zero(fraction) && rt_fraction_compare_to_one(fraction) <= 0) ||
           rt_node_fail(chance, in->err, "a chance must be above 0, and at most 1");
}

RT_MUST_USE static bool read_outcomes(rt_reading *in, const rt_node *list, rt_case *golden)
{
    if (!rt_node_check_list(in, list, "outcomes"))
        return false;
    if (list->count == 0)
        return rt_node_fail(list, in->err, "outcomes is an empty list");
    if (golden->has_seed)
        return rt_node_fail(list, in->err, "outcomes is about every roll, and seed runs only one");
    golden->outcomes = RT_NEW(in->arena, rt_case_outcome, golden->outcome_count = list->count);
    for (size_t i = 0; i < list->count; i++)
        if (!read_outcome(in, list->pairs[i].value, golden, &golden->outcomes[i]))
            return false;
    return true;
}

RT_MUST_USE static bool read_source(rt_reading *in, const rt_node *node, rt_case *golden)
{
    if (!node)
        return true;
    golden->source_title = golden->source_url = (rt_str){0};
    if (node->kind == RT_NODE_SCALAR)
        return rt_node_text(in, node, "source", &golden->source_title);
    return rt_node_check_keys(in, node, "source", "title url") &&
           rt_node_text(in, rt_node_get(node, "title"), "title", &golden->source_title) &&
           rt_node_text(in, rt_node_get(node, "url"), "url", &golden->source_url);
}

bool rt_case_read_provenance(rt_reading *in, const rt_node *node, rt_case *golden)
{
    const rt_node *basis = rt_node_get(node, "basis");
    if (basis) {
        size_t i = 0;
        while (i < RT_COUNT(rt_basis_names) && !rt_str_is(basis->text, rt_basis_names[i]))
            i++;
        if (i == RT_COUNT(rt_basis_names))
            return rt_node_fail_unknown(in, basis, "basis", "documented derived assumed recorded");
        golden->basis = (rt_basis)i;
    }
    return rt_node_names(in, rt_node_get(node, "editions"), "editions", &golden->editions) &&
           rt_node_text(in, rt_node_get(node, "cite"), "cite", &golden->cite) &&
           rt_node_text(in, rt_node_get(node, "note"), "note", &golden->note) &&
           read_source(in, rt_node_get(node, "source"), golden);
}

RT_MUST_USE static bool check_claims(rt_reading *in, const rt_case *golden)
{
    bool about_the_end = golden->expect.pattern || golden->outcome_count || golden->holds;
    bool claims = about_the_end;
    for (size_t i = 0; i < golden->step_count; i++) {
        if (golden->steps[i].rejected && about_the_end)
            return rt_node_fail(golden->node, in->err,
                                "a rejected case has no last outcome to expect");
        claims |= claims_something(&golden->steps[i]);
    }
    if (golden->holds && golden->step_count == 1 &&
        rt_expr_fields(in->arena, golden->holds, RT_IN_BEFORE).count)
        return rt_node_fail(rt_node_get(golden->node, "holds"), in->err,
                            "a case of one step has no \"before\"");
    return claims || rt_node_fail(golden->node, in->err,
                                  "the case \"%s\" expects nothing; give it \"expect\", "
                                  "\"outcomes\" or \"rejected\"",
                                  golden->id.at);
}

RT_MUST_USE static bool read_case(rt_reading *in, const rt_node *node, rt_case *golden)
{
    golden->node = node;
    if (!rt_node_check_keys(in, node, "a case",
                            "id! given expect outcomes steps rejected dice force seed cite basis "
                            "note editions source holds") ||
        !rt_node_name(in, rt_node_get(node, "id"), "id", &golden->id) ||
        !rt_case_read_provenance(in, node, golden) ||
        !(golden->given = rt_node_map(in, rt_node_get(node, "given"), "given")))
        return false;
    golden->name = rt_str_of(rt_format(in->arena, "%s/%s", golden->rule.at, golden->id.at));

    const rt_node *seed = rt_node_get(node, "seed"), *steps = rt_node_get(node, "steps");
    const rt_node *outcomes = rt_node_get(node, "outcomes");
    const rt_node *holds = rt_node_get(node, "holds");
    golden->has_seed = seed != NULL;
    if (!rt_node_seed(in, seed, &golden->seed) ||
        (holds && !(golden->holds = rt_node_expression(in, holds, "holds", RT_A_TEST))))
        return false;
    if (!steps) {
        golden->steps = RT_NEW(in->arena, rt_case_step, golden->step_count = 1);
        golden->steps->input = rt_value_new(in->arena, RT_MAP);
    }
    return (steps ? read_steps(in, steps, golden) : read_claims(in, node, golden->steps)) &&
           (!outcomes || read_outcomes(in, outcomes, golden)) && check_claims(in, golden);
}

/* The limit is on canonical text, which is written here only if the case could be near it. */
RT_MUST_USE static bool check_size(rt_reading *in, const rt_case *golden,
                                   const rt_node *shared_given)
{
    size_t weight = (size_t)golden->node->weight + (shared_given ? shared_given->weight : 0);
    if (weight * (sizeof "\\u0000" - 1) <= RT_MAX_SCENARIO_BYTES)
        return true;
    rt_arena scratch = {0};
    rt_scenario scenario = rt_case_scenario(&scratch, golden);
    size_t bytes = scenario.given.len + scenario.steps.len;
    rt_arena_free(&scratch);
    return bytes <= RT_MAX_SCENARIO_BYTES ||
           rt_node_fail(golden->node, in->err, "this case is larger than the limit of %d MiB",
                        RT_MAX_SCENARIO_BYTES >> 20);
}

bool rt_suite_add(rt_reading *in, rt_suite *suite, const rt_case *golden)
{
    suite->by_name.arena = in->arena;
    rt_table_entry *entry = rt_table_put(&suite->by_name, golden->name);
    const rt_node *twin = entry->value;
    if (twin)
        return rt_node_fail(golden->node, in->err, "duplicate case %s; it is also at %s:%u",
                            golden->name.at, twin->file->path, twin->line);
    entry->value = (void *)golden->node;
    *RT_PUSH(in->arena, suite->cases, suite->count) = *golden;
    return true;
}

bool rt_suite_read(rt_reading *in, const rt_node *document, rt_suite *suite)
{
    const rt_node *scenarios = rt_node_get(document, "scenarios");
    const rt_node *cases = rt_node_get(document, "cases");
    if (scenarios && !cases)
        return rt_node_fail(scenarios, in->err,
                            "this is a corpus: it has \"scenarios\", which expect nothing. Give it "
                            "to record or diff; a golden file has \"cases\"");
    rt_case shared = {0};
    if (!rt_node_check_keys(in, document, "a golden file",
                            "rule! cases! given editions source cite basis note $schema") ||
        !rt_node_name(in, rt_node_get(document, "rule"), "rule", &shared.rule) ||
        !rt_case_read_provenance(in, document, &shared) ||
        !(shared.shared_given = rt_node_map(in, rt_node_get(document, "given"), "given")) ||
        !(rt_node_is_null(cases) || rt_node_check_list(in, cases, "cases")))
        return false;

    for (size_t i = 0; i < cases->count; i++) {
        rt_case golden = shared;
        if (!read_case(in, cases->pairs[i].value, &golden) ||
            !check_size(in, &golden, rt_node_get(document, "given")) ||
            !rt_suite_add(in, suite, &golden))
            return false;
    }
    return true;
}

static rt_str pins_as_forced(rt_arena *arena, const rt_case *golden)
{
    rt_buf forced = {0};
    for (uint32_t step = 0; step < golden->step_count; step++) {
        const rt_value *pins = golden->steps[step].pins;
        for (size_t i = 0; pins && i < pins->count; i++) {
            RT_EACH (value, pins->members[i].value) {
                rt_buf_puts(&forced, forced.len ? "" : "[");
                rt_forced_write(&forced, (rt_forced){step, (uint32_t)value_at, pins->members[i].key,
                                                     value->integer});
            }
        }
    }
    rt_buf_puts(&forced, forced.len ? "]" : "");
    return rt_buf_finish(&forced, arena);
}

rt_scenario rt_case_scenario(rt_arena *arena, const rt_case *golden)
{
    rt_value *given = rt_value_new(arena, RT_MAP), *steps = rt_value_new(arena, RT_LIST);
    const rt_value *shared = golden->shared_given, *own = golden->given;
    for (size_t i = 0; i < shared->count; i++)
        if (!rt_map_find(own, shared->members[i].key))
            rt_map_append(arena, given, shared->members[i].key, shared->members[i].value);
    for (size_t i = 0; i < own->count; i++)
        rt_map_append(arena, given, own->members[i].key, own->members[i].value);
    rt_map_sort(given);
    for (size_t i = 0; i < golden->step_count; i++)
        rt_list_add(arena, steps, golden->steps[i].input);

    rt_scenario scenario = {.rule = golden->rule,
                            .entry = golden->id,
                            .seed = golden->seed,
                            .forced = pins_as_forced(arena, golden)};
    rt_scenario_set_input(&scenario, arena, given, steps);
    return scenario;
}

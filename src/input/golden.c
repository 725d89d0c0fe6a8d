/* Golden files, and the scenario of a case. */
#include "input/golden.h"

#include "model/script.h"

const char *const rt_basis_names[4] = {"documented", "derived", "assumed", "recorded"};
const char *const rt_stated_kind_names[4] = {"always", "sometimes", "finally", "save-and-load"};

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

/* A case is large, and an arena keeps each smaller array, so a file's cases get their room at once.
 */
static void make_room(rt_arena *arena, rt_suite *suite, size_t more)
{
    if (suite->count + more <= suite->room)
        return;
    suite->room = RT_MAX(suite->count + more, 2 * suite->room);
    rt_case *cases = rt_arena_take(arena, suite->room * sizeof *cases);
    suite->cases = suite->count ? memcpy(cases, suite->cases, suite->count * sizeof *cases) : cases;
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
    make_room(in->arena, suite, 1);
    rt_case *added = &suite->cases[suite->count++];
    *added = *golden;
    added->tolerances = suite->tolerances;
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

    make_room(in->arena, suite, cases->count);
    for (size_t i = 0; i < cases->count; i++) {
        rt_case golden = shared;
        if (!rt_case_read(in, cases->pairs[i].value, &golden) ||
            !check_size(in, &golden, rt_node_get(document, "given")) ||
            !rt_suite_add(in, suite, &golden))
            return false;
    }
    return true;
}

static void force_pins(rt_script *script, size_t step, const rt_value *pins)
{
    for (size_t i = 0; pins && i < pins->count; i++)
        RT_EACH (value, pins->members[i].value)
            rt_script_add_die(
                script, step,
                (rt_script_die){pins->members[i].key, (uint32_t)value_at, value->integer});
}

rt_scenario rt_case_scenario(rt_arena *arena, const rt_case *golden)
{
    rt_value *given = rt_value_new(arena, RT_MAP);
    const rt_value *shared = golden->shared_given, *own = golden->given;
    for (size_t i = 0; i < shared->count; i++)
        if (!rt_map_find(own, shared->members[i].key))
            rt_map_append(arena, given, shared->members[i].key, shared->members[i].value);
    for (size_t i = 0; i < own->count; i++)
        rt_map_append(arena, given, own->members[i].key, own->members[i].value);
    rt_map_sort(given);
    rt_script script = rt_script_begin(arena, &(rt_scenario){.rule = golden->rule,
                                                             .entry = golden->id,
                                                             .seed = golden->seed,
                                                             .given = rt_value_json(arena, given)});
    for (size_t i = 0; i < golden->step_count; i++)
        force_pins(&script, rt_script_add_step(&script, golden->steps[i].input),
                   golden->steps[i].pins);
    return rt_script_write(arena, &script);
}

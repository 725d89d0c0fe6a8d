/* Reading one golden case. One that could not fail, or could not pass, is refused here. */
#include "input/golden.h"

#include "input/expression.h"
#include "input/offers.h"
#include "input/pattern.h"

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

/* Reads `expect` and `offers` of a step or a case. */
RT_MUST_USE static bool read_patterns(rt_reading *in, const rt_node *owner, rt_expectation *expect,
                                      rt_expectation *offers)
{
    offers->node = rt_node_get(owner, "offers");
    return read_expectation(in, rt_node_get(owner, "expect"), expect) &&
           (!offers->node || (offers->pattern = rt_offers_read(in, offers->node)));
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
        !read_patterns(in, node, &step->expect, &step->offers))
        return false;
    return !(step->rejected && step->expect.pattern) ||
           rt_node_fail(step->expect.node, in->err, "a rejected step has no outcome to expect");
}

static bool claims_something(const rt_case_step *step)
{
    return step->expect.pattern || step->offers.pattern || step->rejected || step->pins_are_all;
}

RT_MUST_USE static bool add_empty_steps(rt_reading *in, const rt_node *count, rt_case *golden)
{
    const rt_value *steps = rt_node_empty_steps(in, count);
    RT_EACH (step, steps)
        *RT_PUSH(in->arena, golden->steps, golden->step_count) = (rt_case_step){.input = step};
    return steps != NULL;
}

/* One item of a list of steps, which may stand for a number of empty ones. */
RT_MUST_USE static bool add_steps(rt_reading *in, const rt_node *node, rt_case *golden)
{
    const rt_node *count = rt_node_get(node, "steps");
    if (count)
        return rt_node_check_keys(in, node, "a run of empty steps", "steps note") &&
               add_empty_steps(in, count, golden);
    rt_case_step *step = RT_PUSH(in->arena, golden->steps, golden->step_count);
    *step = (rt_case_step){0};
    return rt_node_check_keys(in, node, "a step", "do expect offers dice force rejected note") &&
           (step->input = rt_node_map(in, rt_node_get(node, "do"), "do")) &&
           read_claims(in, node, step);
}

RT_MUST_USE static bool read_steps(rt_reading *in, const rt_node *list, rt_case *golden)
{
    static const char *const for_steps[] = {"dice", "force", "rejected"};
    for (size_t i = 0; i < RT_COUNT(for_steps); i++)
        if (rt_node_get(golden->node, for_steps[i]))
            return rt_node_fail(rt_node_get(golden->node, for_steps[i]), in->err,
                                "in a case with steps, \"%s\" stands on a step", for_steps[i]);
    if (rt_node_counts_steps(list))
        return add_empty_steps(in, list, golden) &&
               read_patterns(in, golden->node, &golden->expect, &golden->offers);
    if (!rt_node_check_list(in, list, "steps"))
        return false;
    if (list->count == 0)
        return rt_node_fail(list, in->err, "a case has from 1 to %d steps", RT_MAX_STEPS);

    bool refused = false;
    for (size_t i = 0; i < list->count; i++) {
        const rt_node *node = list->pairs[i].value;
        if (!add_steps(in, node, golden))
            return false;
        if (golden->step_count > RT_MAX_STEPS)
            return rt_node_fail(node, in->err, "a case has from 1 to %d steps", RT_MAX_STEPS);
        const rt_case_step *step = &golden->steps[golden->step_count - 1];
        if (refused && (claims_something(step) || step->pins))
            return rt_node_fail(node, in->err,
                                "this step follows a rejected one, so it never runs");
        refused |= step->rejected;
    }
    return read_patterns(in, golden->node, &golden->expect, &golden->offers);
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
    if (!rt_node_check_keys(in, node, "an entry of outcomes", "expect steps chance within note"))
        return false;
    const rt_node *steps = rt_node_get(node, "steps");
    if (!steps == !rt_node_get(node, "expect"))
        return rt_node_fail(node, in->err,
                            "an entry of outcomes needs either \"expect\" or \"steps\"");
    rt_expectation expect = {0};
    if (!read_expectation(in, rt_node_get(node, "expect"), &expect))
        return false;
    outcome->pattern = expect.pattern;
    return (!steps || read_outcome_steps(in, steps, golden, outcome)) &&
           rt_stated_chance_read(in, node, false, &outcome->chance);
}

/* Checks `outcomes` or `chances` as a whole. */
RT_MUST_USE static bool check_odds_list(rt_reading *in, const rt_node *list, const char *key,
                                        const rt_case *golden)
{
    if (!rt_node_check_list(in, list, key))
        return false;
    if (list->count == 0)
        return rt_node_fail(list, in->err, "%s is an empty list", key);
    return !golden->has_seed ||
           rt_node_fail(list, in->err, "%s is about every roll, and seed runs only one", key);
}

RT_MUST_USE static bool read_outcomes(rt_reading *in, const rt_node *list, rt_case *golden)
{
    if (!check_odds_list(in, list, "outcomes", golden))
        return false;
    golden->outcomes = RT_NEW(in->arena, rt_case_outcome, golden->outcome_count = list->count);
    for (size_t i = 0; i < list->count; i++)
        if (!read_outcome(in, list->pairs[i].value, golden, &golden->outcomes[i]))
            return false;
    return true;
}

/* A test of the last step played. NULL on error. */
RT_MUST_USE static const rt_expr *read_last_test(rt_reading *in, const rt_node *node,
                                                 const char *key, const rt_case *golden)
{
    const rt_expr *test = rt_node_expression(in, node, key, RT_A_TEST);
    if (test && golden->step_count == 1 && rt_expr_reads(test, RT_IN_BEFORE)) {
        rt_node_error(node, in->err, "a case of one step has no \"before\"");
        return NULL;
    }
    return test;
}

RT_MUST_USE static bool read_chances(rt_reading *in, const rt_node *list, rt_case *golden)
{
    if (!check_odds_list(in, list, "chances", golden))
        return false;
    for (size_t i = 0; i < list->count; i++) {
        const rt_node *node = list->pairs[i].value;
        rt_case_chance *entry = RT_APPEND(in->arena, golden->chances);
        if (!rt_node_check_keys(in, node, "an entry of chances", "that! chance! within note") ||
            !(entry->that = read_last_test(in, rt_node_get(node, "that"), "that", golden)) ||
            !rt_stated_chance_read(in, node, true, &entry->chance))
            return false;
    }
    return true;
}

/* One text, or a list of them. */
RT_MUST_USE static bool read_texts(rt_reading *in, const rt_case *golden, const char *key,
                                   rt_words *texts)
{
    const rt_node *node = rt_node_get(golden->node, key);
    bool is_list = node && node->kind == RT_NODE_LIST;
    for (size_t i = 0; i < (is_list ? node->count : node != NULL); i++) {
        rt_str text = {0};
        if (!rt_node_text(in, is_list ? node->pairs[i].value : node, key, &text))
            return false;
        rt_words_add(in->arena, texts, rt_str_copy(in->arena, text).at);
    }
    return true;
}

/* Reads what a case says about the end of its game, once its steps are known. */
RT_MUST_USE static bool read_ending(rt_reading *in, rt_case *golden)
{
    const rt_node *holds = rt_node_get(golden->node, "holds");
    const rt_node *outcomes = rt_node_get(golden->node, "outcomes");
    const rt_node *chances = rt_node_get(golden->node, "chances");
    if ((holds && !(golden->holds = read_last_test(in, holds, "holds", golden))) ||
        (outcomes && !read_outcomes(in, outcomes, golden)) ||
        (chances && !read_chances(in, chances, golden)) ||
        !read_texts(in, golden, "state", &golden->state) ||
        !read_texts(in, golden, "ignore-draws", &golden->ignored_draws))
        return false;
    return chances || golden->state.count == 0 ||
           rt_node_fail(rt_node_get(golden->node, "state"), in->err,
                        "state serves \"chances\", and this case has none");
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
    bool about_the_end =
        golden->expect.pattern || golden->outcome_count || golden->holds || golden->chances.count;
    bool claims = about_the_end || golden->offers.pattern;
    for (size_t i = 0; i < golden->step_count; i++) {
        if (golden->steps[i].rejected && about_the_end)
            return rt_node_fail(golden->node, in->err,
                                "a rejected case has no last outcome to expect");
        if (golden->steps[i].rejected && golden->offers.node && i + 1 < golden->step_count)
            return rt_node_fail(golden->offers.node, in->err,
                                "the last step follows a rejected one, so it offers nothing");
        claims |= claims_something(&golden->steps[i]);
    }
    return claims || rt_node_fail(golden->node, in->err,
                                  "the case \"%s\" expects nothing; give it \"expect\", "
                                  "\"offers\", \"outcomes\" or \"rejected\"",
                                  golden->id.at);
}

bool rt_case_read(rt_reading *in, const rt_node *node, rt_case *golden)
{
    golden->node = node;
    if (!rt_node_check_keys(
            in, node, "a case",
            "id! given expect offers outcomes steps rejected dice force seed cite basis "
            "note editions source holds chances state ignore-draws") ||
        !rt_node_name(in, rt_node_get(node, "id"), "id", &golden->id) ||
        !rt_case_read_provenance(in, node, golden) ||
        !(golden->given = rt_node_map(in, rt_node_get(node, "given"), "given")))
        return false;
    golden->name = rt_str_of(rt_format(in->arena, "%s/%s", golden->rule.at, golden->id.at));

    const rt_node *seed = rt_node_get(node, "seed"), *steps = rt_node_get(node, "steps");
    golden->has_seed = seed != NULL;
    if (!rt_node_seed(in, seed, &golden->seed))
        return false;
    if (!steps) {
        golden->steps = RT_NEW(in->arena, rt_case_step, golden->step_count = 1);
        golden->steps->input = rt_value_new(in->arena, RT_MAP);
    }
    return (steps ? read_steps(in, steps, golden) : read_claims(in, node, golden->steps)) &&
           read_ending(in, golden) && check_claims(in, golden);
}

bool rt_case_is_about_leaves(const rt_case *golden)
{
    for (size_t i = 0; i < golden->step_count; i++)
        if (claims_something(&golden->steps[i]) || golden->steps[i].pins)
            return true;
    return golden->expect.pattern || golden->offers.pattern || golden->outcome_count ||
           golden->holds;
}

/* A declared change must not hide one that is not. So the traces are compared again without the
 * declared fields and draws, in every step, and whatever still differs is reported. Only two things
 * pass as knock-on effects: all that follows a declared draw that fell differently, and changes of
 * draws once a declared field has changed. */
#include "diff/allow.h"

#include "spec/pattern.h"

static bool read_declaration(rt_reading *in, const rt_node *node, rt_declaration *declaration)
{
    const rt_node *when = rt_node_get(node, "when");
    *declaration = (rt_declaration){.node = node};
    if (!rt_node_check_keys(in, node, "a declaration",
                            "rule! reason! fields draws rejections when") ||
        !rt_node_name(in, rt_node_get(node, "rule"), "rule", &declaration->rule) ||
        !rt_node_text(in, rt_node_get(node, "reason"), "reason", &declaration->reason) ||
        !rt_node_names(in, rt_node_get(node, "fields"), "fields", &declaration->fields) ||
        !rt_node_names(in, rt_node_get(node, "draws"), "draws", &declaration->draws) ||
        !rt_node_bool(in, rt_node_get(node, "rejections"), "rejections",
                      &declaration->rejections) ||
        (when && !(declaration->when = rt_pattern_read(in, when))))
        return false;
    if (when && declaration->when->type != RT_MAP)
        return rt_node_fail(
            when, in->err,
            "when must be a map that given is to match, such as {difficulty: moderate}");
    if (declaration->reason.len == 0)
        return rt_node_fail(rt_node_get(node, "reason"), in->err,
                            "say why this change is intended");
    return declaration->fields.count || declaration->draws.count || declaration->rejections ||
           rt_node_fail(node, in->err,
                        "say what may change: \"fields\", \"draws\" or \"rejections\"");
}

bool rt_allowance_load(rt_reading *in, const char *path, rt_allowance *allowance)
{
    const rt_yaml *file = rt_yaml_load(in->arena, path, in->err);
    *allowance = (rt_allowance){0};
    for (size_t i = 0; file && i < file->document_count; i++) {
        const rt_node *list = rt_node_get(file->documents[i], "allow");
        if (!rt_node_check_keys(in, file->documents[i], "a file of intended changes",
                                "allow! $schema") ||
            !(rt_node_is_null(list) || rt_node_check_list(in, list, "allow")))
            return false;
        for (size_t k = 0; k < list->count; k++)
            if (!read_declaration(in, list->pairs[k].value,
                                  RT_PUSH(in->arena, allowance->at, allowance->count)))
                return false;
    }
    return file != NULL;
}

static rt_words joined(rt_arena *arena, rt_words first, rt_words second)
{
    rt_words all = {0};
    for (size_t i = 0; i < first.count + second.count; i++)
        rt_words_add(arena, &all, i < first.count ? first.at[i] : second.at[i - first.count]);
    return all;
}

static bool is_cause(const rt_declaration *declaration, const rt_difference *difference)
{
    const rt_lens declared = {.ignored_draws = declaration->draws};
    return difference->has_cause &&
           (rt_lens_ignores_draw(&declared, difference->draw.draws[RT_BEFORE]->label) ||
            rt_lens_ignores_draw(&declared, difference->draw.draws[RT_AFTER]->label));
}

/* Whether any of the declared fields or draws differs, in any step. */
static bool has_part(rt_arena *arena, const rt_lens *lens, const rt_declaration *declaration,
                     const rt_steps sides[2])
{
    rt_lens only_fields = {{declaration->fields, lens->fields.ignored}, {0}, lens->tolerance};
    rt_lens other_draws = {.ignored_draws = joined(arena, lens->ignored_draws, declaration->draws)};
    for (size_t at = 0; at < RT_MAX(sides[RT_BEFORE].count, sides[RT_AFTER].count); at++) {
        const rt_step steps[2] = {rt_steps_at(sides[RT_BEFORE], at),
                                  rt_steps_at(sides[RT_AFTER], at)};
        rt_difference found = {0};
        rt_words all = {0}, others = {0};
        if (declaration->fields.count && steps[RT_BEFORE].outcome && steps[RT_AFTER].outcome)
            rt_compare_outcomes(arena, &only_fields, steps[RT_BEFORE].outcome,
                                steps[RT_AFTER].outcome, &found);
        if (declaration->draws.count) {
            rt_compare_draws(arena, lens, steps, at, &found.draw, &found.draw, &all);
            rt_compare_draws(arena, &other_draws, steps, at, &found.draw, &found.draw, &others);
        }
        if (found.fields.count || all.count != others.count)
            return true;
    }
    return false;
}

void rt_allowance_apply(rt_allowance *allowance, rt_arena *arena, const rt_lens *lens,
                        const rt_trace *old, const rt_trace *new, bool counts,
                        rt_difference *difference)
{
    if (difference->kind == RT_CRASH || difference->kind == RT_TIMEOUT)
        return;
    const rt_value *given = NULL;
    rt_declaration *of_rejections = NULL;
    rt_lens rest = *lens;
    bool by_declared_draw = false;
    for (size_t i = 0; i < allowance->count; i++) {
        rt_declaration *declaration = &allowance->at[i];
        if (!rt_str_equal(declaration->rule, old->scenario.rule))
            continue;
        if (declaration->when && !given)
            given = rt_json_parse(arena, old->scenario.given);
        if (declaration->when && !rt_pattern_matches(declaration->when, given))
            continue;
        by_declared_draw |= is_cause(declaration, difference);
        declaration->matches += counts && (is_cause(declaration, difference) ||
                                           has_part(arena, lens, declaration, difference->steps));
        rest.fields.ignored = joined(arena, rest.fields.ignored, declaration->fields);
        rest.ignored_draws = joined(arena, rest.ignored_draws, declaration->draws);
        of_rejections = declaration->rejections ? declaration : of_rejections;
    }
    size_t declared_from = difference->kind == RT_OUTCOME ? difference->step : SIZE_MAX;
    if (!by_declared_draw)
        rt_compare(arena, &rest, old, new, difference);
    if (difference->kind == RT_REJECTION && of_rejections)
        of_rejections->matches += counts;
    else if (!by_declared_draw &&
             !(difference->kind == RT_DRAWS && difference->step >= declared_from))
        return;
    difference->kind = RT_SAME;
}

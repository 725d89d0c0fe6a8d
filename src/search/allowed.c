/* A declared change must not hide one that is not. So the traces are compared again without the
 * declared fields and draws, in every step, and whatever still differs is reported. Only a
 * declaration of draws that names no fields answers for knock-on effects, which diff then verifies.
 */
#include "search/allowed.h"

#include "input/pattern.h"

static rt_words joined(rt_arena *arena, rt_words first, rt_words second)
{
    rt_words all = {0};
    for (size_t i = 0; i < first.count + second.count; i++)
        rt_words_add(arena, &all, i < first.count ? first.at[i] : second.at[i - first.count]);
    return all;
}

bool rt_declaration_names_draw(const rt_declaration *declaration, const rt_draw_change *change)
{
    const rt_compare_options declared = {.ignored_draws = declaration->draws};
    for (int side = 0; side < 2; side++)
        if (change->draws[side] && rt_compare_ignores_draw(&declared, change->draws[side]->label))
            return true;
    return false;
}

/* Whether the difference is that one side stops before the other, in a way that is declared. */
static bool is_stop(const rt_declaration *declaration, const rt_difference *difference)
{
    return difference->kind == RT_REJECTION ? declaration->rejections
                                            : difference->kind == RT_OUTCOME &&
                                                  !difference->fields.count && declaration->endings;
}

typedef struct {
    const rt_declaration *declaration;
    bool is_seen;
} draw_search;

static void look_at_draw(void *context, const rt_draw_change *change)
{
    draw_search *search = context;
    const rt_draw *old = change->draws[RT_BEFORE], *new = change->draws[RT_AFTER];
    bool only_reports_more = change->kind == RT_OTHER_CUTS && (!old->cuts || !new->cuts);
    search->is_seen |= rt_declaration_names_draw(search->declaration, change) && !only_reports_more;
}

/* Whether any of the declared fields or draws differs, in any step. */
static bool has_part(rt_arena *arena, const rt_declaration *declaration, const rt_steps sides[2])
{
    const rt_compare_options only_fields = {.fields.only = declaration->fields};
    draw_search draws = {declaration, false};
    rt_difference fields = {0};
    size_t count = RT_MAX(sides[RT_BEFORE].count, sides[RT_AFTER].count);
    for (size_t at = 0; at < count && !draws.is_seen && !fields.fields.count; at++) {
        const rt_step steps[2] = {rt_steps_at(sides[RT_BEFORE], at),
                                  rt_steps_at(sides[RT_AFTER], at)};
        if (declaration->fields.count && steps[RT_BEFORE].outcome && steps[RT_AFTER].outcome)
            rt_compare_outcomes(arena, &only_fields, steps[RT_BEFORE].outcome,
                                steps[RT_AFTER].outcome, &fields);
        if (declaration->draws.count)
            rt_compare_each_draw(arena, &only_fields, steps, at, look_at_draw, &draws);
    }
    return draws.is_seen || fields.fields.count;
}

static bool applies(rt_arena *arena, const rt_declaration *declaration, const rt_scenario *scenario)
{
    return rt_str_equal(declaration->rule, scenario->rule) &&
           (!declaration->when ||
            rt_pattern_matches(declaration->when, rt_json_parse(arena, scenario->given)));
}

void rt_allowance_credit(rt_allowance *allowance, rt_arena *arena, const rt_trace *old,
                         const rt_trace *new)
{
    const char *everything = "*";
    const rt_compare_options stops_alone = {.fields.ignored = {&everything, 1},
                                            .ignored_draws = {&everything, 1}};
    if (rt_trace_is_fault(old) || rt_trace_is_fault(new))
        return;
    rt_difference stop;
    rt_compare(arena, &stops_alone, old, new, &stop);
    for (size_t i = 0; i < allowance->count; i++) {
        rt_declaration *declaration = &allowance->at[i];
        declaration->matches +=
            applies(arena, declaration, &old->scenario) &&
            (is_stop(declaration, &stop) || has_part(arena, declaration, stop.steps));
    }
}

/* What is left of a difference once its stop is allowed: a change of draws before that step. */
static void allow_stop(rt_arena *arena, rt_difference *difference)
{
    const rt_draw_change *change = &difference->draw;
    difference->kind = change->kind && change->step < difference->step ? RT_DRAWS : RT_SAME;
    if (!difference->kind)
        return;
    rt_buf label = {0};
    rt_label_fold(&label, change->draws[change->draws[RT_BEFORE] ? RT_BEFORE : RT_AFTER]->label);
    rt_words_add(arena, &difference->fields, rt_buf_finish(&label, arena).at);
    difference->step = change->step;
    difference->at_fault[RT_BEFORE] = difference->at_fault[RT_AFTER] = false;
}

/* The first draw that counts and fell differently, up to the step of the difference. */
static rt_draw_change first_cause(rt_arena *arena, const rt_compare_options *compare_options,
                                  const rt_difference *upto)
{
    rt_draw_change first = {0}, cause = {0};
    for (size_t at = 0; at <= upto->step && !cause.kind; at++) {
        const rt_step steps[2] = {rt_steps_at(upto->steps[RT_BEFORE], at),
                                  rt_steps_at(upto->steps[RT_AFTER], at)};
        rt_compare_draws(arena, compare_options, steps, at, &first, &cause, &(rt_words){0});
    }
    return cause;
}

rt_compare_options rt_allowance_narrow(const rt_allowance *allowance, rt_arena *arena,
                                       rt_compare_options compare_options,
                                       const rt_scenario *scenario)
{
    for (const rt_declaration *at = allowance->at; at && at < allowance->at + allowance->count;
         at++) {
        if (applies(arena, at, scenario)) {
            compare_options.fields.ignored =
                joined(arena, compare_options.fields.ignored, at->fields);
            compare_options.ignored_draws = joined(arena, compare_options.ignored_draws, at->draws);
        }
    }
    return compare_options;
}

const rt_declaration *rt_allowance_apply(const rt_allowance *allowance, rt_arena *arena,
                                         const rt_compare_options *compare_options,
                                         const rt_trace *old, const rt_trace *new,
                                         rt_difference *difference)
{
    if (difference->kind == RT_CRASH || difference->kind == RT_TIMEOUT)
        return NULL;
    rt_compare_options rest =
        rt_allowance_narrow(allowance, arena, *compare_options, &old->scenario);
    rt_compare(arena, &rest, old, new, difference);
    for (size_t i = 0; i < allowance->count; i++)
        if (is_stop(&allowance->at[i], difference) &&
            applies(arena, &allowance->at[i], &old->scenario))
            allow_stop(arena, difference);
    if (!difference->kind)
        return NULL;
    rt_draw_change cause = first_cause(arena, compare_options, difference);
    for (size_t i = 0; i < allowance->count; i++) {
        const rt_declaration *declaration = &allowance->at[i];
        if (declaration->fields.count == 0 && rt_declaration_names_draw(declaration, &cause) &&
            applies(arena, declaration, &old->scenario)) {
            difference->draw = cause;
            return declaration;
        }
    }
    return NULL;
}

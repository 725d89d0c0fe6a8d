/* A declared change must not hide one that is not. So the traces are compared again without the
 * declared fields and draws, in every step, and whatever still differs is reported. Only a
 * declaration of draws that names no fields answers for knock-on effects, which diff then verifies.
 */
#include "search/allowed.h"

#include "input/pattern.h"

static void add_all(rt_arena *arena, rt_words *all, rt_words more)
{
    for (size_t i = 0; i < more.count; i++)
        rt_words_add(arena, all, more.at[i]);
}

/* Whether one side's game is over, and the other's goes on. */
static bool is_ending(const rt_difference *difference)
{
    return difference->kind == RT_OUTCOME && !difference->fields.count;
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

/* The fields that differ in one step. They are found once, for all declarations. */
typedef struct {
    rt_arena *arena;
    RT_ARRAY(rt_str) paths;
    bool has_whole; /* a list or a map differs as a whole, so a field may lie within it */
} changed_fields;

static void note_field(void *context, const rt_field_change *change)
{
    changed_fields *changed = context;
    *RT_PUSH(changed->arena, changed->paths.at, changed->paths.count) =
        rt_str_copy(changed->arena, rt_str_of(change->path));
    for (int side = 0; side < 2; side++)
        changed->has_whole |=
            rt_value_is(change->values[side], RT_LIST) || rt_value_is(change->values[side], RT_MAP);
}

static bool may_cover(rt_words fields, const changed_fields *changed)
{
    for (size_t i = 0; i < fields.count; i++)
        RT_FOR_EACH (rt_str, path, changed->paths)
            if (changed->has_whole || rt_field_covers(fields.at[i], *path))
                return true;
    return false;
}

/* Whether any of the declared fields or draws differs in the step. */
static bool has_part(const rt_declaration *declaration, const rt_step steps[2], size_t at,
                     const changed_fields *changed)
{
    bool may_have_field = may_cover(declaration->fields, changed);
    if (!may_have_field && !declaration->draws.count)
        return false;
    const rt_compare_options only_fields = {.fields.only = declaration->fields};
    draw_search draws = {declaration, false};
    rt_difference fields = {0};
    if (may_have_field)
        rt_compare_outcomes(changed->arena, &only_fields, steps[RT_BEFORE].outcome,
                            steps[RT_AFTER].outcome, &fields);
    if (declaration->draws.count)
        rt_compare_each_draw(changed->arena, &only_fields, steps, at, look_at_draw, &draws);
    return draws.is_seen || fields.fields.count;
}

typedef RT_ARRAY(rt_declaration *) declarations;

static void give_match(rt_declaration *declaration, const rt_difference_test *test)
{
    declaration->matches += !(test->resumption.first_step && declaration->matches);
}

/* Gives a match to each that has a part in some step. It uses up the list. */
static void credit_parts(declarations open, const rt_difference_test *test, const rt_steps sides[2])
{
    rt_arena scratch = {0};
    size_t count = RT_MAX(sides[RT_BEFORE].count, sides[RT_AFTER].count);
    for (size_t at = 0; at < count && open.count; at++) {
        const rt_step steps[2] = {rt_steps_at(sides[RT_BEFORE], at),
                                  rt_steps_at(sides[RT_AFTER], at)};
        changed_fields changed = {.arena = &scratch};
        rt_arena_reset(&scratch);
        if (steps[RT_BEFORE].outcome && steps[RT_AFTER].outcome)
            rt_compare_each_field(&scratch, &(rt_compare_options){0}, steps[RT_BEFORE].outcome,
                                  steps[RT_AFTER].outcome, note_field, &changed);
        for (size_t i = open.count; i-- > 0;) {
            if (has_part(open.at[i], steps, at, &changed)) {
                give_match(open.at[i], test);
                open.at[i] = open.at[--open.count];
            }
        }
    }
    rt_arena_free(&scratch);
}

/* Whether it holds for the whole of the scenario. `given` starts as NULL, and is parsed once. */
static bool applies(rt_arena *arena, const rt_declaration *declaration,
                    const rt_difference_test *test, const rt_scenario *scenario,
                    const rt_value **given)
{
    if (rt_declaration_is_by_step(declaration) || !rt_str_equal(declaration->rule, scenario->rule))
        return false;
    if (declaration->when && !*given)
        *given = rt_json_parse(arena, test->resumption.first_step ? test->resumption.given
                                                                  : scenario->given);
    return !declaration->when || rt_pattern_matches(declaration->when, *given);
}

static bool applies_at(rt_arena *arena, const rt_declaration *declaration,
                       const rt_difference_test *test, const rt_scenario *scenario,
                       rt_set_aside *aside, size_t step)
{
    return rt_declaration_is_by_step(declaration) && rt_str_equal(declaration->rule, scenario->rule)
               ? rt_declaration_holds_at(declaration, aside, arena, step)
               : applies(arena, declaration, test, scenario, &(const rt_value *){NULL});
}

/* Whether the difference is that one side stops before the other, as this declares. An ending may
 * be declared for the last step that both played, or for the one after. */
static bool declares_stop(rt_arena *arena, const rt_declaration *declaration,
                          const rt_difference_test *test, const rt_scenario *scenario,
                          rt_set_aside *aside, const rt_difference *difference)
{
    size_t step = difference->step;
    if (difference->kind == RT_REJECTION)
        return declaration->rejections &&
               applies_at(arena, declaration, test, scenario, aside, step);
    return is_ending(difference) && declaration->endings &&
           ((step && applies_at(arena, declaration, test, scenario, aside, step - 1)) ||
            applies_at(arena, declaration, test, scenario, aside, step));
}

void rt_allowance_credit(rt_allowance *allowance, rt_arena *arena, const rt_difference_test *test,
                         const rt_trace *const traces[2])
{
    const char *everything = "*";
    const rt_compare_options stops_alone = {.fields.ignored = {&everything, 1},
                                            .ignored_draws = {&everything, 1}};
    const rt_scenario *scenario = &traces[RT_BEFORE]->scenario;
    if (rt_trace_is_fault(traces[RT_BEFORE]) || rt_trace_is_fault(traces[RT_AFTER]))
        return;
    rt_difference stop;
    rt_compare(arena, &stops_alone, traces[RT_BEFORE], traces[RT_AFTER], &stop);
    rt_set_aside asides[2] = {0}; /* with all that differs, and with only what counts */
    for (size_t i = 0; i < 2 && rt_allowance_is_by_step(allowance, scenario->rule); i++) {
        const rt_compare_options options =
            i ? rt_allowance_narrow(test, arena, scenario) : (rt_compare_options){0};
        asides[i] = rt_allowance_set_aside(allowance, arena, &options, traces, test->resumption);
    }
    declarations open = {0};
    const rt_value *given = NULL;
    for (size_t i = 0; i < allowance->count; i++) {
        rt_declaration *declaration = &allowance->at[i];
        if ((asides[0].is_used && (asides[0].is_used[i] || asides[1].is_used[i])) ||
            declares_stop(arena, declaration, test, scenario, asides, &stop))
            give_match(declaration, test);
        else if (applies(arena, declaration, test, scenario, &given))
            *RT_PUSH(arena, open.at, open.count) = declaration;
    }
    credit_parts(open, test, stop.steps);
}

/* What is left of a difference once its own step and all later ones are set aside: a change of
 * draws before that. */
static void keep_earlier_draws(rt_arena *arena, rt_difference *difference)
{
    const rt_draw_change *change = &difference->draw;
    difference->kind = change->kind && change->step < difference->step ? RT_DRAWS : RT_SAME;
    if (!difference->kind)
        return;
    rt_buf label = {0};
    *difference =
        (rt_difference){RT_DRAWS, .step = change->step, .draw = *change,
                        .steps = {difference->steps[RT_BEFORE], difference->steps[RT_AFTER]}};
    rt_label_fold(&label, change->draws[change->draws[RT_BEFORE] ? RT_BEFORE : RT_AFTER]->label);
    rt_words_add(arena, &difference->fields, rt_buf_finish(&label, arena).at);
}

/* A step that the new build refuses does not end the game, so the old one's rest is yet to judge.
 */
static void set_aside_stop(rt_arena *arena, const rt_declaration *declaration,
                           rt_judgement *judgement)
{
    rt_difference *difference = &judgement->difference;
    bool is_refused = difference->kind == RT_REJECTION && difference->at_fault[RT_AFTER];
    keep_earlier_draws(arena, difference);
    if (difference->kind || !is_refused || !rt_declaration_is_by_step(declaration))
        return;
    judgement->parts_at_step = declaration;
    if (difference->step + 1 < difference->steps[RT_BEFORE].count)
        judgement->parted_by = declaration;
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

rt_compare_options rt_allowance_narrow(const rt_difference_test *test, rt_arena *arena,
                                       const rt_scenario *scenario)
{
    rt_compare_options options = test->options;
    const rt_value *given = NULL;
    options.fields.ignored = options.ignored_draws = (rt_words){0};
    add_all(arena, &options.fields.ignored, test->options.fields.ignored);
    add_all(arena, &options.ignored_draws, test->options.ignored_draws);
    for (size_t i = 0; test->allowance && i < test->allowance->count; i++) {
        const rt_declaration *declaration = &test->allowance->at[i];
        if (applies(arena, declaration, test, scenario, &given)) {
            add_all(arena, &options.fields.ignored, declaration->fields);
            add_all(arena, &options.ignored_draws, declaration->draws);
        }
    }
    return options;
}

static void note_other_cuts(void *context, const rt_draw_change *change)
{
    bool *is_seen = context;
    *is_seen |= change->kind == RT_OTHER_CUTS && change->draws[RT_BEFORE]->cuts &&
                change->draws[RT_AFTER]->cuts;
}

/* Whether a chance differs after the games have parted. They then agree only by luck. */
static bool has_later_cuts(rt_arena *arena, const rt_set_aside *aside,
                           const rt_compare_options *options)
{
    const rt_steps old = aside->steps[RT_BEFORE], new = aside->steps[RT_AFTER];
    bool is_seen = false;
    for (size_t at = aside->comparable; at < RT_MIN(old.count, new.count) && !is_seen; at++)
        rt_compare_each_draw(arena, options, (rt_step[]){old.at[at], new.at[at]}, at,
                             note_other_cuts, &is_seen);
    return is_seen;
}

/* What differs after the games have parted is neither reported nor let pass. */
static void leave_rest(rt_arena *arena, const rt_set_aside *aside,
                       const rt_compare_options *options, const rt_trace *const traces[2],
                       rt_judgement *judgement)
{
    rt_difference *difference = &judgement->difference;
    if (difference->kind && difference->step < aside->comparable)
        return;
    bool has_rest =
        difference->kind || aside->needs_old_moves || has_later_cuts(arena, aside, options);
    rt_steps alike[2] = {aside->steps[RT_BEFORE], aside->steps[RT_AFTER]};
    const rt_trace whole = {.scenario = traces[RT_BEFORE]->scenario};
    alike[RT_BEFORE].count = alike[RT_AFTER].count = aside->comparable;
    rt_compare_steps(arena, options, (const rt_trace *[]){&whole, &whole}, alike, difference);
    if (difference->kind)
        return;
    difference->step = aside->comparable - 1;
    judgement->parts_at_step = aside->parts_by;
    judgement->parted_by = has_rest ? aside->parts_by : NULL;
}

/* Whether only one game ends with the step in which they part. Going on from the old state would
 * hide that, and nothing tells an effect of the declared change from a second one. */
static bool ends_undeclared(const rt_difference_test *test, rt_arena *arena,
                            const rt_scenario *scenario, rt_set_aside *aside,
                            const rt_difference *difference)
{
    if (!is_ending(difference) || difference->step != aside->comparable || aside->chose_otherwise)
        return false;
    RT_FOR_EACH (rt_declaration, declaration, *test->allowance)
        if (declares_stop(arena, declaration, test, scenario, aside, difference))
            return false;
    return true;
}

static void keep_undeclared(rt_arena *arena, const rt_set_aside *aside, rt_difference *difference)
{
    if (difference->kind != RT_OUTCOME || difference->step + 1 != aside->comparable)
        return;
    difference->fields = (rt_words){0};
    difference->changes = NULL;
    difference->change_count = 0;
    RT_FOR_EACH (rt_field_change, change, aside->undeclared)
        rt_difference_add_change(arena, difference, change);
    rt_words_sort(difference->fields);
}

static void excuse_by_draw(const rt_difference_test *test, rt_arena *arena,
                           const rt_scenario *scenario, rt_set_aside *aside,
                           rt_judgement *judgement)
{
    rt_draw_change cause = first_cause(arena, &test->options, &judgement->difference);
    RT_FOR_EACH (rt_declaration, declaration, *test->allowance) {
        if (declaration->fields.count == 0 && rt_declaration_names_draw(declaration, &cause) &&
            applies_at(arena, declaration, test, scenario, aside, cause.step)) {
            judgement->difference.kind = RT_SAME;
            judgement->difference.draw = cause;
            judgement->excused_by_draw = declaration;
            return;
        }
    }
}

void rt_allowance_apply(const rt_difference_test *test, rt_arena *arena,
                        const rt_trace *const traces[2], rt_judgement *judgement)
{
    rt_difference *difference = &judgement->difference;
    const rt_scenario *scenario = &traces[RT_BEFORE]->scenario;
    const rt_steps played[2] = {difference->steps[RT_BEFORE], difference->steps[RT_AFTER]};
    if (difference->kind == RT_CRASH || difference->kind == RT_TIMEOUT)
        return;
    const rt_compare_options rest = rt_allowance_narrow(test, arena, scenario);
    rt_set_aside aside =
        rt_allowance_set_aside(test->allowance, arena, &rest, traces, test->resumption);
    rt_compare_steps(arena, &rest, traces, aside.steps, difference);
    if (aside.parts_by && !ends_undeclared(test, arena, scenario, &aside, difference))
        leave_rest(arena, &aside, &rest, traces, judgement);
    else if (aside.undeclared.count)
        keep_undeclared(arena, &aside, difference);
    memcpy(difference->steps, played, sizeof played);

    RT_FOR_EACH (rt_declaration, declaration, *test->allowance)
        if (declares_stop(arena, declaration, test, scenario, &aside, difference))
            set_aside_stop(arena, declaration, judgement);
    if (difference->kind)
        excuse_by_draw(test, arena, scenario, &aside, judgement);
    judgement->is_declared = difference->kind == RT_SAME;
    judgement->at_fault = aside.at_fault;
    judgement->error = aside.error;
}

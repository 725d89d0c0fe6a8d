/* No odds are shown unless every point has them: a table with a hole would be read as whole. */
#include "jobs/odds/odds.h"

#include "core/lookup.h"
#include "search/odds/distribution.h"
#include "search/odds/odds.h"
#include "search/odds/statistics.h"
#include "search/source.h"

#include <float.h>
#include <math.h>

RT_MUST_USE static bool check_engine(const rt_enumerated *enumerated, rt_error *err)
{
    if (enumerated->fault) {
        rt_error_set(err, RT_ERROR_ENGINE, "%.*s", RT_FMT(enumerated->fault->message));
        return rt_error_attach_log(err, enumerated->fault->log);
    }
    if (enumerated->unsound)
        return rt_error_set(err, RT_ERROR_ENGINE, "%s", enumerated->unsound);
    return !enumerated->unstable ||
           rt_error_set(err, RT_ERROR_ENGINE, "the engine is not deterministic: %s",
                        enumerated->unstable);
}

static rt_odds_method method_of(rt_arena *arena, const rt_enumerated *enumerated)
{
    bool is_sampled = enumerated->why_sampled;
    return (rt_odds_method){.exact = enumerated->exact,
                            .open_choices = enumerated->has_open_choices,
                            .pools = enumerated->has_pools,
                            .leaves = is_sampled ? 0 : enumerated->leaves,
                            .samples = is_sampled ? enumerated->leaves : 0,
                            .sampled_because = enumerated->why_sampled,
                            .unfollowed = rt_chance_unless_zero(arena, &enumerated->unfollowed)};
}

static rt_odds_value *add_row(rt_arena *arena, rt_odds_of *of, const rt_value *value,
                              const rt_fraction *chance, int64_t samples)
{
    rt_odds_value *row = RT_APPEND(arena, of->values);
    *row = (rt_odds_value){.value = value ? value : rt_value_new(arena, RT_NULL),
                           .chance = rt_chance_of(arena, chance),
                           .is_sampled = samples > 0};
    if (samples)
        rt_sample_interval(llround(row->chance.probability * (double)samples), samples,
                           &row->interval.low, &row->interval.high);
    return row;
}

/* As for the value of an expression, the nearest number that JSON can hold. */
static double finite_of(double number)
{
    return fmax(fmin(number, DBL_MAX), -DBL_MAX);
}

/* The interval of a sampled mean is the normal one. */
static void add_mean(rt_arena *arena, rt_odds_of *of, const rt_expr_odds *odds, int64_t samples)
{
    rt_fraction sum = {0}, total = {0};
    RT_FOR_EACH (rt_value_chance, row, odds->values) {
        if (!rt_value_is_number(row->value))
            return;
        const rt_fraction value =
            row->exact ? *row->exact : rt_fraction_of_number(arena, row->value);
        const rt_fraction term = rt_fraction_combine(arena, &value, '*', &row->chance);
        rt_fraction_add(arena, &sum, &term);
        rt_fraction_add(arena, &total, &row->chance);
    }
    if (odds->values.count == 0)
        return;
    const rt_fraction mean = rt_fraction_combine(arena, &sum, '/', &total);
    double share = rt_fraction_real(&total), half_deviation = 0;
    of->has_mean = true;
    of->mean = finite_of(rt_fraction_real(&mean));
    of->exact_mean = rt_fraction_text(arena, &mean);
    of->is_sampled = samples > 0;
    RT_FOR_EACH (rt_value_chance, row, odds->values)
        half_deviation = hypot(half_deviation, (rt_value_real(row->value) / 2 - of->mean / 2) *
                                                   sqrt(rt_fraction_real(&row->chance) / share));
    double reach =
        samples ? half_deviation / sqrt(fmax(share * (double)samples - 1, 1)) * 2 * 1.959964 : 0;
    of->mean_interval =
        (rt_odds_interval){finite_of(of->mean - reach), finite_of(of->mean + reach)};
}

static rt_odds_point describe_point(rt_arena *arena, const rt_odds_question *question,
                                    const rt_odds_answer *answer, size_t step)
{
    const rt_step_odds *odds = &answer->steps.at[step];
    rt_odds_point point = {.method = method_of(arena, &answer->enumerated)};
    int64_t samples = point.method.samples;
    point.method.states = answer->states;
    if (answer->tells_ending) {
        rt_chance *not_ended = RT_NEW(arena, rt_chance, 1);
        *not_ended = rt_chance_of(arena, &odds->not_ended);
        point.not_ended = not_ended;
    }
    for (size_t i = 0; i < question->expressions.count; i++) {
        rt_odds_of *of = RT_APPEND(arena, point.of);
        of->expression = rt_expr_text(question->expressions.at[i]);
        RT_FOR_EACH (rt_value_chance, row, odds->of[i].values)
            add_row(arena, of, row->value, &row->chance, samples)->fraction =
                row->exact ? rt_fraction_text(arena, row->exact) : NULL;
        add_mean(arena, of, &odds->of[i], samples);
        of->exact_mean = point.method.exact ? of->exact_mean : NULL;
        if (!rt_fraction_is_zero(&odds->of[i].passed_over))
            add_row(arena, of, NULL, &odds->of[i].passed_over, samples)->is_passed_over = true;
        if (rt_fraction_is_zero(&odds->rejected))
            continue;
        rt_odds_value *rejected = add_row(arena, of, NULL, &odds->rejected, samples);
        rejected->is_rejected = true;
        rejected->rejection = answer->rejection;
    }
    return point;
}

RT_MUST_USE static bool check_answer(const rt_odds_answer *answer, rt_error *err)
{
    return check_engine(&answer->enumerated, err) &&
           (!answer->error || rt_bad_input(err, "%s", answer->error));
}

/* Odds of nothing but rejections, or of no value, come from a slip in typing. */
RT_MUST_USE static bool check_substance(const rt_odds_question *question,
                                        const rt_odds_answer *answers, size_t count, rt_error *err)
{
    for (size_t i = 0; i < question->expressions.count; i++) {
        bool has_value = false;
        for (size_t k = 0; k < count; k++)
            RT_FOR_EACH (rt_step_odds, odds, answers[k].steps)
                has_value |= odds->of[i].values.count > 0;
        if (!has_value && answers->rejection.at)
            return rt_bad_input(err, "the engine rejected the scenario: %.*s",
                                RT_FMT(answers->rejection));
        if (!has_value)
            return rt_bad_input(
                err, "--of %s never has a value: it reads `before.` in step 0, or an empty list",
                rt_expr_text(question->expressions.at[i]));
    }
    return true;
}

RT_MUST_USE static const rt_odds_answer *ask_engine(const rt_odds_request *request, rt_pool *pool,
                                                    rt_arena *arena, rt_error *err)
{
    const rt_sweep *sweep = &request->sweep;
    const rt_odds_question *question = &request->question;
    size_t count = sweep->scenarios.count;
    rt_odds_answer *answers = RT_NEW(arena, rt_odds_answer, count);
    if (!rt_pool_can_run(pool, sweep->scenarios.at, err) ||
        rt_odds_find(&(rt_runner){.pools = {pool}}, question, sweep->scenarios.at, count, arena,
                     answers, err) != RT_WORK_DONE)
        return NULL;
    for (size_t i = 0; i < count; i++) {
        if (check_answer(&answers[i], err))
            continue;
        if (count > 1)
            rt_error_prefix(err, "given %.200s, ", sweep->scenarios.at[i].given.at);
        return NULL;
    }
    return rt_pool_finish(pool, err) && check_substance(question, answers, count, err) ? answers
                                                                                       : NULL;
}

static void add_to_whole(rt_odds_method *whole, const rt_odds_method *method)
{
    whole->exact &= method->exact;
    whole->open_choices |= method->open_choices;
    whole->samples = RT_MAX(whole->samples, method->samples);
    whole->states = RT_MAX(whole->states, method->states);
    if (method->unfollowed &&
        (!whole->unfollowed || whole->unfollowed->probability < method->unfollowed->probability))
        whole->unfollowed = method->unfollowed;
    whole->sampled_because =
        whole->sampled_because ? whole->sampled_because : method->sampled_because;
}

static void describe_points(rt_arena *arena, const rt_odds_question *question,
                            const rt_sweep *sweep, const rt_odds_answer *const answers[2],
                            rt_odds_result *result)
{
    size_t count = sweep->scenarios.count * answers[0]->steps.count;
    result->whole.method.exact = true;
    for (size_t number = 0; number < count; number++) {
        rt_value *at = rt_value_new(arena, RT_MAP);
        size_t scenario = 0, step = 0;
        for (size_t axis = 0, stride = count; axis < sweep->axes.count; axis++) {
            const rt_value *values = sweep->axes.at[axis].values;
            size_t index = number / (stride /= values->count) % values->count;
            rt_map_put(arena, at, rt_str_of(sweep->axes.at[axis].path), values->items[index]);
            if ((int)axis == sweep->step_axis)
                step = index;
            else
                scenario = scenario * values->count + index;
        }
        for (size_t side = 0; side < 2 && answers[side]; side++) {
            rt_odds_point point = describe_point(arena, question, &answers[side][scenario], step);
            point.at = at;
            point.engine = result->engines.count ? result->engines.at[side] : NULL;
            add_to_whole(&result->whole.method, &point.method);
            *RT_PUSH(arena, result->points.at, result->points.count) = point;
        }
    }
}

RT_MUST_USE static bool find_points(const rt_odds_request *request, rt_arena *arena,
                                    rt_odds_result *result, rt_error *err)
{
    const rt_sweep *sweep = &request->sweep;
    const rt_odds_answer *answers[2] = {0};
    bool has_two = request->pools[1] != NULL;
    for (size_t side = 0; side < (has_two ? 2U : 1U); side++) {
        const char *label = rt_pool_engine(request->pools[side])->label;
        if (!(answers[side] = ask_engine(request, request->pools[side], arena, err)))
            return has_two && rt_error_prefix(err, "`%s`: ", label);
        for (size_t i = 0; i < sweep->scenarios.count; i++)
            if (answers[side][i].unsaved)
                rt_words_add_once(
                    arena, &result->head.notes,
                    rt_str_of(rt_format(arena,
                                        "no states were merged, since none can hold the game: %s",
                                        answers[side][i].unsaved)));
        if (has_two)
            rt_words_add(arena, &result->engines, label);
    }
    result->axes.at = sweep->axes.at;
    result->axes.count = sweep->axes.count;
    if (has_two || sweep->axes.count)
        describe_points(arena, &request->question, sweep, answers, result);
    else
        result->whole = describe_point(arena, &request->question, answers[0], 0);
    return true;
}

static void describe_outcomes(const rt_distribution *odds, rt_arena *arena, rt_odds_result *result)
{
    int64_t leaves = odds->enumerated.leaves;
    result->whole.method = method_of(arena, &odds->enumerated);
    result->has_outcomes = true;
    RT_FOR_EACH (rt_possibility, possibility, *odds) {
        rt_odds_outcome *outcome = RT_APPEND(arena, result->outcomes);
        *outcome = (rt_odds_outcome){.steps = possibility->steps,
                                     .is_rejected = possibility->rejected,
                                     .rejection = possibility->message,
                                     .chance = rt_chance_of(arena, &possibility->chance),
                                     .is_sampled = odds->enumerated.why_sampled,
                                     .count = possibility->leaves};
        if (outcome->is_sampled)
            rt_sample_interval(outcome->count, leaves, &outcome->interval.low,
                               &outcome->interval.high);
    }
}

/* The same for odds of nothing but a rejection, or of a field that is not there. */
RT_MUST_USE static bool check_outcomes(const rt_odds_result *odds, rt_words wanted, rt_error *err)
{
    bool all_rejected = true, has_field = wanted.count == 0;
    RT_FOR_EACH (rt_odds_outcome, outcome, odds->outcomes) {
        all_rejected &= outcome->is_rejected && !rt_length(outcome->steps);
        RT_EACH (step, outcome->steps)
            has_field |= step->count > 0;
    }
    if (all_rejected && odds->outcomes.count)
        return rt_bad_input(err, "the engine rejected the scenario: %.*s",
                            RT_FMT(odds->outcomes.at[0].rejection));
    return has_field || rt_bad_input(err, "--field %s matches no field of any outcome",
                                     wanted.at[wanted.count - 1]);
}

RT_MUST_USE static bool find_outcomes(const rt_odds_request *request, rt_arena *arena,
                                      rt_odds_result *result, rt_error *err)
{
    rt_pool *pool = request->pools[0];
    const rt_scenario *scenario = request->sweep.scenarios.at;
    const rt_odds_options options = {.limits = request->question.limits,
                                     .fields = request->fields,
                                     .ignored_draws = request->question.ignored_draws};
    rt_distribution odds;
    if (!rt_pool_can_run(pool, scenario, err) ||
        rt_distribution_find(&(rt_runner){.pools = {pool}}, scenario, &options, arena, &odds,
                             err) != RT_WORK_DONE ||
        !check_engine(&odds.enumerated, err))
        return false;
    describe_outcomes(&odds, arena, result);
    return rt_pool_finish(pool, err) && check_outcomes(result, request->fields.only, err);
}

bool rt_odds_run(const rt_odds_request *request, rt_arena *arena, rt_odds_result *result,
                 rt_error *err)
{
    return (request->question.expressions.count ? find_points : find_outcomes)(request, arena,
                                                                               result, err);
}

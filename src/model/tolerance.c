/* Reading tolerances, applying them, and finding those that apply to nothing. */
#include "model/tolerance.h"

#include "core/json.h"
#include "model/steps.h"

#include <float.h>
#include <math.h>

bool rt_tolerances_add(rt_arena *arena, rt_tolerances *tolerances, const char *text)
{
    const char *equals = strrchr(text, '=');
    rt_str amount = rt_str_of(equals ? equals + 1 : text);
    bool is_relative = amount.len && amount.at[amount.len - 1] == '%';
    amount.len -= is_relative;
    double number = rt_json_amount(amount);
    if (equals == text || !(number >= 0))
        return false;
    *RT_PUSH(arena, tolerances->at, tolerances->count) = (rt_tolerance){
        .text = text,
        .field = equals ? rt_str_copy(arena, (rt_str){text, (size_t)(equals - text)}).at : "",
        .amount = is_relative ? number / 100 : number,
        .is_relative = is_relative,
        .use = equals ? RT_NO_OUTCOME_SEEN : RT_COVERS_A_NUMBER};
    return true;
}

rt_words rt_tolerances_texts(rt_arena *arena, rt_tolerances tolerances)
{
    rt_words texts = {0};
    RT_FOR_EACH (rt_tolerance, it, tolerances)
        rt_words_add(arena, &texts, it->text);
    return texts;
}

bool rt_tolerances_allow_any(rt_tolerances tolerances)
{
    RT_FOR_EACH (rt_tolerance, it, tolerances)
        if (it->amount > 0)
            return true;
    return false;
}

double rt_tolerances_general(rt_tolerances tolerances)
{
    double amount = 0;
    RT_FOR_EACH (rt_tolerance, it, tolerances)
        amount = it->field[0] || it->is_relative ? amount : it->amount;
    return amount;
}

typedef struct {
    size_t dots, letters; /* the latter are all but wildcards and brackets */
} detail;

static detail detail_of(const char *field)
{
    detail it = {0};
    for (; *field; field++) {
        it.dots += *field == '.';
        it.letters += !strchr(".*[]", *field);
    }
    return it;
}

static const char *closest_field_over(rt_tolerances tolerances, rt_str path)
{
    const char *closest = "";
    RT_FOR_EACH (rt_tolerance, it, tolerances) {
        const detail its = detail_of(it->field), best = detail_of(closest);
        if (it->field[0] &&
            (its.dots == best.dots ? its.letters >= best.letters : its.dots > best.dots) &&
            rt_field_covers(it->field, path))
            closest = it->field;
    }
    return closest;
}

bool rt_tolerances_allow(rt_tolerances tolerances, rt_str path, const rt_value *old,
                         const rt_value *new)
{
    if (!rt_value_is_number(old) || !rt_value_is_number(new) ||
        (old->type == RT_INT && new->type == RT_INT))
        return false;
    const char *field = closest_field_over(tolerances, path);
    double x = rt_value_real(old), y = rt_value_real(new), absolute = 0, relative = 0;
    RT_FOR_EACH (rt_tolerance, it, tolerances)
        if (strcmp(it->field, field) == 0)
            *(it->is_relative ? &relative : &absolute) = it->amount;
    /* 1.1 is within 0.1 of 1, though not once all three are rounded to doubles. */
    double allowed = fmax(absolute, relative * fabs(x));
    return allowed > 0 && isfinite(x - y) &&
           fabs(x - y) <= allowed + DBL_EPSILON * fmax(fabs(x), fabs(y));
}

static bool covers_a_number(const char *field, const rt_value *value, rt_buf *path)
{
    if (value->type < RT_LIST)
        return rt_value_is_number(value) && rt_field_covers(field, rt_buf_str(path));
    bool covers = false;
    for (size_t i = 0; i < value->count && !covers; i++) {
        bool is_map = value->type == RT_MAP;
        size_t len =
            is_map ? rt_path_push_key(path, value->members[i].key) : rt_path_push_index(path, i);
        covers = covers_a_number(field, is_map ? value->members[i].value : value->items[i], path);
        path->len = len;
    }
    return covers;
}

void rt_tolerances_note_trace(rt_tolerances tolerances, const rt_trace *trace)
{
    rt_arena arena = {0};
    rt_buf path = {0};
    rt_steps steps = {0};
    for (size_t i = 0; i < tolerances.count && !rt_trace_is_fault(trace); i++) {
        rt_tolerance *it = &tolerances.at[i];
        if (it->use != RT_COVERS_A_NUMBER && !steps.count)
            steps = rt_trace_steps(&arena, trace);
        for (size_t k = 0; k < rt_steps_finished(steps) && it->use != RT_COVERS_A_NUMBER; k++)
            it->use = covers_a_number(it->field, steps.at[k].outcome, &path) ? RT_COVERS_A_NUMBER
                                                                             : RT_COVERS_NO_NUMBER;
    }
    rt_buf_free(&path);
    rt_arena_free(&arena);
}

bool rt_tolerances_check_use(rt_tolerances tolerances, rt_error *err)
{
    RT_FOR_EACH (rt_tolerance, it, tolerances)
        if (it->is_required && it->use == RT_COVERS_NO_NUMBER)
            return rt_bad_input(err, "--tolerance %s: \"%s\" matches no number in any outcome",
                                it->text, it->field);
    return true;
}

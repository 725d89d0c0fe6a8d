/* A choice that was seen goes into its step's input, so that an engine which does not offer it
 * refuses the step. */
#include "search/follow/log.h"

#include "core/choice.h"
#include "input/pattern.h"
#include "input/yaml.h"

#include <inttypes.h>

/* It is mostly in the same place. */
const rt_draw *rt_step_find_draw(const rt_step *step, const rt_step *other, size_t index)
{
    const rt_draw *wanted = &other->draws[index];
    for (size_t i = 0; i < step->draw_count; i++) {
        const rt_draw *it = &step->draws[(index + i) % step->draw_count];
        if (it->n == wanted->n && rt_str_equal(it->label, wanted->label))
            return it;
    }
    return NULL;
}

const rt_value *rt_input_with_choices(rt_arena *arena, const rt_value *input,
                                      const rt_value *choices)
{
    rt_value *whole = NULL;
    for (size_t i = 0; choices && i < choices->count; i++) {
        const rt_member *choice = &choices->members[i];
        if (rt_map_get(input, choice->key))
            continue;
        whole = whole ? whole : rt_value_copy(arena, input);
        rt_map_put(arena, whole, rt_str_copy(arena, choice->key),
                   rt_value_copy(arena, choice->value));
    }
    return whole ? whole : input;
}

static const rt_value *sort_options(rt_arena *arena, const rt_value *options)
{
    rt_value *sorted = options ? rt_value_new(arena, RT_MAP) : NULL;
    for (size_t i = 0; options && i < options->count; i++)
        rt_map_append(arena, sorted, options->members[i].key,
                      rt_choice_sort(arena, options->members[i].value));
    return sorted;
}

/* With `has_ending`, a game that is over before its last step has one more, with no outcome. */
static rt_log log_of(rt_arena *arena, const rt_trace *trace, bool has_ending)
{
    const rt_steps played = rt_trace_steps(arena, trace);
    rt_value *inputs = rt_json_parse(arena, trace->scenario.steps);
    rt_log log = {.start = trace->scenario,
                  .inputs = inputs,
                  .seen = {RT_NEW(arena, rt_step, played.count + 1), played.count},
                  .is_rejected = trace->status == RT_REJECTED};
    for (size_t i = 0; i < played.count; i++) {
        log.seen.at[i] = played.at[i];
        inputs->items[i] = rt_input_with_choices(arena, inputs->items[i], played.at[i].choices);
    }
    if (log.is_rejected || has_ending)
        log.seen.count = RT_MIN(rt_steps_finished(played) + 1, trace->scenario.step_count);
    return log;
}

/* Matchers are checked as those of a golden case are. */
RT_MUST_USE static bool read_pattern(rt_arena *arena, const rt_log *log, size_t at, rt_error *err)
{
    rt_step *step = &log->seen.at[at];
    const rt_str text = rt_value_json(arena, step->outcome);
    if (!rt_str_contains(text, RT_STR("\"$")))
        return true;
    const char *name =
        rt_format(arena, "the outcome of step %zu in game %" PRId64, at, log->start.number);
    const rt_yaml *file = rt_yaml_parse(arena, name, text, err);
    return file &&
           (step->outcome = rt_pattern_read(&(rt_reading){arena, err}, file->documents[0])) != NULL;
}

bool rt_log_read(rt_arena *arena, const rt_trace *trace, const rt_compare_options *options,
                 rt_log *log, rt_error *err)
{
    *log = log_of(arena, trace, false);
    log->has_patterns = trace->scenario.logged;
    log->compared = *options;
    bool has_matchers = log->has_patterns && rt_str_contains(trace->played, RT_STR("\"$"));
    for (size_t i = 0; i < log->seen.count; i++) {
        rt_step *step = &log->seen.at[i];
        if (has_matchers && step->outcome && !read_pattern(arena, log, i, err))
            return false;
        *step = rt_compare_view(arena, options, *step);
        step->options = sort_options(arena, step->options);
        step->choices = step->outcome ? step->choices : NULL; /* they may be what was refused */
    }
    return true;
}

const rt_value *rt_true_choices(rt_arena *arena, const rt_step *step, const rt_value *all)
{
    rt_value *kept = rt_value_new(arena, RT_MAP);
    for (size_t i = 0; all && step->outcome && i < all->count; i++)
        if (rt_length(rt_map_get(step->options, all->members[i].key)) > 1)
            rt_map_append(arena, kept, all->members[i].key, all->members[i].value);
    return kept;
}

rt_log rt_log_of_game(rt_arena *arena, const rt_trace *trace, const rt_compare_options *options)
{
    rt_log log = log_of(arena, trace, true);
    log.compared = *options;
    log.model = rt_trace_steps(arena, trace);
    for (rt_step *step = log.seen.at; step < log.seen.at + log.seen.count; step++)
        *step = (rt_step){.outcome = step->outcome,
                          .choices = rt_true_choices(arena, step, step->choices),
                          .options = rt_true_choices(arena, step, step->options)};
    return log;
}

rt_log rt_log_rest(rt_arena *arena, const rt_log *log, size_t first, rt_str state)
{
    rt_value *inputs = rt_value_new(arena, RT_LIST);
    inputs->items = log->inputs->items + first;
    inputs->count = log->inputs->count - (uint32_t)first;
    size_t modelled = RT_MIN(first, log->model.count);
    rt_log rest = *log;
    rest.start.given = rt_str_copy(arena, state);
    rest.inputs = inputs;
    rest.seen = (rt_steps){log->seen.at + first, log->seen.count - first};
    rest.model = (rt_steps){log->model.at + modelled, log->model.count - modelled};
    return rest;
}

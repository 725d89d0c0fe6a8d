/* Each choice is made again here, as each draw is rolled again, so a kit that ignores a step's
 * input, or whose pick depends on the order of its options, is caught at once. */
#include "engine/reply_lists.h"

#include "core/choice.h"
#include "core/limits.h"
#include "core/lookup.h"

#include <inttypes.h>

bool rt_reply_lists_read(rt_json *json, rt_str key, rt_reply_lists *lists)
{
    const rt_value **list = rt_str_is(key, "choices")   ? &lists->choices
                            : rt_str_is(key, "weights") ? &lists->weights
                            : rt_str_is(key, "bots")    ? &lists->bots
                            : rt_str_is(key, "notes")   ? &lists->notes
                            : rt_str_is(key, "states")  ? &lists->states
                                                        : NULL;
    if (!list)
        return false;
    const char *start = json->at;
    unsigned max_depth = json->max_depth;
    json->max_depth = json->depth + RT_MAX_DEPTH + (list == &lists->states ? 2 : 0);
    *list = rt_json_value(json);
    json->max_depth = max_depth;
    if ((list == &lists->choices || list == &lists->states) && rt_length(*list))
        *(list == &lists->choices ? &lists->choices_text : &lists->states_text) =
            (rt_str){start, (size_t)(json->at - start)};
    return true;
}

/* Whether each item is [STEP, VALUE], with a step below `steps` and a value of this type. */
static bool are_pairs(const rt_value *list, size_t steps, rt_type type)
{
    RT_EACH (pair, list)
        if (rt_length(pair) != 2 || pair->items[0]->type != RT_INT ||
            (uint64_t)pair->items[0]->integer >= steps || pair->items[1]->type != type)
            return false;
    return !list || list->type == RT_LIST;
}

/* Returns whether the name is new to the map, which is made if need be. */
static bool put(rt_arena *arena, const rt_value **map, rt_str name, const rt_value *value)
{
    if (!*map)
        *map = rt_value_new(arena, RT_MAP);
    return rt_map_put(arena, (rt_value *)*map, name, value);
}

const char *rt_reply_lists_attach(rt_reply_lists *lists, rt_arena *arena, size_t asked,
                                  rt_status status, rt_steps *steps)
{
    size_t finished = rt_steps_finished(*steps);
    for (size_t i = 0; i < steps->count; i++) /* only a stored step has them within it */
        steps->at[i].choices = steps->at[i].options = NULL;
    if (!are_pairs(lists->notes, asked, RT_TEXT))
        return "\"notes\" must be a list of [step, text]";
    if (!are_pairs(lists->states, finished, RT_MAP))
        return "\"states\" must be a list of [step, map], for steps that finished";
    const char *wrong = rt_moves_read(arena, lists->choices, asked, &lists->moves);
    for (size_t i = 0; i < lists->moves.count && !wrong; i++) {
        const rt_move *move = &lists->moves.at[i];
        if (move->step >= finished + (status == RT_REJECTED))
            return "a choice belongs to a step that did not run";
        if (move->step == steps->count)
            *RT_PUSH(arena, steps->at, steps->count) = (rt_step){0};
        rt_step *step = &steps->at[move->step];
        if (move->draws_before > step->draw_count)
            return "a choice comes after more draws than its step has";
        if (!put(arena, &step->options, move->name, move->options))
            return rt_format(arena, "the choice \"%.*s\" is made twice in one step",
                             RT_FMT(move->name));
        if (move->value)
            put(arena, &step->choices, move->name, move->value);
    }
    return wrong ? wrong : rt_moves_add_settling(lists->moves, lists->weights, lists->bots);
}

const char *rt_reply_fit_pools(rt_pool_calls calls, rt_moves moves, rt_status status,
                               rt_steps steps)
{
    size_t next_move = 0;
    for (size_t i = 0; i < calls.count; i++) {
        rt_pool_call *call = &calls.at[i];
        const rt_step step = rt_steps_at(steps, call->step);
        if (call->end == UINT32_MAX && (step.outcome || status != RT_REJECTED))
            return "a pool must end in the step where it starts";
        call->end = call->end == UINT32_MAX ? (uint32_t)step.draw_count : call->end;
        if (RT_MAX(call->first, call->end) > step.draw_count)
            return "the mark of a pool comes after more draws than its step has";
        for (; next_move < moves.count && moves.at[next_move].step <= call->step; next_move++) {
            const rt_move *move = &moves.at[next_move];
            if (move->step < call->step || move->draws_before <= call->first)
                continue;
            if (move->draws_before < call->end)
                return "a choice is made inside a pool";
            break;
        }
    }
    return NULL;
}

static const char *spell(rt_arena *arena, const rt_value *choice)
{
    return choice ? rt_value_json(arena, choice).at : "a rejection";
}

const char *rt_reply_wrong_choice(const rt_reply_lists *lists, rt_arena *arena,
                                  const rt_scenario *scenario, bool own_dice)
{
    if (lists->moves.count == 0)
        return NULL;
    const rt_value *inputs = rt_json_parse(arena, scenario->steps);
    const rt_value *preferred =
        rt_preferred_index(arena, rt_json_parse(arena, scenario->preferred));
    RT_FOR_EACH (rt_move, move, lists->moves) {
        rt_choice choice = {scenario->seed,
                            move->step + scenario->offset,
                            move->name,
                            move->options,
                            rt_map_get(inputs->items[move->step], move->name),
                            rt_preferred_find(arena, preferred, move->step, move->name),
                            move->weights};
        bool is_open = !choice.supplied && !choice.preferred;
        if ((move->weights || move->is_bots) && (!is_open || scenario->choosing != RT_AS_RULE_SAYS))
            return rt_format(
                arena,
                "the engine uses its %s for a choice that is not theirs to make\nin step %" PRIu32
                ", \"%.*s\" %s",
                move->is_bots ? "bots" : "weights", move->step, RT_FMT(move->name),
                is_open ? "was asked for with \"even\"" : "had its move given");
        if (is_open && (own_dice || move->is_bots))
            choice.preferred = move->value;
        const rt_value *due = rt_choice_make(&choice);
        if (!rt_value_equal(due, move->value))
            return rt_format(arena,
                             "%s\nin step %" PRIu32 " under seed %016" PRIx64
                             " it reports %.200s for \"%.*s\", where %.200s is due",
                             choice.supplied ? "the engine ignores a choice in its step's input"
                             : !is_open      ? "the engine ignores preferred choices"
                                             : "the engine's way to pick an option is wrong",
                             move->step, scenario->seed, spell(arena, move->value),
                             RT_FMT(move->name), spell(arena, due));
    }
    return NULL;
}

/* A line that comes after the last outcome belongs to that step. */
static rt_str notes_by_step(const rt_value *notes, size_t last_step, rt_arena *arena,
                            rt_arena *keep)
{
    rt_value *steps = rt_value_new(arena, RT_LIST);
    RT_EACH (note, notes) {
        size_t step = RT_MIN((size_t)note->items[0]->integer, last_step);
        while (steps->count <= step)
            rt_list_add(arena, steps, rt_value_new(arena, RT_LIST));
        rt_list_add(arena, (rt_value *)steps->items[step], note->items[1]);
    }
    return rt_value_json(keep, steps);
}

/* A bot that has failed has no move, and its failure cannot be repeated without it. */
static void keep_settling(const rt_reply_lists *lists, rt_arena *arena, rt_trace *trace,
                          rt_arena *keep)
{
    rt_moves moves = lists->moves;
    if (rt_length(lists->weights))
        trace->weights = rt_value_json(keep, lists->weights);
    if (rt_length(lists->bots))
        trace->bots = rt_value_json(keep, lists->bots);
    if (rt_trace_had_bots(trace) && !trace->scenario.is_brief &&
        !(rt_trace_is_fault(trace) &&
          (rt_moves_read(arena, lists->choices, trace->scenario.step_count, &moves) ||
           rt_moves_add_settling(moves, lists->weights, lists->bots))))
        rt_scenario_pin(&trace->scenario, keep, moves);
}

void rt_reply_lists_keep(const rt_reply_lists *lists, rt_arena *arena, rt_trace *trace,
                         rt_arena *keep)
{
    size_t asked = trace->scenario.step_count;
    bool is_fault = rt_trace_is_fault(trace);
    if (lists->choices_text.len &&
        !(is_fault && rt_moves_read(arena, lists->choices, asked, &(rt_moves){0})))
        trace->moves = rt_str_copy(keep, lists->choices_text);
    if (rt_length(lists->notes) && are_pairs(lists->notes, asked, RT_TEXT))
        trace->notes = notes_by_step(
            lists->notes, trace->steps_begun ? trace->steps_begun - 1 : asked, arena, keep);
    if (lists->states_text.len && !is_fault)
        trace->states = rt_str_copy(keep, lists->states_text);
    keep_settling(lists, arena, trace, keep);
}

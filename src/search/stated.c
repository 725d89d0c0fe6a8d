/* A game that is cut short has a last step too, but not the one that `finally` speaks of. */
#include "search/stated.h"

#include "input/template_query.h"
#include "model/compare.h"

static bool is_played_out(rt_arena *arena, const rt_entry *entry, const rt_trace *trace)
{
    const rt_template *whole = entry->steps;
    if (trace->status != RT_OK || trace->is_over)
        return trace->status == RT_OK;
    return whole->kind == RT_FIXED
               ? trace->scenario.step_count == whole->value->count
               : rt_template_admits(whole, rt_json_parse(arena, trace->scenario.steps));
}

rt_stated_finding rt_stated_judge(rt_arena *arena, const rt_stated *stated, const rt_entry *entry,
                                  const rt_game *game)
{
    rt_stated_finding found = {0};
    size_t first = 0;
    if (stated->kind == RT_FINALLY)
        first = game->finished - (game->finished && is_played_out(arena, entry, game->trace));
    rt_expr_memory memory = {0};
    for (size_t step = first; step < game->finished && !found.is_broken; step++) {
        const rt_scope scope = rt_game_scope(game, step);
        rt_expr_result result = rt_expr_judge_next(stated->when, stated->holds, &scope,
                                                   step > first ? &memory : NULL, arena);
        bool is_false = result.status == RT_EXPR_DONE && !rt_expr_is_true(result);
        found.held += rt_expr_is_true(result);
        found.missed += is_false;
        found.error = result.status == RT_EXPR_ERROR ? result.message : NULL;
        found.is_broken = found.error || (is_false && stated->kind != RT_SOMETIMES);
        found.step = step;
    }
    return found;
}

static rt_failure judge_stated(const void *context, rt_arena *arena,
                               const rt_trace *const traces[2])
{
    const rt_stated_test *test = context;
    const rt_game game = rt_game_of(arena, traces[0]);
    rt_stated_finding found = rt_stated_judge(arena, test->stated, test->entry, &game);
    if (!found.is_broken)
        return (rt_failure){0};
    return (rt_failure){found.error ? RT_STR("error") : RT_STR("false"), found.step};
}

rt_property rt_stated_property(const rt_stated_test *test)
{
    return (rt_property){.builds = 1, .judge = judge_stated, .context = test};
}

rt_str rt_fault_key(rt_arena *arena, const rt_trace *fault)
{
    rt_buf key = {0};
    rt_buf_puts(&key, fault->status == RT_TIMED_OUT ? "time-out" : "crash: ");
    if (fault->site.len)
        rt_buf_add(&key, fault->site);
    else if (fault->status == RT_CRASHED)
        rt_message_fold(&key, fault->message);
    return rt_buf_finish(&key, arena);
}

static rt_failure judge_fault(const void *context, rt_arena *arena, const rt_trace *const traces[2])
{
    const rt_trace *trace = traces[0];
    (void)context;
    if (!rt_trace_is_fault(trace))
        return (rt_failure){0};
    return (rt_failure){rt_fault_key(arena, trace),
                        trace->steps_begun ? trace->steps_begun - 1 : RT_STEP_UNKNOWN};
}

rt_property rt_no_fault_property(void)
{
    return (rt_property){.builds = 1, .judge = judge_fault};
}

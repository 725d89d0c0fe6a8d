/* One game is unpacked at a time, so memory grows only with the matches that are listed. */
#include "jobs/show/search.h"

#include "model/game.h"
#include "store/reader.h"

#include <inttypes.h>

typedef struct {
    const rt_game_query *query;
    rt_shown_search *result;
    rt_arena *arena;
    rt_arena game, step; /* scratch */
    int64_t judged_steps;
    const char *first_rule;
    bool has_many_rules;
} game_search;

RT_MUST_USE static bool fail_at(game_search *self, const rt_scenario *scenario, int64_t step,
                                const char *cause, rt_error *err)
{
    return rt_bad_input(err, "--where: in step %" PRId64 " of trace %" PRId64 " (%s), %s%s", step,
                        scenario->number, rt_scenario_name(&self->game, scenario), cause,
                        self->has_many_rules ? "\n--rule keeps the search to one rule" : "");
}

/* Sets the match's `step` and `times`. */
RT_MUST_USE static bool judge_steps(game_search *self, const rt_trace *trace, rt_shown_match *match,
                                    rt_error *err)
{
    const rt_game game =
        rt_game_resumed(&self->game, trace, rt_trace_steps(&self->game, trace), (rt_resumption){0});
    for (size_t i = 0; i < game.finished; i++) {
        const rt_scope scope = rt_game_scope(&game, i);
        rt_arena_reset(&self->step);
        rt_expr_result result = rt_expr_judge(NULL, self->query->where, &scope, &self->step);
        if (result.status == RT_EXPR_ERROR)
            return fail_at(self, &trace->scenario, scope.step, result.message, err);
        self->judged_steps += result.status == RT_EXPR_DONE;
        if (rt_expr_is_true(result) && match->times++ == 0)
            match->step = scope.step;
    }
    return true;
}

RT_MUST_USE static bool search_game(void *context, const rt_stored *stored, rt_error *err)
{
    game_search *self = context;
    const rt_scenario *scenario = &stored->trace.scenario;
    rt_shown_search *result = self->result;
    if (self->query->rule && !rt_str_equal(scenario->rule, rt_str_of(self->query->rule)))
        return true;
    if (result->searched++ == 0)
        self->first_rule = rt_str_copy(self->arena, scenario->rule).at;
    self->has_many_rules |= !rt_str_equal(scenario->rule, rt_str_of(self->first_rule));

    rt_shown_match match = {.number = scenario->number};
    rt_arena_reset(&self->game);
    if (!judge_steps(self, &stored->trace, &match, err))
        return false;
    result->matched += match.times > 0;
    if (match.times && result->matches.count < self->query->most_listed) {
        match.scenario = rt_scenario_name(self->arena, scenario);
        *RT_PUSH(self->arena, result->matches.at, result->matches.count) = match;
    }
    return true;
}

const rt_shown_search *rt_search_games(rt_store *store, const rt_run *run,
                                       const rt_game_query *query, rt_arena *arena, rt_error *err)
{
    rt_shown_search *result = RT_NEW(arena, rt_shown_search, 1);
    *result = (rt_shown_search){.run = run->name, .where = rt_expr_text(query->where)};
    game_search self = {.query = query, .result = result, .arena = arena};
    rt_reader *reader = rt_reader_open(store, run);
    bool ok = rt_reader_each(reader, "searching", search_game, &self, err);
    rt_reader_close(reader);
    rt_arena_free(&self.game);
    rt_arena_free(&self.step);
    if (ok && query->rule && result->searched == 0)
        ok = rt_bad_input(err, "the run \"%s\" has no game of the rule \"%s\"", run->name,
                          query->rule);
    if (ok && self.judged_steps == 0)
        ok = rt_bad_input(err, "--where had nothing to judge: no step of any game has an outcome "
                               "with the items, or the step before, that it needs");
    return ok ? result : NULL;
}

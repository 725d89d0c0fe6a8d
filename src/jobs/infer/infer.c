/* The run is read twice: first to check its patterns and learn what it logs, and then in batches,
 * so that memory does not grow with it. */
#include "jobs/infer/infer.h"

#include "core/progress.h"
#include "jobs/follower_report.h"
#include "jobs/infer/keep.h"
#include "os/interrupt.h"
#include "search/source.h"

#include <inttypes.h>

enum {
    BATCH_GAMES = 128,   /* keep every process busy */
    BATCH_STEPS = 20000, /* or fewer games, if they are long */
    ADVISED_LABELS = 4,
};

static const double LEVEL = 1e-6;

typedef struct {
    const rt_infer *request;
    rt_arena *arena;
    rt_inference *result;
    rt_error *err;
    rt_reader *reader;
    rt_follower follower;
    rt_following_budget budget;
    rt_likelihood likelihood;
    rt_keeper keeper;
    int64_t size;
    rt_arena batch;
} inference;

static int64_t number_at(const inference *self, int64_t index)
{
    return rt_shard_first(self->request->shard) + index * rt_shard_stride(self->request->shard);
}

RT_MUST_USE static bool read_log(inference *self, int64_t index, rt_log *log)
{
    const rt_stored *stored = rt_reader_get(self->reader, number_at(self, index), self->err);
    if (!stored || !rt_pool_can_run(self->request->pool, &stored->trace.scenario, self->err))
        return false;
    const rt_trace trace = rt_trace_copy(&self->batch, &stored->trace);
    return rt_log_read(&self->batch, &trace, &self->request->compare_options, log, self->err);
}

static bool has_scalar(const rt_value *value)
{
    for (size_t i = 0; value && value->type >= RT_LIST && i < value->count; i++)
        if (has_scalar(value->type == RT_LIST ? value->items[i] : value->members[i].value))
            return true;
    return value && (value->type < RT_LIST || (value->type == RT_LIST && value->count == 0));
}

/* Any engine would pass a run that has seen nothing. */
RT_MUST_USE static bool read_habits(inference *self)
{
    bool has_substance = self->size == 0 || self->size < self->request->run->total;
    for (int64_t i = 0; i < self->size; i++) {
        rt_log log;
        rt_arena_reset(&self->batch);
        if (!read_log(self, i, &log))
            return false;
        rt_log_habits_add(&self->likelihood.habits, &log);
        for (const rt_step *it = log.seen.at; it < log.seen.at + log.seen.count; it++)
            has_substance |= !it->outcome || it->draw_count || it->choices || it->options ||
                             has_scalar(it->outcome);
    }
    const rt_field_filter *fields = &self->request->compare_options.fields;
    return has_substance ||
           rt_bad_input(
               self->err,
               "the run \"%s\" has no field, draw or choice%s, so there is nothing to follow",
               self->request->run->name,
               fields->only.count || fields->ignored.count ? " that the options keep" : "");
}

static const char *advice_for(inference *self, const rt_followed_log *it)
{
    if (it->log.seen.count == 0)
        return "the log has no step of this game";
    if (it->is_spoilt || !rt_follower_can_go_on(&self->follower))
        return "it could not be followed to the end of its budget";
    rt_buf text = {0};
    rt_buf_printf(&text, "to settle it, log ");
    if (it->free_labels.count) {
        const rt_words named = {it->free_labels.at, RT_MIN(it->free_labels.count, ADVISED_LABELS)};
        rt_buf_printf(&text, "what fell for %s%s, or ", rt_words_join(self->arena, named, ", "),
                      named.count < it->free_labels.count ? " and so on" : "");
    }
    rt_buf_printf(&text, "more fields up to this step; or %sraise --effort",
                  rt_follower_has_states(&self->follower) || it->step == 0
                      ? ""
                      : "have the engine save its state, or ");
    return rt_buf_finish(&text, self->arena).at;
}

static void describe_game(inference *self, const rt_followed_log *it)
{
    rt_arena *arena = self->arena;
    const rt_log *log = &it->log;
    rt_inferred_game *game = RT_APPEND(arena, self->result->games);
    *game = (rt_inferred_game){.number = log->start.number,
                               .scenario = rt_scenario_name(arena, &log->start),
                               .verdict = it->verdict,
                               .step = -1};
    self->result->counts[it->verdict]++;
    self->result->logged_steps += (int64_t)log->seen.count;
    if (it->verdict == RT_POSSIBLE)
        return;
    size_t step = RT_MIN(it->step, RT_MAX(log->seen.count, 1) - 1);
    game->step = (int64_t)step;
    game->input = rt_value_copy(arena, log->inputs->items[step]);
    game->before = step ? rt_value_copy(arena, log->seen.at[step - 1].outcome) : NULL;
    game->advice = it->verdict == RT_UNDECIDED ? advice_for(self, it) : NULL;
    rt_nearest_ways copy = {0};
    for (size_t i = 0; i < it->nearest.count; i++)
        rt_nearest_ways_offer(&copy, &it->nearest.at[i], arena);
    for (size_t i = 0; i < copy.count; i++)
        *RT_PUSH(arena, game->nearest.at, game->nearest.count) =
            (rt_near_outcome){{copy.at[i].deviations.at, copy.at[i].deviations.count}};
}

RT_MUST_USE static bool follow_batch(inference *self)
{
    RT_ARRAY(rt_followed_log) logs = {0};
    int64_t first = (int64_t)self->result->games.count;
    rt_arena_reset(&self->batch);
    rt_progress("following", first, self->size);
    for (size_t steps = 0; first + (int64_t)logs.count < self->size && logs.count < BATCH_GAMES &&
                           steps < BATCH_STEPS;) {
        int64_t index = first + (int64_t)logs.count;
        rt_followed_log *it = RT_APPEND(&self->batch, logs);
        if (!read_log(self, index, &it->log))
            return false;
        steps += it->log.seen.count;
    }
    rt_follow_logs(&self->follower, logs.at, logs.count, &self->budget, &self->batch);
    rt_likelihood_add(&self->likelihood, &self->follower, logs.at, logs.count);
    RT_FOR_EACH (rt_followed_log, it, logs) {
        describe_game(self, it);
        if (it->game)
            rt_tolerances_note_trace(self->request->compare_options.tolerances, it->game);
        if (it->verdict == RT_POSSIBLE && !rt_keeper_add(&self->keeper, it, self->err))
            return false;
    }
    return self->follower.end != RT_WORK_FAILED;
}

static void conclude(inference *self)
{
    rt_inference *result = self->result;
    rt_follower_report(&self->follower, self->arena, &result->problems, &result->head.notes);
    if (self->follower.end == RT_WORK_STOPPED)
        rt_words_add(self->arena, &result->head.notes,
                     rt_interrupt_was_caught() ? "cut short by Ctrl-C"
                                               : "cut short by the time limit");
    rt_error bad_exit;
    if (!rt_pool_finish(self->request->pool, &bad_exit))
        rt_problems_add_error(self->arena, &result->problems, &bad_exit);
    result->unlikely = rt_likelihood_judge(&self->likelihood, LEVEL, self->arena);
    result->engine_steps = self->follower.runner.whole->steps;
    result->steps_with_odds = self->likelihood.steps;
    result->tested_steps = self->likelihood.tested_steps;
    result->head.ok = !rt_inference_has_finding(result) && result->counts[RT_UNDECIDED] == 0 &&
                      self->follower.end == RT_WORK_DONE;
}

bool rt_infer_run(const rt_infer *infer, rt_arena *arena, rt_inference *result, rt_error *err)
{
    rt_runner whole = {.pools = {infer->pool}, .deadline_us = infer->deadline_us};
    inference self = {.request = infer,
                      .arena = arena,
                      .result = result,
                      .err = err,
                      .reader = rt_reader_open(infer->store, infer->run),
                      .budget = rt_following_budget_of(infer->effort),
                      .likelihood = rt_likelihood_of(arena, infer->effort),
                      .keeper = {.request = infer, .arena = arena},
                      .size = rt_shard_size(infer->shard, infer->run->total)};
    result->labels[RT_BEFORE] = rt_format(arena, "run:%s", infer->run->name);
    result->labels[RT_AFTER] = rt_pool_engine(infer->pool)->label;
    bool ok = rt_follower_begin(&self.follower, &whole, 0, arena, err) && read_habits(&self);
    while (ok && (int64_t)result->games.count < self.size)
        ok = follow_batch(&self);
    ok = ok && (self.size < infer->run->total ||
                rt_tolerances_check_use(infer->compare_options.tolerances, err));
    if (ok)
        conclude(&self);
    ok = rt_keeper_conclude(&self.keeper, ok, result, err);
    rt_follower_free(&self.follower);
    rt_reader_close(self.reader);
    rt_arena_free(&self.batch);
    return ok;
}

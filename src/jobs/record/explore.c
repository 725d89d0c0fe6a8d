/* The search is the same every time, so each shard, and a run that is resumed, finds the same games
 * under the same numbers. */
#include "jobs/record/explore.h"

#include "model/moves.h"
#include "model/refusal.h"
#include "model/replay.h"
#include "search/stated.h"

#include <assert.h>

typedef struct {
    rt_record *record;
    rt_arena *arena;
    rt_str entry;
    int64_t index;
    rt_table faults;
    bool forces_dice;
    RT_ARRAY(rt_scenario) games;
    rt_arena scratch;
} collecting;

static void keep_game(void *context, const rt_trace *trace)
{
    collecting *self = context;
    rt_arena_reset(&self->scratch);
    rt_scenario game = rt_trace_repeat(&self->scratch, trace, self->forces_dice);
    rt_value *steps = (rt_value *)rt_trace_inputs(&self->scratch, trace, NULL);
    /* A process that died has told of no moves, so they are the ones that it was asked for. */
    if (rt_trace_is_fault(trace) && trace->moves.len == 0)
        RT_EACH (move, rt_json_parse(&self->scratch, game.preferred))
            if (!rt_map_get(steps->items[move->items[0]->integer], rt_value_str(move->items[1])))
                rt_map_put(&self->scratch, (rt_value *)steps->items[move->items[0]->integer],
                           rt_value_str(move->items[1]), move->items[2]);
    game.steps = rt_value_json(&self->scratch, steps);
    game.preferred = (rt_str){0};
    game.entry = self->entry;
    game.index = self->index++;
    *RT_PUSH(self->arena, self->games.at, self->games.count) = rt_scenario_copy(self->arena, &game);
}

static void keep_new_fault(void *context, const rt_trace *traces[2])
{
    collecting *self = context;
    if (!rt_trace_is_fault(traces[0]))
        return;
    rt_table_entry *seen = rt_table_put(&self->faults, rt_fault_key(&self->scratch, traces[0]));
    if (seen->value && traces[0]->fault_cause != RT_NOT_REPEATABLE)
        return;
    seen->value = self;
    keep_game(self, traces[0]);
    rt_trace *fault = RT_APPEND(self->arena, self->record->explored_faults);
    *fault = rt_trace_copy(self->arena, traces[0]);
    fault->scenario = self->games.at[self->games.count - 1];
    fault->scenario.number = self->record->source->total + (int64_t)self->games.count - 1;
}

/* Plays a fault's game again, as it will be kept. A move that was only preferred gave way to the
 * first option where it was not on offer, and so that option is written in. */
RT_MUST_USE static bool confirm_fault(collecting *self, rt_runner *build, rt_trace *fault,
                                      rt_error *err)
{
    rt_arena *scratch = &self->scratch;
    assert(self->games.at);
    rt_scenario *game = &self->games.at[fault->scenario.number - self->record->source->total];
    for (;;) {
        const rt_trace *again[2];
        if (rt_runner_play_one(build, game, again, err) != RT_WORK_DONE)
            return false;
        rt_arena_reset(scratch);
        const rt_refusal refusal = rt_refusal_of(scratch, again[0]);
        if (!refusal.move) {
            fault->fault_cause =
                rt_trace_is_fault(again[0]) ? fault->fault_cause : RT_NOT_REPEATABLE;
            return true;
        }
        const rt_value *steps = rt_json_parse(scratch, game->steps);
        rt_map_put(scratch, (rt_value *)steps->items[refusal.step], refusal.name,
                   refusal.options->items[0]);
        game->steps = rt_value_json(self->arena, steps);
    }
}

bool rt_record_explore(rt_record *record, int64_t steps, rt_arena *arena, rt_explored *explored,
                       rt_error *err)
{
    rt_runner build = {.pools = {record->pool}};
    rt_source *source = record->source;
    const rt_corpus *corpus = source->corpus;
    collecting self = {.record = record,
                       .arena = arena,
                       .faults.arena = arena,
                       .forces_dice = rt_runner_forces_dice(&build)};
    bool ok = true;
    for (size_t i = 0; ok && i < corpus->entry_count; i++) {
        const rt_entry *entry = &corpus->entries[i];
        const rt_exploration exploration = {
            corpus, entry, steps, .take = keep_new_fault, .keep = keep_game, .context = &self};
        self.entry = rt_str_of(rt_format(arena, "%s" RT_EXPLORED_SUFFIX, entry->id.at));
        self.index = 0;
        const rt_entry *twin =
            rt_corpus_entry_of(corpus, &(rt_scenario){.rule = entry->rule, .entry = self.entry});
        ok = twin ? rt_node_fail(twin->node, err, "--explore needs the id \"%s\"; choose another",
                                 twin->id.at)
                  : rt_explore(&build, &exploration, explored, err) == RT_WORK_DONE;
    }
    for (size_t i = 0; ok && i < record->explored_faults.count; i++)
        ok = confirm_fault(&self, &build, &record->explored_faults.at[i], err);
    rt_arena_free(&self.scratch);
    source->list = self.games.at;
    source->total += (int64_t)self.games.count;
    return ok;
}

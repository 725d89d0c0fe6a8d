/* Adding up the leaves of an enumeration by what they lead to. */
#include "search/odds/distribution.h"

#include "core/order.h"
#include "core/table.h"
#include "model/refusal.h"

#include <stdlib.h>

typedef struct {
    const rt_scenario *scenario;
    const rt_odds_options *options;
    rt_arena *arena;
    rt_distribution *result;
    rt_table tallies; /* by the canonical text of the outcomes, and then a mark for a rejection */
    rt_arena scratch;
} tallying;

static rt_scenario the_scenario(void *context, size_t index, rt_arena *arena, bool *one_seed)
{
    const tallying *self = context;
    (void)index;
    (void)arena;
    *one_seed = false;
    return *self->scenario;
}

static void *begin(void *context, size_t index, rt_arena *arena)
{
    tallying *self = context;
    (void)index;
    self->tallies.arena = arena;
    return self;
}

static rt_str outcomes_of(const rt_odds_options *options, const rt_leaf *leaf, rt_arena *scratch)
{
    rt_value *outcomes = rt_value_new(scratch, RT_LIST);
    size_t finished = rt_steps_finished(leaf->steps);
    for (size_t i = 0; i < finished; i++)
        if (!options->one_step || i == options->step)
            rt_list_add(scratch, outcomes,
                        rt_fields_keep(scratch, leaf->steps.at[i].outcome, &options->fields));
    return rt_value_json(scratch, outcomes);
}

static bool is_rejected(const rt_odds_options *options, const rt_leaf *leaf)
{
    return leaf->trace->status == RT_REJECTED &&
           (!options->one_step || rt_steps_finished(leaf->steps) <= options->step);
}

static const char *answer(void *context, size_t index, const rt_leaf *leaf, rt_arena *arena)
{
    const tallying *self = context;
    (void)index;
    return rt_format(arena, "%s%s", outcomes_of(self->options, leaf, arena).at,
                     is_rejected(self->options, leaf) ? ", then rejected" : "");
}

static rt_visit visit(void *state, const rt_leaf *leaf)
{
    tallying *self = state;
    rt_arena *arena = self->tallies.arena;
    rt_arena_reset(&self->scratch);
    bool rejected = is_rejected(self->options, leaf);
    rt_str key = outcomes_of(self->options, leaf, &self->scratch);
    key.len += rejected; /* its NUL */
    rt_table_entry *entry = rt_table_put(&self->tallies, key);
    if (!entry->value) {
        rt_possibility *fresh = entry->value = RT_NEW(arena, rt_possibility, 1);
        fresh->rejected = rejected;
        fresh->message = rt_trace_explained_message(arena, leaf->trace);
    }
    rt_possibility *tally = entry->value;
    tally->leaves++;
    rt_fraction_add(arena, &tally->chance, leaf->weight);
    return RT_VISIT_MORE;
}

static void restart(void *state)
{
    tallying *self = state;
    self->tallies = (rt_table){.arena = self->tallies.arena};
}

static int compare_possibilities(const void *left, const void *right)
{
    const rt_possibility *a = left, *b = right;
    int order = rt_value_order(a->steps, b->steps);
    return order ? order : a->rejected - b->rejected;
}

static void overturn(void *context, size_t index, const rt_enumerated *enumerated)
{
    const tallying *self = context;
    (void)index;
    self->result->count = 0;
    rt_enumerated_overturn(&self->result->enumerated, enumerated, self->arena);
}

static void end(void *state, const rt_enumerated *enumerated)
{
    tallying *self = state;
    rt_arena *arena = self->arena;
    rt_distribution *result = self->result;
    result->enumerated = rt_enumerated_copy(arena, enumerated);
    if (rt_enumerated_is_spoilt(enumerated))
        return;
    rt_table *tallies = &self->tallies;
    result->at = RT_NEW(arena, rt_possibility, result->count = tallies->count);
    for (size_t i = 0; i < tallies->count; i++) {
        const rt_possibility *tally = tallies->entries[i].value;
        rt_str text = rt_str_copy(arena, rt_str_of(tallies->entries[i].key.at));
        result->at[i] = (rt_possibility){.steps = rt_json_parse(arena, text),
                                         .rejected = tally->rejected,
                                         .message = rt_str_copy(arena, tally->message),
                                         .leaves = tally->leaves};
        rt_fraction_add(arena, &result->at[i].chance, &tally->chance);
    }
    if (result->count)
        qsort(result->at, result->count, sizeof *result->at, compare_possibilities);
}

rt_work_end rt_distribution_find(rt_runner *build, const rt_scenario *scenario,
                                 const rt_odds_options *options, rt_arena *arena,
                                 rt_distribution *distribution, rt_error *err)
{
    tallying self = {
        .scenario = scenario, .options = options, .arena = arena, .result = distribution};
    rt_dice_pools pools = rt_dice_pools_within(build, options->limits, options->ignored_draws);
    const rt_enumeration enumeration = {.scenario = the_scenario,
                                        .begin = begin,
                                        .visit = visit,
                                        .restart = restart,
                                        .end = end,
                                        .overturn = overturn,
                                        .answer = answer,
                                        .context = &self,
                                        .count = 1,
                                        .ignored_draws = options->ignored_draws,
                                        .pools = &pools};
    *distribution = (rt_distribution){0};
    rt_work_end ending = rt_enumerate(build, options->limits, &enumeration, err);
    if (ending != RT_WORK_DONE)
        distribution->count = 0;
    rt_arena_free(&self.scratch);
    rt_dice_pools_free(&pools);
    return ending;
}

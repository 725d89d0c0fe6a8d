/* The pass over all scenarios.
 *
 * Engines are kept busy far ahead of the comparison. A stored trace is not held that long: its
 * digest is, and it is read again only if the engine's trace has another. */
#include "commands/diff/comparison.h"

#include "core/dice.h"
#include "core/progress.h"

#include <stdlib.h>

enum { MAX_AHEAD = 16384 };

typedef struct {
    rt_comparison *comparison;
    const rt_side *sides;
    rt_reader *ahead[2], *behind[2]; /* for the sides that are runs */
    uint64_t digests[MAX_AHEAD];     /* a ring: those of the stored traces still to be compared */
    int64_t submitted, received;
    rt_run_sum read; /* of the source, if it is a run */
    rt_buf scratch;
} stream;

static void note_fields(rt_comparison *comparison, const rt_trace *trace)
{
    rt_words wanted = comparison->request->compare_options.fields.only;
    for (size_t i = 0; i < wanted.count; i++) {
        const rt_field_filter one = {{wanted.at + i, 1},
                                     comparison->request->compare_options.fields.ignored};
        rt_steps steps;
        if (rt_words_have(comparison->seen_fields, rt_str_of(wanted.at[i])) ||
            !rt_steps_unpack(&comparison->scratch, trace, &steps))
            continue;
        for (size_t k = 0; k < rt_steps_finished(steps); k++)
            if (rt_fields_keep(&comparison->scratch, steps.at[k].outcome, &one)->count)
                rt_words_add_once(comparison->arena, &comparison->seen_fields,
                                  rt_str_of(wanted.at[i]));
    }
}

/* Every scenario that is taken on trust has the same chance of being audited. */
static void note_trust(rt_comparison *comparison, int64_t number)
{
    uint64_t seen = (uint64_t)comparison->trusted++;
    uint64_t slot = seen < RT_MOST_AUDITED ? seen : rt_dice_scale(rt_dice_mix(seen), seen + 1);
    if (slot < RT_MOST_AUDITED)
        comparison->audited[slot] = number;
}

static void take_pair(rt_comparison *comparison, const rt_trace *old, const rt_trace *new,
                      int64_t number)
{
    rt_trace pair[2] = {*old, *new}; /* a run may number its traces otherwise than the source */
    pair[RT_BEFORE].scenario.number = pair[RT_AFTER].scenario.number = number;
    pair[RT_BEFORE].scenario.logged |= new->scenario.logged;
    comparison->compared++;
    note_fields(comparison, old);
    note_fields(comparison, new);
    comparison->input_bytes += (int64_t)(old->scenario.given.len + old->scenario.steps.len);
    rt_words_add_once(comparison->arena, &comparison->rules, old->scenario.rule);
    if (old->status == RT_REJECTED && new->status == RT_REJECTED)
        rt_status_counts_add(&comparison->statuses, &pair[RT_AFTER]);
    rt_difference difference;
    if (rt_comparison_judge(comparison, &pair[RT_BEFORE], &pair[RT_AFTER], true, &difference)) {
        comparison->declared++;
        if (comparison->is_on_trust)
            note_trust(comparison, number);
    } else if (difference.kind) {
        const rt_group *group =
            rt_groups_add(&comparison->groups, &comparison->scratch, &difference, &pair[RT_BEFORE],
                          &pair[RT_AFTER], false);
        rt_group_index_add(&comparison->ledger, number, group->id);
    } else {
        comparison->agreeing++;
        rt_group_index_add(&comparison->ledger, number, 0);
    }
}

/* Whether a side has the scenario. For a run, sets `stored`. */
static bool look_for(stream *self, int side, const rt_scenario *scenario, bool *has,
                     const rt_stored **stored, rt_error *err)
{
    const rt_source *source = self->comparison->request->source;
    const rt_pool *pool = self->sides[side].pool;
    if (pool) {
        *has = rt_greeting_has_rule(rt_pool_greeting(pool), scenario->rule);
        bool must = *has ? scenario->logged : source->run != NULL;
        return !must || rt_pool_can_run(pool, scenario, err);
    }
    *stored = source->stored;
    if (source->run != self->sides[side].run &&
        !rt_reader_find(self->ahead[side], scenario, stored, err))
        return false;
    *has = *stored != NULL;
    return true;
}

static bool note_absence(stream *self, const rt_scenario *scenario, const bool has[2],
                         rt_error *err)
{
    rt_comparison *comparison = self->comparison;
    bool both_engines = self->sides[RT_BEFORE].pool && self->sides[RT_AFTER].pool;
    comparison->only[RT_BEFORE] += has[RT_BEFORE];
    comparison->only[RT_AFTER] += has[RT_AFTER];
    if (has[RT_BEFORE] && self->sides[RT_AFTER].pool)
        rt_words_add_once(comparison->arena, &comparison->lost_rules, scenario->rule);
    if (has[RT_BEFORE] || has[RT_AFTER] || !both_engines)
        return true;
    return rt_pool_can_run(self->sides[RT_AFTER].pool, scenario, err); /* for its error */
}

static bool submit(stream *self, int64_t number, rt_error *err)
{
    rt_source *source = self->comparison->request->source;
    rt_scenario scenario;
    const rt_stored *stored[2] = {0};
    bool has[2];
    if (!rt_source_get(source, number, &scenario, err) ||
        !look_for(self, RT_BEFORE, &scenario, &has[RT_BEFORE], &stored[RT_BEFORE], err) ||
        !look_for(self, RT_AFTER, &scenario, &has[RT_AFTER], &stored[RT_AFTER], err))
        return false;
    if (source->run) {
        self->read.traces++;
        self->read.sum += source->stored->digest;
    }
    if (!has[RT_BEFORE] || !has[RT_AFTER])
        return note_absence(self, &scenario, has, err);
    if (stored[RT_BEFORE] && stored[RT_AFTER]) {
        take_pair(self->comparison, &stored[RT_BEFORE]->trace, &stored[RT_AFTER]->trace, number);
        return true;
    }
    for (int side = 0; side < 2; side++)
        if (stored[side])
            self->digests[self->submitted % MAX_AHEAD] = stored[side]->digest;
    rt_comparison_submit(self->comparison, &scenario);
    self->submitted++;
    return true;
}

/* The stored twin of an engine's trace, or that trace itself if they are the same. */
static const rt_trace *stored_twin(stream *self, int side, const rt_trace *live, rt_error *err)
{
    if (!rt_trace_is_fault(live) &&
        rt_trace_digest(live, &self->scratch) == self->digests[self->received % MAX_AHEAD])
        return live;
    const rt_stored *stored;
    if (!rt_reader_find(self->behind[side], &live->scenario, &stored, err))
        return NULL;
    if (!stored)
        rt_error_set(err, RT_ERROR_INPUT, "`%s` was deleted while it was being read",
                     self->sides[side].label);
    return stored ? &stored->trace : NULL;
}

static bool receive(stream *self, rt_error *err)
{
    const rt_trace *traces[2];
    if (!rt_comparison_receive(self->comparison, traces, err))
        return false;
    const rt_trace *live = traces[traces[RT_BEFORE] ? RT_BEFORE : RT_AFTER];
    for (int side = 0; side < 2; side++)
        if (!traces[side] && !(traces[side] = stored_twin(self, side, live, err)))
            return false;
    take_pair(self->comparison, traces[RT_BEFORE], traces[RT_AFTER], live->scenario.number);
    self->received++;
    return true;
}

static bool has_room(const stream *self)
{
    for (int side = 0; side < 2; side++)
        if (self->sides[side].pool && !rt_pool_has_room(self->sides[side].pool))
            return false;
    return self->submitted - self->received < MAX_AHEAD;
}

static bool run_stream(stream *self, rt_error *err)
{
    const rt_diff *request = self->comparison->request;
    const rt_source *source = request->source;
    int64_t number = rt_shard_first(request->shard),
            size = rt_shard_size(request->shard, source->total);
    while (number < source->total || self->received < self->submitted) {
        if (number < source->total && has_room(self)) {
            if (!submit(self, number, err))
                return false;
            number += rt_shard_stride(request->shard);
        } else if (!receive(self, err)) {
            return false;
        }
        rt_progress("comparing", self->comparison->compared, size);
    }
    if (size < source->total)
        return true;
    for (int side = 0; side < 2; side++) /* a run may have more than the source asked about */
        if (self->sides[side].run)
            self->comparison->only[side] =
                self->sides[side].run->sum.traces - self->comparison->compared;
    return !source->run || rt_reader_check_sum(source->reader, self->read, err);
}

bool rt_comparison_stream(rt_comparison *comparison, rt_error *err)
{
    stream *self = rt_alloc(1, sizeof *self);
    self->comparison = comparison;
    self->sides = comparison->request->sides;
    for (int side = 0; side < 2; side++) {
        if (self->sides[side].run) {
            self->ahead[side] = rt_reader_open(self->sides[side].store, self->sides[side].run);
            self->behind[side] = rt_reader_open(self->sides[side].store, self->sides[side].run);
        }
    }
    bool ok = run_stream(self, err);
    for (int side = 0; side < 2; side++) {
        rt_reader_close(self->ahead[side]);
        rt_reader_close(self->behind[side]);
    }
    rt_buf_free(&self->scratch);
    free(self);
    return ok;
}

/* Observing a build. A scenario counts as `diff` would see it through the lens; a golden case
 * counts as passed, failed or skipped, whatever way it fails. */
#include "commands/bisect/behaviour.h"

#include "core/dice.h"
#include "core/digest.h"
#include "core/number.h"
#include "core/progress.h"

rt_buckets rt_buckets_all(void)
{
    rt_buckets all;
    for (size_t i = 0; i < RT_BUCKETS; i++)
        all.has[i] = true;
    return all;
}

size_t rt_buckets_count(const rt_buckets *buckets)
{
    size_t count = 0;
    for (size_t i = 0; i < RT_BUCKETS; i++)
        count += buckets->has[i];
    return count;
}

rt_buckets rt_behaviour_changes(const rt_behaviour *a, const rt_behaviour *b,
                                const rt_buckets *among)
{
    rt_buckets changes;
    for (size_t i = 0; i < RT_BUCKETS; i++)
        changes.has[i] = among->has[i] && a->digests[i] != b->digests[i];
    return changes;
}

static void add(rt_behaviour *behaviour, int64_t number, uint64_t digest)
{
    behaviour->digests[number % RT_BUCKETS] +=
        rt_dice_mix(digest + rt_dice_mix((uint64_t)number + 1));
}

/* Whether the trace shows anything that is compared. */
static bool has_substance(const rt_compare_options *options, const rt_trace *trace)
{
    if (!options->fields.only.count)
        return trace->status != RT_REJECTED || trace->played.len > sizeof "[]";
    rt_arena arena = {0};
    rt_steps steps = rt_trace_steps(&arena, trace);
    bool found = false;
    for (size_t i = 0; i < rt_steps_finished(steps); i++)
        found |= rt_compare_view(&arena, options, steps.at[i]).outcome->count > 0;
    rt_arena_free(&arena);
    return found;
}

typedef struct {
    const rt_evidence *evidence;
    const rt_buckets *chosen;
    rt_behaviour *behaviour;
    rt_pool *pool;
    int64_t number;
} observer;

static rt_feed next_chosen(void *context, rt_scenario *scenario, void **tag, rt_error *err)
{
    observer *self = context;
    (void)tag;
    while (self->number < self->evidence->source->total) {
        int64_t number = self->number++;
        if (!self->chosen->has[number % RT_BUCKETS])
            continue;
        if (!rt_source_get(self->evidence->source, number, scenario, err))
            return RT_FEED_FAILED;
        /* A rule that is not there yet is behaviour too. */
        if (rt_greeting_has_rule(rt_pool_greeting(self->pool), scenario->rule))
            return rt_pool_can_run(self->pool, scenario, err) ? RT_FEED_SCENARIO : RT_FEED_FAILED;
    }
    return RT_FEED_NOTHING;
}

static bool take_observed(void *context, const rt_trace *traces[2], void *tag, rt_error *err)
{
    const observer *self = context;
    const rt_compare_options *options = &self->evidence->compare_options;
    const rt_trace *trace = traces[0];
    rt_behaviour *behaviour = self->behaviour;
    (void)tag;
    (void)err;
    add(behaviour, trace->scenario.number, rt_compare_fingerprint(options, trace));
    behaviour->has_substance = behaviour->has_substance || has_substance(options, trace);
    behaviour->timed_out |= trace->status == RT_TIMED_OUT;
    behaviour->nondeterministic |= trace->fault_cause == RT_NOT_REPEATABLE;
    rt_progress("running", trace->scenario.number, self->evidence->source->total);
    return true;
}

static bool observe_scenarios(const rt_evidence *evidence, const rt_engine *engine,
                              const rt_buckets *chosen, rt_behaviour *behaviour, rt_error *err)
{
    observer self = {evidence, chosen, behaviour, rt_pool_open(engine, err), 0};
    bool ok =
        self.pool && rt_drive(&(rt_builds){.pools = {self.pool}},
                              (rt_task){next_chosen, take_observed, &self}, err) == RT_WORK_DONE;
    rt_pool_free(self.pool);
    return ok;
}

static bool observe_cases(const rt_evidence *evidence, const rt_engine *engine,
                          const rt_buckets *chosen, rt_behaviour *behaviour, rt_arena *arena,
                          rt_error *err)
{
    rt_check *check = RT_NEW(arena, rt_check, 1);
    *check = *evidence->check;
    check->arena = arena;
    check->engines = memcpy(RT_NEW(arena, rt_engine, 1), engine, sizeof *engine);
    check->engine_count = 1;
    bool is_part = rt_buckets_count(chosen) < RT_BUCKETS;
    if (is_part) {
        check->only = (rt_words){0};
        for (size_t i = 0; i < check->suite->count; i++)
            if (chosen->has[i % RT_BUCKETS] &&
                rt_check_selects(evidence->check, check->suite->cases[i].name))
                rt_words_add(arena, &check->only, check->suite->cases[i].name.at);
    }
    if (!rt_check_run(check, err))
        return is_part && err->kind == RT_ERROR_UNFIT; /* all of that part is skipped */
    for (size_t i = 0; i < check->row_count; i++) {
        const rt_verdict *verdict = &check->rows[i].verdict;
        if (verdict->status != RT_SKIPPED)
            add(behaviour, verdict->golden - check->suite->cases, verdict->status == RT_PASSED);
        behaviour->timed_out |= verdict->status == RT_CASE_TIMED_OUT;
        behaviour->nondeterministic |= verdict->nondeterministic;
    }
    behaviour->has_substance = true;
    behaviour->check = check;
    return true;
}

const rt_behaviour *rt_behaviour_observe(const rt_evidence *evidence, const rt_engine *engine,
                                         const rt_buckets *chosen, rt_arena *arena, rt_error *err)
{
    rt_behaviour *behaviour = RT_NEW(arena, rt_behaviour, 1);
    bool ok = evidence->check ? observe_cases(evidence, engine, chosen, behaviour, arena, err)
                              : observe_scenarios(evidence, engine, chosen, behaviour, err);
    return ok ? behaviour : NULL;
}

const rt_value *rt_behaviour_describe(rt_arena *arena, const rt_behaviour *behaviour)
{
    rt_doc doc = rt_doc_new(arena), digests = rt_doc_list(doc, "digests");
    rt_doc_bool(doc, "substance", behaviour->has_substance);
    for (size_t i = 0; i < RT_BUCKETS; i++)
        rt_doc_hex64(digests, NULL, behaviour->digests[i]);
    return doc.value;
}

const rt_behaviour *rt_behaviour_restore(rt_arena *arena, const rt_value *description)
{
    rt_behaviour *behaviour = RT_NEW(arena, rt_behaviour, 1);
    behaviour->has_substance = rt_get_bool(description, "substance");
    for (size_t i = 0; i < RT_BUCKETS; i++)
        if (!rt_number_read_hex64(rt_value_str(rt_item(rt_get(description, "digests"), i)),
                                  &behaviour->digests[i]))
            return NULL;
    return behaviour;
}

static void add_words(rt_doc list, rt_words words)
{
    rt_doc inner = rt_doc_list(list, NULL);
    for (size_t i = 0; i < words.count; i++)
        rt_doc_text(inner, NULL, words.at[i]);
}

const rt_value *rt_evidence_identity(const rt_evidence *evidence, rt_arena *arena)
{
    rt_doc list = rt_doc_new_list(arena);
    const rt_check *check = evidence->check;
    add_words(list, evidence->compare_options.fields.only);
    add_words(list, evidence->compare_options.fields.ignored);
    add_words(list, evidence->compare_options.ignored_draws);
    if (check) {
        add_words(list, check->only);
        add_words(list, check->bases);
        add_words(list, check->editions);
        rt_doc_int(list, NULL, check->limits.budget);
        rt_doc_int(list, NULL, check->limits.samples);
        for (size_t i = 0; i < check->suite->files.count; i++)
            rt_doc_hex64(list, NULL, rt_digest(check->suite->files.at[i]->text));
    } else if (evidence->source->run) {
        rt_doc_hex64(list, NULL, evidence->source->run->digest);
        rt_doc_text(list, NULL, evidence->source->run->created); /* two orders have one digest */
    } else {
        const rt_corpus_description *corpus = rt_corpus_describe(arena, evidence->source->corpus);
        rt_doc_hex64(list, NULL, corpus->digest);
        rt_doc_hex64(list, NULL, corpus->seed);
    }
    return list.value;
}

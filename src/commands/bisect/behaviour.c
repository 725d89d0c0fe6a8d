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

/* Sets `has_substance` if the trace shows anything that the lens looks at. */
static uint64_t digest_through(const rt_compare_options *compare_options, const rt_trace *trace,
                               rt_arena *scratch, rt_buf *text, bool *has_substance)
{
    rt_trace seen = *trace;
    *has_substance |= !compare_options->fields.only.count &&
                      (trace->status != RT_REJECTED || trace->played.len > sizeof "[]");
    if (rt_trace_is_fault(trace)) /* how far it got is not compared */
        return trace->status;
    if (compare_options->fields.only.count || compare_options->fields.ignored.count ||
        compare_options->ignored_draws.count) {
        rt_steps steps;
        rt_arena_reset(scratch);
        rt_steps_unpack(scratch, trace, &steps);
        for (size_t i = 0; i < steps.count; i++) {
            rt_step *step = &steps.at[i];
            size_t kept = 0;
            for (size_t k = 0; k < step->draw_count; k++)
                if (!rt_compare_ignores_draw(compare_options, step->draws[k].label))
                    step->draws[kept++] = step->draws[k];
            *step = (rt_step){step->draws, kept,
                              rt_fields_keep(scratch, step->outcome, &compare_options->fields)};
            *has_substance |= step->outcome && step->outcome->count;
            steps.count -= !step->outcome && kept == 0;
        }
        rt_steps_pack(steps, &seen, scratch, text);
    }
    return rt_digest(seen.played) + trace->status;
}

static bool submit(const rt_evidence *evidence, rt_pool *pool, int64_t number, rt_error *err)
{
    rt_scenario scenario;
    if (!rt_source_get(evidence->source, number, &scenario, err))
        return false;
    if (!rt_greeting_has_rule(rt_pool_greeting(pool), scenario.rule))
        return true; /* a rule that is not there yet is behaviour too */
    if (!rt_pool_can_run(pool, &scenario, err))
        return false;
    rt_pool_submit(pool, &scenario, NULL);
    return true;
}

static bool observe_scenarios(const rt_evidence *evidence, const rt_engine *engine,
                              const rt_buckets *chosen, rt_behaviour *behaviour, rt_error *err)
{
    rt_pool *pool = rt_pool_open(engine, err);
    rt_arena scratch = {0};
    rt_buf text = {0};
    bool ok = pool != NULL;
    for (int64_t number = 0, total = evidence->source->total;
         ok && (number < total || rt_pool_pending(pool));) {
        if (number < total && rt_pool_has_room(pool)) {
            ok = !chosen->has[number % RT_BUCKETS] || submit(evidence, pool, number, err);
            number++;
            continue;
        }
        const rt_trace *trace = rt_pool_next(pool, NULL, err);
        if (!(ok = trace != NULL))
            break;
        add(behaviour, trace->scenario.number,
            digest_through(&evidence->compare_options, trace, &scratch, &text,
                           &behaviour->has_substance));
        behaviour->timed_out |= trace->status == RT_TIMED_OUT;
        behaviour->nondeterministic |= trace->fault_cause == RT_NOT_REPEATABLE;
        rt_progress("running", trace->scenario.number, total);
    }
    rt_pool_free(pool);
    rt_arena_free(&scratch);
    rt_buf_free(&text);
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
        rt_doc_int(list, NULL, check->survey.budget);
        rt_doc_int(list, NULL, check->survey.samples);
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

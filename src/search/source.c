/* One way to get a scenario by its number, wherever it is kept. */
#include "search/source.h"

#include "model/moves.h"
#include "model/replay.h"

rt_source rt_source_of_corpus(const rt_corpus *corpus)
{
    return (rt_source){.total = corpus->total, .corpus = corpus};
}

rt_source rt_source_of_run(rt_store *store, const rt_run *run)
{
    return (rt_source){
        .total = run->total, .run = run, .store = store, .reader = rt_reader_open(store, run)};
}

rt_source rt_source_of_list(const rt_scenario *list, size_t count)
{
    return (rt_source){.total = (int64_t)count, .list = list};
}

void rt_source_free(rt_source *source)
{
    rt_reader_close(source->reader);
    rt_buf_free(&source->text);
    rt_arena_free(&source->arena);
    *source = (rt_source){0};
}

RT_MUST_USE static bool get_as_kept(rt_source *source, int64_t number, rt_scenario *scenario,
                                    rt_error *err)
{
    int64_t generated = source->corpus ? source->corpus->total : 0;
    if (number < generated)
        return rt_corpus_scenario(source->corpus, number, &source->text, scenario, err);
    if (source->list) {
        *scenario = source->list[number - generated];
        scenario->number = number;
        return true;
    }
    if (!(source->stored = rt_reader_get(source->reader, number, err)))
        return false;
    const rt_trace *trace = &source->stored->trace;
    *scenario = trace->scenario;
    if (scenario->logged || (!source->leaves_moves_open && rt_trace_may_have_moves(trace))) {
        rt_arena_reset(&source->arena);
        *scenario = rt_trace_repeat(&source->arena, trace, scenario->logged);
    }
    return true;
}

bool rt_source_get(rt_source *source, int64_t number, rt_scenario *scenario, rt_error *err)
{
    return get_as_kept(source, number, scenario, err) &&
           (!source->pins || rt_pins_apply(source->pins, scenario, err));
}

bool rt_source_corpus(const rt_source *source, rt_arena *arena,
                      const rt_corpus_description **corpus, rt_error *err)
{
    *corpus = source->corpus ? rt_corpus_describe(arena, source->corpus) : NULL;
    if (!source->run)
        return true;
    const rt_origin *origin = rt_store_origin(source->store, arena, source->run, err);
    *corpus = origin ? origin->corpus : NULL;
    return origin != NULL;
}

bool rt_pool_can_run(const rt_pool *pool, const rt_scenario *scenario, rt_error *err)
{
    const rt_greeting *greeting = rt_pool_greeting(pool);
    const char *label = rt_pool_engine(pool)->label;
    if (scenario->logged && greeting->own_dice)
        return rt_unfit_engine(
            err,
            "the engine `%s` keeps its own dice, so it cannot be given the draws "
            "that were logged in real play",
            label);
    if (rt_greeting_has_rule(greeting, scenario->rule))
        return true;
    rt_arena arena = {0};
    rt_error_set(err, RT_ERROR_UNFIT,
                 "the engine `%s` does not announce the rule \"%.*s\"; it has %s", label,
                 RT_FMT(scenario->rule), rt_greeting_rules(&arena, greeting));
    rt_arena_free(&arena);
    return false;
}

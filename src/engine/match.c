/* A match goes to the engine's rt_log_matches whatever else becomes of it, so none is lost. */
#include "engine/worker.h"

#include "model/compare.h"

static void keep_first(rt_error *first, const rt_error *error)
{
    if (!first->text[0])
        *first = *error;
}

rt_error rt_match_take(rt_pool *pool, rt_worker *worker)
{
    rt_arena scratch = {0};
    const char *cause = rt_log_search_describe(&worker->channel.search, &scratch);
    rt_str log = rt_channel_log(&worker->channel);
    rt_error error;
    rt_error_set(&error, RT_ERROR_ENGINE, "the engine `%s` %s", pool->engine.label, cause);
    rt_error_attach_log(&error, log);
    if (pool->engine.log_matches)
        keep_first(&pool->engine.log_matches->any, &error);
    rt_error_set(&error, RT_ERROR_ENGINE,
                 "%s\nno scenario in hand prints that when played alone; if it came late, as "
                 "buffered output does, --isolate finds its scenario",
                 error.text);
    rt_error_attach_log(&error, log);
    rt_log_search_restart(&worker->channel.search);
    rt_arena_free(&scratch);
    return error;
}

void rt_match_note_stray(rt_pool *pool, const rt_error *match)
{
    keep_first(&pool->stray_fault, match);
    pool->has_stray_fault = true;
    if (pool->engine.log_matches)
        keep_first(&pool->engine.log_matches->stray, match);
}

void rt_match_blame(rt_pool *pool, rt_worker *worker, rt_job *job)
{
    rt_arena scratch = {0};
    rt_log_search *search = &worker->channel.search;
    const char *message = rt_format(&scratch, "the %s %s", pool->plain ? "program" : "engine",
                                    rt_log_search_describe(search, &scratch));
    rt_job_blame(job, RT_CRASHED, rt_str_of(message), rt_channel_log(&worker->channel));
    rt_buf site = {0};
    rt_message_fold(&site, rt_log_search_line(search));
    job->trace.site = rt_buf_finish(&site, &job->arena);
    rt_match_take(pool, worker);
    rt_arena_free(&scratch);
}

void rt_match_take_as_stray(rt_pool *pool, rt_worker *worker)
{
    if (!worker->channel.search.match)
        return;
    const rt_error match = rt_match_take(pool, worker);
    rt_match_note_stray(pool, &match);
}

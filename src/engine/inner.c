/* It cannot hang or die, so its only faults are errors and replies that make no sense. */
#include "engine/inner.h"

bool rt_inner_open(rt_pool *pool, rt_error *err)
{
    const char *wrong =
        rt_greeting_read(&pool->arena, rt_str_of(pool->engine.inner->greeting), &pool->greeting);
    pool->reader.own_dice = pool->greeting.own_dice;
    return !wrong || rt_error_set(err, RT_ERROR_NO_GREETING, "%s", wrong);
}

void rt_inner_restart(rt_pool *pool)
{
    const rt_inner_engine *engine = pool->engine.inner;
    if (engine->restart)
        engine->restart(engine->context);
}

void rt_inner_play(rt_pool *pool, rt_job *job)
{
    const rt_inner_engine *engine = pool->engine.inner;
    rt_buf request = {0}, reply = {0};
    rt_request_write(&request, job->id, &job->trace.scenario, false);
    engine->answer(engine->context, rt_buf_str(&request), &reply);
    const char *wrong =
        rt_reply_read(&pool->reader, rt_buf_str(&reply), job->id, &job->trace, &job->arena);
    if (wrong)
        rt_job_blame(job, RT_CRASHED, rt_str_of(wrong), (rt_str){0});
    if (rt_trace_is_fault(&job->trace) && !pool->survives_errors)
        rt_inner_restart(pool);
    rt_job_complete(pool, job);
    pool->unassigned = pool->tail;
    rt_buf_free(&request);
    rt_buf_free(&reply);
}

/* What all doctor checks do: playing, comparing, and noting how they came out. */
#include "jobs/doctor/run.h"

#include "model/compare.h"
#include "run/runner.h"
#include "wording/difference.h"

void rt_doctor_note(rt_doctor_run *run, rt_doctor_check check, rt_doctor_status state,
                    const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    run->answers[check] = (rt_doctor_answer){state, rt_vformat(run->arena, format, arguments), {0}};
    va_end(arguments);
}

const rt_trace *rt_doctor_play_one(rt_doctor_run *run, rt_pool *pool, const rt_scenario *scenario)
{
    const rt_trace *traces[2];
    if (rt_runner_play_one(&(rt_runner){.pools = {pool}}, scenario, traces, run->err) !=
        RT_WORK_DONE)
        return NULL;
    rt_trace *trace = RT_NEW(&run->scratch, rt_trace, 1);
    *trace = rt_trace_copy(&run->scratch, traces[0]);
    return trace;
}

void rt_doctor_fail(rt_doctor_run *run, rt_doctor_check check, const rt_trace *trace,
                    const char *format, ...)
{
    if (rt_doctor_has_failed(run, check))
        return;
    va_list arguments;
    va_start(arguments, format);
    rt_doctor_note(run, check, RT_CHECK_FAILED, "%s: %s",
                   rt_scenario_name(run->arena, &trace->scenario),
                   rt_vformat(run->arena, format, arguments));
    va_end(arguments);
    run->answers[check].log = rt_str_copy(run->arena, trace->log);
}

const char *rt_doctor_mismatch(rt_doctor_run *run, const rt_trace *expected, const rt_trace *got)
{
    if (got->status != RT_OK && got->status != expected->status)
        return rt_format(run->arena, "%s: %.*s", rt_status_names[got->status],
                         RT_FMT(got->message));
    rt_difference difference;
    rt_compare(&run->scratch, &(rt_compare_options){0}, expected, got, &difference);
    return difference.kind ? rt_difference_describe(run->arena, &difference) : NULL;
}

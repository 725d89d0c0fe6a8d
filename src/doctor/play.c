/* Tests that play scenarios. A result that changes in a fresh process, with the order kept, shows
 * chance from outside. One that changes only with the order shows state that leaks. */
#include "doctor/exam.h"

#include "dice/dice.h"
#include "trace/compare.h"

enum { MOST_FORCED = 24 };

static void note_fault(rt_exam *exam, rt_symptom symptom, const rt_trace *trace)
{
    rt_exam_note(exam, symptom, RT_SICK, "%s: %.*s",
                 rt_scenario_name(exam->arena, &trace->scenario), RT_FMT(trace->message));
    exam->diagnoses[symptom].log = rt_str_copy(exam->arena, trace->log);
}

/* Plays each scenario once, up to the first fault, and keeps the traces. */
static bool test_replies(rt_exam *exam, rt_pool *pool, rt_trace *traces)
{
    size_t rejected = 0;
    for (size_t i = 0; i < exam->count; i++) {
        const rt_trace *trace = rt_pool_run(pool, &exam->scenarios[i], exam->err);
        if (!trace)
            return false;
        if (rt_trace_is_fault(trace)) {
            note_fault(exam,
                       trace->doubt == RT_WRONG_DICE       ? RT_ROLLS
                       : trace->doubt == RT_NOT_REPEATABLE ? RT_FORGETS
                                                           : RT_REPLIES,
                       trace);
            return true;
        }
        traces[i] = rt_trace_copy(exam->arena, trace);
        rejected += trace->status == RT_REJECTED;
    }
    if (rejected < exam->count)
        rt_exam_note(exam, RT_REPLIES, RT_HEALTHY, "%zu scenarios, of which %zu rejected",
                     exam->count, rejected);
    for (rt_symptom symptom = RT_REPLIES; rejected == exam->count && symptom < RT_SYMPTOMS;
         symptom++)
        rt_exam_note(exam, symptom, RT_UNTESTED,
                     "every scenario was rejected (%.*s); give doctor a corpus",
                     RT_FMT(traces[0].message));
    return true;
}

/* Forces a draw to another value, and then past each end of its range. The pool checks them. */
static bool force_draw(rt_exam *exam, rt_pool *pool, rt_scenario scenario, uint32_t step,
                       const rt_draw *draw)
{
    const int64_t values[] = {draw->value == draw->lo ? draw->hi : draw->lo,
                              draw->lo > INT32_MIN ? draw->lo - 1 : draw->lo,
                              draw->hi < INT32_MAX ? draw->hi + 1 : draw->hi};
    for (size_t i = 0; i < RT_COUNT(values) && exam->diagnoses[RT_OBEYS].state != RT_SICK; i++) {
        rt_buf forced = {0};
        rt_buf_putc(&forced, '[');
        rt_forced_write(&forced, (rt_forced){step, draw->n, draw->label, values[i]});
        rt_buf_putc(&forced, ']');
        scenario.forced = rt_buf_finish(&forced, exam->arena);
        const rt_trace *trace = rt_pool_run(pool, &scenario, exam->err);
        if (!trace)
            return false;
        if (rt_trace_is_fault(trace)) {
            note_fault(exam, RT_OBEYS, trace);
            exam->diagnoses[RT_OBEYS].message =
                rt_format(exam->arena, "with %s forced, %s", scenario.forced.at,
                          exam->diagnoses[RT_OBEYS].message);
        }
    }
    return true;
}

static bool test_dice(rt_exam *exam, rt_pool *pool, const rt_trace *traces)
{
    size_t draws = 0, forced = 0;
    for (size_t i = 0; i < exam->count && !exam->greeting.own_dice; i++) {
        rt_steps steps;
        rt_steps_unpack(exam->arena, &traces[i], &steps);
        for (uint32_t step = 0; step < steps.count; step++) {
            const rt_step *played = &steps.at[step];
            const rt_draw *last =
                played->draw_count ? &played->draws[played->draw_count - 1] : NULL;
            draws += played->draw_count;
            if (last && last->lo < last->hi && forced++ < MOST_FORCED &&
                !force_draw(exam, pool, traces[i].scenario, step, last))
                return false;
        }
    }
    const char *untested = exam->greeting.own_dice
                               ? "it keeps its own dice, so its odds can only be sampled"
                               : "no scenario rolled; give doctor a corpus that does";
    rt_exam_note(exam, RT_ROLLS, draws ? RT_HEALTHY : RT_UNTESTED, "%s",
                 draws ? rt_format(exam->arena, "%zu draws are right", draws) : untested);
    if (exam->diagnoses[RT_OBEYS].state != RT_SICK)
        rt_exam_note(exam, RT_OBEYS, forced ? RT_HEALTHY : RT_UNTESTED, "%s",
                     forced ? "used when in range, and not otherwise" : untested);
    return true;
}

/* Plays the scenarios again in a fresh process: as before, or backwards and each twice. */
static bool test_again(rt_exam *exam, rt_pool *pool, const rt_trace *traces, rt_symptom symptom)
{
    bool backwards = symptom == RT_FORGETS;
    const char *how = backwards ? "in another order" : "in a fresh process";
    rt_error bad_exit;
    if (!rt_pool_finish(pool, &bad_exit) && exam->diagnoses[RT_EXITS].state != RT_SICK)
        rt_exam_note(exam, RT_EXITS, RT_SICK, "%s", bad_exit.text);
    rt_exam_note(exam, symptom, RT_HEALTHY, "the same results %s", how);
    for (size_t i = 0; i < exam->count * (1 + backwards); i++) {
        const rt_trace *before = &traces[backwards ? exam->count - 1 - i / 2 : i];
        const rt_trace *again = rt_pool_run(pool, &before->scenario, exam->err);
        if (!again)
            return false;
        if (!rt_trace_same(before, again)) {
            rt_difference difference;
            rt_compare(exam->arena, &(rt_lens){0}, before, again, &difference);
            rt_exam_note(exam, symptom, RT_SICK, "%s came out otherwise %s: %s",
                         rt_scenario_name(exam->arena, &before->scenario), how,
                         rt_difference_describe(exam->arena, &difference));
            break;
        }
    }
    return true;
}

bool rt_exam_play(rt_exam *exam)
{
    rt_trace *traces = RT_NEW(exam->arena, rt_trace, exam->count);
    rt_pool *pool = rt_pool_open(&exam->engine, exam->err);
    bool ok = pool && test_replies(exam, pool, traces);
    if (ok && exam->diagnoses[RT_REPLIES].state == RT_HEALTHY)
        ok = test_dice(exam, pool, traces) && test_again(exam, pool, traces, RT_REPEATS) &&
             (exam->diagnoses[RT_REPEATS].state == RT_SICK ||
              test_again(exam, pool, traces, RT_FORGETS));
    rt_pool_free(pool);
    return ok;
}

/* A difference is known by its cause among the draws if it has one, by the place of a crash, and
 * otherwise by the fields that changed: those in which the games parted, if that was earlier. */
#include "search/difference.h"

void rt_difference_judge(const rt_difference_test *test, rt_arena *arena,
                         const rt_trace *const traces[2], rt_judgement *judgement)
{
    const rt_trace *old = traces[RT_BEFORE], *new = traces[RT_AFTER];
    rt_difference *difference = &judgement->difference;
    *judgement = (rt_judgement){0};
    if (rt_trace_same(old, new) && !rt_trace_is_fault(old))
        return;
    bool has_tolerance = rt_tolerances_allow_any(test->options.tolerances);
    bool is_brief = test->is_brief && !test->allowance && !has_tolerance;
    (is_brief ? rt_compare_briefly : rt_compare)(arena, &test->options, old, new, difference);
    if (difference->kind && test->allowance)
        rt_allowance_apply(test, arena, traces, judgement);
    if (!difference->kind || rt_trace_is_fault(old) || rt_trace_is_fault(new) || !has_tolerance)
        return;
    const rt_compare_options counted = rt_allowance_narrow(test, arena, &old->scenario);
    difference->parting = rt_parting_find(arena, &counted, difference);
}

/* The new side's, if both are at fault. */
static const rt_trace *trace_at_fault(const rt_trace *const traces[2],
                                      const rt_difference *difference)
{
    return traces[difference->at_fault[RT_AFTER] ? RT_AFTER : RT_BEFORE];
}

void rt_difference_key(rt_buf *key, const rt_trace *const traces[2],
                       const rt_difference *difference)
{
    key->len = 0;
    rt_buf_add(key, traces[RT_BEFORE]->scenario.rule);
    rt_buf_putc(key, '\0');
    rt_buf_putc(key, (char)difference->kind);
    if (rt_difference_is_by_draw(difference)) {
        const rt_draw *const *draws = difference->draw.draws;
        rt_buf_putc(key, (char)('a' + difference->draw.kind));
        rt_label_fold(key, (draws[RT_BEFORE] ? draws[RT_BEFORE] : draws[RT_AFTER])->label);
        return;
    }
    const rt_parting *parting = rt_difference_parting(difference);
    if (parting && parting->cause != RT_BY_JUMP) { /* luck decides where rounding first shows */
        rt_buf_puts(key, rt_parting_cause_names[parting->cause]);
        return;
    }
    int at_fault = difference->at_fault[RT_BEFORE] + 2 * difference->at_fault[RT_AFTER];
    rt_buf_putc(key, (char)(parting ? 0 : at_fault));
    if (difference->kind == RT_MOVES) { /* whichever players it is that are asked */
        const rt_move_change *first = difference->moves.at;
        rt_buf_putc(key, (char)((first->gained->count > 0) + 2 * (first->lost->count > 0)));
        rt_label_fold(key, first->name);
        return;
    }
    const rt_words fields = parting ? rt_parting_origin(parting)->fields : difference->fields;
    for (size_t i = 0; i < fields.count; i++)
        rt_buf_add(key, (rt_str){fields.at[i], strlen(fields.at[i]) + 1});

    const rt_trace *crashed =
        difference->kind == RT_CRASH ? trace_at_fault(traces, difference) : NULL;
    if (crashed && crashed->site.len)
        rt_buf_add(key, crashed->site);
    else if (crashed)
        rt_message_fold(key, crashed->message);
}

static rt_failure judge_builds(const void *test, rt_arena *arena, const rt_trace *const traces[2])
{
    rt_judgement judgement;
    const rt_difference *difference = &judgement.difference;
    rt_difference_judge(test, arena, traces, &judgement);
    if (!difference->kind)
        return (rt_failure){0};

    rt_buf key = {0};
    const rt_trace *at_fault = trace_at_fault(traces, difference);
    rt_difference_key(&key, traces, difference);
    if (difference->kind == RT_REJECTION)
        rt_message_fold(&key, at_fault->message);
    bool knows_step = !rt_trace_is_fault(at_fault) || at_fault->steps_begun;
    return (rt_failure){rt_buf_finish(&key, arena),
                        knows_step ? difference->step : RT_STEP_UNKNOWN};
}

rt_property rt_difference_property(const rt_difference_test *test)
{
    return (rt_property){.builds = 2, .judge = judge_builds, .context = test};
}

/* `doctor` on the terminal: a line for each check, and advice under each that failed. */
#include "report/results/doctor/report.h"

#include "report/terminal/parts.h"

enum { NAME_COLUMN = 12, MESSAGE_COLUMN = 37 };

static void put_check(rt_text *text, const rt_doctor_finding *check)
{
    static const struct {
        rt_style style;
        const char *word;
    } marks[] = {[RT_CHECK_UNTESTED] = {RT_WARN, "untested"},
                 [RT_CHECK_PASSED] = {RT_GOOD, "ok"},
                 [RT_CHECK_FAILED] = {RT_BAD, "FAIL"}};
    rt_text_put(text, marks[check->status].style, "  %s", marks[check->status].word);
    rt_text_tab(text, NAME_COLUMN);
    rt_text_put(text, RT_PLAIN, "%s", check->name);
    if (!check->has_advice) {
        rt_text_tab(text, MESSAGE_COLUMN);
        rt_text_line(text, RT_FAINT, "%s", check->message);
        return;
    }
    const char *margin = rt_format(text->arena, "%*s", NAME_COLUMN + 2, "");
    rt_text_end(text);
    rt_text_block(text, RT_PLAIN, margin, rt_str_of(check->message));
    rt_text_log(text, margin, check->log);
    rt_text_block(text, RT_WARN, margin, rt_str_of(check->advice));
}

void rt_doctor_terminal(rt_text *text, const void *result)
{
    const rt_doctor_result *doctor = result;
    size_t by_status[RT_CHECK_FAILED + 1] = {0};
    RT_FOR_EACH (rt_doctor_engine, engine, doctor->engines) {
        rt_text_line(text, RT_BOLD, "%s", engine->label);
        RT_FOR_EACH (rt_doctor_finding, check, engine->checks) {
            put_check(text, check);
            by_status[check->status]++;
        }
        rt_text_end(text);
    }
    if (by_status[RT_CHECK_FAILED])
        rt_text_verdict(text, &doctor->head, "FAILED", "%zu to mend", by_status[RT_CHECK_FAILED]);
    else
        rt_text_verdict(text, &doctor->head, "FAILED", "no fault found%s",
                        by_status[RT_CHECK_UNTESTED] ? ", but not all could be tested" : "");
}

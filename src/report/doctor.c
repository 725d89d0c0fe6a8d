/* `doctor` on the terminal: a line for each test, and advice under each that failed. */
#include "report/report.h"

enum { NAME_COLUMN = 12, MESSAGE_COLUMN = 37 };

void rt_report_doctor(rt_text *text, const rt_value *result)
{
    size_t failed = 0, untested = 0;
    const char *margin = rt_format(text->arena, "%*s", NAME_COLUMN + 2, "");
    RT_EACH (engine, rt_get(result, "engines")) {
        rt_text_line(text, RT_BOLD, "%.*s", RT_FMT(rt_get_str(engine, "engine")));
        RT_EACH (check, rt_get(engine, "checks")) {
            bool fails = rt_get(check, "advice"),
                 passes = rt_str_is(rt_get_str(check, "status"), "passed");
            failed += fails;
            untested += !fails && !passes;
            rt_text_put(text,
                        fails    ? RT_BAD
                        : passes ? RT_GOOD
                                 : RT_WARN,
                        "  %s",
                        fails    ? "FAIL"
                        : passes ? "ok"
                                 : "untested");
            rt_text_tab(text, NAME_COLUMN);
            rt_text_str(text, RT_PLAIN, rt_get_str(check, "check"));
            if (!fails) {
                rt_text_tab(text, MESSAGE_COLUMN);
                rt_text_str(text, RT_FAINT, rt_get_str(check, "message"));
            }
            rt_text_end(text);
            rt_text_block(text, RT_PLAIN, margin,
                          fails ? rt_get_str(check, "message") : RT_STR(""));
            rt_text_log(text, margin, rt_get_str(check, "log"));
            rt_text_block(text, RT_WARN, margin, rt_get_str(check, "advice"));
        }
        rt_text_end(text);
    }
    rt_text_put(text, failed ? RT_BAD : RT_GOOD, "%s", failed ? "FAILED" : "ok");
    if (failed)
        rt_text_line(text, RT_PLAIN, ": %zu to mend", failed);
    else
        rt_text_line(text, RT_PLAIN, ": no fault found%s",
                     untested ? ", but not all could be tested" : "");
}

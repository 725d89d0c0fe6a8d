/* The document of `doctor`: a line for each check, and advice under each that failed. */
#include "report/results/documents.h"

#include "jobs/doctor/result.h"

enum { STATUS_WIDTH = 10, NAME_WIDTH = 25 };

static void add_check(rt_block *engine, const rt_doctor_finding *check)
{
    static const struct {
        rt_style style;
        const char *word;
    } marks[] = {[RT_CHECK_UNTESTED] = {RT_WARN, "untested"},
                 [RT_CHECK_PASSED] = {RT_GOOD, "ok"},
                 [RT_CHECK_FAILED] = {RT_BAD, "FAIL"}};
    rt_block *row = rt_doc_add(engine, RT_ROW, STATUS_WIDTH);
    rt_doc_put(row, marks[check->status].style, "%s", marks[check->status].word);
    if (!check->has_advice) {
        rt_block *name = rt_doc_add(row, RT_ROW, NAME_WIDTH);
        rt_doc_put(name, RT_PLAIN, "%s", check->name);
        rt_doc_line(name, RT_FAINT, "%s", check->message);
        return;
    }
    rt_block *section = rt_doc_line(row, RT_PLAIN, "%s", check->name);
    rt_doc_lines(section, RT_PLAIN, rt_str_of(check->message));
    rt_doc_log(section, check->log);
    rt_doc_lines(section, RT_WARN, rt_str_of(check->advice));
}

void rt_doctor_document(rt_doc *doc, const void *result)
{
    const rt_doctor_result *doctor = result;
    size_t by_status[RT_CHECK_FAILED + 1] = {0};
    RT_FOR_EACH (rt_doctor_engine, engine, doctor->engines) {
        rt_block *section = rt_doc_line(doc->body, RT_BOLD, "%s", engine->label);
        RT_FOR_EACH (rt_doctor_finding, check, engine->checks) {
            add_check(section, check);
            by_status[check->status]++;
        }
        rt_doc_gap(doc->body);
    }
    rt_doc_conclude(doc, "FAILED",
                    by_status[RT_CHECK_FAILED]
                        ? rt_format(doc->arena, "%zu to mend", by_status[RT_CHECK_FAILED])
                    : by_status[RT_CHECK_UNTESTED] ? "no fault found, but not all could be tested"
                                                   : "no fault found");
}

/* Cases, groups and problems as findings. */
#include "report/findings.h"

#include "core/table.h"

typedef struct {
    rt_findings findings;
    rt_table names;
    rt_text text;
} listing;

/* Takes the details from the listing's text. GitLab keeps only the first of two tests with one
 * name, so a repeated one gets a number. */
static void add(listing *list, rt_finding finding)
{
    rt_arena *arena = list->names.arena;
    rt_str name = finding.name;
    for (size_t known = list->names.count, copy = 2;
         rt_table_put(&list->names, finding.name), known == list->names.count; copy++)
        finding.name = rt_str_of(rt_format(arena, "%.*s (%zu)", RT_FMT(name), copy));
    finding.summary = rt_str_take_line(&finding.summary);
    finding.details = rt_buf_finish(&list->text.out, arena);
    *RT_PUSH(arena, list->findings.at, list->findings.count) = finding;
}

static void add_case(listing *list, const rt_value *entry, bool name_engine)
{
    rt_arena *arena = list->names.arena;
    rt_str status = rt_get_str(entry, "status");
    rt_finding finding = {.kind = rt_str_is(status, "passed")   ? RT_FINDING_PASSED
                                  : rt_str_is(status, "failed") ? RT_FINDING_FAILED
                                  : rt_entry_fails(entry)       ? RT_FINDING_ERROR
                                                                : RT_FINDING_SKIPPED,
                          .suite = rt_get_str(entry, "engine"),
                          .name = rt_get_str(entry, "case"),
                          .summary = rt_get_str(entry, "message"),
                          .file = rt_get_str(entry, "file"),
                          .line = rt_get_int(entry, "line")};
    if (name_engine)
        finding.name = rt_str_of(
            rt_format(arena, "%.*s on %.*s", RT_FMT(finding.name), RT_FMT(finding.suite)));
    if (rt_str_is(status, "known"))
        finding.summary =
            rt_str_of(rt_format(arena, "known failure: %.*s", RT_FMT(rt_get_str(entry, "reason"))));
    if (rt_entry_fails(entry))
        rt_report_case_details(&list->text, "", entry);
    add(list, finding);
}

static void add_groups(listing *list, const rt_value *groups, rt_str suite)
{
    rt_arena *arena = list->names.arena;
    RT_EACH (group, groups) {
        const char *name = rt_format(arena, "%.*s: %.*s", RT_FMT(rt_get_str(group, "rule")),
                                     RT_FMT(rt_get_str(group, "title")));
        const char *summary = rt_format(arena, "%s, %s", name, rt_group_size(arena, group));
        rt_report_group_details(&list->text, "", group);
        add(list, (rt_finding){.kind = RT_FINDING_FAILED,
                               .suite = suite,
                               .name = rt_str_of(name),
                               .summary = rt_str_of(summary),
                               .file = rt_get_str(group, "file"),
                               .line = rt_get_int(group, "line"),
                               .is_group = true});
    }
}

rt_findings rt_findings_of(rt_arena *arena, const rt_value *result)
{
    listing list = {.names.arena = arena, .text.arena = arena};
    rt_str command = rt_get_str(result, "command");
    bool is_check = rt_str_is(command, "check");
    list.findings.summary = (is_check ? rt_check_summary : rt_diff_summary)(arena, result);
    RT_EACH (entry, rt_get(result, "cases"))
        add_case(&list, entry, rt_length(rt_get(result, "engines")) > 1);
    add_groups(&list, rt_get(result, "groups"), command);
    add_groups(&list, rt_get(result, "shared_faults"), command);
    RT_EACH (problem, rt_get(result, "problems")) {
        rt_str message = rt_get_str(problem, "message"), rest = message;
        rt_text_block(&list.text, RT_PLAIN, "", message);
        rt_text_log(&list.text, "", rt_get_str(problem, "log"));
        add(&list, (rt_finding){.kind = RT_FINDING_FAILED,
                                .suite = command,
                                .name = rt_str_take_line(&rest),
                                .summary = message,
                                .file = rt_get_str(problem, "file"),
                                .line = rt_get_int(problem, "line")});
    }
    if (!is_check && list.findings.count == 0)
        add(&list, (rt_finding){.suite = command, .name = RT_STR("the two sides agree")});
    return list.findings;
}

/* Listing findings. */
#include "report/ci/findings.h"

rt_findings rt_findings_new(rt_arena *arena, const rt_result *result, double seconds)
{
    return (rt_findings){.arena = arena,
                         .result = result,
                         .seconds = seconds,
                         .details.arena = arena,
                         .names.arena = arena};
}

/* GitLab keeps only the first of two tests with one name, so a repeated one gets a number. */
static rt_str unique_name(rt_findings *findings, rt_str wanted)
{
    rt_str name = wanted;
    for (size_t copy = 2; rt_table_get(&findings->names, name); copy++)
        name = rt_str_of(rt_format(findings->arena, "%.*s (%zu)", RT_FMT(wanted), copy));
    rt_table_put(&findings->names, name)->value = findings;
    return name;
}

void rt_findings_add(rt_findings *findings, rt_finding finding)
{
    finding.name = unique_name(findings, finding.name);
    finding.summary = rt_str_take_line(&finding.summary);
    finding.details = rt_buf_finish(&findings->details.out, findings->arena);
    *RT_PUSH(findings->arena, findings->list.at, findings->list.count) = finding;
}

void rt_findings_add_problems(rt_findings *findings, rt_problems problems)
{
    RT_FOR_EACH (rt_problem, problem, problems) {
        rt_str message = rt_str_of(problem->message), rest = message;
        rt_text_block(&findings->details, RT_PLAIN, "", message);
        rt_text_log(&findings->details, "", problem->log);
        rt_findings_add(findings, (rt_finding){.kind = RT_FINDING_FAILED,
                                               .suite = rt_str_of(findings->result->command),
                                               .name = rt_str_take_line(&rest),
                                               .summary = message,
                                               .file = rt_str_of(problem->file),
                                               .line = problem->line});
    }
}

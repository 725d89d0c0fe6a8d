/* What the results of all commands share. */
#include "jobs/result.h"

RT_STRUCT_SCHEMA(rt_result,
    {RT_FIELD(rt_result, command), .optional = true},
    {RT_FIELD(rt_result, ok)},
    {RT_FIELD(rt_result, message), .optional = true},
    {RT_FIELD(rt_result, notes), .optional = true},
    {RT_FIELD(rt_result, commit), .optional = true});

RT_STRUCT_SCHEMA(rt_problem,
    {RT_FIELD(rt_problem, message)},
    {RT_FIELD(rt_problem, file), .optional = true},
    {RT_FIELD(rt_problem, line), .optional = true},
    {RT_FIELD(rt_problem, log), RT_ONLY_IF(rt_problem, has_log)},
    {RT_FIELD(rt_problem, case_name), .key = "case", .optional = true},
    {RT_FIELD(rt_problem, rule), RT_ONLY_IF(rt_problem, is_declaration)},
    {RT_FIELD(rt_problem, reason), RT_ONLY_IF(rt_problem, is_declaration)},
    {RT_FIELD(rt_problem, matches), RT_ONLY_IF(rt_problem, is_declaration)});

rt_problem *rt_problems_add(rt_arena *arena, rt_problems *problems, const char *format, ...)
{
    rt_problem *problem = RT_APPEND(arena, *problems);
    va_list arguments;
    va_start(arguments, format);
    problem->message = rt_vformat(arena, format, arguments);
    va_end(arguments);
    return problem;
}

void rt_problems_add_error(rt_arena *arena, rt_problems *problems, const rt_error *err)
{
    rt_problem *problem = rt_problems_add(arena, problems, "%s", err->text);
    problem->has_log = true;
    problem->log = rt_str_copy(arena, (rt_str){err->log, err->log_len});
}

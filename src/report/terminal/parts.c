/* The parts that the terminal reports of several commands have. */
#include "report/terminal/parts.h"

#include <inttypes.h>

void rt_text_message(rt_text *text, const void *result)
{
    rt_text_block(text, RT_PLAIN, "", rt_str_of(((const rt_result *)result)->message));
}

/* The first line goes on with the present one, and the rest are indented below it. */
static void put_message_and_log(rt_text *text, rt_str message, rt_str log)
{
    rt_text_str(text, RT_PLAIN, rt_str_take_line(&message));
    rt_text_end(text);
    rt_text_block(text, RT_PLAIN, "  ", message);
    rt_text_log(text, "  ", log);
}

void rt_text_error(rt_text *text, const rt_error *err)
{
    rt_text_put(text, RT_BAD, "ruletrace: ");
    put_message_and_log(text, rt_str_of(err->text), (rt_str){err->log, err->log_len});
}

void rt_text_problems(rt_text *text, rt_problems problems)
{
    RT_FOR_EACH (rt_problem, problem, problems) {
        rt_text_put(text, RT_BAD, "FAIL ");
        if (problem->file)
            rt_text_put(text, RT_PLAIN, "%s:%" PRId64 ": ", problem->file, problem->line);
        put_message_and_log(text, rt_str_of(problem->message), problem->log);
        rt_text_end(text);
    }
}

void rt_text_notes(rt_text *text, rt_style style, const rt_result *result)
{
    for (size_t i = 0; i < result->notes.count; i++)
        rt_text_block(text, style, "", rt_str_of(result->notes.at[i]));
}

void rt_text_verdict(rt_text *text, const rt_result *result, const char *failure,
                     const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char *summary = rt_vformat(text->arena, format, arguments);
    va_end(arguments);
    rt_text_put(text, result->ok ? RT_GOOD : RT_BAD, "%s", result->ok ? "ok" : failure);
    rt_text_line(text, RT_PLAIN, ": %s", summary);
}

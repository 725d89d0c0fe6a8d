/* Noting how a doctor check came out. */
#include "commands/doctor/run.h"

void rt_doctor_note(rt_doctor_run *run, rt_doctor_check check, rt_doctor_status state,
                    const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    run->answers[check] = (rt_doctor_answer){state, rt_vformat(run->arena, format, arguments), {0}};
    va_end(arguments);
}

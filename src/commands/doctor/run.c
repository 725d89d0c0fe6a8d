/* Noting how a doctor check came out. */
#include "commands/doctor/run.h"

void rt_doctor_note(rt_doctor_run *run, rt_doctor_check check, rt_health state, const char *format,
                    ...)
{
    va_list arguments;
    va_start(arguments, format);
    run->diagnoses[check] = (rt_diagnosis){state, rt_vformat(run->arena, format, arguments), {0}};
    va_end(arguments);
}

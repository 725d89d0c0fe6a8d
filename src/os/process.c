/* What is done with processes in the same way on every system. */
#include "os/process.h"

enum { NO_TIMEOUT_MS = INT32_MAX };

const char *rt_process_output(rt_arena *arena, const rt_command *command, rt_error *err)
{
    rt_process *process = rt_process_start(command, err);
    if (!process)
        return NULL;
    rt_buf output = {0}, log = {0};
    rt_ending ending = rt_process_finish(process, NO_TIMEOUT_MS, &output, &log, RT_MAX_LOG_BYTES);
    bool ok = ending.how == RT_EXITED && ending.code == 0;
    if (!ok) {
        rt_error_set(err, RT_ERROR_SYSTEM, "`%s` %s", command->line,
                     rt_ending_describe(arena, ending));
        rt_error_attach_log(err, rt_buf_str(&log));
    }
    rt_buf_free(&log);
    output.len -= output.len && output.at[output.len - 1] == '\n';
    const char *text = rt_buf_finish(&output, arena).at;
    return ok ? text : NULL;
}

/* A process is the first of a job, and three pipes. It has a process group of its own, so Ctrl-C
 * reaches us alone. */
#include "os/process.h"

#include "os/clock.h"
#include "os/windows/children.h"
#include "os/windows/command_line.h"
#include "os/windows/environment.h"
#include "os/windows/pipe.h"

#include <stdlib.h>

enum { PIPES = 3 };
enum { CONNECT_PAUSE_MS = 5 }; /* no event tells that a process has connected */

/* An exit code from here up is an exception. The Universal C Runtime aborts with a fast fail. */
#define FIRST_EXCEPTION 0x80000000UL
#define FAST_FAIL 0xC0000409UL

struct rt_process {
    HANDLE handle, job;
    rt_pipe_end pipes[PIPES];
    bool is_ready[PIPES];
    bool is_input_full, is_input_over; /* the second is closed once its last write has gone */
    bool has_told_end, is_to_connect;
};

bool rt_ending_is_deliberate(rt_ending ending)
{
    return ending.how == RT_EXITED || (ending.how == RT_KILLED && (DWORD)ending.code == FAST_FAIL);
}

const char *rt_ending_describe(rt_arena *arena, rt_ending ending)
{
    static const struct {
        DWORD code;
        const char *name;
    } names[] = {{STATUS_ACCESS_VIOLATION, " (access violation)"},
                 {STATUS_INTEGER_DIVIDE_BY_ZERO, " (division by zero)"},
                 {STATUS_STACK_OVERFLOW, " (stack overflow)"},
                 {STATUS_DLL_NOT_FOUND, " (a DLL is missing)"},
                 {FAST_FAIL, " (aborted)"}};
    const char *name = "";
    for (size_t i = 0; i < RT_COUNT(names); i++)
        name = names[i].code == (DWORD)ending.code ? names[i].name : name;
    if (ending.how == RT_KILLED)
        return rt_format(arena, "was ended by exception 0x%08X%s", (unsigned)ending.code, name);
    return ending.how == RT_EXITED ? rt_format(arena, "exited with status %d", ending.code)
                                   : "did not end";
}

static bool open_streams(rt_process *process, const rt_command *command, HANDLE theirs[PIPES])
{
    HANDLE self = GetCurrentProcess();
    for (int i = 0; i < PIPES; i++)
        if (!(theirs[i] = rt_pipe_open(&process->pipes[i], i == RT_PIPE_INPUT)))
            return false;
    if (command->only_logs) {
        rt_pipe_close(&process->pipes[RT_PIPE_INPUT]);
        rt_pipe_close(&process->pipes[RT_PIPE_OUTPUT]);
        CloseHandle(theirs[RT_PIPE_OUTPUT]);
        theirs[RT_PIPE_OUTPUT] = NULL;
        DuplicateHandle(self, theirs[RT_PIPE_LOG], self, &theirs[RT_PIPE_OUTPUT], 0, TRUE,
                        DUPLICATE_SAME_ACCESS);
        process->is_to_connect = true;
    }
    if (command->shares_errors) {
        CloseHandle(theirs[RT_PIPE_LOG]);
        theirs[RT_PIPE_LOG] = NULL;
        DuplicateHandle(self, GetStdHandle(STD_ERROR_HANDLE), self, &theirs[RT_PIPE_LOG], 0, TRUE,
                        DUPLICATE_SAME_ACCESS);
        if (!command->only_logs)
            rt_pipe_close(&process->pipes[RT_PIPE_LOG]);
    }
    return true;
}

/* It is in its job from the start, so it ends with us however early we are killed. */
static bool create(rt_process *process, const rt_command *command, const rt_launch *launch,
                   const HANDLE theirs[PIPES], rt_arena *arena)
{
    SIZE_T size = 0;
    InitializeProcThreadAttributeList(NULL, 1, 0, &size);
    STARTUPINFOEXW startup = {.StartupInfo = {.cb = sizeof startup,
                                              .dwFlags = STARTF_USESTDHANDLES,
                                              .hStdInput = theirs[RT_PIPE_INPUT],
                                              .hStdOutput = theirs[RT_PIPE_OUTPUT],
                                              .hStdError = theirs[RT_PIPE_LOG]},
                              .lpAttributeList = rt_arena_take(arena, size)};
    if (!InitializeProcThreadAttributeList(startup.lpAttributeList, 1, 0, &size))
        return false;
    PROCESS_INFORMATION started;
    bool ok = UpdateProcThreadAttribute(startup.lpAttributeList, 0, PROC_THREAD_ATTRIBUTE_JOB_LIST,
                                        &process->job, sizeof process->job, NULL, NULL) &&
              CreateProcessW(rt_native(launch->program).at, rt_wide(arena, rt_str_of(launch->line)),
                             NULL, NULL, TRUE,
                             EXTENDED_STARTUPINFO_PRESENT | CREATE_NEW_PROCESS_GROUP |
                                 CREATE_UNICODE_ENVIRONMENT,
                             rt_environment_block(arena, launch->environment),
                             rt_native(command->folder ? command->folder : ".").at,
                             &startup.StartupInfo, &started);
    DeleteProcThreadAttributeList(startup.lpAttributeList);
    if (ok) {
        process->handle = started.hProcess;
        CloseHandle(started.hThread);
    }
    return ok;
}

static void free_process(rt_process *process)
{
    if (process->handle)
        CloseHandle(process->handle);
    if (process->job)
        rt_children_kill(process->job);
    for (int i = 0; i < PIPES; i++)
        rt_pipe_close(&process->pipes[i]);
    free(process);
}

rt_process *rt_process_start(const rt_command *command, rt_error *err)
{
    rt_process *process = rt_alloc(1, sizeof *process);
    rt_arena arena = {0};
    rt_launch launch;
    HANDLE theirs[PIPES] = {0};
    bool ok =
        rt_launch_of(&arena, command, &launch, err) &&
        (((process->job = rt_children_new_job()) && open_streams(process, command, theirs) &&
          create(process, command, &launch, theirs, &arena)) ||
         rt_error_windows(err, "cannot start %s%s%s", launch.program, command->folder ? " in " : "",
                          command->folder ? command->folder : ""));
    for (int i = 0; i < PIPES; i++)
        if (theirs[i])
            CloseHandle(theirs[i]);
    rt_arena_free(&arena);
    if (ok)
        return process;
    free_process(process);
    return NULL;
}

void rt_process_attach(rt_process *process, rt_socket connection)
{
    rt_pipe_attach(&process->pipes[RT_PIPE_INPUT], &process->pipes[RT_PIPE_OUTPUT], connection);
    process->is_to_connect = false;
}

size_t rt_process_write(rt_process *process, rt_str bytes)
{
    size_t taken =
        process->is_input_over ? 0 : rt_pipe_write(&process->pipes[RT_PIPE_INPUT], bytes);
    process->is_input_full = taken < bytes.len && !process->is_input_over;
    return taken;
}

void rt_process_read(rt_process *process, rt_pipe pipe, rt_buf *into)
{
    rt_pipe_read(&process->pipes[pipe], into);
}

static void close_input_if_sent(rt_process *process)
{
    if (process->is_input_over && rt_pipe_is_ready(&process->pipes[RT_PIPE_INPUT]))
        rt_pipe_close(&process->pipes[RT_PIPE_INPUT]);
}

void rt_process_close_input(rt_process *process)
{
    process->is_input_over = true;
    process->is_input_full = false;
    close_input_if_sent(process);
}

bool rt_process_is_open(const rt_process *process, rt_pipe pipe)
{
    return process->pipes[pipe].handle && !(pipe == RT_PIPE_INPUT && process->is_input_over);
}

static bool find_ready(rt_process *const *processes, size_t count)
{
    bool any = false;
    for (size_t i = 0; i < count * PIPES; i++) {
        rt_process *process = processes[i / PIPES];
        size_t pipe = i % PIPES;
        if (!process)
            continue;
        close_input_if_sent(process);
        process->is_ready[pipe] = rt_pipe_is_ready(&process->pipes[pipe]) &&
                                  (pipe != RT_PIPE_INPUT || process->is_input_full);
        any |= process->is_ready[pipe];
    }
    return any;
}

/* The end of each process wakes one wait, as far as there is room to wait for it. */
bool rt_process_wait(rt_process *const *processes, size_t count, int timeout_ms)
{
    HANDLE handles[MAXIMUM_WAIT_OBJECTS] = {rt_pipes_event()};
    rt_process *owners[MAXIMUM_WAIT_OBJECTS] = {0};
    DWORD used = 1;
    ResetEvent(handles[0]);
    if (find_ready(processes, count))
        return true;
    for (size_t i = 0; i < count && used < MAXIMUM_WAIT_OBJECTS; i++) {
        if (processes[i] && !processes[i]->has_told_end) {
            owners[used] = processes[i];
            handles[used++] = processes[i]->handle;
        }
    }
    for (size_t i = 0; i < count; i++)
        if (processes[i] && processes[i]->is_to_connect)
            timeout_ms = RT_MIN(timeout_ms, CONNECT_PAUSE_MS);
    DWORD woken = WaitForMultipleObjects(used, handles, FALSE, (DWORD)timeout_ms);
    if (woken > 0 && woken < used)
        owners[woken]->has_told_end = true;
    return find_ready(processes, count);
}

bool rt_process_is_ready(const rt_process *process, rt_pipe pipe)
{
    return process->is_ready[pipe];
}

/* A return of -1 from main() is no exception, though it has the same high bits. */
rt_ending rt_process_ending(const rt_process *process)
{
    DWORD code;
    if (WaitForSingleObject(process->handle, 0) != WAIT_OBJECT_0 ||
        !GetExitCodeProcess(process->handle, &code))
        return (rt_ending){RT_STILL_RUNNING, 0};
    return (rt_ending){code >= FIRST_EXCEPTION && (int)code < INT16_MIN ? RT_KILLED : RT_EXITED,
                       (int)code};
}

rt_ending rt_process_finish(rt_process *process, int64_t timeout_ms, rt_buf *output, rt_buf *log,
                            size_t max_log_bytes)
{
    rt_process_close_input(process);
    int64_t deadline_us = rt_clock_us() + timeout_ms * 1000;
    for (;;) {
        rt_ending ending = rt_process_ending(process);
        rt_process_read(process, RT_PIPE_OUTPUT, output); /* one read empties a pipe */
        rt_process_read(process, RT_PIPE_LOG, log);
        if (log->len > max_log_bytes)
            rt_buf_consume(log, log->len - max_log_bytes);
        int64_t left_ms = (deadline_us - rt_clock_us() + 999) / 1000;
        if (ending.how != RT_STILL_RUNNING || left_ms <= 0) {
            free_process(process);
            return ending;
        }
        rt_process_wait(&process, 1, (int)RT_MIN(left_ms, INT32_MAX));
    }
}

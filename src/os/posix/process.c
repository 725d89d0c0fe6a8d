/* A process is the head of a process group, and three pipes that do not block. A connection
 * takes the place of two of them, with a descriptor for each. */
#include "os/process.h"

#include "os/clock.h"
#include "os/posix/children.h"
#include "os/posix/spawn.h"

#include <assert.h>
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

enum { PIPES = 3, SHELL_SIGNAL_BASE = 128 };
enum { SHORTEST_PAUSE_US = 50, LONGEST_PAUSE_US = 20000 };

struct rt_process {
    pid_t pid;
    int pipes[PIPES]; /* each is -1 once closed */
    bool is_ready[PIPES];
    bool is_input_full, is_shell, is_attached;
    long pause_us; /* before it is next looked at, while it has no output */
};

bool rt_ending_is_deliberate(rt_ending ending)
{
    return ending.how == RT_EXITED || (ending.how == RT_KILLED && ending.code == SIGABRT);
}

const char *rt_ending_describe(rt_arena *arena, rt_ending ending)
{
    if (ending.how == RT_KILLED)
        return rt_format(arena, "was killed by signal %d (%s)", ending.code,
                         strsignal(ending.code));
    return ending.how == RT_EXITED ? rt_format(arena, "exited with status %d", ending.code)
                                   : "did not end";
}

rt_process *rt_process_start(const rt_command *command, rt_error *err)
{
    rt_process *process = rt_alloc(1, sizeof *process);
    process->is_shell = command->words.count == 0;
    process->pause_us = SHORTEST_PAUSE_US;
    if (rt_children_start(command, &process->pid, process->pipes, err))
        return process;
    free(process);
    return NULL;
}

void rt_process_attach(rt_process *process, rt_socket connection)
{
    process->pipes[RT_PIPE_OUTPUT] = (int)connection;
    process->pipes[RT_PIPE_INPUT] = fcntl((int)connection, F_DUPFD_CLOEXEC, 0);
    process->is_attached = true;
    process->pause_us = SHORTEST_PAUSE_US;
}

static bool is_broken(ssize_t result)
{
    return result < 0 && errno != EAGAIN && errno != EINTR;
}

size_t rt_process_write(rt_process *process, rt_str bytes)
{
    int *fd = &process->pipes[RT_PIPE_INPUT];
    ssize_t sent = *fd >= 0 && bytes.len ? write(*fd, bytes.at, bytes.len) : 0;
    if (is_broken(sent))
        rt_pipe_close(fd);
    size_t taken = (size_t)RT_MAX(sent, 0);
    process->is_input_full = taken < bytes.len;
    return taken;
}

void rt_process_read(rt_process *process, rt_pipe pipe, rt_buf *into)
{
    int *fd = &process->pipes[pipe];
    if (*fd < 0)
        return;
    ssize_t got = read(*fd, rt_buf_room(into, RT_PIPE_BYTES), RT_PIPE_BYTES);
    if (got == 0 || is_broken(got))
        rt_pipe_close(fd);
    into->len += (size_t)RT_MAX(got, 0);
}

void rt_process_close_input(rt_process *process)
{
    if (process->is_attached && rt_process_is_open(process, RT_PIPE_INPUT))
        shutdown(process->pipes[RT_PIPE_INPUT], SHUT_WR);
    rt_pipe_close(&process->pipes[RT_PIPE_INPUT]);
}

bool rt_process_is_open(const rt_process *process, rt_pipe pipe)
{
    return process->pipes[pipe] >= 0;
}

static struct pollfd interest_in(const rt_process *process, rt_pipe pipe)
{
    if (!process || (pipe == RT_PIPE_INPUT && !process->is_input_full))
        return (struct pollfd){.fd = -1};
    return (struct pollfd){process->pipes[pipe], pipe == RT_PIPE_INPUT ? POLLOUT : POLLIN, 0};
}

static int poll_us(struct pollfd *polled, size_t count, long wait_us)
{
#ifdef __APPLE__
    return poll(polled, (nfds_t)count, (int)((wait_us + 999) / 1000));
#else
    const struct timespec wait = {.tv_sec = wait_us / 1000000, .tv_nsec = wait_us % 1000000 * 1000};
    return ppoll(polled, count, &wait, NULL);
#endif
}

bool rt_process_wait(rt_process *const *processes, size_t count, int timeout_ms)
{
    assert(count <= RT_MAX_JOBS);
    struct pollfd polled[RT_MAX_JOBS * PIPES];
    for (size_t i = 0; i < count * PIPES; i++)
        polled[i] = interest_in(processes[i / PIPES], (rt_pipe)(i % PIPES));
    /* Pipes close a moment before their process has ended, and nothing to poll tells of that.
     * The same pauses serve a process that has yet to connect. */
    long wait_us = timeout_ms * 1000L;
    for (size_t i = 0; i < count && timeout_ms; i++) {
        if (processes[i] && !rt_process_is_open(processes[i], RT_PIPE_OUTPUT)) {
            wait_us = RT_MIN(wait_us, processes[i]->pause_us);
            processes[i]->pause_us = RT_MIN(processes[i]->pause_us * 2, LONGEST_PAUSE_US);
        }
    }
    int ready = poll_us(polled, count * PIPES, wait_us);
    for (size_t i = 0; i < count * PIPES; i++)
        if (processes[i / PIPES])
            processes[i / PIPES]->is_ready[i % PIPES] = polled[i].revents != 0;
    return ready > 0;
}

bool rt_process_is_ready(const rt_process *process, rt_pipe pipe)
{
    return process->is_ready[pipe];
}

rt_ending rt_process_ending(const rt_process *process)
{
    siginfo_t info = {0};
    if (waitid(P_PID, (id_t)process->pid, &info, WEXITED | WNOHANG | WNOWAIT) != 0 || !info.si_pid)
        return (rt_ending){RT_STILL_RUNNING, 0};
    if (info.si_code != CLD_EXITED)
        return (rt_ending){RT_KILLED, info.si_status};
    int signal = info.si_status - SHELL_SIGNAL_BASE; /* how the shell reports a killed child */
    return process->is_shell && signal > 0 && signal <= RT_MAX_SIGNAL
               ? (rt_ending){RT_KILLED, signal}
               : (rt_ending){RT_EXITED, info.si_status};
}

rt_ending rt_process_finish(rt_process *process, int64_t timeout_ms, rt_buf *output, rt_buf *log,
                            size_t max_log_bytes)
{
    rt_process_close_input(process);
    int64_t deadline_us = rt_clock_us() + timeout_ms * 1000;
    rt_ending ending;
    for (long pause_us = SHORTEST_PAUSE_US;;) {
        ending = rt_process_ending(process);
        rt_process_read(process, RT_PIPE_OUTPUT, output); /* one read empties a pipe */
        rt_process_read(process, RT_PIPE_LOG, log);
        if (log->len > max_log_bytes)
            rt_buf_consume(log, log->len - max_log_bytes);
        if (ending.how != RT_STILL_RUNNING || rt_clock_us() >= deadline_us)
            break;
        struct pollfd polled[] = {interest_in(process, RT_PIPE_OUTPUT),
                                  interest_in(process, RT_PIPE_LOG)};
        bool is_quiet = poll_us(polled, RT_COUNT(polled), pause_us) <= 0;
        /* What woke us may be the end of the pipes, and the process ends a moment later. */
        pause_us = is_quiet ? RT_MIN(pause_us * 2, LONGEST_PAUSE_US) : SHORTEST_PAUSE_US;
    }
    rt_children_kill(process->pid);
    rt_pipe_close(&process->pipes[RT_PIPE_OUTPUT]);
    rt_pipe_close(&process->pipes[RT_PIPE_LOG]);
    free(process);
    return ending;
}

/* Child processes.
 *
 * A group is killed before its leader is reaped, so its id cannot have been reused by then. The
 * watcher is a shell that we keep told of the live groups; the end of its input means that we are
 * gone, for whatever reason. */
#include "os/process.h"

#include "os/clock.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

enum { MAX_GROUPS = 4 * RT_MAX_JOBS, PIPE_BYTES = 1 << 18, NO_TIMEOUT_MS = INT32_MAX };

static const int interrupts[] = {SIGINT, SIGTERM, SIGHUP, SIGQUIT};

static const char watcher_script[] =
    "exec >/dev/null 2>&1; trap '' INT TERM HUP; groups=; "
    "while read -r order; do eval \"$order\"; done; "
    "[ -z \"$groups\" ] || kill -9 $groups; "
    "[ $# = 0 ] || rm -rf -- \"$@\" || { sleep 1; chmod -R u+rwx -- \"$@\"; rm -rf -- \"$@\"; }";

static volatile pid_t groups[MAX_GROUPS];
static rt_process watcher;
static atomic_int holds, postponed_signal;

static void dismiss_watcher(void)
{
    if (!watcher.pid)
        return;
    close(watcher.input);
    waitpid(watcher.pid, NULL, 0);
    watcher.pid = 0;
}

static void on_interrupt(int number)
{
    postponed_signal = number;
    if (holds > 0)
        return;
    for (size_t i = 0; i < MAX_GROUPS; i++)
        if (groups[i])
            kill(-groups[i], SIGKILL);
    dismiss_watcher();
    for (size_t i = 0; i < MAX_GROUPS; i++)
        if (groups[i])
            waitpid(groups[i], NULL, 0);
    signal(number, SIG_DFL);
    raise(number);
}

void rt_process_hold_interrupts(void)
{
    holds++;
}

void rt_process_release_interrupts(void)
{
    if (--holds == 0 && postponed_signal)
        kill(getpid(), postponed_signal);
}

void rt_process_setup(void)
{
    struct sigaction action = {.sa_handler = on_interrupt, .sa_flags = SA_RESTART}, before;
    sigfillset(&action.sa_mask);
    for (size_t i = 0; i < RT_COUNT(interrupts); i++) {
        sigaction(interrupts[i], NULL, &before);
        if (before.sa_handler != SIG_IGN || interrupts[i] != SIGHUP) /* as under nohup */
            sigaction(interrupts[i], &action, NULL);
    }
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN); /* a limit on file size is then an error like a full disk */
    signal(SIGCHLD, SIG_DFL);
    atexit(dismiss_watcher);

    struct rlimit files;
    const rlim_t needed = 3 * MAX_GROUPS + 64;
    if (getrlimit(RLIMIT_NOFILE, &files) == 0 && files.rlim_cur < needed) {
        files.rlim_cur = RT_MIN(needed, files.rlim_max);
        setrlimit(RLIMIT_NOFILE, &files);
    }
}

static char **changed_environment(rt_arena *arena, rt_words changes)
{
    rt_words result = {0};
    for (char **old = environ; *old; old++) {
        size_t name_len = strcspn(*old, "=");
        bool changed = false;
        for (size_t i = 0; i < changes.count; i++)
            changed |= strcspn(changes.at[i], "=") == name_len &&
                       strncmp(changes.at[i], *old, name_len) == 0;
        if (!changed)
            rt_words_add(arena, &result, *old);
    }
    for (size_t i = 0; i < changes.count; i++)
        if (strchr(changes.at[i], '='))
            rt_words_add(arena, &result, changes.at[i]);
    rt_words_add(arena, &result, NULL);
    return (char **)result.at;
}

/* Returns 0, or an error number. */
static int spawn_shell(pid_t *pid, const rt_command *command, const int streams[3])
{
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    for (int i = 0; i < 3; i++)
        posix_spawn_file_actions_adddup2(&actions, streams[i], i);
    if (command->folder)
        posix_spawn_file_actions_addchdir_np(&actions, command->folder);

    sigset_t ignored, none;
    sigemptyset(&none);
    sigemptyset(&ignored);
    sigaddset(&ignored, SIGPIPE);
    sigaddset(&ignored, SIGXFSZ);
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigdefault(&attributes, &ignored);
    posix_spawnattr_setsigmask(&attributes, &none);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP | POSIX_SPAWN_SETSIGDEF |
                                              POSIX_SPAWN_SETSIGMASK);

    rt_arena arena = {0};
    char *arguments[] = {"sh", "-c", (char *)command->line, NULL};
    int cause = posix_spawn(pid, "/bin/sh", &actions, &attributes, arguments,
                            changed_environment(&arena, command->environment));
    rt_arena_free(&arena);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    return cause;
}

static bool spawn(rt_process *process, const rt_command *command, rt_error *err)
{
    int ours[3] = {-1, -1, -1}, theirs[3] = {-1, -1, -1}, cause = 0;
    for (int i = 0; i < 3 && !cause; i++) {
        int ends[2];
        if (pipe2(ends, O_CLOEXEC) != 0) {
            cause = errno;
            break;
        }
        ours[i] = ends[i == 0];
        theirs[i] = ends[i != 0];
        fcntl(ours[i], F_SETFL, O_NONBLOCK);
#ifdef F_SETPIPE_SZ
        if (i < 2)
            fcntl(ours[i], F_SETPIPE_SZ, PIPE_BYTES);
#endif
    }
    pid_t pid = 0;
    if (!cause)
        cause = spawn_shell(&pid, command, theirs);
    for (int i = 0; i < 3; i++) {
        rt_process_close(&theirs[i]);
        if (cause)
            rt_process_close(&ours[i]);
    }
    *process = (rt_process){cause ? 0 : pid, ours[0], ours[1], ours[2]};
    errno = cause;
    return !cause ||
           rt_error_errno(err, "cannot start a process%s%s", command->folder ? " in " : "",
                          command->folder ? command->folder : "");
}

static bool start_watcher(rt_error *err)
{
    if (watcher.pid)
        return true;
    bool ok = spawn(&watcher, &(rt_command){.line = watcher_script, .folder = "/"}, err);
    if (ok)
        fcntl(watcher.input, F_SETFL, 0);
    rt_process_close(&watcher.output);
    rt_process_close(&watcher.log);
    return ok;
}

/* If the watcher has been killed, we go on without it. */
static void tell_watcher(rt_buf *order)
{
    if (write(watcher.input, order->at, order->len) < 0)
        errno = 0;
    rt_buf_free(order);
}

bool rt_process_remove_at_exit(const char *folder, rt_error *err)
{
    if (!start_watcher(err))
        return false;
    rt_buf order = {0};
    rt_buf_puts(&order, "folder=$(printf '");
    for (; *folder; folder++) /* in octal, no name can be taken for code */
        rt_buf_printf(&order, "\\%03o", (unsigned char)*folder);
    rt_buf_puts(&order, "'); set -- \"$@\" \"$folder\"\n");
    tell_watcher(&order);
    return true;
}

static void replace_group(pid_t before, pid_t after)
{
    rt_buf order = {0};
    rt_buf_puts(&order, "groups='");
    for (size_t i = 0; i < MAX_GROUPS; i++) {
        if (groups[i] == before && before != after) {
            groups[i] = after;
            before = after;
        }
        if (groups[i])
            rt_buf_printf(&order, " -%ld", (long)groups[i]);
    }
    rt_buf_puts(&order, "'\n");
    tell_watcher(&order);
}

bool rt_process_start(rt_process *process, const rt_command *command, rt_error *err)
{
    rt_process_hold_interrupts();
    bool ok = start_watcher(err) && spawn(process, command, err);
    if (ok)
        replace_group(0, process->pid);
    rt_process_release_interrupts();
    return ok;
}

void rt_process_close(int *fd)
{
    if (*fd >= 0)
        close(*fd);
    *fd = -1;
}

size_t rt_process_read(int *fd, rt_buf *into)
{
    if (*fd < 0)
        return 0;
    ssize_t got = read(*fd, rt_buf_room(into, PIPE_BYTES), PIPE_BYTES);
    if (got == 0 || (got < 0 && errno != EAGAIN && errno != EINTR))
        rt_process_close(fd);
    into->len += (size_t)RT_MAX(got, 0);
    return (size_t)RT_MAX(got, 0);
}

bool rt_process_has_ended(const rt_process *process, int *ending)
{
    siginfo_t info = {0};
    if (waitid(P_PID, (id_t)process->pid, &info, WEXITED | WNOHANG | WNOWAIT) != 0 || !info.si_pid)
        return false;
    *ending = info.si_code == CLD_EXITED ? info.si_status : -info.si_status;
    return true;
}

const char *rt_process_describe(rt_arena *arena, int ending)
{
    if (ending > 128 && ending < 128 + 32) /* the shell's word for a child killed by a signal */
        ending = 128 - ending;
    if (ending >= 0)
        return rt_format(arena, "exited with status %d", ending);
    return rt_format(arena, "was killed by signal %d (%s)", -ending, strsignal(-ending));
}

bool rt_process_finish(rt_process *process, int64_t timeout_ms, rt_buf *output, rt_buf *log,
                       size_t max_log_bytes, int *ending)
{
    rt_process_close(&process->input);
    int64_t deadline_us = rt_clock_us() + timeout_ms * 1000;
    bool ended;
    for (long pause_us = 50;; pause_us = RT_MIN(pause_us * 2, 20000)) {
        ended = rt_process_has_ended(process, ending);
        rt_process_read(&process->output, output); /* one read empties a pipe */
        rt_process_read(&process->log, log);
        if (log->len > max_log_bytes)
            rt_buf_consume(log, log->len - max_log_bytes);
        if (ended || rt_clock_us() >= deadline_us)
            break;
        struct pollfd pipes[] = {{process->output, POLLIN, 0}, {process->log, POLLIN, 0}};
        ppoll(pipes, 2, &(struct timespec){.tv_nsec = pause_us * 1000}, NULL);
    }
    kill(-process->pid, SIGKILL);
    replace_group(process->pid, 0);
    waitpid(process->pid, NULL, 0);
    rt_process_close(&process->output);
    rt_process_close(&process->log);
    process->pid = 0;
    return ended;
}

const char *rt_process_output(rt_arena *arena, const rt_command *command, rt_error *err)
{
    rt_process process;
    if (!rt_process_start(&process, command, err))
        return NULL;
    rt_buf output = {0}, log = {0};
    int ending = -SIGKILL;
    rt_process_finish(&process, NO_TIMEOUT_MS, &output, &log, RT_MAX_LOG_BYTES, &ending);
    if (ending != 0) {
        rt_error_set(err, RT_ERROR_SYSTEM, "`%s` %s", command->line,
                     rt_process_describe(arena, ending));
        rt_error_attach_log(err, rt_buf_str(&log));
    }
    rt_buf_free(&log);
    output.len -= output.len && output.at[output.len - 1] == '\n';
    const char *text = rt_buf_finish(&output, arena).at;
    return ending == 0 ? text : NULL;
}

/* Groups are killed when we are interrupted. If we are killed outright, the watcher does it: a
 * shell that we keep told of the live groups, and that acts at the end of its input.
 *
 * A group is killed before its leader is reaped, so its id cannot have been reused by then. */
#include "os/posix/children.h"

#include "os/interrupt.h"
#include "os/posix/spawn.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

enum { MAX_GROUPS = 4 * RT_MAX_JOBS };

static const int interrupts[] = {SIGINT, SIGTERM, SIGHUP, SIGQUIT};

static const char watcher_script[] =
    "exec >/dev/null 2>&1; trap '' INT TERM HUP; groups=; "
    "while read -r order; do eval \"$order\"; done; "
    "[ -z \"$groups\" ] || kill -9 $groups; "
    "[ $# = 0 ] || rm -rf -- \"$@\" || { sleep 1; chmod -R u+rwx -- \"$@\"; rm -rf -- \"$@\"; }";

static volatile pid_t groups[MAX_GROUPS];
static struct {
    pid_t pid; /* 0 until it is needed */
    int input;
} watcher;
static atomic_int holds, postponed_signal;
static atomic_bool catches_ctrl_c, has_caught_ctrl_c;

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
    if (number == SIGINT && catches_ctrl_c && !atomic_exchange(&has_caught_ctrl_c, true))
        return;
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

void rt_interrupt_hold(void)
{
    holds++;
}

void rt_interrupt_release(void)
{
    if (--holds == 0 && postponed_signal)
        kill(getpid(), postponed_signal);
}

void rt_interrupt_catch(bool catches)
{
    catches_ctrl_c = catches;
}

bool rt_interrupt_was_caught(void)
{
    return has_caught_ctrl_c;
}

void rt_children_setup(void)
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

RT_MUST_USE static bool start_watcher(rt_error *err)
{
    pid_t pid;
    int pipes[3];
    if (watcher.pid)
        return true;
    if (!rt_spawn(&(rt_command){.line = watcher_script, .folder = "/"}, NULL, &pid, pipes, err))
        return false;
    fcntl(pipes[STDIN_FILENO], F_SETFL, 0);
    close(pipes[STDOUT_FILENO]);
    close(pipes[STDERR_FILENO]);
    watcher.input = pipes[STDIN_FILENO];
    watcher.pid = pid;
    return true;
}

/* If the watcher has been killed, we go on without it. */
static void tell_watcher(rt_buf *order)
{
    if (write(watcher.input, order->at, order->len) < 0)
        errno = 0;
    rt_buf_free(order);
}

bool rt_children_remove_at_exit(const char *folder, rt_error *err)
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

/* A child tells the watcher of itself, since we may be killed as soon as it exists. Until its exec
 * it holds the watcher's input open, so the watcher cannot act too early. */
static void announce_own_group(void)
{
    char order[] = "groups=\"$groups                       \"\n";
    char *digit = strrchr(order, '"');
    for (pid_t rest = getpid(); rest; rest /= 10)
        *--digit = (char)('0' + rest % 10);
    *--digit = '-';
    if (write(watcher.input, order, strlen(order)) < 0)
        errno = 0;
}

bool rt_children_start(const rt_command *command, pid_t *leader, int pipes[3], rt_error *err)
{
    rt_interrupt_hold();
    bool ok = start_watcher(err);
    if (ok) {
        ok = rt_spawn(command, announce_own_group, leader, pipes, err);
        replace_group(0, ok ? *leader : 0); /* a child whose exec failed is forgotten */
    }
    rt_interrupt_release();
    return ok;
}

void rt_children_kill(pid_t leader)
{
    kill(-leader, SIGKILL);
    replace_group(leader, 0);
    waitpid(leader, NULL, 0);
}

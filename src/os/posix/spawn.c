/* posix_spawn() will not do, since nothing of ours can run between its fork and its exec. vfork()
 * is as quick: it copies none of our memory. */
#include "os/posix/spawn.h"

#include "os/files.h"
#include "os/posix/errors.h"
#include "os/system.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

#ifdef __APPLE__
extern char **environ;
#define vfork fork /* which is what it does there */
#endif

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

static const char *search_path_of(const rt_command *command)
{
    const char *path = rt_environment("PATH");
    for (size_t i = 0; i < command->environment.count; i++)
        if (strncmp(command->environment.at[i], "PATH=", strlen("PATH=")) == 0)
            path = command->environment.at[i] + strlen("PATH=");
    return path ? path : "/usr/bin:/bin";
}

/* NULL, or why the file cannot be run. */
static const char *obstacle_to(rt_arena *arena, const rt_command *command, const char *file)
{
    const char *path = rt_path_join(arena, command->folder ? command->folder : ".", file);
    if (access(path, X_OK) != 0)
        return strerror(errno);
    return rt_path_is_folder(path) ? strerror(EISDIR) : NULL;
}

const char *rt_command_quote(rt_arena *arena, const char *word)
{
    return rt_shell_quote(arena, word);
}

/* execvp() would search our own PATH, and not the command's. */
const char *rt_program_find(rt_arena *arena, const rt_command *command, const char *name,
                            rt_error *err)
{
    const char *obstacle = obstacle_to(arena, command, name);
    if (strchr(name, '/') && !obstacle)
        return name;
    if (!strchr(name, '/')) {
        rt_words folders = rt_words_split(arena, rt_str_of(search_path_of(command)), ':');
        for (size_t i = 0; i < folders.count; i++) {
            const char *file = rt_format(arena, "%s/%s", folders.at[i], name);
            if (!obstacle_to(arena, command, file))
                return file;
        }
        obstacle = obstacle ? "there is no such program in PATH"
                            : rt_format(arena, "it is not in PATH; write ./%s", name);
    }
    rt_error_set(err, RT_ERROR_NO_GREETING, "cannot run `%s`: %s", name, obstacle);
    return NULL;
}

static bool open_pipe(int ends[2])
{
    if (pipe(ends) != 0)
        return false;
    fcntl(ends[0], F_SETFD, FD_CLOEXEC); /* no other thread starts a process meanwhile */
    fcntl(ends[1], F_SETFD, FD_CLOEXEC);
    return true;
}

/* All that a child needs. It is made beforehand, since a child may not allocate. */
typedef struct {
    const rt_command *command;
    const char *program;
    char **arguments, **environment;
    const int *streams;
    rt_before_exec *before_exec;
    int failure; /* a pipe that takes an error number, and that a successful exec closes */
} child_setup;

/* No handler of ours may run in the child, and it must not inherit what we ignore for ourselves. */
static void restore_signals(void)
{
    for (int number = 1; number <= RT_MAX_SIGNAL; number++)
        if (signal(number, SIG_DFL) == SIG_IGN && number != SIGPIPE && number != SIGXFSZ)
            signal(number, SIG_IGN);
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL);
}

static _Noreturn void run_child(const child_setup *setup)
{
    const rt_command *command = setup->command;
    bool ok = setpgid(0, 0) == 0;
    if (ok && setup->before_exec)
        setup->before_exec();
    restore_signals();
    for (int i = 0; ok && i < (command->shares_errors ? RT_PIPE_LOG : 3); i++)
        ok = dup2(setup->streams[i], i) == i;
    if (ok && command->only_logs)
        ok = dup2(setup->streams[RT_PIPE_LOG], STDOUT_FILENO) >= 0;
    if (ok && (!command->folder || chdir(command->folder) == 0))
        execve(setup->program, setup->arguments, setup->environment);
    int cause = errno;
    _exit(write(setup->failure, &cause, sizeof cause) < 0 ? 126 : 127);
}

/* Returns the child's id, or -1 with errno set. */
static pid_t fork_child(const child_setup *setup)
{
    sigset_t blocked, before;
    sigfillset(&blocked);
    sigdelset(&blocked, SIGPIPE); /* if blocked, it would stay pending although it is ignored */
    pthread_sigmask(SIG_SETMASK, &blocked, &before);
    /* NOLINTBEGIN(clang-analyzer-*fork): the child only makes system calls, and never returns */
    pid_t pid = vfork();
    if (pid == 0)
        run_child(setup);
    /* NOLINTEND(clang-analyzer-*fork) */
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return pid;
}

/* Returns 0 once the program runs, or an error number. */
static int spawn(pid_t *pid, child_setup setup)
{
    int failure[2], cause = 0;
    if (!open_pipe(failure))
        return errno;
    rt_arena arena = {0};
    const rt_command *command = setup.command;
    const char *for_shell[] = {"sh", "-c", command->line};
    rt_words words = command->words.count ? command->words : (rt_words){for_shell, 3};
    setup.arguments = RT_NEW(&arena, char *, words.count + 1);
    memcpy(setup.arguments, words.at, words.count * sizeof *setup.arguments);
    setup.environment = changed_environment(&arena, command->environment);
    setup.failure = failure[1];
    *pid = fork_child(&setup);
    if (*pid < 0)
        cause = errno;
    close(failure[1]);
    if (read(failure[0], &cause, sizeof cause) > 0)
        waitpid(*pid, NULL, 0);
    close(failure[0]);
    rt_arena_free(&arena);
    return cause;
}

void rt_pipe_close(int *fd)
{
    if (*fd >= 0)
        close(*fd);
    *fd = -1;
}

/* Returns 0, or an error number. */
static int spawn_with_pipes(child_setup setup, pid_t *pid, int pipes[3])
{
    int ours[3] = {-1, -1, -1}, theirs[3] = {-1, -1, -1}, cause = 0;
    for (int i = 0; i < 3 && !cause; i++) {
        int ends[2];
        if (!open_pipe(ends)) {
            cause = errno;
            break;
        }
        ours[i] = ends[i == 0];
        theirs[i] = ends[i != 0];
        fcntl(ours[i], F_SETFL, O_NONBLOCK);
#ifdef F_SETPIPE_SZ
        if (i < 2 || setup.command->only_logs)
            fcntl(ours[i], F_SETPIPE_SZ, RT_PIPE_BYTES);
#endif
    }
    setup.streams = theirs;
    if (!cause)
        cause = spawn(pid, setup);
    for (int i = 0; i < 3; i++) {
        rt_pipe_close(&theirs[i]);
        if (cause || (setup.command->only_logs && i != RT_PIPE_LOG))
            rt_pipe_close(&ours[i]);
    }
    memcpy(pipes, ours, sizeof ours);
    return cause;
}

RT_MUST_USE static bool spawn_program(child_setup setup, pid_t *pid, int pipes[3], rt_error *err)
{
    rt_arena arena = {0};
    const char *name = setup.command->words.at[0];
    setup.program = rt_program_find(&arena, setup.command, name, err);
    int cause = setup.program ? spawn_with_pipes(setup, pid, pipes) : 0;
    rt_arena_free(&arena);
    bool is_no_program = cause == ENOEXEC || cause == ENOENT;
    if (cause)
        rt_error_set(err, is_no_program ? RT_ERROR_NO_GREETING : RT_ERROR_SYSTEM,
                     "cannot run `%s`: %s%s", name, strerror(cause),
                     is_no_program ? "\na script needs a first line such as #!/bin/sh, which "
                                     "names a program that is there"
                                   : "");
    return setup.program && !cause;
}

bool rt_spawn(const rt_command *command, rt_before_exec *before_exec, pid_t *pid, int pipes[3],
              rt_error *err)
{
    child_setup setup = {.command = command, .program = "/bin/sh", .before_exec = before_exec};
    if (command->words.count)
        return spawn_program(setup, pid, pipes, err);
    errno = spawn_with_pipes(setup, pid, pipes);
    return !errno ||
           rt_error_errno(err, "cannot start a process%s%s", command->folder ? " in " : "",
                          command->folder ? command->folder : "");
}

/* A child starts with the signals that we ignore set back to their defaults. */
#include "os/posix/spawn.h"

#include "os/files.h"
#include "os/posix/errors.h"
#include "os/system.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <unistd.h>

#ifdef __APPLE__
extern char **environ;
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

/* posix_spawnp() would search our own PATH, and not the command's. */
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

/* Returns 0, or an error number. */
static int spawn(pid_t *pid, const char *program, const rt_command *command, const int streams[3])
{
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    for (int i = 0; i < (command->shares_errors ? RT_PIPE_LOG : 3); i++)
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
    const char *for_shell[] = {"sh", "-c", command->line};
    rt_words words = command->words.count ? command->words : (rt_words){for_shell, 3};
    char **arguments = RT_NEW(&arena, char *, words.count + 1);
    memcpy(arguments, words.at, words.count * sizeof *arguments);
    int cause = posix_spawn(pid, program, &actions, &attributes, arguments,
                            changed_environment(&arena, command->environment));
    rt_arena_free(&arena);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    return cause;
}

void rt_pipe_close(int *fd)
{
    if (*fd >= 0)
        close(*fd);
    *fd = -1;
}

/* Returns 0, or an error number. */
static int spawn_with_pipes(const char *program, const rt_command *command, pid_t *pid,
                            int pipes[3])
{
    int ours[3] = {-1, -1, -1}, theirs[3] = {-1, -1, -1}, cause = 0;
    for (int i = 0; i < 3 && !cause; i++) {
        int ends[2];
        if (pipe(ends) != 0) {
            cause = errno;
            break;
        }
        ours[i] = ends[i == 0];
        theirs[i] = ends[i != 0];
        fcntl(ours[i], F_SETFD, FD_CLOEXEC); /* no other thread starts a process meanwhile */
        fcntl(theirs[i], F_SETFD, FD_CLOEXEC);
        fcntl(ours[i], F_SETFL, O_NONBLOCK);
#ifdef F_SETPIPE_SZ
        if (i < 2)
            fcntl(ours[i], F_SETPIPE_SZ, RT_PIPE_BYTES);
#endif
    }
    if (!cause)
        cause = spawn(pid, program, command, theirs);
    for (int i = 0; i < 3; i++) {
        rt_pipe_close(&theirs[i]);
        if (cause)
            rt_pipe_close(&ours[i]);
    }
    memcpy(pipes, ours, sizeof ours);
    return cause;
}

RT_MUST_USE static bool spawn_program(const rt_command *command, pid_t *pid, int pipes[3],
                                      rt_error *err)
{
    rt_arena arena = {0};
    const char *name = command->words.at[0], *program = rt_program_find(&arena, command, name, err);
    int cause = program ? spawn_with_pipes(program, command, pid, pipes) : 0;
    rt_arena_free(&arena);
    bool is_no_program = cause == ENOEXEC || cause == ENOENT;
    if (cause)
        rt_error_set(err, is_no_program ? RT_ERROR_NO_GREETING : RT_ERROR_SYSTEM,
                     "cannot run `%s`: %s%s", name, strerror(cause),
                     is_no_program ? "\na script needs a first line such as #!/bin/sh, which "
                                     "names a program that is there"
                                   : "");
    return program && !cause;
}

bool rt_spawn(const rt_command *command, pid_t *pid, int pipes[3], rt_error *err)
{
    if (command->words.count)
        return spawn_program(command, pid, pipes, err);
    errno = spawn_with_pipes("/bin/sh", command, pid, pipes);
    return !errno ||
           rt_error_errno(err, "cannot start a process%s%s", command->folder ? " in " : "",
                          command->folder ? command->folder : "");
}

/* A child starts with the signals that we ignore set back to their defaults. */
#include "os/posix/spawn.h"

#include "os/posix/errors.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <unistd.h>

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

void rt_pipe_close(int *fd)
{
    if (*fd >= 0)
        close(*fd);
    *fd = -1;
}

bool rt_spawn(const rt_command *command, pid_t *pid, int pipes[3], rt_error *err)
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
            fcntl(ours[i], F_SETPIPE_SZ, RT_PIPE_BYTES);
#endif
    }
    if (!cause)
        cause = spawn_shell(pid, command, theirs);
    for (int i = 0; i < 3; i++) {
        rt_pipe_close(&theirs[i]);
        if (cause)
            rt_pipe_close(&ours[i]);
    }
    memcpy(pipes, ours, sizeof ours);
    errno = cause;
    return !cause ||
           rt_error_errno(err, "cannot start a process%s%s", command->folder ? " in " : "",
                          command->folder ? command->folder : "");
}

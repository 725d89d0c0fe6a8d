/* Playing a scenario in a child process, so that nothing it changes reaches the next one.
 *
 * The child hands its reply to the parent through a pipe of their own. So only the parent writes
 * messages, and a child that dies halfway leaves no half of one. */
#include "play.h"

#if (defined(__unix__) || defined(__APPLE__)) && !defined(__EMSCRIPTEN__)

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/types.h>
#include <sys/wait.h>
#include <unistd.h>

enum { PIPE_READ_BYTES = 1 << 14 };

bool rt_play_can_fork(void)
{
    return true;
}

/* A game that asks for a key must not be given the requests that are waiting. */
static void close_input(void)
{
    int nothing = open("/dev/null", O_RDONLY);
    if (nothing > 0) {
        dup2(nothing, 0);
        close(nothing);
    }
}

static _Noreturn void play_as_child(rt_play *play, const rt_rule *rule, int to_parent)
{
    rt_buf members = {0};
    play->reply = &members;
    close_input();
    rt_play_run(play, rule);
    rt_buf_putc(&members, '\n');
    fflush(NULL); /* what the game has logged; its exit handlers are the parent's to run */
    for (size_t sent = 0; sent < members.len;) {
        ssize_t count = write(to_parent, members.at + sent, members.len - sent);
        if (count < 0 && errno != EINTR)
            _exit(1);
        sent += (size_t)RT_MAX(count, 0);
    }
    _exit(0);
}

/* Appends the child's one line, less its newline. False if it ended before that was whole. */
static bool read_from_child(int from_child, rt_buf *reply)
{
    for (;;) {
        ssize_t count = read(from_child, rt_buf_room(reply, PIPE_READ_BYTES), PIPE_READ_BYTES);
        if (count == 0 || (count < 0 && errno != EINTR))
            return false;
        reply->len += (size_t)RT_MAX(count, 0);
        if (count > 0 && reply->at[reply->len - 1] == '\n') {
            reply->len--;
            return true;
        }
    }
}

const char *rt_play_run_in_child(rt_play *play, const rt_rule *rule)
{
    int ends[2];
    if (pipe(ends) != 0)
        return rt_format(play->arena, "cannot make a pipe: %s", strerror(errno));
    fcntl(ends[1], F_SETFD, FD_CLOEXEC);
    fflush(NULL); /* or each child would write again what is buffered */
    pid_t child = fork();
    int cause = errno, status = 0;
    if (child == 0) {
        close(ends[0]);
        play_as_child(play, rule, ends[1]);
    }
    close(ends[1]);
    size_t start = play->reply->len;
    bool is_whole = child > 0 && read_from_child(ends[0], play->reply);
    close(ends[0]);
    if (child < 0)
        return rt_format(play->arena, "cannot fork: %s", strerror(cause));
    while (waitpid(child, &status, 0) < 0 && errno == EINTR)
        continue;
    if (is_whole)
        return NULL;
    play->reply->len = start;
    return WIFSIGNALED(status)
               ? rt_format(play->arena, "the game was killed by signal %d", WTERMSIG(status))
               : rt_format(play->arena, "the game exited with status %d", WEXITSTATUS(status));
}

#else

bool rt_play_can_fork(void)
{
    return false;
}

const char *rt_play_run_in_child(rt_play *play, const rt_rule *rule)
{
    (void)play, (void)rule;
    return "this system cannot fork";
}

#endif

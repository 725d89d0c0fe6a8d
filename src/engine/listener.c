/* A first line is read a byte at a time, so that what follows it stays in the socket. It is judged
 * only when it is whole, so that nobody can guess the secret by parts. */
#include "engine/listener.h"

#include "os/system.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    SECRET_BYTES = 16,
    SECRET_DIGITS = 2 * SECRET_BYTES,
    LINE_BYTES = SECRET_DIGITS + 2, /* with CR and LF */
    MOST_WAITING = 64,              /* then the oldest is dropped, so that files do not run out */
};

typedef struct {
    rt_socket socket;
    char line[LINE_BYTES];
    size_t len;
} connection;

typedef enum { SILENT, UNFINISHED, WRONG, RIGHT } first_line;

struct rt_listener {
    rt_socket socket;
    char secret[SECRET_DIGITS + 1];
    connection waiting[MOST_WAITING]; /* the oldest first */
    size_t count;
    int64_t dropped[RIGHT];
};

rt_listener *rt_listener_open(rt_arena *arena, rt_words *environment, rt_error *err)
{
    unsigned char random[SECRET_BYTES];
    rt_socket socket;
    int port;
    if (!rt_system_random(random, sizeof random, err) || !rt_socket_listen(&socket, &port, err))
        return NULL;
    rt_listener *listener = rt_alloc(1, sizeof *listener);
    listener->socket = socket;
    for (size_t i = 0; i < SECRET_BYTES; i++)
        snprintf(listener->secret + 2 * i, 3, "%02x", random[i]);
    rt_words_add(arena, environment, rt_format(arena, RT_CONNECT_VARIABLE "=127.0.0.1:%d", port));
    rt_words_add(arena, environment, rt_format(arena, RT_TOKEN_VARIABLE "=%s", listener->secret));
    return listener;
}

static first_line judge(const rt_listener *listener, const connection *it)
{
    if (it->len == 0)
        return SILENT;
    if (it->line[it->len - 1] != '\n')
        return it->len < LINE_BYTES ? UNFINISHED : WRONG;
    size_t len = it->len - 1 - (it->len > 1 && it->line[it->len - 2] == '\r');
    return rt_str_is((rt_str){it->line, len}, listener->secret) ? RIGHT : WRONG;
}

/* Returns whether more of its first line may come. */
static bool read_on(const rt_listener *listener, connection *it)
{
    while (judge(listener, it) < WRONG) {
        rt_socket_read read = rt_socket_read_byte(it->socket, &it->line[it->len]);
        if (read != RT_SOCKET_GAVE_BYTE)
            return read == RT_SOCKET_IS_EMPTY;
        it->len++;
    }
    return false;
}

/* Removes a connection from those that wait. It is returned if it gave the secret, or else closed.
 */
static rt_socket settle(rt_listener *listener, size_t index)
{
    connection *it = &listener->waiting[index];
    first_line line = judge(listener, it);
    rt_socket socket = it->socket;
    memmove(it, it + 1, (--listener->count - index) * sizeof *it);
    if (line == RIGHT)
        return socket;
    listener->dropped[line]++;
    rt_socket_close(socket);
    return RT_NO_SOCKET;
}

rt_socket rt_listener_take(rt_listener *listener)
{
    for (rt_socket next; listener->count < MOST_WAITING &&
                         (next = rt_socket_accept(listener->socket)) != RT_NO_SOCKET;)
        listener->waiting[listener->count++] = (connection){.socket = next};
    rt_socket taken = RT_NO_SOCKET;
    for (size_t i = listener->count; i-- > 0 && taken == RT_NO_SOCKET;)
        if (!read_on(listener, &listener->waiting[i]))
            taken = settle(listener, i);
    return listener->count == MOST_WAITING ? settle(listener, 0) : taken;
}

void rt_listener_describe_others(const rt_listener *listener, rt_buf *out)
{
    static const char *const deeds[] = {
        [SILENT] = "sent nothing",
        [UNFINISHED] = "sent a first line with no newline",
        [WRONG] = "gave a wrong secret",
    };
    for (first_line line = SILENT; line < RIGHT; line++) {
        int64_t count = listener->dropped[line];
        for (size_t i = 0; i < listener->count; i++)
            count += judge(listener, &listener->waiting[i]) == line;
        if (count)
            rt_buf_printf(out, "\n%" PRId64 " connection%s %s, and %s dropped", count,
                          rt_plural(count), deeds[line], count == 1 ? "was" : "were");
    }
}

void rt_listener_free(rt_listener *listener)
{
    if (!listener)
        return;
    for (size_t i = 0; i < listener->count; i++)
        rt_socket_close(listener->waiting[i].socket);
    rt_socket_close(listener->socket);
    free(listener);
}

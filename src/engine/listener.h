/* The port on which one process of a `tcp:` engine is awaited.
 *
 * Any program on the machine can connect to it, so only a connection whose first line is the
 * process's secret is taken. Others are read side by side, so none can hold that one up. */
#ifndef RT_ENGINE_LISTENER_H
#define RT_ENGINE_LISTENER_H

#include "core/words.h"
#include "os/socket.h"

#define RT_CONNECT_VARIABLE "RULETRACE_CONNECT"
#define RT_TOKEN_VARIABLE "RULETRACE_TOKEN"

typedef struct rt_listener rt_listener;

/* Adds the two variables that tell a process where to connect, and its secret. */
RT_MUST_USE rt_listener *rt_listener_open(rt_arena *arena, rt_words *environment, rt_error *err);

/* Does not block. The caller owns the connection, which has been read up to the end of its first
 * line. RT_NO_SOCKET if the secret has not come yet. */
rt_socket rt_listener_take(rt_listener *listener);

/* Appends a line for each kind of connection that came and was not taken. */
void rt_listener_describe_others(const rt_listener *listener, rt_buf *out);

/* Closes the port and all other connections. Accepts NULL. */
void rt_listener_free(rt_listener *listener);

#endif

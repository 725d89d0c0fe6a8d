/* TCP on the loopback address. No call blocks, and no child inherits a socket. */
#ifndef RT_OS_SOCKET_H
#define RT_OS_SOCKET_H

#include "core/error.h"

typedef intptr_t rt_socket;
enum { RT_NO_SOCKET = -1 };

/* Listens on a free port of 127.0.0.1. */
RT_MUST_USE bool rt_socket_listen(rt_socket *listening, int *port, rt_error *err);
/* The next connection that waits, or RT_NO_SOCKET. What is written to it is sent at once. */
rt_socket rt_socket_accept(rt_socket listening);

typedef enum { RT_SOCKET_GAVE_BYTE, RT_SOCKET_IS_EMPTY, RT_SOCKET_HAS_ENDED } rt_socket_read;
rt_socket_read rt_socket_read_byte(rt_socket connection, char *byte);

void rt_socket_close(rt_socket socket);

#endif

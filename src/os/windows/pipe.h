/* Our end of a pipe to or from a child, or one direction of a connection. No call blocks. */
#ifndef RT_OS_WINDOWS_PIPE_H
#define RT_OS_WINDOWS_PIPE_H

#include "os/socket.h"
#include "os/windows/text.h"

/* It must not move while it is open. A zeroed one is closed. */
typedef struct rt_pipe_end {
    HANDLE handle;
    OVERLAPPED transfer;
    bool is_busy; /* a transfer has begun, and its result has not been taken */
    char *bytes;
    enum { RT_PIPE_IS_NAMED, RT_PIPE_SENDS, RT_PIPE_RECEIVES } kind;
    struct rt_pipe_end *other; /* of a connection; the last of the two to close ends it */
} rt_pipe_end;

/* Returns the child's end, which can be inherited, or NULL. */
RT_MUST_USE HANDLE rt_pipe_open(rt_pipe_end *pipe, bool is_for_writing);
void rt_pipe_attach(rt_pipe_end *sending, rt_pipe_end *receiving, rt_socket connection);
/* It drops what has not been transferred. */
void rt_pipe_close(rt_pipe_end *pipe);

/* As rt_process_write() and rt_process_read(). */
size_t rt_pipe_write(rt_pipe_end *pipe, rt_str bytes);
void rt_pipe_read(rt_pipe_end *pipe, rt_buf *into);

/* Whether it is open, and a write or a read would now do something. */
bool rt_pipe_is_ready(const rt_pipe_end *pipe);

/* It is set whenever a transfer of any pipe ends. Reset it, ask the pipes, and then wait for it. */
HANDLE rt_pipes_event(void);

#endif

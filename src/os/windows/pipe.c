/* Only a named pipe can be read without blocking. A read is always under way, into the pipe's own
 * buffer, and a write goes out from that. A socket takes the same calls. */
#include <winsock2.h> /* before windows.h */

#include "os/windows/pipe.h"

#include <stdio.h>
#include <stdlib.h>

enum { PIPE_BYTES = 1 << 18, BUFFER_BYTES = 1 << 16 };

HANDLE rt_pipes_event(void)
{
    static HANDLE event;
    return event ? event : (event = CreateEventW(NULL, TRUE, FALSE, NULL));
}

static OVERLAPPED *new_transfer(rt_pipe_end *pipe)
{
    pipe->transfer = (OVERLAPPED){.hEvent = rt_pipes_event()};
    return &pipe->transfer;
}

static void note_start(rt_pipe_end *pipe, BOOL is_done)
{
    pipe->is_busy = is_done || GetLastError() == ERROR_IO_PENDING;
}

static void start_read(rt_pipe_end *pipe)
{
    note_start(pipe, ReadFile(pipe->handle, pipe->bytes, BUFFER_BYTES, NULL, new_transfer(pipe)));
}

HANDLE rt_pipe_open(rt_pipe_end *pipe, bool is_for_writing)
{
    static unsigned count;
    char name[64];
    snprintf(name, sizeof name, "\\\\.\\pipe\\ruletrace-%lu-%u", GetCurrentProcessId(), count++);
    HANDLE ours = CreateNamedPipeA(name,
                                   (is_for_writing ? PIPE_ACCESS_OUTBOUND : PIPE_ACCESS_INBOUND) |
                                       FILE_FLAG_OVERLAPPED | FILE_FLAG_FIRST_PIPE_INSTANCE,
                                   PIPE_REJECT_REMOTE_CLIENTS, 1, PIPE_BYTES, PIPE_BYTES, 0, NULL);
    if (ours == INVALID_HANDLE_VALUE)
        return NULL;
    *pipe = (rt_pipe_end){.handle = ours, .bytes = rt_alloc(BUFFER_BYTES, 1)};
    SECURITY_ATTRIBUTES inherited = {sizeof inherited, NULL, TRUE};
    DWORD access = is_for_writing ? GENERIC_READ | FILE_WRITE_ATTRIBUTES
                                  : GENERIC_WRITE | FILE_READ_ATTRIBUTES;
    HANDLE theirs = CreateFileA(name, access, 0, &inherited, OPEN_EXISTING, 0, NULL);
    if (theirs == INVALID_HANDLE_VALUE)
        return NULL;
    if (!is_for_writing)
        start_read(pipe);
    return theirs;
}

void rt_pipe_attach(rt_pipe_end *sending, rt_pipe_end *receiving, rt_socket connection)
{
    ioctlsocket((SOCKET)connection, (long)FIONBIO, &(u_long){0}); /* a transfer is to wait */
    /* NOLINTNEXTLINE(performance-no-int-to-ptr): a socket is a handle */
    HANDLE handle = (HANDLE)connection;
    *sending = (rt_pipe_end){.handle = handle,
                             .bytes = rt_alloc(BUFFER_BYTES, 1),
                             .kind = RT_PIPE_SENDS,
                             .other = receiving};
    *receiving = (rt_pipe_end){.handle = handle,
                               .bytes = rt_alloc(BUFFER_BYTES, 1),
                               .kind = RT_PIPE_RECEIVES,
                               .other = sending};
    start_read(receiving);
}

bool rt_pipe_is_ready(const rt_pipe_end *pipe)
{
    return pipe->handle && (!pipe->is_busy || HasOverlappedIoCompleted(&pipe->transfer));
}

void rt_pipe_close(rt_pipe_end *pipe)
{
    if (!pipe->handle)
        return;
    CancelIoEx(pipe->handle, &pipe->transfer);
    while (!rt_pipe_is_ready(pipe)) /* until then, Windows may write to the buffer */
        SleepEx(0, TRUE);
    if (pipe->kind == RT_PIPE_SENDS)
        shutdown((SOCKET)pipe->handle, SD_SEND);
    if (pipe->kind == RT_PIPE_IS_NAMED)
        CloseHandle(pipe->handle);
    else if (!pipe->other->handle)
        rt_socket_close((rt_socket)pipe->handle);
    free(pipe->bytes);
    *pipe = (rt_pipe_end){0};
}

/* Takes the result of a transfer that has ended, and closes a pipe whose other end is gone. */
static bool take_result(rt_pipe_end *pipe, DWORD *len)
{
    bool ok = pipe->is_busy && GetOverlappedResult(pipe->handle, &pipe->transfer, len, FALSE) &&
              (*len || pipe->kind != RT_PIPE_RECEIVES);
    pipe->is_busy = false;
    if (!ok)
        rt_pipe_close(pipe);
    return ok;
}

size_t rt_pipe_write(rt_pipe_end *pipe, rt_str bytes)
{
    size_t taken = 0;
    DWORD len;
    while (taken < bytes.len && rt_pipe_is_ready(pipe) &&
           (!pipe->is_busy || take_result(pipe, &len))) {
        len = (DWORD)RT_MIN(bytes.len - taken, BUFFER_BYTES);
        memcpy(pipe->bytes, bytes.at + taken, len);
        note_start(pipe, WriteFile(pipe->handle, pipe->bytes, len, NULL, new_transfer(pipe)));
        if (!pipe->is_busy)
            rt_pipe_close(pipe);
        taken += pipe->is_busy ? len : 0;
    }
    return taken;
}

void rt_pipe_read(rt_pipe_end *pipe, rt_buf *into)
{
    DWORD len;
    for (size_t got = 0;
         got <= PIPE_BYTES + BUFFER_BYTES && rt_pipe_is_ready(pipe) && take_result(pipe, &len);
         got += len) {
        rt_buf_add(into, (rt_str){pipe->bytes, len});
        start_read(pipe);
    }
}

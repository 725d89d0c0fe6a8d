/* A socket is its file descriptor. */
#include "os/socket.h"

#include "os/posix/errors.h"

#include <errno.h>
#include <fcntl.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <sys/socket.h>
#include <unistd.h>

static bool set_flags(int fd)
{
    return fd >= 0 && fcntl(fd, F_SETFD, FD_CLOEXEC) == 0 && fcntl(fd, F_SETFL, O_NONBLOCK) == 0;
}

bool rt_socket_listen(rt_socket *listening, int *port, rt_error *err)
{
    struct sockaddr_in address = {.sin_family = AF_INET, .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
    socklen_t size = sizeof address;
    int fd = socket(AF_INET, SOCK_STREAM, 0);
    if (!set_flags(fd) || bind(fd, (struct sockaddr *)&address, size) != 0 ||
        listen(fd, SOMAXCONN) != 0 || getsockname(fd, (struct sockaddr *)&address, &size) != 0) {
        rt_error_errno(err, "cannot listen on 127.0.0.1");
        rt_socket_close(fd);
        return false;
    }
    *listening = fd;
    *port = ntohs(address.sin_port);
    return true;
}

rt_socket rt_socket_accept(rt_socket listening)
{
    int fd = accept((int)listening, NULL, NULL);
    if (set_flags(fd) && setsockopt(fd, IPPROTO_TCP, TCP_NODELAY, &(int){1}, sizeof(int)) == 0)
        return fd;
    rt_socket_close(fd);
    return RT_NO_SOCKET;
}

rt_socket_read rt_socket_read_byte(rt_socket connection, char *byte)
{
    ssize_t got = recv((int)connection, byte, 1, 0);
    if (got < 0 && (errno == EAGAIN || errno == EINTR))
        return RT_SOCKET_IS_EMPTY;
    return got == 1 ? RT_SOCKET_GAVE_BYTE : RT_SOCKET_HAS_ENDED;
}

void rt_socket_close(rt_socket socket)
{
    if (socket != RT_NO_SOCKET)
        close((int)socket);
}

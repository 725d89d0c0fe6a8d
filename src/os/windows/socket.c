/* Winsock. Its sockets can be inherited unless they are told otherwise. */
#include <winsock2.h> /* before windows.h */

#include "os/socket.h"

#include "os/windows/text.h"

static bool set_flags(SOCKET socket)
{
    /* NOLINTNEXTLINE(performance-no-int-to-ptr): a socket is a handle */
    HANDLE handle = (HANDLE)socket;
    return socket != INVALID_SOCKET && SetHandleInformation(handle, HANDLE_FLAG_INHERIT, 0) &&
           ioctlsocket(socket, (long)FIONBIO, &(u_long){1}) == 0;
}

static bool turn_on(SOCKET socket, int level, int option)
{
    return setsockopt(socket, level, option, (const char *)&(BOOL){TRUE}, sizeof(BOOL)) == 0;
}

bool rt_socket_listen(rt_socket *listening, int *port, rt_error *err)
{
    static WSADATA started;
    if (!started.wVersion)
        SetLastError((DWORD)WSAStartup(MAKEWORD(2, 2), &started));
    struct sockaddr_in address = {.sin_family = AF_INET, .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
    int size = sizeof address;
    SOCKET ours = socket(AF_INET, SOCK_STREAM, IPPROTO_TCP);
    if (!set_flags(ours) || !turn_on(ours, SOL_SOCKET, SO_EXCLUSIVEADDRUSE) ||
        bind(ours, (struct sockaddr *)&address, size) != 0 || listen(ours, SOMAXCONN) != 0 ||
        getsockname(ours, (struct sockaddr *)&address, &size) != 0) {
        rt_error_windows(err, "cannot listen on 127.0.0.1");
        rt_socket_close((rt_socket)ours);
        return false;
    }
    *listening = (rt_socket)ours;
    *port = ntohs(address.sin_port);
    return true;
}

rt_socket rt_socket_accept(rt_socket listening)
{
    SOCKET connection = accept((SOCKET)listening, NULL, NULL);
    if (set_flags(connection) && turn_on(connection, IPPROTO_TCP, TCP_NODELAY))
        return (rt_socket)connection;
    rt_socket_close((rt_socket)connection);
    return RT_NO_SOCKET;
}

rt_socket_read rt_socket_read_byte(rt_socket connection, char *byte)
{
    int got = recv((SOCKET)connection, byte, 1, 0);
    if (got < 0 && WSAGetLastError() == WSAEWOULDBLOCK)
        return RT_SOCKET_IS_EMPTY;
    return got == 1 ? RT_SOCKET_GAVE_BYTE : RT_SOCKET_HAS_ENDED;
}

void rt_socket_close(rt_socket socket)
{
    if (socket != RT_NO_SOCKET)
        closesocket((SOCKET)socket);
}

/* ISO C cannot read what has arrived without waiting for more, so each system has its branch. */
#include "wire.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>

#ifdef _WIN32

#include <fcntl.h>
#include <io.h>
#include <winsock2.h>

/* Winsock is loaded when it is needed, so that a game links no more libraries for the kit. */
static struct {
    int(WSAAPI *startup)(WORD, WSADATA *);
    SOCKET(WSAAPI *socket)(int, int, int, void *, GROUP, DWORD);
    int(WSAAPI *set_option)(SOCKET, int, int, const char *, int);
    int(WSAAPI *connect)(SOCKET, const struct sockaddr *, int);
    int(WSAAPI *receive)(SOCKET, char *, int, int);
    int(WSAAPI *send)(SOCKET, const char *, int, int);
} winsock;
static SOCKET connection;

static bool find_in_winsock(const char *name, void *pointer)
{
    FARPROC found = GetProcAddress(LoadLibraryA("ws2_32.dll"), name);
    memcpy(pointer, &found, sizeof found);
    return found != NULL;
}

static bool connect_to(const struct sockaddr_in *address)
{
    WSADATA started;
    return find_in_winsock("WSAStartup", &winsock.startup) &&
           find_in_winsock("WSASocketW", &winsock.socket) &&
           find_in_winsock("setsockopt", &winsock.set_option) &&
           find_in_winsock("connect", &winsock.connect) &&
           find_in_winsock("recv", &winsock.receive) && find_in_winsock("send", &winsock.send) &&
           winsock.startup(MAKEWORD(2, 2), &started) == 0 &&
           (connection = winsock.socket(AF_INET, SOCK_STREAM, IPPROTO_TCP, NULL, 0,
                                        WSA_FLAG_NO_HANDLE_INHERIT)) != INVALID_SOCKET &&
           winsock.set_option(connection, IPPROTO_TCP, TCP_NODELAY, (const char *)&(BOOL){TRUE},
                              sizeof(BOOL)) == 0 &&
           winsock.connect(connection, (const struct sockaddr *)address, sizeof *address) == 0;
}

static void remove_variables(void)
{
    _putenv("RULETRACE_CONNECT=");
    _putenv("RULETRACE_TOKEN=");
}

static void use_binary_streams(void)
{
    _setmode(0, _O_BINARY);
    _setmode(1, _O_BINARY);
}

static long read_some(bool is_socket, char *into, int room)
{
    return is_socket ? winsock.receive(connection, into, room, 0) : _read(0, into, (unsigned)room);
}

static long send_some(rt_str bytes)
{
    return winsock.send(connection, bytes.at, (int)RT_MIN(bytes.len, INT32_MAX), 0);
}

#else

#include <fcntl.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <sys/socket.h>
#include <unistd.h>

static int connection;

static bool connect_to(const struct sockaddr_in *address)
{
    connection = socket(AF_INET, SOCK_STREAM, 0);
    return connection >= 0 && fcntl(connection, F_SETFD, FD_CLOEXEC) == 0 &&
           setsockopt(connection, IPPROTO_TCP, TCP_NODELAY, &(int){1}, sizeof(int)) == 0 &&
           connect(connection, (const struct sockaddr *)address, sizeof *address) == 0;
}

static void remove_variables(void)
{
    unsetenv("RULETRACE_CONNECT");
    unsetenv("RULETRACE_TOKEN");
}

static void use_binary_streams(void)
{
}

static long read_some(bool is_socket, char *into, int room)
{
    long got;
    while ((got = (long)read(is_socket ? connection : 0, into, (size_t)room)) < 0 && errno == EINTR)
        continue;
    return got;
}

static long send_some(rt_str bytes)
{
    long sent = (long)write(connection, bytes.at, bytes.len);
    return sent < 0 && errno == EINTR ? 0 : sent;
}

#endif

static bool is_connected;

/* Both numbers are stored with their highest byte first. */
static bool read_address(const char *text, struct sockaddr_in *address)
{
    static const char loopback[] = "127.0.0.1:";
    if (strncmp(text, loopback, strlen(loopback)) != 0)
        return false;
    unsigned long port = strtoul(text + strlen(loopback), NULL, 10);
    *address = (struct sockaddr_in){.sin_family = AF_INET};
    memcpy(&address->sin_addr, (unsigned char[]){127, 0, 0, 1}, 4);
    memcpy(&address->sin_port, (unsigned char[]){(unsigned char)(port >> 8), (unsigned char)port},
           2);
    return true;
}

bool rt_wire_open(void)
{
    const char *text = getenv("RULETRACE_CONNECT");
    if (!text || !*text) {
        use_binary_streams();
        return true;
    }
    struct sockaddr_in address;
    is_connected = read_address(text, &address) && connect_to(&address);
    if (!is_connected) {
        fprintf(stderr, "cannot connect to ruletrace at %s\n", text);
        return false;
    }
    bool ok = rt_wire_write(rt_str_of(getenv("RULETRACE_TOKEN"))) && rt_wire_write(RT_STR("\n"));
    remove_variables();
    return ok;
}

long rt_wire_read(char *into, int room)
{
    return read_some(is_connected, into, room);
}

bool rt_wire_write(rt_str bytes)
{
    if (!is_connected)
        return (bytes.len == 0 || fwrite(bytes.at, 1, bytes.len, stdout) == bytes.len) &&
               fflush(stdout) == 0;
    fflush(stdout);
    while (bytes.len) {
        long sent = send_some(bytes);
        if (sent < 0)
            return false;
        bytes = (rt_str){bytes.at + sent, bytes.len - (size_t)sent};
    }
    return true;
}

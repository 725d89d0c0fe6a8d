/* The pipes of one engine process: requests out, and messages and a log in. Nothing here blocks,
 * except rt_channel_close(). */
#ifndef RT_ENGINE_CHANNEL_H
#define RT_ENGINE_CHANNEL_H

#include "os/process.h"

#include <poll.h>

enum { RT_CHANNEL_PIPES = 3 };

/* A zeroed channel is closed. */
typedef struct {
    rt_process process;
    rt_buf outbox; /* append requests here */
    size_t written;
    rt_buf inbox;
    size_t taken, searched; /* inbox bytes dealt with, and known not to end the next message */
    rt_buf log;             /* the end of all output that is no message */
} rt_channel;

bool rt_channel_open(rt_channel *channel, const rt_command *command, rt_error *err);

static inline bool rt_channel_is_open(const rt_channel *channel)
{
    return channel->process.pid != 0;
}

/* Writes what the pipe will take of the outbox, and fills in what to poll() for. */
void rt_channel_send(rt_channel *channel, struct pollfd pipes[RT_CHANNEL_PIPES]);

/* Reads what poll() found. */
void rt_channel_receive(rt_channel *channel, const struct pollfd pipes[RT_CHANNEL_PIPES]);

/* Reads what the engine has logged up to now, and returns the end of its log. */
rt_str rt_channel_log(rt_channel *channel);

typedef enum { RT_NO_MESSAGE, RT_MESSAGE, RT_MESSAGE_TOO_LONG } rt_arrival;

/* The next whole message, without its framing. It lasts until the channel is next used. */
rt_arrival rt_channel_next(rt_channel *channel, rt_str *message);

/* Whether no more messages can come. Ask when rt_channel_next() has none. */
bool rt_channel_is_dead(rt_channel *channel, bool quiet);

/* Ends the input, waits for the engine to exit, and kills what is left. The log stays. Returns
 * false, with no ending, if it did not exit in time. */
bool rt_channel_close(rt_channel *channel, int64_t patience_ms, int *ending);
void rt_channel_free(rt_channel *channel);

#endif

/* The pipes of one engine process: requests out, and messages and a log in. Nothing here blocks,
 * except rt_channel_close().
 *
 * A command that starts with `tcp:` has its requests and messages on a connection instead, which
 * the process makes. All that it prints is then its log. */
#ifndef RT_ENGINE_CHANNEL_H
#define RT_ENGINE_CHANNEL_H

#include "engine/listener.h"
#include "engine/log_search.h"
#include "os/process.h"

/* A zeroed channel is closed. */
typedef struct {
    rt_process *process;   /* NULL while it is closed */
    rt_listener *listener; /* until a `tcp:` process has connected, even if it has ended */
    rt_buf outbox;         /* append requests here */
    size_t written;
    rt_buf inbox;
    size_t taken, searched; /* inbox bytes dealt with, and known not to end the next message */
    rt_buf log;             /* the end of all output that is no message */
    rt_log_search search;   /* of all such output; give it its texts before the channel is opened */
} rt_channel;

RT_MUST_USE bool rt_channel_open(rt_channel *channel, const rt_command *command, rt_error *err);

static inline bool rt_channel_is_open(const rt_channel *channel)
{
    return channel->process != NULL;
}

/* If the last process was to connect and did not, what to tell its author, from a newline on.
 * Otherwise NULL. */
const char *rt_channel_advise_connecting(const rt_channel *channel, rt_arena *arena);

/* Writes what the pipe will take of the outbox. */
void rt_channel_send(rt_channel *channel);
/* Reads what rt_process_wait() found. */
void rt_channel_receive(rt_channel *channel);
/* Reads what the engine has logged up to now, and returns the end of its log. */
rt_str rt_channel_log(rt_channel *channel);

typedef enum { RT_NO_MESSAGE, RT_MESSAGE, RT_MESSAGE_TOO_LONG } rt_arrival;

/* The next whole message, without its framing. It lasts until the channel is next used. */
rt_arrival rt_channel_next(rt_channel *channel, rt_str *message);
/* Whether no more messages can come. Ask whenever rt_channel_next() has none, since this is
 * also where a connection is accepted. */
bool rt_channel_is_dead(rt_channel *channel, bool quiet);

/* Ends the input, waits for the engine to exit, and kills what is left. The log stays. A channel
 * that was closed already gives RT_STILL_RUNNING, as does an engine that did not exit in time. */
rt_ending rt_channel_close(rt_channel *channel, int64_t patience_ms);
void rt_channel_free(rt_channel *channel);

#endif

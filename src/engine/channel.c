/* Framing, after RFC 7464: a message runs from the byte 0x1E to the next newline. All three pipes
 * are polled together, or an engine that is blocked writing would deadlock with us. */
#include "engine/channel.h"

enum { MESSAGE_START = 0x1e };

bool rt_channel_open(rt_channel *channel, const rt_command *command, rt_error *err)
{
    channel->outbox.len = channel->inbox.len = channel->log.len = 0;
    channel->written = channel->taken = channel->searched = 0;
    channel->process = rt_process_start(command, err);
    return rt_channel_is_open(channel);
}

void rt_channel_send(rt_channel *channel)
{
    rt_buf *outbox = &channel->outbox;
    if (!rt_channel_is_open(channel) || outbox->len == 0)
        return;
    channel->written += rt_process_write(
        channel->process, (rt_str){outbox->at + channel->written, outbox->len - channel->written});
    if (channel->written * 2 >= outbox->len) {
        rt_buf_consume(outbox, channel->written);
        channel->written = 0;
    }
}

static void trim_log(rt_channel *channel)
{
    if (channel->log.len > RT_MAX_LOG_BYTES)
        rt_buf_consume(&channel->log, channel->log.len - RT_MAX_LOG_BYTES);
}

rt_str rt_channel_log(rt_channel *channel)
{
    if (rt_channel_is_open(channel))
        rt_process_read(channel->process, RT_PIPE_LOG, &channel->log);
    trim_log(channel);
    return rt_buf_str(&channel->log);
}

void rt_channel_receive(rt_channel *channel)
{
    if (!rt_channel_is_open(channel))
        return;
    trim_log(channel);
    if (rt_process_is_ready(channel->process, RT_PIPE_LOG))
        rt_channel_log(channel);
    if (rt_process_is_ready(channel->process, RT_PIPE_OUTPUT)) {
        rt_buf_consume(&channel->inbox, channel->taken);
        channel->taken = 0;
        rt_process_read(channel->process, RT_PIPE_OUTPUT, &channel->inbox);
    }
}

rt_arrival rt_channel_next(rt_channel *channel, rt_str *message)
{
    size_t left = channel->inbox.len - channel->taken;
    if (left == 0)
        return RT_NO_MESSAGE;
    const char *at = channel->inbox.at + channel->taken;
    if (*at != MESSAGE_START) {
        const char *start = memchr(at, MESSAGE_START, left);
        size_t noise = start ? (size_t)(start - at) : left;
        rt_buf_add(&channel->log, (rt_str){at, noise});
        channel->taken += noise;
        return rt_channel_next(channel, message);
    }
    const char *end = memchr(at + channel->searched, '\n', left - channel->searched);
    channel->searched = end ? 0 : left;
    *message = (rt_str){at + 1, (end ? (size_t)(end - at) : left) - 1};
    if (message->len > RT_MAX_REPLY_BYTES)
        return RT_MESSAGE_TOO_LONG;
    if (!end)
        return RT_NO_MESSAGE;
    channel->taken += message->len + 2;
    return RT_MESSAGE;
}

bool rt_channel_is_dead(rt_channel *channel, bool quiet)
{
    rt_process *process = channel->process;
    if (!process || !rt_process_is_open(process, RT_PIPE_OUTPUT))
        return true;
    /* A child of a crashed engine may hold the pipe open. A launcher that exits with 0 has not
     * crashed: the engine may be that child. */
    return quiet && rt_ending_is_failure(rt_process_ending(process)) &&
           !(rt_process_wait(&process, 1, 0) && rt_process_is_ready(process, RT_PIPE_OUTPUT));
}

rt_ending rt_channel_close(rt_channel *channel, int64_t patience_ms)
{
    rt_process *process = channel->process;
    channel->process = NULL;
    if (!process)
        return (rt_ending){RT_STILL_RUNNING, 0};
    return rt_process_finish(process, patience_ms, &channel->log, &channel->log, RT_MAX_LOG_BYTES);
}

void rt_channel_free(rt_channel *channel)
{
    rt_channel_close(channel, 0);
    rt_buf_free(&channel->outbox);
    rt_buf_free(&channel->inbox);
    rt_buf_free(&channel->log);
}

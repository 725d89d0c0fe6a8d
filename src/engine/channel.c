/* Framing, after RFC 7464: a message runs from the byte 0x1E to the next newline. All three pipes
 * are polled together, or an engine that is blocked writing would deadlock with us. */
#include "engine/channel.h"

#include "os/clock.h"

enum { MESSAGE_START = 0x1e };
enum {
    TICK_MS = 20,                /* how often an exiting process is looked at */
    HELD_PIPE_PATIENCE_MS = 500, /* for a child that outlives the process, and may be a daemon */
};

static const char tcp_prefix[] = "tcp:";

/* The variables are unset for any other engine, since we may ourselves run under a `tcp:` one. */
RT_MUST_USE static bool prepare(rt_channel *channel, rt_command *command, rt_arena *arena,
                                rt_error *err)
{
    const rt_words given = command->environment;
    command->environment = (rt_words){0};
    for (size_t i = 0; i < given.count; i++)
        rt_words_add(arena, &command->environment, given.at[i]);
    command->only_logs = strncmp(command->line, tcp_prefix, strlen(tcp_prefix)) == 0;
    if (!command->only_logs) {
        rt_words_add(arena, &command->environment, RT_CONNECT_VARIABLE);
        rt_words_add(arena, &command->environment, RT_TOKEN_VARIABLE);
        return true;
    }
    command->line += strlen(tcp_prefix);
    if (!command->line[strspn(command->line, " \t")])
        return rt_bad_input(err, "a command must follow tcp:");
    channel->listener = rt_listener_open(arena, &command->environment, err);
    return channel->listener != NULL;
}

static void stop_listening(rt_channel *channel)
{
    rt_listener_free(channel->listener);
    channel->listener = NULL;
}

bool rt_channel_open(rt_channel *channel, const rt_command *command, rt_error *err)
{
    channel->outbox.len = channel->inbox.len = channel->log.len = 0;
    channel->written = channel->taken = channel->searched = 0;
    stop_listening(channel);
    rt_log_search_restart(&channel->search);
    rt_arena arena = {0};
    rt_command prepared = *command;
    if (prepare(channel, &prepared, &arena, err))
        channel->process = rt_process_start(&prepared, err);
    rt_arena_free(&arena);
    return rt_channel_is_open(channel);
}

static void accept_connection(rt_channel *channel)
{
    rt_socket connection = channel->listener ? rt_listener_take(channel->listener) : RT_NO_SOCKET;
    if (connection == RT_NO_SOCKET)
        return;
    rt_process_attach(channel->process, connection);
    stop_listening(channel);
}

const char *rt_channel_advise_connecting(const rt_channel *channel, rt_arena *arena)
{
    if (!channel->listener)
        return NULL;
    rt_buf advice = {0};
    rt_listener_describe_others(channel->listener, &advice);
    if (rt_str_contains(rt_buf_str(&channel->log), RT_STR("\x1e{")))
        rt_buf_puts(&advice, "\nit greeted on its standard output; leave out tcp:, or use a kit "
                             "that connects");
    rt_buf_puts(&advice, "\nit must connect to the address in " RT_CONNECT_VARIABLE
                         ", and first send the value of " RT_TOKEN_VARIABLE " and a newline");
    return rt_buf_finish(&advice, arena).at;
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
    rt_buf *log = &channel->log;
    size_t known = log->len;
    if (rt_channel_is_open(channel))
        rt_process_read(channel->process, RT_PIPE_LOG, log);
    if (log->len > known)
        rt_log_search_feed(&channel->search, RT_LOG_ERRORS,
                           (rt_str){log->at + known, log->len - known});
    trim_log(channel);
    return rt_buf_str(&channel->log);
}

static void read_output(rt_channel *channel)
{
    rt_buf_consume(&channel->inbox, channel->taken);
    channel->taken = 0;
    rt_process_read(channel->process, RT_PIPE_OUTPUT, &channel->inbox);
}

void rt_channel_receive(rt_channel *channel)
{
    if (!rt_channel_is_open(channel))
        return;
    trim_log(channel);
    if (rt_process_is_ready(channel->process, RT_PIPE_OUTPUT))
        read_output(channel);
    /* Read last, so that whatever was logged before a message is searched before that is taken. */
    if (rt_process_is_ready(channel->process, RT_PIPE_LOG) || channel->search.texts.count)
        rt_channel_log(channel);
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
        rt_log_search_feed(&channel->search, RT_LOG_OUTPUT, (rt_str){at, noise});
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
    if (!process)
        return true;
    if (channel->listener) {
        rt_ending ending = rt_process_ending(process); /* first, since it may connect and end */
        accept_connection(channel);
        return channel->listener &&
               (rt_ending_is_failure(ending) ||
                (ending.how == RT_EXITED && !rt_process_is_open(process, RT_PIPE_LOG)));
    }
    if (!rt_process_is_open(process, RT_PIPE_OUTPUT))
        return true;
    /* A child of a crashed engine may hold the pipe open. A launcher that exits with 0 has not
     * crashed: the engine may be that child. */
    return quiet && rt_ending_is_failure(rt_process_ending(process)) &&
           !(rt_process_wait(&process, 1, 0) && rt_process_is_ready(process, RT_PIPE_OUTPUT));
}

/* Searches what has been printed up to now, and drops the messages in it. */
static void search_output(rt_channel *channel)
{
    read_output(channel);
    rt_str message;
    rt_arrival arrival;
    while ((arrival = rt_channel_next(channel, &message)) == RT_MESSAGE) {
    }
    if (arrival == RT_MESSAGE_TOO_LONG)
        channel->inbox.len = channel->taken = channel->searched = 0;
    rt_channel_log(channel);
}

/* If a launcher has ended and left the output open, the engine is its child, whose exit shows only
 * in the end of the pipes. Returns whether that child has not exited in time. */
static bool search_to_exit(rt_channel *channel, int64_t patience_ms)
{
    rt_process *process = channel->process;
    const rt_ending so_far = rt_process_ending(process);
    search_output(channel);
    bool is_launcher = so_far.how == RT_EXITED && !rt_ending_is_failure(so_far) &&
                       rt_process_is_open(process, RT_PIPE_OUTPUT);
    rt_process_close_input(process);
    for (int64_t deadline_us = rt_clock_us() + patience_ms * 1000;;) {
        bool has_ended = rt_process_ending(process).how != RT_STILL_RUNNING;
        search_output(channel);
        int64_t now_us = rt_clock_us();
        if (has_ended && !rt_process_is_open(process, RT_PIPE_LOG) &&
            !rt_process_is_open(process, RT_PIPE_OUTPUT))
            return false;
        if (now_us >= deadline_us)
            return is_launcher;
        if (has_ended && !is_launcher)
            deadline_us = RT_MIN(deadline_us, now_us + HELD_PIPE_PATIENCE_MS * 1000L);
        rt_process_wait(&process, 1, TICK_MS);
    }
}

rt_ending rt_channel_close(rt_channel *channel, int64_t patience_ms)
{
    rt_process *process = channel->process;
    if (!process)
        return (rt_ending){RT_STILL_RUNNING, 0};
    bool is_searched = channel->search.texts.count > 0;
    bool child_lingers = is_searched && search_to_exit(channel, patience_ms);
    channel->process = NULL;
    rt_ending ending = rt_process_finish(process, is_searched ? 0 : patience_ms, &channel->log,
                                         &channel->log, RT_MAX_LOG_BYTES);
    return child_lingers ? (rt_ending){RT_STILL_RUNNING, 0} : ending;
}

void rt_channel_free(rt_channel *channel)
{
    rt_channel_close(channel, 0);
    stop_listening(channel);
    rt_buf_free(&channel->outbox);
    rt_buf_free(&channel->inbox);
    rt_buf_free(&channel->log);
    rt_log_search_free(&channel->search);
}

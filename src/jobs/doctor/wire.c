/* Tests on the bare pipes. A message that comes only once the engine's input has been closed was
 * written in time and not flushed, so each silence is followed by closing the input. */
#include "jobs/doctor/run.h"

#include "engine/channel.h"
#include "os/clock.h"

#include <inttypes.h>

enum {
    TICK_MS = 20,       /* a pause that nobody notices */
    PATIENCE_MS = 3000, /* longer than any runtime takes to flush or exit */
    BURST = 24,         /* enough that an engine which answers out of order does so */
    FIRST_ID = 1001,    /* not 0, to catch an engine that counts for itself */
};

/* The next message, or one with a NULL `at` if the engine dies or stays silent. */
static rt_str await_message(rt_channel *channel, int64_t patience_ms)
{
    int64_t deadline_us = rt_clock_us() + patience_ms * 1000;
    rt_str message;
    for (bool quiet = false; rt_channel_next(channel, &message) != RT_MESSAGE;) {
        if (rt_channel_is_dead(channel, quiet) || rt_clock_us() >= deadline_us ||
            channel->inbox.len > RT_MAX_REPLY_BYTES)
            return (rt_str){0};
        rt_channel_send(channel);
        quiet = !rt_process_wait(&channel->process, 1, TICK_MS);
        rt_channel_receive(channel);
    }
    return message;
}

static rt_str await_after_closing(rt_channel *channel, int64_t patience_ms)
{
    if (rt_channel_is_open(channel))
        rt_process_close_input(channel->process);
    return await_message(channel, patience_ms);
}

static void keep_log(rt_doctor_run *run, rt_doctor_check check, rt_channel *channel)
{
    run->answers[check].log = rt_str_copy(run->arena, rt_channel_log(channel));
}

static bool fail_to_greet(rt_doctor_run *run, rt_channel *channel, const char *problem)
{
    rt_ending ending = rt_channel_close(channel, problem ? 0 : TICK_MS);
    rt_str log = rt_channel_log(channel);
    const char *advice = rt_channel_advise_connecting(channel, run->arena);
    if (advice) {
        rt_error_set(run->err, RT_ERROR_NO_GREETING, "the engine `%s` %s%s", run->engine.label,
                     ending.how == RT_STILL_RUNNING
                         ? "did not connect in time (--start-timeout)"
                         : rt_format(run->arena, "%s before it connected",
                                     rt_ending_describe(run->arena, ending)),
                     advice);
        return rt_error_attach_log(run->err, log);
    }
    if (problem)
        problem = rt_format(run->arena, "sent a bad greeting: %s", problem);
    else if (channel->taken < channel->inbox.len)
        problem = "began its greeting, but no newline ends it";
    else if (rt_str_contains(log, RT_STR("\"protocol\"")))
        problem = "wrote its greeting without the byte 0x1E before it, so it counts as its log";
    else
        problem = ending.how != RT_STILL_RUNNING ? rt_format(run->arena, "%s before it greeted",
                                                             rt_ending_describe(run->arena, ending))
                                                 : "did not greet in time (--start-timeout)";
    rt_error_set(
        run->err, RT_ERROR_NO_GREETING,
        "the engine `%s` %s\nits first message must be the byte 0x1E, then a line "
        "such as\n{\"protocol\":1,\"name\":\"my-engine\",\"rules\":[{\"name\":\"my-rule\"}]}",
        run->engine.label, problem);
    return rt_error_attach_log(run->err, log);
}

static void test_exit(rt_doctor_run *run, rt_channel *channel)
{
    rt_ending ending = rt_channel_close(channel, PATIENCE_MS);
    if (ending.how == RT_STILL_RUNNING)
        rt_doctor_note(run, RT_EXITS, RT_CHECK_FAILED,
                       "it was still running %d s after its input ended", PATIENCE_MS / 1000);
    else
        rt_doctor_note(run, RT_EXITS,
                       rt_ending_is_failure(ending) ? RT_CHECK_FAILED : RT_CHECK_PASSED, "it %s",
                       rt_ending_describe(run->arena, ending));
    keep_log(run, RT_EXITS, channel);
}

bool rt_doctor_greeting(rt_doctor_run *run)
{
    rt_channel channel = {0};
    int64_t began_us = rt_clock_us();
    if (!rt_channel_open(&channel, &run->engine.command, run->err))
        return false;
    /* Some hosts take a connection that is closed one way for closed, and could not greet on it. */
    rt_str message = channel.listener ? await_message(&channel, run->engine.start_timeout_ms)
                                      : await_after_closing(&channel, run->engine.start_timeout_ms);
    const char *problem = message.at ? rt_greeting_read(run->arena, message, &run->greeting) : NULL;
    bool greeted = (message.at && !problem) || fail_to_greet(run, &channel, problem);
    run->start_ms = (rt_clock_us() - began_us) / 1000;
    test_exit(run, &channel);
    rt_channel_free(&channel);
    return greeted;
}

static bool test_greeting(rt_doctor_run *run, rt_channel *channel)
{
    bool greets = await_message(channel, RT_MIN(PATIENCE_MS + 5 * run->start_ms,
                                                run->engine.start_timeout_ms))
                      .at;
    if (greets)
        rt_doctor_note(run, RT_GREETS, RT_CHECK_PASSED, "%.*s, with %s", RT_FMT(run->greeting.name),
                       rt_greeting_rules(run->arena, &run->greeting));
    else
        rt_doctor_note(
            run, RT_GREETS, RT_CHECK_FAILED,
            "it comes only when the input is closed: it is not flushed, or the engine reads first");
    return greets;
}

/* NULL if the engine is still there. */
static const char *describe_death(rt_doctor_run *run, rt_channel *channel)
{
    if (!rt_channel_is_dead(channel, true))
        return NULL;
    rt_ending ending = rt_channel_close(channel, PATIENCE_MS);
    return ending.how == RT_STILL_RUNNING ? "closed its output"
                                          : rt_ending_describe(run->arena, ending);
}

static bool test_flushing(rt_doctor_run *run, rt_channel *channel)
{
    rt_request_write(&channel->outbox, FIRST_ID - 1, run->scenarios, false);
    if (await_message(channel, run->engine.timeout_ms).at) {
        rt_doctor_note(run, RT_FLUSHES, RT_CHECK_PASSED, "a lone request is answered");
        return true;
    }
    const char *death = describe_death(run, channel);
    if (!death && await_after_closing(channel, PATIENCE_MS).at)
        rt_doctor_note(run, RT_FLUSHES, RT_CHECK_FAILED,
                       "a reply came only when the input was closed");
    else
        rt_doctor_note(run, RT_REPLIES, RT_CHECK_FAILED, "no reply came to %s: the engine %s",
                       rt_scenario_name(run->arena, run->scenarios),
                       death ? death : "hangs, or writes its reply without the byte 0x1E");
    keep_log(run, RT_REPLIES, channel);
    return false;
}

static const char *describe_reply(rt_arena *arena, const rt_value *reply)
{
    const rt_value *id = rt_get(reply, "id");
    if (!id)
        return reply ? "a reply with no id" : "no reply";
    return rt_format(arena, "a reply with id %s", rt_value_json(arena, id).at);
}

/* The same scenario each time, since that one is known to get a reply. */
static bool test_order(rt_doctor_run *run, rt_channel *channel)
{
    if (run->engine.isolates) {
        rt_doctor_note(run, RT_KEEPS_ORDER, RT_CHECK_PASSED, "a process gets only one request");
        return true;
    }
    for (int64_t id = FIRST_ID; id < FIRST_ID + BURST; id++)
        rt_request_write(&channel->outbox, id, run->scenarios, false);
    rt_doctor_note(run, RT_KEEPS_ORDER, RT_CHECK_PASSED,
                   "%d requests sent at once are answered in order", BURST);
    for (int64_t id = FIRST_ID; id < FIRST_ID + BURST; id++) {
        rt_str message = await_message(channel, run->engine.timeout_ms);
        rt_arena_reset(&run->scratch);
        const rt_value *reply = rt_json_parse(&run->scratch, message);
        if (message.at &&
            (!reply || rt_get_int(reply, "id") == id)) /* broken replies are for a later test */
            continue;
        const char *death = reply ? NULL : describe_death(run, channel);
        run->died_in_burst = death != NULL;
        rt_doctor_note(run, RT_KEEPS_ORDER, RT_CHECK_FAILED,
                       "of %d requests sent at once, the one with id %" PRId64 " got %s%s%s", BURST,
                       id, describe_reply(run->arena, reply), death ? ": the engine " : "",
                       death ? death : "");
        keep_log(run, RT_KEEPS_ORDER, channel);
        return false;
    }
    return true;
}

bool rt_doctor_pipes(rt_doctor_run *run)
{
    rt_channel channel = {0};
    bool started = rt_channel_open(&channel, &run->engine.command, run->err);
    if (started && test_greeting(run, &channel) && test_flushing(run, &channel) &&
        test_order(run, &channel) && run->answers[RT_EXITS].state == RT_CHECK_PASSED)
        test_exit(run, &channel); /* again, since playing may have started a thread */
    rt_arena_free(&run->scratch);
    rt_channel_free(&channel);
    return started;
}

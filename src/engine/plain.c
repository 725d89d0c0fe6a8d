/* A worker has at most one job, and a process only while it has one. So a fault needs no search for
 * its scenario, and whatever the program prints is the answer to that job. While the
 * program's seeds are being tested, a job stays with its worker for the runs that the test asks
 * for. */
#include "engine/plain.h"

#include "model/steps.h"

bool rt_plain_open(rt_pool *pool, const char *text, rt_error *err)
{
    const rt_engine *engine = &pool->engine;
    if (!(pool->plain = rt_exec_line_read(&pool->arena, text, err)))
        return rt_error_prefix(err, "the engine `%s`: ", engine->label);
    const char *program = rt_exec_line_program(pool->plain);
    if (program && !rt_program_find(&pool->arena, &engine->command, program, err))
        return rt_error_prefix(err, "the engine `%s`: ", engine->label);
    pool->greeting = rt_greeting_of_plain_program(&pool->arena);
    return true;
}

/* A search may make up a scenario that the line does not fit. Any other is the user's mistake. */
static void refuse(rt_pool *pool, rt_worker *worker, const rt_error *why, rt_arena *scratch)
{
    rt_job *job = rt_worker_take_job(worker);
    const rt_scenario *scenario = &job->trace.scenario;
    rt_job_blame(job, RT_REJECTED, rt_str_of(why->text), (rt_str){0});
    rt_job_complete(pool, job);
    if (pool->survives_errors)
        return;
    pool->failed = true;
    pool->error = *why;
    rt_error_prefix(&pool->error, "the engine `%s` cannot play %s: ", pool->engine.label,
                    scenario->entry.len ? rt_scenario_name(scratch, scenario) : "the scenario");
}

static uint64_t seed_of_run(const rt_job *job)
{
    return job->probe.runs ? job->probe.seed : job->trace.scenario.seed;
}

void rt_plain_send(rt_pool *pool, rt_worker *worker)
{
    if (worker->queued == 0 || worker->sent || pool->failed)
        return;
    rt_arena scratch = {0};
    rt_command command = pool->engine.command;
    const rt_job *job = rt_worker_first_job(worker);
    rt_scenario scenario = job->trace.scenario;
    rt_error why;
    scenario.seed = seed_of_run(job);
    if (!rt_exec_line_fill(pool->plain, &scenario, &scratch, &command.words, &why)) {
        refuse(pool, worker, &why, &scratch);
    } else if (rt_channel_open(&worker->channel, &command, &pool->error)) {
        rt_process_close_input(worker->channel.process);
        worker->sent = 1;
        worker->heard_at_us = pool->clock_us;
    } else {
        pool->failed = true;
        rt_error_prefix(&pool->error, "the engine `%s`: ", pool->engine.label);
    }
    rt_arena_free(&scratch);
}

/* CRLF ends a line as LF does, so that a program's outcome is the same on every system. */
static const rt_value *outcome_of(rt_arena *arena, rt_str output)
{
    rt_json json = rt_json_reader(arena, output);
    json.quotes_huge_integers = true; /* such as checksums */
    rt_value *outcome = rt_json_map(&json, "the output");
    if (rt_json_finish(&json))
        return outcome;
    rt_value *lines = rt_value_new(arena, RT_LIST);
    while (output.len) {
        rt_str line = rt_str_take_line(&output);
        line.len -= line.len && line.at[line.len - 1] == '\r';
        rt_list_add(arena, lines, rt_value_text(arena, line));
    }
    outcome = rt_value_new(arena, RT_MAP);
    rt_map_put(arena, outcome, RT_STR("lines"), lines);
    return outcome;
}

static size_t text_length(rt_str output)
{
    const char *nul = output.len ? memchr(output.at, '\0', output.len) : NULL;
    return rt_utf8_valid_length(nul ? (rt_str){output.at, (size_t)(nul - output.at)} : output);
}

static bool is_blank(rt_str output)
{
    while (output.len && strchr(" \t\r\n", output.at[output.len - 1]))
        output.len--;
    return output.len == 0;
}

static void answer(rt_pool *pool, rt_job *job, rt_str output, rt_arena *scratch)
{
    if (output.len >= 3 && memcmp(output.at, RT_UTF8_MARK, 3) == 0)
        output = (rt_str){output.at + 3, output.len - 3};
    rt_step step = {.outcome = outcome_of(scratch, output)};
    job->trace = (rt_trace){.scenario = job->trace.scenario, .status = RT_OK, .steps_begun = 1};
    rt_steps_pack((rt_steps){&step, 1}, &job->trace, &job->arena, &pool->reader.text);
    pool->has_printed |= !is_blank(output) && step.outcome->count > 0;
    pool->best_latency_us = 0;
}

/* NULL, or what completes "the program ...". */
static const char *find_fault(const rt_pool *pool, rt_ending ending, rt_str output, rt_arena *arena)
{
    double seconds = (double)pool->engine.timeout_ms / 1000;
    if (output.len > RT_MAX_OUTPUT_BYTES)
        return rt_format(arena, "printed more than the limit of %d MiB", RT_MAX_OUTPUT_BYTES >> 20);
    if (ending.how == RT_STILL_RUNNING)
        return rt_format(arena, "did not end in time\nit had %g s (--timeout)", seconds);
    if (rt_ending_is_failure(ending))
        return rt_ending_describe(arena, ending);
    size_t valid = text_length(output);
    if (valid == output.len)
        return NULL;
    return rt_format(arena,
                     "printed something that is not UTF-8 text\nbyte %zu of its output is 0x%02x",
                     valid + 1, (unsigned char)output.at[valid]);
}

static void blame(rt_job *job, rt_status status, const char *fault, rt_ending ending, rt_str output,
                  rt_str log, rt_arena *scratch)
{
    size_t tail = RT_MIN(output.len, RT_MAX_LOG_BYTES);
    if (log.len == 0 && tail && text_length(output) == output.len)
        log = (rt_str){output.at + output.len - tail, tail};
    rt_job_blame(job, status, rt_str_of(rt_format(scratch, "the program %s", fault)), log);
    if (rt_ending_is_failure(ending) && output.len <= RT_MAX_OUTPUT_BYTES)
        job->trace.site = rt_site_of_death(&job->arena, ending, log);
}

/* Returns whether the job is to be run again with another seed. A search only follows a sample. */
static bool test_seeds(rt_pool *pool, rt_job *job, rt_str output)
{
    if (!rt_exec_line_has_whole_seed(pool->plain) || pool->engine.takes_no_sample ||
        pool->survives_errors || job->cancelled)
        return false;
    bool goes_on = rt_seed_test_take(&pool->seeds, &job->probe, seed_of_run(job), output);
    if (pool->seeds.verdict == RT_SEEDS_MERGED) {
        pool->failed = true;
        rt_error_set(&pool->error, RT_ERROR_UNFIT,
                     "the engine `%s` does not tell large seeds apart, as it does small ones, so "
                     "many of its games would be the same game\n"
                     "{seed} has 64 bits, too many for atoi, strtol or a double; write {seed31} in "
                     "its place, and record any run anew",
                     pool->engine.label);
    }
    return goes_on;
}

static void end_run(rt_pool *pool, rt_worker *worker, rt_ending ending, bool timed_out)
{
    rt_arena scratch = {0};
    rt_channel *channel = &worker->channel;
    rt_job *job = rt_worker_first_job(worker);
    rt_buf printed = channel->inbox; /* which is no log, so closing must not take it for one */
    rt_str output = rt_buf_str(&printed);
    channel->inbox = (rt_buf){0};
    rt_log_search_feed(&channel->search, RT_LOG_OUTPUT, output);
    rt_str log = rt_str_copy(&scratch, rt_channel_log(channel));
    rt_channel_close(channel, 0);
    worker->sent = 0;

    const char *fault = timed_out && ending.how != RT_STILL_RUNNING
                            ? "exited, but left a process that kept its output open past --timeout"
                            : find_fault(pool, ending, output, &scratch);
    if (job->probe.runs == 0) {
        rt_pool_keep_log(pool, log);
        if (channel->search.match)
            rt_match_blame(pool, worker, job);
        else if (fault)
            blame(job, timed_out ? RT_TIMED_OUT : RT_CRASHED, fault, ending, output, log, &scratch);
        else
            answer(pool, job, output, &scratch);
        pool->timeouts_in_a_row = timed_out ? pool->timeouts_in_a_row + 1 : 0;
    }
    if (timed_out || !test_seeds(pool, job, fault ? RT_STR("") : output))
        rt_job_complete(pool, rt_worker_take_job(worker));
    rt_log_search_restart(&channel->search); /* a seed of our own probe is no scenario */
    rt_buf_free(&printed);
    rt_arena_free(&scratch);
}

void rt_plain_attend(rt_pool *pool, rt_worker *worker)
{
    rt_channel *channel = &worker->channel;
    if (!rt_channel_is_open(channel))
        return;
    rt_ending ending = rt_process_ending(channel->process);
    if (ending.how != RT_STILL_RUNNING) /* its last words may have come since the wait */
        rt_process_read(channel->process, RT_PIPE_OUTPUT, &channel->inbox);
    /* After a launcher that exits with 0, the output is whole only once the pipe has closed. */
    bool is_over =
        rt_ending_is_failure(ending) || channel->inbox.len > RT_MAX_OUTPUT_BYTES ||
        (ending.how == RT_EXITED && !rt_process_is_open(channel->process, RT_PIPE_OUTPUT));
    if (is_over || pool->clock_us - worker->heard_at_us >= pool->engine.timeout_ms * 1000)
        end_run(pool, worker, ending, !is_over);
}

/* The one way to run another program: with pipes to and from it.
 *
 * Neither it nor anything that it starts outlives us. Call these from the main thread. */
#ifndef RT_OS_PROCESS_H
#define RT_OS_PROCESS_H

#include "core/error.h"
#include "core/words.h"
#include "os/socket.h"

typedef struct {
    const char *line;     /* for the shell: /bin/sh, or cmd.exe on Windows */
    bool is_for_sh;       /* on Windows too, where that of Git is used */
    rt_words words;       /* if there are any, a program and its arguments, run with no shell */
    const char *folder;   /* NULL for the current one */
    rt_words environment; /* changes to ours: "NAME=value" sets, "NAME" unsets */
    bool shares_errors;   /* its standard error is ours, and not the log pipe */
    bool only_logs;       /* its input is empty, and its standard output goes to the log pipe */
} rt_command;

typedef struct rt_process rt_process;

/* Its standard input, output and error. */
typedef enum { RT_PIPE_INPUT, RT_PIPE_OUTPUT, RT_PIPE_LOG } rt_pipe;

typedef struct {
    enum { RT_STILL_RUNNING, RT_EXITED, RT_KILLED } how;
    int code; /* the exit status, or the signal or exception */
} rt_ending;

static inline bool rt_ending_is_failure(rt_ending ending)
{
    return ending.how != RT_STILL_RUNNING && ending.code != 0;
}

/* Whether the program chose to end, by exiting or by aborting, and so may have logged why. */
bool rt_ending_is_deliberate(rt_ending ending);
/* "exited with status 3", "was killed by signal 11 (Segmentation fault)" */
const char *rt_ending_describe(rt_arena *arena, rt_ending ending);

/* The word as the system's shell must be given it. */
const char *rt_command_quote(rt_arena *arena, const char *word);

/* The file that `name` stands for as the first of the command's words, as seen from its folder. A
 * name with no folder in it is looked for in the command's PATH. If there is no such program, the
 * error is an RT_ERROR_NO_GREETING. */
RT_MUST_USE const char *rt_program_find(rt_arena *arena, const rt_command *command,
                                        const char *name, rt_error *err);

/* The caller ends it with rt_process_finish(). */
RT_MUST_USE rt_process *rt_process_start(const rt_command *command, rt_error *err);

/* Makes a connection the input and the output of a process that only logs, which has had neither.
 * The process then owns it. */
void rt_process_attach(rt_process *process, rt_socket connection);

/* Neither of these blocks. The first returns how many bytes the pipe took. The second appends
 * what has arrived. A pipe whose other end is gone is closed. */
size_t rt_process_write(rt_process *process, rt_str bytes);
void rt_process_read(rt_process *process, rt_pipe pipe, rt_buf *into);
void rt_process_close_input(rt_process *process);
bool rt_process_is_open(const rt_process *process, rt_pipe pipe);

/* Waits until one of the processes has something to read, or has room after a write that it took
 * only in part, or may have ended, or may have connected. NULLs are passed over. Returns whether
 * any pipe is ready. */
bool rt_process_wait(rt_process *const *processes, size_t count, int timeout_ms);
/* What the last such wait found. */
bool rt_process_is_ready(const rt_process *process, rt_pipe pipe);

rt_ending rt_process_ending(const rt_process *process);

/* Closes the input, and gathers output until the process ends or the time is up. Then kills all
 * that it started, and frees it. `log` keeps only its last `max_log_bytes`, and may be the same as
 * `output`. RT_STILL_RUNNING tells that the time ran out. */
rt_ending rt_process_finish(rt_process *process, int64_t timeout_ms, rt_buf *output, rt_buf *log,
                            size_t max_log_bytes);

/* Runs a command to its end and returns its output, less the last newline. If it fails, returns
 * NULL, and the error has its standard error as the log. */
RT_MUST_USE const char *rt_process_output(rt_arena *arena, const rt_command *command,
                                          rt_error *err);

#endif

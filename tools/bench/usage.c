/* usage FILE COMMAND...: runs a command, and writes to FILE the processor seconds of its own
 * process, those of all that it started too, and the KiB of the largest of these processes.
 * time(1) cannot tell the first from the second, and misses a process whose parent was killed. */
#define _GNU_SOURCE
#include <err.h>
#include <stdio.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum { FAILED = 125 }; /* as with env(1) */

static double seconds_of(struct timeval time)
{
    return (double)time.tv_sec + (double)time.tv_usec / 1e6;
}

int main(int argc, char **argv)
{
    if (argc < 3)
        errx(FAILED, "usage: usage FILE COMMAND...");
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    pid_t child = fork();
    if (child == 0)
        execvp(argv[2], argv + 2);
    if (child <= 0)
        err(FAILED, "%s", argv[2]);

    /* A process that has ended keeps its clock until it is reaped. */
    siginfo_t end;
    clockid_t clock;
    struct timespec own;
    if (waitid(P_PID, (id_t)child, &end, WEXITED | WNOWAIT) || clock_getcpuclockid(child, &clock) ||
        clock_gettime(clock, &own))
        err(FAILED, "the clock of %s", argv[2]);
    while (waitpid(-1, NULL, WNOHANG) > 0) {
    }

    struct rusage all;
    getrusage(RUSAGE_CHILDREN, &all);
    FILE *file = fopen(argv[1], "w");
    if (!file)
        err(FAILED, "%s", argv[1]);
    fprintf(file, "%f %f %ld\n", (double)own.tv_sec + (double)own.tv_nsec / 1e9,
            seconds_of(all.ru_utime) + seconds_of(all.ru_stime), all.ru_maxrss);
    return fclose(file) || end.si_code != CLD_EXITED ? FAILED : end.si_status;
}

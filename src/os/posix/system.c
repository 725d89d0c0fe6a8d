/* The surroundings, as POSIX tells them. Linux and macOS know better in places. */
#include "os/system.h"

#include "os/files.h"
#include "os/posix/children.h"
#include "os/posix/errors.h"

#include <fcntl.h>
#include <sched.h>
#include <stdlib.h>
#include <unistd.h>

#ifdef __GLIBC__
#include <malloc.h>
#endif
#ifdef __APPLE__
#include <mach-o/dyld.h>
#include <sys/random.h>
#endif

static const char *program_name = "ruletrace";

/* If a standard stream is closed, the next file opened would take its place, and be written to. */
static void reserve_standard_streams(void)
{
    int fd;
    while ((fd = open("/dev/null", O_RDONLY)) >= 0 && fd <= STDERR_FILENO) {
    }
    close(fd);
}

/* Long traces are allocated and freed in turn. By default glibc would give the pages of most back,
 * and the kernel would clear them again. */
static void keep_freed_memory(void)
{
#ifdef __GLIBC__
    enum { LARGEST_KEPT_BLOCK_BYTES = 4 << 20, KEPT_BYTES = 32 << 20 };
    mallopt(M_MMAP_THRESHOLD, LARGEST_KEPT_BLOCK_BYTES);
    mallopt(M_TRIM_THRESHOLD, KEPT_BYTES);
#endif
}

rt_words rt_system_setup(int argc, char **argv)
{
    program_name = argv[0];
    reserve_standard_streams();
    keep_freed_memory();
    rt_children_setup();
    return (rt_words){(const char **)argv + 1, (size_t)argc - 1};
}

void rt_system_exit(int status)
{
    _exit(status);
}

const char *rt_environment(const char *name)
{
    return getenv(name);
}

const char *rt_program_path(rt_arena *arena)
{
#ifdef __APPLE__
    char own[4096];
    const char *path =
        _NSGetExecutablePath(own, &(uint32_t){sizeof own}) == 0 ? rt_path_real(arena, own) : NULL;
#else
    const char *path = rt_path_real(arena, "/proc/self/exe");
#endif
    if (!path && strchr(program_name, '/'))
        path = rt_path_real(arena, program_name);
    rt_words folders = rt_words_split(arena, rt_str_of(getenv("PATH")), ':');
    for (size_t i = 0; !path && i < folders.count; i++)
        path = rt_path_real(arena, rt_path_join(arena, folders.at[i], program_name));
    return path ? path : program_name;
}

int64_t rt_program_id(void)
{
    return getpid();
}

int64_t rt_core_count(void)
{
    long cores = sysconf(_SC_NPROCESSORS_ONLN);
#ifdef CPU_COUNT
    cpu_set_t allowed; /* a container or a scheduler may have given us fewer */
    if (sched_getaffinity(0, sizeof allowed, &allowed) == 0)
        cores = CPU_COUNT(&allowed);
#endif
    return RT_MAX(cores, 1);
}

bool rt_system_random(unsigned char *bytes, size_t count, rt_error *err)
{
    return getentropy(bytes, count) == 0 || rt_error_errno(err, "cannot get random bytes");
}

static int descriptor_of(rt_stream stream)
{
    return stream == RT_STANDARD_OUTPUT ? STDOUT_FILENO : STDERR_FILENO;
}

bool rt_stream_is_terminal(rt_stream stream)
{
    return isatty(descriptor_of(stream)) && !rt_str_is(rt_str_of(getenv("TERM")), "dumb");
}

bool rt_terminal_has_unicode(void)
{
    static const char *const names[] = {"LC_ALL", "LC_CTYPE", "LANG"};
    for (size_t i = 0; i < RT_COUNT(names); i++) {
        const char *locale = getenv(names[i]);
        if (locale && locale[0])
            return strcasestr(locale, "utf-8") || strcasestr(locale, "utf8");
    }
    return false;
}

bool rt_stream_write(rt_stream stream, rt_str bytes, rt_error *err)
{
    for (size_t done = 0; done < bytes.len;) {
        ssize_t written = write(descriptor_of(stream), bytes.at + done, bytes.len - done);
        if (written < 0)
            return rt_error_errno(err, "cannot write the output");
        done += (size_t)written;
    }
    return true;
}

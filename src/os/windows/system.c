/* The arguments, the machine and the standard streams. */
#include "os/system.h"

#include "os/files.h"
#include "os/windows/children.h"
#include "os/windows/environment.h"

#include <bcrypt.h>
#include <shellapi.h>

static rt_arena lasting;

rt_words rt_system_setup(int argc, char **argv)
{
    (void)argv; /* it is in the local code page */
    wchar_t **wide = CommandLineToArgvW(GetCommandLineW(), &argc);
    rt_words arguments = {0};
    for (int i = 1; wide && i < argc; i++)
        rt_words_add(&lasting, &arguments, rt_narrow(&lasting, wide[i]));
    LocalFree(wide);
    rt_environment_setup(&lasting);
    rt_children_setup();
    return arguments;
}

void rt_system_exit(int status)
{
    ExitProcess((UINT)status);
}

const char *rt_program_path(rt_arena *arena)
{
    rt_native_path own = {0};
    GetModuleFileNameW(NULL, own.at, RT_COUNT(own.at) - 1);
    const char *path = rt_narrow(arena, own.at), *real = rt_path_real(arena, path);
    return real ? real : path;
}

int64_t rt_program_id(void)
{
    return GetCurrentProcessId();
}

int64_t rt_core_count(void)
{
    DWORD_PTR allowed = 0, all;
    GetProcessAffinityMask(GetCurrentProcess(), &allowed, &all);
    return RT_MAX(__builtin_popcountll(allowed), 1);
}

bool rt_system_random(unsigned char *bytes, size_t count, rt_error *err)
{
    return BCryptGenRandom(NULL, bytes, (ULONG)count, BCRYPT_USE_SYSTEM_PREFERRED_RNG) == 0 ||
           rt_error_set(err, RT_ERROR_SYSTEM, "cannot get random bytes");
}

static HANDLE handle_of(rt_stream stream)
{
    return GetStdHandle(stream == RT_STANDARD_OUTPUT ? STD_OUTPUT_HANDLE : STD_ERROR_HANDLE);
}

bool rt_stream_is_terminal(rt_stream stream)
{
    DWORD mode;
    return GetConsoleMode(handle_of(stream), &mode) &&
           SetConsoleMode(handle_of(stream), mode | ENABLE_VIRTUAL_TERMINAL_PROCESSING) &&
           !rt_str_is(rt_str_of(rt_environment("TERM")), "dumb");
}

/* Of the consoles, only Windows Terminal is sure to have a font with the parts of a bar. */
bool rt_terminal_has_unicode(void)
{
    return rt_environment("WT_SESSION") != NULL;
}

bool rt_stream_write(rt_stream stream, rt_str bytes, rt_error *err)
{
    return rt_handle_write(handle_of(stream), bytes) ||
           rt_error_windows(err, "cannot write the output");
}

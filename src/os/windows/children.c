/* Windows ends a job's processes when its last handle closes, so they go even if we are killed
 * outright. Only then does a scratch folder stay behind.
 *
 * Ctrl-C arrives on a thread of its own. `lock` guards the jobs and the folders from it. */
#include "os/windows/children.h"

#include "os/files.h"
#include "os/interrupt.h"

#include <limits.h>
#include <stdatomic.h>
#include <stdlib.h>

enum { MAX_JOBS = 4 * RT_MAX_JOBS, PAUSE_MS = 1, MOST_PAUSES = 2000 };

static SRWLOCK lock = SRWLOCK_INIT;
static HANDLE jobs[MAX_JOBS];
static rt_arena lasting;
static rt_words folders;
static atomic_int holds; /* negative once an interrupt is under way */
static atomic_bool catches_ctrl_c, has_caught_ctrl_c;

/* It waits, since the files of a process cannot be replaced or removed until it has gone. */
static void end_job(HANDLE job)
{
    JOBOBJECT_BASIC_ACCOUNTING_INFORMATION accounts;
    TerminateJobObject(job, 1);
    for (int i = 0; i < MOST_PAUSES; i++) {
        if (!QueryInformationJobObject(job, JobObjectBasicAccountingInformation, &accounts,
                                       sizeof accounts, NULL) ||
            accounts.ActiveProcesses == 0)
            break;
        Sleep(PAUSE_MS);
    }
    CloseHandle(job);
}

/* A link is removed, and not followed. Git's files are read-only. */
static void remove_tree(rt_arena *arena, const char *path)
{
    DWORD kind = GetFileAttributesW(rt_native(path).at) &
                 (FILE_ATTRIBUTE_DIRECTORY | FILE_ATTRIBUTE_REPARSE_POINT);
    WIN32_FIND_DATAW entry;
    HANDLE listing = kind == FILE_ATTRIBUTE_DIRECTORY
                         ? FindFirstFileW(rt_native(rt_path_join(arena, path, "*")).at, &entry)
                         : INVALID_HANDLE_VALUE;
    for (bool more = listing != INVALID_HANDLE_VALUE; more; more = FindNextFileW(listing, &entry))
        if (wcscmp(entry.cFileName, L".") != 0 && wcscmp(entry.cFileName, L"..") != 0)
            remove_tree(arena, rt_path_join(arena, path, rt_narrow(arena, entry.cFileName)));
    FindClose(listing);
    SetFileAttributesW(rt_native(path).at, FILE_ATTRIBUTE_NORMAL);
    (kind & FILE_ATTRIBUTE_DIRECTORY ? RemoveDirectoryW : DeleteFileW)(rt_native(path).at);
}

/* The lock is never let go, so nothing starts after this. */
static void clean_up(void)
{
    AcquireSRWLockExclusive(&lock);
    for (size_t i = 0; i < MAX_JOBS; i++)
        if (jobs[i])
            end_job(jobs[i]);
    for (size_t i = 0; i < folders.count; i++)
        remove_tree(&lasting, folders.at[i]);
}

static BOOL WINAPI on_interrupt(DWORD event)
{
    if (event == CTRL_C_EVENT && catches_ctrl_c && !atomic_exchange(&has_caught_ctrl_c, true))
        return TRUE;
    for (int none = 0; !atomic_compare_exchange_strong(&holds, &none, INT_MIN); none = 0)
        Sleep(PAUSE_MS);
    clean_up();
    TerminateProcess(GetCurrentProcess(), CONTROL_C_EXIT);
    return TRUE;
}

void rt_interrupt_hold(void)
{
    if (holds++ < 0)
        Sleep(INFINITE);
}

void rt_interrupt_release(void)
{
    holds--;
}

void rt_interrupt_catch(bool catches)
{
    catches_ctrl_c = catches;
}

bool rt_interrupt_was_caught(void)
{
    return has_caught_ctrl_c;
}

void rt_children_setup(void)
{
    static const DWORD streams[] = {STD_INPUT_HANDLE, STD_OUTPUT_HANDLE, STD_ERROR_HANDLE};
    for (size_t i = 0; i < RT_COUNT(streams); i++)
        SetHandleInformation(GetStdHandle(streams[i]), HANDLE_FLAG_INHERIT, 0);
    /* Children inherit this, and so a crash opens no dialog that waits for a click. */
    SetErrorMode(SEM_FAILCRITICALERRORS | SEM_NOGPFAULTERRORBOX);
    SetConsoleCtrlHandler(on_interrupt, TRUE);
    atexit(clean_up);
}

static void replace_job(HANDLE before, HANDLE after)
{
    AcquireSRWLockExclusive(&lock);
    size_t at = 0;
    while (at < MAX_JOBS && jobs[at] != before)
        at++;
    if (at < MAX_JOBS)
        jobs[at] = after;
    ReleaseSRWLockExclusive(&lock);
}

HANDLE rt_children_new_job(void)
{
    JOBOBJECT_EXTENDED_LIMIT_INFORMATION limits = {.BasicLimitInformation.LimitFlags =
                                                       JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE |
                                                       JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION};
    HANDLE job = CreateJobObjectW(NULL, NULL);
    if (job) {
        SetInformationJobObject(job, JobObjectExtendedLimitInformation, &limits, sizeof limits);
        replace_job(NULL, job);
    }
    return job;
}

void rt_children_kill(HANDLE job)
{
    replace_job(job, NULL);
    end_job(job);
}

void rt_children_remove_at_exit(const char *folder)
{
    AcquireSRWLockExclusive(&lock);
    const char *unlimited = /* a build may make paths of more than 260 characters */
        folder[0] == '/' ? rt_format(&lasting, "//?/UNC%s", folder + 1)
                         : rt_format(&lasting, "//?/%s", folder);
    rt_words_add(&lasting, &folders, unlimited);
    ReleaseSRWLockExclusive(&lock);
}

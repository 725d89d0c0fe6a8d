/* Ctrl-C has a thread of its own here, so a new thread needs no shelter from it. */
#include "os/thread.h"

#include "os/windows/text.h"

#include <stdlib.h>

struct rt_thread {
    HANDLE handle;
    void (*work)(void *context);
    void *context;
};

static DWORD WINAPI run_thread(void *self)
{
    const rt_thread *thread = self;
    thread->work(thread->context);
    return 0;
}

rt_thread *rt_thread_start(void (*work)(void *context), void *context)
{
    rt_thread *thread = rt_alloc(1, sizeof *thread);
    *thread = (rt_thread){NULL, work, context};
    if ((thread->handle = CreateThread(NULL, 0, run_thread, thread, 0, NULL)))
        return thread;
    free(thread);
    work(context);
    return NULL;
}

void rt_thread_join(rt_thread *thread)
{
    if (!thread)
        return;
    WaitForSingleObject(thread->handle, INFINITE);
    CloseHandle(thread->handle);
    free(thread);
}

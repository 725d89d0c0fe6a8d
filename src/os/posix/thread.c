/* A thread inherits its signal mask, so all signals are blocked while it starts. */
#include "os/thread.h"

#include "core/memory.h"

#include <pthread.h>
#include <signal.h>
#include <stdlib.h>

struct rt_thread {
    pthread_t id;
    void (*work)(void *context);
    void *context;
};

static void *run_thread(void *self)
{
    const rt_thread *thread = self;
    thread->work(thread->context);
    return NULL;
}

rt_thread *rt_thread_start(void (*work)(void *context), void *context)
{
    rt_thread *thread = rt_alloc(1, sizeof *thread);
    thread->work = work;
    thread->context = context;

    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, &before);
    int failure = pthread_create(&thread->id, NULL, run_thread, thread);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    if (!failure)
        return thread;
    free(thread);
    work(context);
    return NULL;
}

void rt_thread_join(rt_thread *thread)
{
    if (thread)
        pthread_join(thread->id, NULL);
    free(thread);
}

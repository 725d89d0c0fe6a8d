/* A second thread, for one piece of work. Interrupts go to the main thread alone. */
#ifndef RT_OS_THREAD_H
#define RT_OS_THREAD_H

typedef struct rt_thread rt_thread;

/* If no thread can be had, does the work before it returns, and returns NULL. */
rt_thread *rt_thread_start(void (*work)(void *context), void *context);
/* Waits for the work to end, and frees the thread. Accepts NULL. */
void rt_thread_join(rt_thread *thread);

#endif

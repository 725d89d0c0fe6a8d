/* Ctrl-C and its like. An interrupt ends every child process, and then the program. */
#ifndef RT_OS_INTERRUPT_H
#define RT_OS_INTERRUPT_H

#include <stdbool.h>

/* Between these, from any thread, an interrupt waits. For short work that should not be cut. */
void rt_interrupt_hold(void);
void rt_interrupt_release(void);

/* While this is on, the first Ctrl-C is only noted, so that work can end in good order. A second
 * one, and any other interrupt, acts as always. */
void rt_interrupt_catch(bool catches);
bool rt_interrupt_was_caught(void);

#endif

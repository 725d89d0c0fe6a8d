/* Telling which lines ran. All of this does nothing unless RULETRACE_WATCH names a watch list. */
#ifndef RT_KIT_LINES_H
#define RT_KIT_LINES_H

#include "core/text.h"

/* Whether the engine can tell. What has run by now counts as loading. */
bool rt_lines_start(void);

/* Around a request that asks for lines. The second appends the reply's `code`. */
void rt_lines_begin_request(void);
void rt_lines_end_request(rt_buf *reply);

/* Before each step but the first, and after the last. The second appends the reply's `lines`. The
 * parent of a child that died calls it too, and has the lines of the step in which that happened.
 */
void rt_lines_next_step(void);
void rt_lines_end_game(rt_buf *reply);

/* What runs between these two is in no step: a bot, or the saving of a state, which lasts from
 * rt_state() to the last write to it. */
void rt_lines_snapshot(void);
void rt_lines_restore(void);

#endif

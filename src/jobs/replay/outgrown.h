/* Telling that the project's corpus has scenarios which a stored run lacks. */
#ifndef RT_JOBS_REPLAY_OUTGROWN_H
#define RT_JOBS_REPLAY_OUTGROWN_H

#include "store/store.h"

/* `paths` are the project's corpus. Returns a note in the arena, or NULL if there is nothing to
 * say. */
const char *rt_outgrown_note(rt_arena *arena, const rt_run *run, const rt_origin *origin,
                             rt_words paths, const rt_greeting *engine);

#endif

/* Telling that the project's corpus has scenarios which a stored run lacks. */
#ifndef RT_COMMANDS_REPLAY_OUTGROWN_H
#define RT_COMMANDS_REPLAY_OUTGROWN_H

#include "cli/context.h"

/* Adds a note to the result if it has any, of a rule that the engine announces. */
RT_MUST_USE bool rt_note_outgrown_run(rt_cli *cli, const rt_run *run, const rt_greeting *engine);

#endif

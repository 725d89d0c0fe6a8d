/* The result of `play`. */
#ifndef RT_JOBS_PLAY_RESULT_H
#define RT_JOBS_PLAY_RESULT_H

#include "jobs/result.h"
#include "jobs/show/game.h"
#include "model/changes.h"

typedef struct {
    rt_field_changes fields; /* against the step before; none in step 0 */
} rt_play_step;

typedef struct {
    rt_result head;
    rt_words remarks; /* the head's notes, since "notes" are the game's here */
    rt_shown_game game;
    RT_ARRAY(rt_play_step) changes; /* for each step that has an outcome */
} rt_play_result;

extern const rt_schema rt_play_result_schema;

#endif

/* Games kept in a temporary file, for a later phase of a diff, so that memory does not grow with
 * their number. */
#ifndef RT_JOBS_DIFF_GAME_FILE_H
#define RT_JOBS_DIFF_GAME_FILE_H

#include "search/allowed_steps.h"

#include <stdio.h>

/* One side's trace of a scenario, and where the other side parted from it. */
typedef struct {
    rt_trace trace; /* with no cuts, notes or message */
    rt_resumption resumption;
    uint8_t tag;
    size_t step;      /* or RT_STEP_UNKNOWN; for a game that agrees, how many it has */
    bool is_aimed;    /* so it is no fair draw */
    bool is_unsaved;  /* a side has said that no state can hold this game */
    bool forces_dice; /* its draws fell alike on both sides, so forcing them repeats it */
    const rt_declaration *declaration; /* that answers for that, or NULL */
    rt_str changed; /* the paths of the fields that differ there, each with a NUL after it */
} rt_kept_game;

/* A zeroed one is empty. */
typedef struct {
    FILE *file;
    int64_t count, bytes;
    bool is_lost; /* it could not be written */
    rt_buf text;
} rt_game_file;

void rt_game_file_add(rt_game_file *games, const rt_kept_game *game);

/* Goes to the start. Nothing may be added after. */
void rt_game_file_rewind(rt_game_file *games);

/* Returns whether there is another game. It lasts until the next call. */
bool rt_game_file_next(rt_game_file *games, rt_kept_game *game);

/* Fails if it is lost. That matters for what --allow has left to verify. */
RT_MUST_USE bool rt_game_file_check(const rt_game_file *games, rt_error *err);

/* Leaves it empty. */
void rt_game_file_free(rt_game_file *games);

#endif

/* A wait, and the edits by which wait.c looks for a shorter wait. Each changes a copy of the best
 * game of the wait so far, at random. */
#ifndef RT_SEARCH_SHORTEN_EDITS_H
#define RT_SEARCH_SHORTEN_EDITS_H

#include "search/shorten/reroll.h"
#include "search/shorten/steer.h"

/* What is learnt in one wait, and serves the later ones. Zeroed at first. */
typedef struct {
    rt_record edits[2]; /* for a move, and for the failure */
    rt_risks risks;
} rt_wait_memory;

typedef struct {
    rt_steering *steering; /* aimed at this wait */
    rt_wait_memory *memory;
    const rt_script_step *step; /* that is waited for */
    const rt_member *move;      /* its move; or NULL, to wait for the failure */
    size_t start, earliest;     /* of the wait; and the first step that is that player's */
    size_t patience;            /* tries in a row that may bring it no nearer */
} rt_wait;

typedef enum {
    RT_STEER,         /* choose each step for what it adds; see steer.h */
    RT_STEER_LOOSELY, /* the same, in doubt of what is needed */
    RT_REPEAT_STEP,   /* do one step again in later rounds */
    RT_SKIP_ROUNDS,
    RT_REROLL_DICE,
    RT_CHANGE_MOVES, /* make another idle move, a few times in a row */
    RT_PLAY_ANEW,    /* leave the rest of the game to another seed */
    RT_TRY_LAST_STEP /* do the step that failed in each round from some one on */
} rt_wait_edit_kind;

enum { RT_WAIT_EDITS = RT_TRY_LAST_STEP + 1 };

typedef struct {
    const rt_wait *wait;
    const rt_played *game;
    rt_script script; /* a copy of the game, which has at least one step of the wait */
    rt_reroll reroll; /* what RT_REROLL_DICE did */
} rt_wait_edit;

/* False if it has found nothing to change. */
bool rt_wait_edit_apply(rt_wait_edit *self, rt_wait_edit_kind kind);

/* Has a step make the moves of the one that is waited for, and roll its dice. */
void rt_put_awaited_step(const rt_wait *wait, rt_script *script, size_t step, bool keeps_own_dice);

#endif

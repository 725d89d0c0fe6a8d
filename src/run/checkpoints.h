/* Checkpoints: states that were saved along earlier games, from which a game with the same start
 * can go on. They save steps and change no result, since the rest of the game rolls the dice that
 * it would have rolled from the start. rounds.h uses them; a search only gives its runner some.
 *
 * They are used only while they stand the test: the first few games that go on from one, a part of
 * the later ones, and all that show something, are played from the start as well. After one
 * mismatch there are no more. Every function accepts NULL, which has no checkpoint. */
#ifndef RT_RUN_CHECKPOINTS_H
#define RT_RUN_CHECKPOINTS_H

#include "run/runner.h"

/* For games of one rule on the runner's builds. NULL if a build cannot go on from a step. */
rt_checkpoints *rt_checkpoints_open(const rt_runner *runner);
void rt_checkpoints_free(rt_checkpoints *self);

/* How one game is played. */
typedef struct {
    rt_scenario request;
    bool is_in_doubt; /* its traces rest on states that may not be whole */

    /* The rest is for checkpoints.c alone. */
    const struct rt_checkpoint *from;
    bool saves;
    uint64_t fingerprints[2];
} rt_shortcut;

/* Forgets them all if they take too much memory. No shortcut may be in use. */
void rt_checkpoints_make_room(rt_checkpoints *self);

/* The request points into the scenario and the arena. */
rt_shortcut rt_checkpoints_shorten(rt_checkpoints *self, rt_arena *arena,
                                   const rt_scenario *scenario);

/* Replaces the request's traces with those of the whole scenario, which last until the next call,
 * and keeps their states. */
void rt_checkpoints_complete(rt_checkpoints *self, rt_shortcut *shortcut,
                             const rt_scenario *scenario, const rt_trace *traces[2]);

/* Whether the game that was just completed should be played from the start, whatever it shows. */
bool rt_checkpoints_want_test(rt_checkpoints *self);

/* Takes the traces of a completed game, played from the start and with no save. */
void rt_checkpoints_test(rt_checkpoints *self, const rt_shortcut *shortcut,
                         const rt_trace *const traces[2]);

#endif

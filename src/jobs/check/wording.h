/* What is said of a property once its games are played. All text lives in the arena. */
#ifndef RT_JOBS_CHECK_WORDING_H
#define RT_JOBS_CHECK_WORDING_H

#include "jobs/check/games.h"

/* Sets the status, message and failure of the tally's verdict, as if no game had crashed. */
void rt_word_verdict(rt_arena *arena, const rt_property_tally *tally);

/* "shrunk from a game of duel/duels" */
const char *rt_witness_origin(rt_arena *arena, const rt_witness *witness);

/* A line each for the game's given, steps, seed and forced draws. */
const char *rt_game_in_words(rt_arena *arena, const rt_trace *trace);

#endif

/* Making the games that fail a property small, and confirming what was seen. */
#ifndef RT_JOBS_CHECK_WITNESS_H
#define RT_JOBS_CHECK_WITNESS_H

#include "jobs/check/games.h"
#include "run/confirm.h"

/* Shrinks a game that breaks the tally's property, or that crashes, once. */
RT_MUST_USE bool rt_witness_shrink(rt_games *games, const rt_property_tally *tally,
                                   rt_witness *witness, rt_error *err);

/* Plays the witnesses and the observations again in fresh processes. */
RT_MUST_USE bool rt_games_confirm(rt_games *games, rt_flaky *flaky, rt_error *err);

#endif

/* Playing a game again: the whole of it, its first steps, or the rest from a saved state. All text
 * that is made here lives in the arena. */
#ifndef RT_MODEL_REPLAY_H
#define RT_MODEL_REPLAY_H

#include "model/script.h"

/* The trace's scenario, with its moves preferred, no bot and, if asked, its draws forced. */
rt_scenario rt_trace_repeat(rt_arena *arena, const rt_trace *trace, bool forces_dice);

/* The scenario with only `count` of its steps, from `first` on. They keep their forced draws and
 * preferred moves. With a saved state as its `given`, it goes on from there. */
rt_scenario rt_scenario_part(rt_arena *arena, const rt_scenario *scenario, size_t first,
                             size_t count);

/* The trace that the first `count` steps of its scenario would have left. */
rt_trace rt_trace_cut(rt_arena *arena, const rt_trace *trace, size_t count);

/* The trace of a game that is the first `count` steps of `start`, and then `rest`. It has the
 * scenario of `start`, and no states. */
rt_trace rt_trace_join(rt_arena *arena, const rt_trace *start, size_t count, const rt_trace *rest);

/* A seed under which a label rolls in step `to` what it rolled in step `from` under this one. */
uint64_t rt_seed_moving_roll(uint64_t seed, rt_str label, uint32_t from, uint32_t to);

/* A scenario's `save`, for `count` steps from `first` on. */
rt_str rt_save_steps(rt_arena *arena, size_t first, size_t count);

/* The state after each of the scenario's steps, which is empty where none was saved. Each is as the
 * engine wrote it, since a game may depend on the order of its keys, and points into the trace. */
const rt_str *rt_trace_states(rt_arena *arena, const rt_trace *trace);

/* A game that was played, unpacked so that any stretch of it can be played again at the cost of
 * that stretch alone. It points into the trace. */
typedef struct {
    rt_script script; /* with its moves and dice */
    rt_steps steps;
} rt_played_game;

rt_played_game rt_played_game_of(rt_arena *arena, const rt_trace *trace);

/* Its steps from `first` on, at most `count` of them. */
rt_steps rt_played_steps(const rt_played_game *game, size_t first, size_t count);

/* The scenario that plays those steps from a state, with the game's moves and dice. An engine with
 * its own dice may still make some rolls with ours, and otherwise passes over them. */
rt_scenario rt_played_game_from(rt_arena *arena, const rt_played_game *game, rt_str state,
                                size_t first, size_t count);

#endif

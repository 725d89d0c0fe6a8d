/* One way that a step's dice and choices fell, kept so that it can be played again, with all that
 * should make no difference varied. */
#ifndef RT_SEARCH_ODDS_WITNESS_H
#define RT_SEARCH_ODDS_WITNESS_H

#include "core/words.h"
#include "model/script.h"
#include "run/runner.h"

/* The step's draws and choices, in the arena, with no outcome. */
rt_step rt_witness_of(rt_arena *arena, const rt_step *step);
rt_steps rt_witnesses_of(rt_arena *arena, rt_steps steps);

bool rt_is_ignored(rt_words ignored, rt_str label);

/* Has a step of the script make its moves and roll its dice. With `varying`, each die takes another
 * value between the same cuts, and an ignored one takes any branch; or else its pools are varied.
 */
void rt_witness_pin(const rt_step *witness, rt_words ignored, rt_runner *varying, rt_script *script,
                    size_t step);

/* The same, with other dice for the results of its pooled calls. */
void rt_witness_pin_pools(const rt_step *witness, rt_runner *varying, rt_script *script,
                          size_t step);

/* The same, but each takes the branch that is `share` / 2^64 of the way through its branches. */
void rt_witness_pin_alike(const rt_step *witness, uint64_t share, rt_script *script, size_t step);

/* Adds to a digest the odds and the branch of each draw from `first` to `end` that is not ignored.
 * Of a pooled call, only the result counts. */
uint64_t rt_dice_digest(uint64_t digest, const rt_step *step, size_t first, size_t end,
                        rt_words ignored);
/* The same for all of a step, with its choices; and for all steps. */
uint64_t rt_witness_digest(uint64_t digest, const rt_step *step, rt_words ignored, rt_buf *scratch);
uint64_t rt_steps_digest(rt_steps steps, rt_words ignored, rt_buf *scratch);
/* Of those steps with their outcomes, and of how the trace ends. */
uint64_t rt_game_digest(const rt_trace *trace, rt_steps steps, rt_arena *arena, rt_buf *scratch);

/* Whether its dice from `first` to `end` would fall so with less than the chance RT_REMOTE. */
bool rt_dice_are_remote(const rt_step *step, size_t first, size_t end);

/* The label of its first ignored draw; `at` is NULL if there is none. */
rt_str rt_witness_ignored(const rt_step *step, rt_words ignored);

/* "move: drink, damage = 3 (1..6)", or "no draw". */
const char *rt_witness_text(rt_arena *arena, const rt_step *step);

/* For a game that went as no leaf did. `step` is its first with pooled calls. */
const char *rt_describe_leaking_pool(rt_arena *arena, const rt_step *step, const char *game);

#endif

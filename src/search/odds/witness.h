/* One way that a step's dice and choices fell, kept so that it can be played again, with all that
 * should make no difference varied. */
#ifndef RT_SEARCH_ODDS_WITNESS_H
#define RT_SEARCH_ODDS_WITNESS_H

#include "core/words.h"
#include "model/steps.h"

/* The step's draws and choices, in the arena, with no outcome. */
rt_step rt_witness_of(rt_arena *arena, const rt_step *step);

/* Appends its draws to a list of forced draws that is open at the end of `forced`. With `lots`,
 * each takes another value between the same cuts, and an ignored one takes any branch. */
void rt_witness_write(const rt_step *witness, uint32_t step, rt_words ignored, uint64_t *lots,
                      rt_buf *forced);

/* The same, but each takes the branch that is `share` / 2^64 of the way through its branches. */
void rt_witness_write_alike(const rt_step *witness, uint32_t step, uint64_t share, rt_buf *forced);

/* Adds to a digest the odds and the branch of each draw that is not ignored, and the choices. */
uint64_t rt_witness_digest(uint64_t digest, const rt_step *step, rt_words ignored, rt_buf *scratch);

/* The label of its first ignored draw; `at` is NULL if there is none. */
rt_str rt_witness_ignored(const rt_step *step, rt_words ignored);

/* "move: drink, damage = 3 (1..6)", or "no draw". */
const char *rt_witness_text(rt_arena *arena, const rt_step *step);

#endif

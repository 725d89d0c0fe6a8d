/* Telling which roll of one build stands for which of another. If rolls were only renamed or
 * reordered, the first build's dice then fit at once, even those of a shuffle that shows later. It
 * is a guess, which at worst leaves the search where it would have begun. */
#ifndef RT_SEARCH_FOLLOW_RENAMED_H
#define RT_SEARCH_FOLLOW_RENAMED_H

#include "core/table.h"
#include "model/script.h"

/* From a label and a count of the model's to those here. Start with `{.arena = arena}`. */
typedef rt_table rt_renamed_rolls;

/* Has the step roll what the model did. */
void rt_renamed_rolls_pin(const rt_renamed_rolls *renamed, rt_step model, rt_arena *arena,
                          rt_script_step *step);

/* `played` was pinned so. Pairs its other draws with the model's unused ones of the same range, in
 * their order, and returns whether there were any. */
bool rt_renamed_rolls_learn(rt_renamed_rolls *renamed, rt_step model, const rt_step *played,
                            rt_arena *scratch);

#endif

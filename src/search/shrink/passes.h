/* The shrinker's edits. A pass tries one kind of edit at every place where it applies. None knows
 * anything of a game, or of what is being looked for. */
#ifndef RT_SEARCH_SHRINK_PASSES_H
#define RT_SEARCH_SHRINK_PASSES_H

#include "search/shrink/attempt.h"

/* A coarse pass leaves out its smallest edits, of which a long game has the most. */
typedef enum { RT_COARSE, RT_FINE } rt_grain;

/* The shortest of the runs that a pass tries among `count` things. */
static inline size_t rt_shortest_run(size_t count, rt_grain grain)
{
    return grain == RT_COARSE ? RT_MAX(count / 8, 1) : 1;
}

/* lists.c. Each takes the index of a node, and does nothing unless the edit suits it. */

/* Drops runs of items, long ones first. */
void rt_pass_drop_items(rt_shrinker *self, size_t at, rt_grain grain);
/* Drops an item, and lowers the numbers that may be positions in the list, or its length. */
void rt_pass_drop_and_renumber(rt_shrinker *self, size_t at);
/* Drops an item, and adds its numbers to those of the others. */
void rt_pass_merge_items(rt_shrinker *self, size_t at);
/* Moves items to a later list of the same kind. */
void rt_pass_move_items(rt_shrinker *self, size_t at);
/* Puts items, or fields of the same kind, in order. */
void rt_pass_reorder(rt_shrinker *self, size_t at);

/* values.c */

/* Gives runs of values and dice their simplest value. */
void rt_pass_reset_values(rt_shrinker *self, rt_grain grain);
/* Takes another alternative of a generator, an earlier move, or another branch of a chance or a
 * pick. */
void rt_pass_choose_again(rt_shrinker *self, size_t at);

/* numbers.c */

/* Moves a number toward 0: alone, and with all that are equal to it. */
void rt_pass_lower(rt_shrinker *self, size_t at);
/* Moves a number toward 0, and a later one so as to keep their difference, or their sum. */
void rt_pass_lower_pairs(rt_shrinker *self, size_t at);
/* Looks for a simpler number past values that do not fail, as where a rule rounds or wraps. */
void rt_pass_scan(rt_shrinker *self, size_t at);

#endif

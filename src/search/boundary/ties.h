/* Ties: edits that make the numbers of a scenario equal or neighbours, or repeat an item. On wide
 * ranges no sample has them, and games are full of rules for them. */
#ifndef RT_SEARCH_BOUNDARY_TIES_H
#define RT_SEARCH_BOUNDARY_TIES_H

#include "search/input_tree.h"

typedef struct {
    enum {
        RT_TIE_TWO,   /* `changed` becomes `model` plus `offset` */
        RT_TIE_ALL,   /* every number that can becomes `model` */
        RT_TIE_ITEMS, /* the item `changed` becomes a copy of the item `model` */
        RT_TIE_ADDED, /* a copy of the item `model` is put after it */
    } kind;
    int offset;
    size_t model, changed;
} rt_tie;

enum { RT_MAX_TIES = 16 };

/* Chooses some of the tree's ties by `key`, and returns how many. No two are the same. */
size_t rt_ties_choose(const rt_input_tree *tree, uint64_t key, rt_tie ties[RT_MAX_TIES]);
/* Makes the edit in a copy of that tree. */
void rt_tie_apply(rt_tie tie, const rt_input_tree *tree, rt_input_tree *draft);

#endif

/* The tree of one scenario's dice, found by forcing. An open choice counts as a fair roll.
 *
 * Each run shows one path from the root to a leaf. Every draw on it that could have gone another
 * way is a fork, and each of a fork's other branches is one more run, with the draws before it
 * forced. Forks are taken in the order that they were found, so the order of leaves is fixed. */
#ifndef RT_SEARCH_ODDS_TREE_H
#define RT_SEARCH_ODDS_TREE_H

#include "core/dice.h"
#include "core/fraction.h"
#include "core/words.h"
#include "model/moves.h"

typedef struct rt_fork rt_fork;

/* A path: all that leads to a fork, and then one value of it. The root has no fork. */
typedef struct {
    const rt_fork *fork;
    int64_t value;
} rt_tree_path;

/* A place in the sequence of runs. A zeroed cursor stands before the first. */
typedef struct {
    bool past_root;
    const rt_fork *fork;
    int64_t branch;
} rt_tree_cursor;

/* Start with rt_tree_of(). */
typedef struct {
    rt_arena *arena;
    rt_str pins; /* the scenario's own forced draws, which are no forks */
    rt_dice pinned;
    const rt_value *inputs; /* its steps, whose choices are no forks either */
    rt_words ignored_draws; /* nor are draws with such labels */
    bool has_open_choices;
    rt_fork *first, *last;
    int64_t leaves; /* known so far */
} rt_tree;

/* It borrows the scenario's text. */
rt_tree rt_tree_of(rt_arena *arena, const rt_scenario *scenario);

/* The next path to run. False if there is none for now. */
bool rt_tree_next(const rt_tree *tree, rt_tree_cursor *cursor, rt_tree_path *path);

/* Writes the list of forced draws for a path. With `far`, each takes another value between the
 * same cuts, which must make no difference. */
void rt_tree_write_forced(const rt_tree *tree, rt_tree_path path, bool far, rt_buf *out);

/* Writes the preferred choices for a path. */
void rt_tree_write_preferred(rt_tree_path path, rt_buf *out);

typedef enum { RT_TREE_GROWN, RT_TREE_TOO_WIDE, RT_TREE_UNSTABLE } rt_tree_growth;

/* Adds the forks that a run of `path` showed, and extends the path to its leaf. */
rt_tree_growth rt_tree_grow(rt_tree *tree, rt_tree_path *path, rt_steps steps, rt_moves moves,
                            int64_t budget);

/* The chance of taking a path. */
rt_fraction rt_tree_weight(rt_arena *arena, rt_tree_path path);
/* How many leaves the tree would have if every path forked as this one does. It is too high where
 * most branches end the game early, and too low where this one did. */
double rt_tree_estimate(rt_tree_path path);

#endif

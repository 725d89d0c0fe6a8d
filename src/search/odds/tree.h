/* The tree of one scenario's dice, found by forcing. An open choice counts as a roll, which is
 * fair unless it has weights. One that a bot makes without a roll is a part of the rule.
 *
 * Each run shows one path from the root to a leaf. Every draw on it that could have gone another
 * way is a fork, and each of a fork's other branches is one more run, with the draws before it
 * forced. Forks are taken in the order that they were found, so the order of leaves is fixed.
 *
 * A pooled call is one fork, with a branch for each result. Its draws are forced to give that.
 *
 * A die that is rolled again on a 6 has a tree with no end. So where a step has forked many times
 * and very little chance is left, forks are followed only for a bounded number of rolls. */
#ifndef RT_SEARCH_ODDS_TREE_H
#define RT_SEARCH_ODDS_TREE_H

#include "core/dice.h"
#include "core/fraction.h"
#include "core/words.h"
#include "model/moves.h"
#include "search/odds/dice_pool.h"

enum {
    RT_LONG_CHOICE = 32, /* options, past which listing them is most of a step's work */
    RT_DEEP_STEP = 24,   /* forks: more than a tree within the budget has, unless it is a chain */
};

extern const char rt_other_rolls[]; /* what RT_TREE_UNSTABLE means */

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
    const rt_value *inputs;    /* its steps, whose choices are no forks either */
    rt_words ignored_draws;    /* nor are draws with such labels */
    int64_t most_remote_rolls; /* that its runs may make where very little chance is left */
    bool has_open_choices, has_pools;
    rt_fork *first, *last;
    int64_t leaves;                   /* known so far */
    int64_t deep_rolls, remote_rolls; /* that its runs will make, far into one step */
    rt_fraction unfollowed_in_pools;
    uint64_t salt; /* so that one result of a pool has other dice in another scenario */
} rt_tree;

/* It borrows the scenario's text. */
rt_tree rt_tree_of(rt_arena *arena, const rt_scenario *scenario);

/* A tree of the same scenario, with no fork yet. */
rt_tree rt_tree_bare(const rt_tree *tree);

/* The next path to run. False if there is none for now. */
bool rt_tree_next(const rt_tree *tree, rt_tree_cursor *cursor, rt_tree_path *path);

/* Writes the list of forced draws for a path. With `far`, each takes another value between the
 * same cuts, which must make no difference. */
void rt_tree_write_forced(const rt_tree *tree, rt_tree_path path, bool far, rt_buf *out);

/* Writes the preferred choices for a path. */
void rt_tree_write_preferred(rt_tree_path path, rt_buf *out);

/* Whether a choice on the path has so many options that its runs had better be brief. */
bool rt_tree_has_long_choice(rt_tree_path path);

/* Gives the choices of a brief run of the path all their options again. */
void rt_tree_restore_options(rt_arena *arena, rt_tree_path path, rt_steps steps, rt_moves moves);

typedef enum {
    RT_TREE_GROWN,
    RT_TREE_CUT, /* the path ends where the tree is followed no further, and is no leaf */
    RT_TREE_TOO_WIDE,
    RT_TREE_TOO_DEEP,
    RT_TREE_BOT_ROLLS, /* which cannot be forced */
    RT_TREE_UNSTABLE,
} rt_tree_growth;

/* Adds the forks that a run of `path` showed, and extends the path to its leaf. */
rt_tree_growth rt_tree_grow(rt_tree *tree, rt_tree_path *path, rt_steps steps, rt_moves moves,
                            int64_t budget);

/* The chance of taking a path. It may share its digits with a pool's result. */
rt_fraction rt_tree_weight(rt_arena *arena, rt_tree_path path);
/* How many ways of single dice it stands for. */
double rt_tree_ways(rt_tree_path path);
/* How many leaves the tree would have if every path forked as this one does, after its first
 * `depth` forks. It is too high where most branches end the game early, and too low where this did.
 */
double rt_tree_estimate(rt_tree_path path, uint32_t depth);

/* Turns the path into one that takes another branch, picked by `lots`, at its fork of this depth,
 * counted from 1. Returns how many branches that has, or 0 if there is none so deep. */
int64_t rt_tree_deviate(rt_tree_path *path, uint32_t depth, uint64_t lots);

#endif

/* A script laid out as a tree, in which each node knows what its corpus entry could have put there.
 * Shrinking and the boundary search edit its values within those ranges.
 *
 * The nodes stand in one array, each before its children, and know only their depth. So a subtree
 * is a range of the array, and every edit is a splice. There are two roots: `given`, and then the
 * list of steps. A step's moves and then its dice, if any have been attached, are its last
 * children. */
#ifndef RT_SEARCH_INPUT_TREE_H
#define RT_SEARCH_INPUT_TREE_H

#include "input/corpus.h"
#include "model/script.h"

typedef enum {
    RT_INPUT_FIXED, /* a value of any type, with no generator in it */
    RT_INPUT_BOOL,
    RT_INPUT_INT,
    RT_INPUT_FLOAT,
    RT_INPUT_MAP,
    RT_INPUT_LIST,
    RT_INPUT_MOVE,      /* a choice that the step leaves open, to be preferred as it was made */
    RT_INPUT_DIE,       /* a draw, to be forced to its value */
    RT_INPUT_SPLIT_DIE, /* a draw that has another value on each build, so that no one can be forced
                         */
} rt_input_kind;

/* What it points to lives in the arena that the tree was made with. */
typedef struct {
    rt_input_kind kind;
    uint32_t depth;
    rt_value value;              /* unused for a map or a list */
    rt_str key;                  /* in a map; or a move's name, or a die's label */
    const rt_template *declared; /* what the entry says of this place, or NULL */
    const rt_template *shape;    /* the same, with any choice made */
    uint32_t choice;             /* which, counted among rt_template_choices() */
    int64_t lo, hi;              /* of a whole number or a die, or of a list's length */

    uint32_t n, rolled_in; /* of a die: earlier rolls of its label, and the step that rolled it */
    uint32_t cut_count;
    bool has_idle; /* a move's first option is one that does nothing */
    const int64_t *cuts;
    const rt_value *options; /* of a move */
} rt_input_node;

/* A zeroed tree is empty. It owns its array. */
typedef struct {
    rt_scenario scenario;     /* all but its input */
    bool has_moves, has_dice; /* attached, in place of the scenario's own */
    rt_input_node *nodes;
    size_t count, room;
} rt_input_tree;

/* `entry` may be NULL: then all is fixed, except that steps may be dropped. */
rt_input_tree rt_input_tree_of(rt_arena *arena, const rt_scenario *scenario, const rt_entry *entry);
void rt_input_tree_copy(rt_input_tree *copy, const rt_input_tree *tree);
void rt_input_tree_free(rt_input_tree *tree);

static inline bool rt_input_is_die(const rt_input_node *node)
{
    return node->kind >= RT_INPUT_DIE;
}

static inline bool rt_input_is_attached(const rt_input_node *node)
{
    return node->kind >= RT_INPUT_MOVE;
}

/* The index after the subtree at `at`. */
size_t rt_input_tree_end(const rt_input_tree *tree, size_t at);
/* The index of the list of steps. */
size_t rt_input_tree_steps(const rt_input_tree *tree);
/* How many children a node has, less moves and dice; and where one of them starts. */
size_t rt_input_tree_length(const rt_input_tree *tree, size_t at);
size_t rt_input_tree_child(const rt_input_tree *tree, size_t at, size_t index);

/* Puts `count` nodes, which are not this tree's own, in place of those from `from` up to `to`. */
void rt_input_tree_splice(rt_input_tree *tree, size_t from, size_t to, const rt_input_node *nodes,
                          size_t count);
/* Drops the steps after the first `count`. */
void rt_input_tree_cut(rt_input_tree *tree, size_t count);
/* Makes it the tree of a scenario whose steps' inputs are some of its own, in order. Those keep
 * their ranges, and have no move or die attached. */
void rt_input_tree_narrow(rt_input_tree *tree, rt_arena *arena, const rt_scenario *scenario);
/* Gives a node a value that its entry could have made. A step keeps its moves and dice. */
void rt_input_tree_set(rt_input_tree *tree, rt_arena *arena, size_t at, const rt_value *value);
void rt_input_set_real(rt_input_node *node, double real);

/* The value of a subtree, in the arena. */
const rt_value *rt_input_tree_value(const rt_input_tree *tree, rt_arena *arena, size_t at);
/* The scenario as edited, in the arena. False if its entry could not have made it. */
bool rt_input_tree_write(const rt_input_tree *tree, rt_arena *arena, rt_scenario *scenario);

#endif

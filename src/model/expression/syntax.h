/* An expression as a tree. */
#ifndef RT_MODEL_EXPRESSION_SYNTAX_H
#define RT_MODEL_EXPRESSION_SYNTAX_H

#include "core/array.h"
#include "model/expression/expression.h"

typedef struct rt_expr_node rt_expr_node;

typedef struct {
    /* As written: .a [0] [] .* [turn] */
    enum { RT_PART_KEY, RT_PART_INDEX, RT_PART_ITEMS, RT_PART_MEMBERS, RT_PART_COMPUTED } kind;
    const rt_expr_node *computed; /* the index or key, which is an operand of the path too */
    rt_str key;
    int64_t index; /* from the end, if it is negative */
    /* For items and members: the same for every spelling of one list, also under `before`. */
    rt_str list;
    rt_str written; /* the path, up to and with this part */
} rt_expr_part;

typedef struct {
    rt_expr_source source;
    RT_ARRAY(rt_expr_part) parts;
    bool is_prior;       /* its source is `before`, but `given` in step 0 */
    bool may_be_options; /* it starts with `options.`, which is the step's unless the outcome's */
} rt_expr_path;

/* A list to go through: a path, up to one of its parts. */
typedef struct {
    const rt_expr_path *path;
    size_t part;
    bool is_innermost; /* of some path: then a quantifier binds it even if it is bound already */
    bool is_unread;    /* by the test in hand, so one of its items is as good as all */
} rt_expr_list;

/* Each comes after the lists that it lies in. */
typedef RT_ARRAY(rt_expr_list) rt_expr_lists;

typedef enum {
    RT_OP_CONSTANT,
    RT_OP_PATH,
    RT_OP_STEP,
    RT_OP_LIST,
    RT_OP_OR,
    RT_OP_AND,
    RT_OP_NOT,
    RT_OP_SOME,
    RT_OP_EQUAL,
    RT_OP_UNEQUAL,
    RT_OP_BELOW,
    RT_OP_AT_MOST,
    RT_OP_ABOVE,
    RT_OP_AT_LEAST,
    RT_OP_IN,
    RT_OP_LIKE,
    RT_OP_IS_ABSENT,
    RT_OP_IS_EMPTY,
    RT_OP_ADD,
    RT_OP_SUBTRACT,
    RT_OP_MULTIPLY,
    RT_OP_DIVIDE,
    RT_OP_FLOOR,
    RT_OP_CEIL,
    RT_OP_ABS,
    RT_OP_LENGTH,
    RT_OP_TOTAL,
    RT_OP_MIN,
    RT_OP_MAX,
    RT_OP_SUM,
} rt_expr_op;

struct rt_expr_node {
    rt_expr_op op;
    rt_str written;
    const rt_value *constant;
    rt_expr_path path;
    RT_ARRAY(const rt_expr_node *) operands;
    rt_expr_lists lists;  /* that it binds, if it is a quantifier */
    rt_expr_lists inputs; /* whose items, if they are bound outside it, decide its value */
};

struct rt_expr {
    rt_str text;
    const rt_expr_node *root;
    rt_expr_lists free_lists;
    RT_ARRAY(const rt_expr_path *) paths; /* all of them */
    RT_ARRAY(const rt_expr_node *) totals;
    bool reads_before, reads_step;
};

static inline bool rt_expr_part_is_list(const rt_expr_part *part)
{
    return part->kind == RT_PART_ITEMS || part->kind == RT_PART_MEMBERS;
}

static inline const rt_expr_part *rt_expr_list_part(const rt_expr_list *list)
{
    return &list->path->parts.at[list->part];
}

/* `some`, `sum`, and `min` or `max` of one operand. */
static inline bool rt_expr_is_quantifier(const rt_expr_node *node)
{
    return node->op == RT_OP_SOME || (node->op >= RT_OP_MIN && node->operands.count == 1);
}

/* Adds a list unless it is there. The outcome's items stand in for those of `before`. */
void rt_expr_lists_add(rt_arena *arena, rt_expr_lists *lists, rt_expr_list list);

/* Adds those that the node leaves for a quantifier around it to bind. */
void rt_expr_lists_gather(rt_arena *arena, rt_expr_lists *lists, const rt_expr_node *node);

/* Sets its `lists` and `inputs`, from those of its operands. */
void rt_expr_find_lists(rt_arena *arena, rt_expr_node *node);

/* NULL if that list is not among them. */
rt_expr_list *rt_expr_lists_find(rt_expr_lists lists, const rt_expr_list *list);

/* "a number", "text" and so on. */
const char *rt_expr_type_name(rt_type type);

/* NULL, or what can be seen to be wrong with the types of a node's operands, and which one. */
const char *rt_expr_check_types(rt_arena *arena, const rt_expr_node *node,
                                const rt_expr_node **culprit);

/* RT_INT for any number, and RT_NULL if it depends on the game. */
rt_type rt_expr_type_of(const rt_expr_node *node);

#endif

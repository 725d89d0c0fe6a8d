/* Expressions: the one small language of conditions, declarations, properties, odds and measures.
 * docs/expressions.md describes it.
 *
 * An expression is read once, and then evaluated at a step of a game. Evaluating is pure and
 * bounded. Results and messages live in the arena that a call is given. */
#ifndef RT_MODEL_EXPRESSION_EXPRESSION_H
#define RT_MODEL_EXPRESSION_EXPRESSION_H

#include "core/error.h"
#include "core/fraction.h"
#include "core/table.h"
#include "core/words.h"

typedef struct rt_expr rt_expr;

typedef struct {
    const char *message;
    size_t offset; /* in bytes */
} rt_expr_mistake;

typedef enum { RT_ANY_VALUE, RT_A_TEST } rt_expr_use;

/* NULL if the text is no expression, or can be seen to be of the wrong type for its use. The
 * expression lives in the arena, with a copy of the text. */
RT_MUST_USE const rt_expr *rt_expr_parse(rt_arena *arena, rt_str text, rt_expr_use use,
                                         rt_expr_mistake *mistake);

/* As it was written. */
const char *rt_expr_text(const rt_expr *expr);

typedef enum { RT_IN_OUTCOME, RT_IN_BEFORE, RT_IN_GIVEN, RT_IN_INPUT } rt_expr_source;
enum { RT_EXPR_SOURCES = 4 };

bool rt_expr_reads(const rt_expr *expr, rt_expr_source source);
bool rt_expr_reads_step(const rt_expr *expr);
bool rt_expr_reads_options(const rt_expr *expr);
bool rt_expr_has_totals(const rt_expr *expr);

/* Writes a line for each field that it reads from this source, up to the field's first list. It
 * cannot tell apart two maps that give the same text. Each line starts with its newline. */
void rt_expr_write_reads(rt_buf *out, const rt_expr *expr, rt_expr_source source,
                         const rt_value *map);

/* The same for the options of a step. */
void rt_expr_write_options(rt_buf *out, const rt_expr *expr, const rt_value *options);

/* The lists that it names with `[]` outside `some` and the functions, as written: "p1.team[]". */
rt_words rt_expr_free_lists(rt_arena *arena, const rt_expr *expr);

typedef struct rt_expr_history rt_expr_history;

/* What an expression sees of one step. */
typedef struct {
    /* Maps. Where one is NULL, as `before` is in step 0, what reads it is passed over. */
    const rt_value *sources[RT_EXPR_SOURCES];
    int64_t step;
    const rt_value *options;  /* from the name of each choice to its list, or NULL */
    rt_expr_history *history; /* it may be NULL in step 0, or if there is no `total` */
} rt_scope;

/* The steps of a game, for `total`. Each is added up once, however many steps are judged. */
struct rt_expr_history {
    int64_t first_step;
    const rt_value *carried; /* the totals of the steps before it, or NULL if there are none */
    /* Counts from the first step. NULL if only that one is judged. */
    rt_scope (*scope_at)(const void *game, size_t step);
    const void *game;
    rt_table sums; /* start with its arena, which must last as long as the history */
};

/* Puts the value that each `total` has at this step into a map, which a history that starts at the
 * next step can carry. The map may be written as JSON, and equal totals give equal text. */
void rt_expr_carry_totals(const rt_expr *expr, const rt_scope *scope, rt_arena *arena,
                          rt_value *totals);

typedef enum {
    RT_EXPR_ERROR,       /* such as a missing field; there is a message */
    RT_EXPR_PASSED_OVER, /* there was nothing to judge: no `before`, no item, or a false `when` */
    RT_EXPR_DONE,
} rt_expr_status;

typedef struct rt_expr_result {
    rt_expr_status status;
    const rt_value *value;    /* it may point into the scope */
    const rt_fraction *exact; /* NULL, or the computed number that `value` is only nearest to */
    const char *message;
    const struct rt_expr_result *items; /* of a list in brackets, since they may be exact */
} rt_expr_result;

/* As JSON, but with a fraction for each number that JSON would round. Two values are equal if and
 * only if these texts are. */
rt_str rt_expr_exact_text(rt_arena *arena, rt_expr_result result);

/* A test with free lists is true if it holds for every item. Over an empty list it is decided by
 * its other parts, and has no value if there are none. */
rt_expr_result rt_expr_evaluate(const rt_expr *expr, const rt_scope *scope, rt_arena *arena);

/* Whether `holds` is true for every item for which `when` is. `when` may be NULL. The value is a
 * boolean. Where an item or `before` is missing, it has one only if that would make no difference.
 */
rt_expr_result rt_expr_judge(const rt_expr *when, const rt_expr *holds, const rt_scope *scope,
                             rt_arena *arena);

/* What judging one step leaves for the next. A zeroed one is empty. */
typedef struct {
    rt_table loops;
    size_t bytes;
} rt_expr_memory;

/* The same for step after step, which is quicker where outcomes share their items. The expressions
 * and the arena must be the same each time, and that and the values must outlast the memory. */
rt_expr_result rt_expr_judge_next(const rt_expr *when, const rt_expr *holds, const rt_scope *scope,
                                  rt_expr_memory *memory, rt_arena *arena);

/* Where that is false, the values that made it so: "team[2].hp = 31, team[2].maxhp = 30". */
const char *rt_expr_explain(const rt_expr *when, const rt_expr *holds, const rt_scope *scope,
                            rt_arena *arena);

/* Judges a condition on a changed field, such as `p1.team[2].hp`: a free list on that path means
 * that item. A test on any other free list, or on `before` in step 0, is passed over, and the other
 * side of an `or` may still hold. The value is a boolean. */
rt_expr_result rt_expr_judge_change(const rt_expr *condition, const rt_scope *scope, rt_str path,
                                    rt_arena *arena);

/* Whether any of its free lists is on that path. */
bool rt_expr_is_bound_by(const rt_expr *condition, rt_str path);

static inline bool rt_expr_is_true(rt_expr_result result)
{
    return result.status == RT_EXPR_DONE && result.value->type == RT_BOOL && result.value->flag;
}

/* Appends a key to a path, as an expression must spell it. An empty path is the outcome. */
void rt_expr_write_key(rt_buf *path, rt_str key);

#endif

/* Arithmetic is exact. Small whole numbers are worked as they are, and all else as fractions.
 *
 * What is passed over spreads as an error does, but for two places: the other side of an `and` or
 * an `or` may still decide it, and a quantifier goes on with its next item. */
#include "model/expression/evaluate.h"

#include "core/limits.h"
#include "core/lookup.h"

#include <float.h>
#include <math.h>

enum { BRIEF_BYTES = 60 };

enum { SHORT_LIST = 16 }; /* that is searched faster than it is indexed */

rt_expr_result rt_expr_boolean(bool flag)
{
    static const rt_value booleans[2] = {{.type = RT_BOOL}, {.type = RT_BOOL, .flag = true}};
    return rt_expr_done(&booleans[flag]);
}

rt_expr_result rt_expr_too_many_items(rt_evaluation *self)
{
    return rt_expr_error(self, "it goes through more than the limit of %d items in one step",
                         RT_MAX_EXPRESSION_ITEMS);
}

static rt_expr_result item_of(rt_expr_result list, size_t index)
{
    return list.items ? list.items[index] : rt_expr_done(list.value->items[index]);
}

/* 1/2 may be computed in one game, and be the field 0.5 in another. */
rt_str rt_expr_exact_text(rt_arena *arena, rt_expr_result result)
{
    if (result.items) {
        rt_words items = {0};
        for (size_t i = 0; i < result.value->count; i++)
            rt_words_add(arena, &items, rt_expr_exact_text(arena, result.items[i]).at);
        return rt_str_of(rt_format(arena, "[%s]", rt_words_join(arena, items, ",")));
    }
    const rt_fraction written =
        result.exact ? rt_fraction_of_number(arena, result.value) : (rt_fraction){0};
    return result.exact && !rt_fraction_equal(&written, result.exact)
               ? rt_str_of(rt_fraction_text(arena, result.exact))
               : rt_value_json(arena, result.value);
}

const char *rt_expr_brief(rt_arena *arena, rt_expr_result result)
{
    rt_str text = result.exact ? rt_str_of(rt_fraction_text(arena, result.exact))
                               : rt_expr_exact_text(arena, result);
    if (text.len <= BRIEF_BYTES)
        return text.at;
    text.len = rt_utf8_valid_length((rt_str){text.at, BRIEF_BYTES});
    return rt_format(arena, "%.*s...", RT_FMT(text));
}

static const char *name_of(rt_evaluation *self, const rt_expr_node *node)
{
    return node->op == RT_OP_PATH ? rt_expr_spell(self, &node->path, node->path.parts.count)
                                  : rt_format(self->arena, "`%.*s`", RT_FMT(node->written));
}

rt_expr_result rt_expr_wrong_type(rt_evaluation *self, const rt_expr_node *node,
                                  rt_expr_result found, const char *wanted)
{
    return rt_expr_error(self, "%s is %s, where %s is needed", name_of(self, node),
                         rt_expr_brief(self->arena, found), wanted);
}

rt_expr_result rt_expr_truth_of(rt_evaluation *self, const rt_expr_node *node)
{
    rt_expr_result found = rt_expr_value_of(self, node);
    bool is_logic = node->op >= RT_OP_OR && node->op <= RT_OP_NOT;
    /* As in `max(foes[].hp) >= foes[].hp`, a test of no item may not even have its other side. */
    if (found.status == RT_EXPR_ERROR && !is_logic && rt_expr_reads_nothing(self, node))
        return (rt_expr_result){.status = RT_EXPR_PASSED_OVER};
    self->has_judged |= found.status == RT_EXPR_DONE;
    return found.status != RT_EXPR_DONE || found.value->type == RT_BOOL
               ? found
               : rt_expr_wrong_type(self, node, found, "true or false");
}

static rt_expr_result number_of(rt_evaluation *self, const rt_expr_node *node)
{
    rt_expr_result found = rt_expr_value_of(self, node);
    return found.status != RT_EXPR_DONE || rt_value_is_number(found.value)
               ? found
               : rt_expr_wrong_type(self, node, found, "a number");
}

static rt_expr_result whole(rt_evaluation *self, int64_t integer)
{
    return rt_expr_done(rt_value_int(self->arena, integer));
}

static rt_fraction fraction_of(rt_evaluation *self, rt_expr_result number)
{
    return number.exact ? *number.exact : rt_fraction_of_number(self->arena, number.value);
}

rt_expr_result rt_expr_of_fraction(rt_evaluation *self, rt_fraction fraction)
{
    int64_t integer;
    if (rt_fraction_to_int(&fraction, &integer))
        return whole(self, integer);
    rt_fraction *exact = RT_NEW(self->arena, rt_fraction, 1);
    *exact = fraction;
    double nearest = fmax(fmin(rt_fraction_real(exact), DBL_MAX), -DBL_MAX);
    return (rt_expr_result){RT_EXPR_DONE, rt_value_number(self->arena, nearest), .exact = exact};
}

/* Whether no sum or product of two such numbers can overflow. */
static bool is_small(rt_expr_result number)
{
    const rt_value *value = number.value;
    return !number.exact && value->type == RT_INT && value->integer >= INT32_MIN &&
           value->integer <= INT32_MAX;
}

rt_expr_result rt_expr_combine(rt_evaluation *self, rt_expr_result a, char sign, rt_expr_result b)
{
    if (is_small(a) && is_small(b) && sign != '/') {
        int64_t x = a.value->integer, y = b.value->integer;
        return whole(self, sign == '+' ? x + y : sign == '-' ? x - y : x * y);
    }
    rt_fraction x = fraction_of(self, a), y = fraction_of(self, b);
    return rt_expr_of_fraction(self, rt_fraction_combine(self->arena, &x, sign, &y));
}

static int order_of(rt_evaluation *self, rt_expr_result a, rt_expr_result b)
{
    if (!a.exact && !b.exact)
        return rt_value_compare_numbers(a.value, b.value);
    rt_fraction x = fraction_of(self, a), y = fraction_of(self, b);
    return rt_fraction_compare(&x, &y);
}

static bool are_equal(rt_evaluation *self, rt_expr_result a, rt_expr_result b)
{
    if (a.items || b.items)
        return rt_str_equal(rt_expr_exact_text(self->arena, a), rt_expr_exact_text(self->arena, b));
    return rt_value_is_number(a.value) && rt_value_is_number(b.value)
               ? order_of(self, a, b) == 0
               : rt_value_equal(a.value, b.value);
}

/* Null may stand where any value does. */
static bool are_comparable(const rt_value *a, const rt_value *b)
{
    return a->type == b->type || a->type == RT_NULL || b->type == RT_NULL ||
           (rt_value_is_number(a) && rt_value_is_number(b));
}

/* The place where something is kept for the rest of this evaluation. It may move at the next call.
 */
static void **known_of(rt_evaluation *self, const void *address)
{
    self->known.arena = self->arena;
    return &rt_table_put(&self->known, (rt_str){(const char *)&address, sizeof address})->value;
}

static bool has_item(rt_evaluation *self, rt_expr_result list, rt_expr_result item)
{
    if (!self->bindings || list.value->count <= SHORT_LIST) {
        for (size_t i = 0; i < list.value->count; i++)
            if (are_equal(self, item, item_of(list, i)))
                return true;
        return false;
    }
    rt_table *index = *known_of(self, list.value);
    if (!index) {
        *known_of(self, list.value) = index = RT_NEW(self->arena, rt_table, 1);
        index->arena = self->arena;
        for (size_t i = 0; i < list.value->count; i++)
            rt_table_put(index, rt_expr_exact_text(self->arena, item_of(list, i)))->value = index;
    }
    return rt_table_get(index, rt_expr_exact_text(self->arena, item));
}

static rt_expr_result test_membership(rt_evaluation *self, const rt_expr_node *node,
                                      rt_expr_result item, rt_expr_result list)
{
    if (list.value->type != RT_LIST)
        return rt_expr_wrong_type(self, node->operands.at[1], list, "a list");
    if (has_item(self, list, item))
        return rt_expr_boolean(true);
    bool is_comparable = list.value->count == 0;
    for (size_t i = 0; i < list.value->count && !is_comparable; i++)
        is_comparable = are_comparable(item.value, list.value->items[i]);
    return is_comparable ? rt_expr_boolean(false)
                         : rt_expr_wrong_type(self, node->operands.at[0], item,
                                              rt_expr_type_name(list.value->items[0]->type));
}

static rt_expr_result test_equality(rt_evaluation *self, const rt_expr_node *node, rt_expr_result a,
                                    rt_expr_result b)
{
    if (are_comparable(a.value, b.value))
        return rt_expr_boolean(are_equal(self, a, b) == (node->op == RT_OP_EQUAL));
    return node->operands.at[0]->op == RT_OP_CONSTANT
               ? rt_expr_wrong_type(self, node->operands.at[1], b, rt_expr_type_name(a.value->type))
               : rt_expr_wrong_type(self, node->operands.at[0], a,
                                    rt_expr_type_name(b.value->type));
}

static rt_expr_result test_glob(rt_evaluation *self, const rt_expr_node *node,
                                const rt_expr_result sides[2])
{
    for (size_t i = 0; i < 2; i++)
        if (sides[i].value->type != RT_TEXT)
            return rt_expr_wrong_type(self, node->operands.at[i], sides[i], "text");
    return rt_expr_boolean(
        rt_glob_match(rt_value_str(sides[1].value), rt_value_str(sides[0].value)));
}

static rt_expr_result apply_binary(rt_evaluation *self, const rt_expr_node *node)
{
    rt_expr_op op = node->op;
    bool takes_any = op == RT_OP_EQUAL || op == RT_OP_UNEQUAL || op == RT_OP_IN || op == RT_OP_LIKE;
    rt_expr_result sides[2];
    for (size_t i = 0; i < 2; i++)
        if ((sides[i] = (takes_any ? rt_expr_value_of : number_of)(self, node->operands.at[i]))
                .status != RT_EXPR_DONE)
            return sides[i];
    if (op == RT_OP_LIKE)
        return test_glob(self, node, sides);
    if (takes_any)
        return (op == RT_OP_IN ? test_membership : test_equality)(self, node, sides[0], sides[1]);
    if (op == RT_OP_DIVIDE && !sides[1].exact && rt_value_real(sides[1].value) == 0)
        return rt_expr_error(self, "%s is 0, and is divided by",
                             name_of(self, node->operands.at[1]));
    if (op >= RT_OP_ADD)
        return rt_expr_combine(self, sides[0], "+-*/"[op - RT_OP_ADD], sides[1]);
    int order = order_of(self, sides[0], sides[1]);
    return rt_expr_boolean(order == 0 ? op == RT_OP_AT_MOST || op == RT_OP_AT_LEAST
                                      : (order < 0) == (op <= RT_OP_AT_MOST));
}

static rt_expr_result apply_logic(rt_evaluation *self, const rt_expr_node *node)
{
    rt_expr_result first = rt_expr_truth_of(self, node->operands.at[0]);
    if (node->op == RT_OP_NOT)
        return first.status == RT_EXPR_DONE ? rt_expr_boolean(!first.value->flag) : first;
    bool decisive = node->op == RT_OP_OR;
    if (first.status == RT_EXPR_ERROR ||
        (first.status == RT_EXPR_DONE && first.value->flag == decisive))
        return first;
    /* A side that is passed over may be the guard of the other, whose error then does not count. */
    rt_expr_result second = rt_expr_truth_of(self, node->operands.at[1]);
    return first.status == RT_EXPR_DONE ||
                   (second.status == RT_EXPR_DONE && second.value->flag == decisive)
               ? second
               : first;
}

static rt_expr_result apply_to_number(rt_evaluation *self, const rt_expr_node *node)
{
    rt_expr_result number = number_of(self, node->operands.at[0]);
    if (number.status != RT_EXPR_DONE)
        return number;
    rt_fraction fraction = fraction_of(self, number);
    if (node->op == RT_OP_ABS)
        fraction.is_negative = false;
    else
        fraction = rt_fraction_round(self->arena, &fraction, node->op == RT_OP_CEIL);
    return rt_expr_of_fraction(self, fraction);
}

static rt_expr_result apply_to_size(rt_evaluation *self, const rt_expr_node *node)
{
    rt_expr_result found = rt_expr_value_of(self, node->operands.at[0]);
    if (found.status != RT_EXPR_DONE)
        return found;
    if (found.value->type < RT_TEXT)
        return rt_expr_wrong_type(self, node->operands.at[0], found, "a list, a map or text");
    int64_t size = found.value->count;
    for (size_t i = 0; found.value->type == RT_TEXT && i < found.value->count; i++)
        size -= rt_utf8_is_tail(found.value->text[i]);
    return node->op == RT_OP_LENGTH ? whole(self, size) : rt_expr_boolean(size == 0);
}

/* A quantifier at work, or a `min` or `max` of several operands. */
typedef struct {
    rt_evaluation *evaluation;
    const rt_expr_node *node;
    rt_expr_result so_far; /* passed over, until there is an item */
    bool has_passed_over;
    const rt_binding *outer; /* the bindings around it */
} folding;

static bool is_plain_integer(const rt_expr_result *number)
{
    return number->status == RT_EXPR_DONE && !number->exact && number->value->type == RT_INT;
}

static void fold_number(folding *fold, const rt_expr_node *source, rt_expr_result item)
{
    rt_evaluation *self = fold->evaluation;
    rt_expr_op op = fold->node->op;
    if (op == RT_OP_SUM && item.value->type == RT_BOOL)
        item = whole(self, item.value->flag);
    bool is_first = fold->so_far.status == RT_EXPR_PASSED_OVER;
    if (!rt_value_is_number(item.value))
        fold->so_far = rt_expr_wrong_type(self, source, item, "a number");
    else if (op == RT_OP_SUM && !is_first)
        fold->so_far = rt_expr_combine(self, fold->so_far, '+', item);
    else if (is_first || (order_of(self, item, fold->so_far) < 0) == (op == RT_OP_MIN))
        fold->so_far = item;
}

static rt_expr_result evaluate_operand(folding *fold, const rt_expr_node *operand)
{
    return (fold->node->op == RT_OP_SOME ? rt_expr_truth_of : rt_expr_value_of)(fold->evaluation,
                                                                                operand);
}

/* A whole list stands for its items, so `sum(groups)` is `sum(groups[])`. */
static bool fold_operand(folding *fold, const rt_expr_node *operand, rt_expr_result item)
{
    if (item.status == RT_EXPR_PASSED_OVER)
        fold->has_passed_over = true;
    else if (item.status == RT_EXPR_ERROR || fold->node->op == RT_OP_SOME)
        fold->so_far = item;
    else if (item.value->type != RT_LIST && rt_expr_is_quantifier(fold->node) &&
             fold->node->lists.count == 0)
        fold->so_far = rt_expr_wrong_type(fold->evaluation, operand, item, "a list");
    else if (item.value->type != RT_LIST)
        fold_number(fold, operand, item);
    else
        for (size_t i = 0; i < item.value->count && fold->so_far.status != RT_EXPR_ERROR; i++)
            fold_number(fold, operand, item_of(item, i));
    return fold->so_far.status != RT_EXPR_ERROR && !rt_expr_is_true(fold->so_far);
}

/* One empty list leaves nothing to add up, which is a result with no value. `some` may still hold
 * for an item of another. */
static rt_expr_result evaluate_item(void *context)
{
    folding *fold = context;
    const rt_expr_node *operand = fold->node->operands.at[0];
    bool has_empty = false, has_item = false;
    for (const rt_binding *item = fold->evaluation->bindings; item != fold->outer;
         item = item->outer)
        *(item->is_empty ? &has_empty : &has_item) = true;
    if (!has_empty)
        return evaluate_operand(fold, operand);
    bool holds = fold->node->op == RT_OP_SOME && has_item &&
                 rt_expr_is_true(evaluate_operand(fold, operand));
    return holds ? rt_expr_boolean(true) : rt_expr_done(NULL);
}

/* Nearly every item is an integer among others, and those take a shorter way to the same result. */
static bool fold_item(void *context, const rt_expr_result *item)
{
    folding *fold = context;
    rt_expr_result *so_far = &fold->so_far;
    if (item->status == RT_EXPR_DONE && !item->value)
        return true;
    if (!is_plain_integer(so_far) || !is_plain_integer(item))
        return fold_operand(fold, fold->node->operands.at[0], *item);
    int64_t next = item->value->integer, last = so_far->value->integer;
    if (fold->node->op != RT_OP_SUM)
        so_far->value =
            (next < last) == (fold->node->op == RT_OP_MIN) ? item->value : so_far->value;
    else if (is_small(*so_far) && is_small(*item))
        so_far->value = rt_value_int(fold->evaluation->arena, last + next);
    else
        *so_far = rt_expr_combine(fold->evaluation, *so_far, '+', *item);
    return true;
}

static rt_expr_result apply_fold(rt_evaluation *self, const rt_expr_node *node)
{
    if (self->bindings && rt_expr_is_of_no_item(self, node->inputs))
        return (rt_expr_result){.status = RT_EXPR_PASSED_OVER};
    folding fold = {self, node, {.status = RT_EXPR_PASSED_OVER}, false, self->bindings};
    const rt_item_task task = {node->operands.at[0], NULL, evaluate_item, fold_item, &fold};
    if (!rt_expr_is_quantifier(node)) {
        for (size_t i = 0; i < node->operands.count; i++) {
            const rt_expr_node *operand = node->operands.at[i];
            if (!fold_operand(&fold, operand, evaluate_operand(&fold, operand)))
                break;
            if (fold.has_passed_over)
                return (rt_expr_result){.status = RT_EXPR_PASSED_OVER};
        }
    } else if (!rt_expr_each_item(self, node->lists, &task)) {
        return rt_expr_too_many_items(self);
    }
    if (fold.so_far.status != RT_EXPR_PASSED_OVER || fold.has_passed_over)
        return fold.so_far;
    if (node->op == RT_OP_MIN || node->op == RT_OP_MAX)
        return rt_expr_error(self, "`%.*s` has no items; guard it with `is not empty`",
                             RT_FMT(node->written));
    return node->op == RT_OP_SUM ? whole(self, 0) : rt_expr_boolean(false);
}

static rt_expr_result make_list(rt_evaluation *self, const rt_expr_node *node)
{
    rt_value *list = rt_value_new(self->arena, RT_LIST);
    rt_expr_result *items = RT_NEW(self->arena, rt_expr_result, node->operands.count);
    bool is_rounded = false;
    for (size_t i = 0; i < node->operands.count; i++) {
        items[i] = rt_expr_value_of(self, node->operands.at[i]);
        if (items[i].status != RT_EXPR_DONE)
            return items[i];
        rt_list_add(self->arena, list, items[i].value);
        is_rounded |= items[i].exact || items[i].items;
    }
    return (rt_expr_result){RT_EXPR_DONE, list, .items = is_rounded ? items : NULL};
}

static rt_expr_result work_out(rt_evaluation *self, const rt_expr_node *node)
{
    switch (node->op) {
    case RT_OP_CONSTANT:
        return rt_expr_done(node->constant);
    case RT_OP_PATH:
        return rt_expr_follow(self, &node->path, false);
    case RT_OP_STEP:
        return whole(self, self->scope->step);
    case RT_OP_LIST:
        return make_list(self, node);
    case RT_OP_OR:
    case RT_OP_AND:
    case RT_OP_NOT:
        return apply_logic(self, node);
    case RT_OP_IS_ABSENT: {
        rt_expr_result found = rt_expr_follow(self, &node->operands.at[0]->path, true);
        return found.status == RT_EXPR_DONE ? rt_expr_boolean(!found.value) : found;
    }
    case RT_OP_IS_EMPTY:
    case RT_OP_LENGTH:
        return apply_to_size(self, node);
    case RT_OP_FLOOR:
    case RT_OP_CEIL:
    case RT_OP_ABS:
        return apply_to_number(self, node);
    case RT_OP_TOTAL:
        return rt_expr_total(self, node);
    case RT_OP_SOME:
    case RT_OP_MIN:
    case RT_OP_MAX:
    case RT_OP_SUM:
        return apply_fold(self, node);
    default:
        return apply_binary(self, node);
    }
}

typedef struct {
    int64_t newest_item; /* that it was worked out for */
    rt_expr_result result;
} known_value;

rt_expr_result rt_expr_value_of(rt_evaluation *self, const rt_expr_node *node)
{
    if (!self->bindings || node->operands.count == 0)
        return work_out(self, node);
    int64_t newest = rt_expr_newest_item(self, node->inputs);
    if (newest == self->bindings->serial)
        return work_out(self, node);
    known_value *known = *known_of(self, node);
    if (known && known->newest_item == newest)
        return known->result;
    if (!known)
        *known_of(self, node) = known = RT_NEW(self->arena, known_value, 1);
    *known = (known_value){newest, work_out(self, node)};
    return known->result;
}

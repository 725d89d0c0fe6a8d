/* What can be told from an expression's tree alone: its lists, its fields and its types. */
#include "model/expression/syntax.h"

#include "core/json.h"

const char *rt_expr_text(const rt_expr *expr)
{
    return expr->text.at;
}

bool rt_expr_reads_step(const rt_expr *expr)
{
    return expr->reads_step;
}

bool rt_expr_has_totals(const rt_expr *expr)
{
    return expr->totals.count > 0;
}

bool rt_expr_reads(const rt_expr *expr, rt_expr_source source)
{
    for (size_t i = 0; i < expr->paths.count; i++)
        if (expr->paths.at[i]->source == source && !expr->paths.at[i]->is_prior)
            return true;
    return false;
}

bool rt_expr_reads_options(const rt_expr *expr)
{
    for (size_t i = 0; i < expr->paths.count; i++)
        if (expr->paths.at[i]->may_be_options)
            return true;
    return false;
}

/* Key by key, since the text of a path does not tell `a.b` from `"a.b"`. `value` is what the parts
 * before `at` lead to. */
static void write_read(rt_buf *out, const rt_expr_path *path, size_t at, const rt_value *value)
{
    rt_buf_putc(out, '\n');
    for (; at < path->parts.count && path->parts.at[at].kind == RT_PART_KEY &&
           rt_value_is(value, RT_MAP);
         at++) {
        value = rt_map_get(value, path->parts.at[at].key);
        rt_buf_putc(out, '.'); /* tells how far the path went */
    }
    if (value)
        rt_json_write(out, value);
}

void rt_expr_write_reads(rt_buf *out, const rt_expr *expr, rt_expr_source source,
                         const rt_value *map)
{
    for (size_t i = 0; i < expr->paths.count; i++)
        if (expr->paths.at[i]->source == source)
            write_read(out, expr->paths.at[i], 0, map);
}

void rt_expr_write_options(rt_buf *out, const rt_expr *expr, const rt_value *options)
{
    for (size_t i = 0; i < expr->paths.count; i++)
        if (expr->paths.at[i]->may_be_options)
            write_read(out, expr->paths.at[i], 1, options);
}

rt_words rt_expr_free_lists(rt_arena *arena, const rt_expr *expr)
{
    rt_words lists = {0};
    RT_FOR_EACH (rt_expr_list, list, expr->free_lists)
        rt_words_add_once(arena, &lists, rt_expr_list_part(list)->written);
    return lists;
}

rt_expr_list *rt_expr_lists_find(rt_expr_lists lists, const rt_expr_list *list)
{
    for (size_t i = 0; i < lists.count; i++)
        if (rt_str_equal(rt_expr_list_part(&lists.at[i])->list, rt_expr_list_part(list)->list))
            return &lists.at[i];
    return NULL;
}

void rt_expr_lists_add(rt_arena *arena, rt_expr_lists *lists, rt_expr_list list)
{
    rt_expr_list *known = rt_expr_lists_find(*lists, &list);
    if (!known)
        *(known = RT_PUSH(arena, lists->at, lists->count)) = list;
    known->is_innermost |= list.is_innermost;
    known->path = known->path->source == RT_IN_BEFORE ? list.path : known->path;
}

/* A list in an index is an outer one to the lists that follow that index. */
static void gather(rt_arena *arena, rt_expr_lists *lists, const rt_expr_node *node, bool is_outer)
{
    size_t innermost = 0;
    for (size_t i = 0; i < node->path.parts.count; i++)
        innermost = rt_expr_part_is_list(&node->path.parts.at[i]) ? i : innermost;
    for (size_t i = 0; i < node->path.parts.count; i++) {
        const rt_expr_part *part = &node->path.parts.at[i];
        if (part->computed)
            gather(arena, lists, part->computed, is_outer || i < innermost);
        else if (rt_expr_part_is_list(part))
            rt_expr_lists_add(
                arena, lists,
                (rt_expr_list){&node->path, i, .is_innermost = i == innermost && !is_outer});
    }
    if (node->op == RT_OP_PATH || rt_expr_is_quantifier(node))
        return;
    for (size_t i = 0; i < node->operands.count; i++)
        gather(arena, lists, node->operands.at[i], is_outer);
}

void rt_expr_lists_gather(rt_arena *arena, rt_expr_lists *lists, const rt_expr_node *node)
{
    gather(arena, lists, node, false);
}

void rt_expr_find_lists(rt_arena *arena, rt_expr_node *node)
{
    if (node->op == RT_OP_TOTAL) /* no item of this step means anything in the others */
        return;
    if (node->op == RT_OP_PATH)
        rt_expr_lists_gather(arena, &node->inputs, node);
    if (rt_expr_is_quantifier(node))
        rt_expr_lists_gather(arena, &node->lists, node->operands.at[0]);
    for (size_t i = 0; i < node->operands.count; i++) {
        RT_FOR_EACH (rt_expr_list, list, node->operands.at[i]->inputs) {
            const rt_expr_list *own = rt_expr_lists_find(node->lists, list);
            if (!own || !own->is_innermost)
                rt_expr_lists_add(arena, &node->inputs, *list);
        }
    }
}

const char *rt_expr_type_name(rt_type type)
{
    static const char *const names[] = {"null", "true or false", "a number", "a number",
                                        "text", "a list",        "a map"};
    return names[type];
}

rt_type rt_expr_type_of(const rt_expr_node *node)
{
    switch (node->op) {
    case RT_OP_CONSTANT:
        return node->constant->type == RT_REAL ? RT_INT : node->constant->type;
    case RT_OP_PATH:
        return RT_NULL;
    case RT_OP_LIST:
        return RT_LIST;
    default:
        return node->op == RT_OP_STEP || node->op >= RT_OP_ADD ? RT_INT : RT_BOOL;
    }
}

/* The type that an operand must have, or RT_NULL if several will do. */
static rt_type type_wanted(const rt_expr_node *node, size_t operand)
{
    rt_expr_op op = node->op;
    if (op >= RT_OP_OR && op <= RT_OP_SOME)
        return RT_BOOL;
    if (op == RT_OP_EQUAL || op == RT_OP_UNEQUAL)
        return operand == 1 ? rt_expr_type_of(node->operands.at[0]) : RT_NULL;
    if (op == RT_OP_IN)
        return operand == 1 ? RT_LIST : RT_NULL;
    if (op == RT_OP_LIKE || op == RT_OP_TOTAL)
        return op == RT_OP_LIKE ? RT_TEXT : RT_NULL;
    if (op == RT_OP_LENGTH || rt_expr_is_quantifier(node))
        return op == RT_OP_LENGTH || node->lists.count ? RT_NULL : RT_LIST;
    return (op >= RT_OP_BELOW && op <= RT_OP_AT_LEAST) || op >= RT_OP_ADD ? RT_INT : RT_NULL;
}

static const char *check_total(rt_arena *arena, const rt_expr_node *operand)
{
    rt_type type = rt_expr_type_of(operand);
    rt_expr_lists lists = {0};
    rt_expr_lists_gather(arena, &lists, operand);
    if (type >= RT_TEXT)
        return rt_format(arena, "`%.*s` is %s, where a number or a test is needed",
                         RT_FMT(operand->written), rt_expr_type_name(type));
    return lists.count ? rt_format(arena,
                                   "`%.*s` has a value for each item, and total takes one for each "
                                   "step; use sum or some inside it",
                                   RT_FMT(rt_expr_list_part(lists.at)->written))
                       : NULL;
}

const char *rt_expr_check_types(rt_arena *arena, const rt_expr_node *node,
                                const rt_expr_node **culprit)
{
    for (size_t i = 0; i < node->operands.count; i++) {
        const rt_expr_node *operand = *culprit = node->operands.at[i];
        rt_type wanted = type_wanted(node, i), found = rt_expr_type_of(operand);
        if (wanted && found && wanted != found)
            return rt_format(arena, "`%.*s` is %s, where %s is needed", RT_FMT(operand->written),
                             rt_expr_type_name(found), rt_expr_type_name(wanted));
        if (node->op == RT_OP_TOTAL)
            return check_total(arena, operand);
        if (node->op == RT_OP_IS_ABSENT && operand->op != RT_OP_PATH)
            return "only a field can be absent";
        if (node->op == RT_OP_SOME && node->lists.count == 0)
            return "`some` needs the items of a list, as in `some team[].hp = 0`";
    }
    return NULL;
}

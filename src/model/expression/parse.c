/* The grammar, from the loosest binding to the tightest:
 *
 *     either     = both {"or" both}
 *     both       = negation {"and" negation}
 *     negation   = ("not" | "some") negation | test
 *     test       = sum [COMPARISON sum | ["not"] ("in" | "like") sum
 *                       | "is" ["not"] ("absent" | "empty")]
 *     sum        = product {("+" | "-") product}
 *     product    = operand {("*" | "/") operand}
 *     operand    = CONSTANT | PATH | "step" | "-" operand | "(" either ")"
 *                | "[" [either {"," either}] "]" | FUNCTION "(" either {"," either} ")"
 *                | "prior" "(" PATH ")"
 *
 * After a mistake each function still returns a node, so that none has to check. */
#include "core/limits.h"
#include "core/nearest.h"
#include "model/expression/tokens.h"

typedef struct {
    rt_tokens tokens;
    rt_expr *expr;
    unsigned depth;
} parser;

typedef struct {
    const char *token;
    rt_expr_op op;
} spelling;

typedef const rt_expr_node *rule(parser *self);
static rule read_either, read_negation, read_operand;

static rt_expr_node *new_node(parser *self, rt_expr_op op, const rt_expr_node *first)
{
    rt_expr_node *node = RT_NEW(self->tokens.arena, rt_expr_node, 1);
    node->op = op;
    if (first)
        *RT_PUSH(self->tokens.arena, node->operands.at, node->operands.count) = first;
    return node;
}

static void add_operand(parser *self, rt_expr_node *node, const rt_expr_node *operand)
{
    *RT_PUSH(self->tokens.arena, node->operands.at, node->operands.count) = operand;
}

static size_t offset_of(const parser *self, rt_str written)
{
    return (size_t)(written.at - self->tokens.text.at);
}

/* For a node that was written from `start` up to here. */
static const rt_expr_node *finish(parser *self, rt_expr_node *node, size_t start)
{
    rt_tokens *tokens = &self->tokens;
    node->written = (rt_str){tokens->text.at + start, RT_MAX(tokens->at, start) - start};
    if (tokens->mistake.message)
        return node;
    rt_expr_find_lists(tokens->arena, node);
    const rt_expr_node *culprit;
    const char *wrong = rt_expr_check_types(tokens->arena, node, &culprit);
    if (wrong)
        rt_tokens_fail(tokens, offset_of(self, culprit->written), "%s", wrong);
    return node;
}

static const rt_expr_node *read_nested(parser *self, rule *read)
{
    if (self->depth == RT_MAX_EXPRESSION_DEPTH) {
        rt_tokens_fail(&self->tokens, self->tokens.at, "nested deeper than the limit of %d",
                       RT_MAX_EXPRESSION_DEPTH);
        return new_node(self, RT_OP_STEP, NULL);
    }
    self->depth++;
    const rt_expr_node *node = read(self);
    self->depth--;
    return node;
}

static void expect(parser *self, const char *token)
{
    if (!rt_tokens_take(&self->tokens, token))
        rt_tokens_expected(&self->tokens, rt_format(self->tokens.arena, "`%s`", token));
}

static void read_operands(parser *self, rt_expr_node *node, const char *closing)
{
    do
        add_operand(self, node, read_nested(self, read_either));
    while (rt_tokens_take(&self->tokens, ","));
    expect(self, closing);
}

static void read_call(parser *self, rt_expr_node *node, rt_str name)
{
    static const spelling functions[] = {
        {"floor", RT_OP_FLOOR}, {"ceil", RT_OP_CEIL}, {"abs", RT_OP_ABS}, {"length", RT_OP_LENGTH},
        {"min", RT_OP_MIN},     {"max", RT_OP_MAX},   {"sum", RT_OP_SUM}, {"total", RT_OP_TOTAL}};
    rt_nearest nearest = {.wrong = name};
    rt_nearest_offer(&nearest, RT_STR("prior"));
    for (size_t i = 0; i < RT_COUNT(functions); i++) {
        rt_nearest_offer(&nearest, rt_str_of(functions[i].token));
        node->op = rt_str_is(name, functions[i].token) ? functions[i].op : node->op;
    }
    if (node->op == RT_OP_CONSTANT)
        rt_tokens_fail(&self->tokens, offset_of(self, name),
                       "there is no function \"%.*s\"%s; there are floor, ceil, abs, length, min, "
                       "max, sum, total and prior",
                       RT_FMT(name), rt_nearest_hint(&nearest, self->tokens.arena));
    bool read_before = self->expr->reads_before;
    read_operands(self, node, ")");
    if (node->op == RT_OP_TOTAL) {
        self->expr->reads_before = read_before; /* it has a value in step 0 all the same */
        *RT_PUSH(self->tokens.arena, self->expr->totals.at, self->expr->totals.count) = node;
    }
    if (node->operands.count > 1 && node->op != RT_OP_MIN && node->op != RT_OP_MAX)
        rt_tokens_fail(&self->tokens, offset_of(self, name), "%.*s takes one value", RT_FMT(name));
}

static const rt_expr_node *read_index(void *context)
{
    return read_nested(context, read_either);
}

static void add_path(parser *self, rt_expr_node *node)
{
    rt_expr *expr = self->expr;
    node->op = RT_OP_PATH;
    RT_FOR_EACH (rt_expr_part, part, node->path.parts)
        if (part->computed)
            add_operand(self, node, part->computed);
    *RT_PUSH(self->tokens.arena, expr->paths.at, expr->paths.count) = &node->path;
    expr->reads_before |= node->path.source == RT_IN_BEFORE && !node->path.is_prior;
}

/* It is a path with another source. */
static void read_prior(parser *self, rt_expr_node *node)
{
    rt_tokens *tokens = &self->tokens;
    size_t start = rt_tokens_next(tokens);
    if (!rt_tokens_take_path(tokens, (rt_index_reader){read_index, self}, &node->path) ||
        node->path.source != RT_IN_OUTCOME || !rt_tokens_take(tokens, ")"))
        rt_tokens_fail(tokens, start, "prior takes a field of the outcome, as in `prior(hp) > 0`");
    node->path.source = RT_IN_BEFORE;
    node->path.is_prior = true;
    node->path.may_be_options = false;
    add_path(self, node);
}

static const rt_expr_node *read_operand(parser *self)
{
    rt_tokens *tokens = &self->tokens;
    size_t start = rt_tokens_next(tokens);
    rt_expr_node *node = new_node(self, RT_OP_CONSTANT, NULL);
    rt_str name;
    if ((node->constant = rt_tokens_take_constant(tokens)))
        return finish(self, node, start);
    if (rt_tokens_take(tokens, "(")) {
        const rt_expr_node *inner = read_nested(self, read_either);
        expect(self, ")");
        return inner;
    }
    if (rt_tokens_take(tokens, "-")) {
        node->constant = rt_value_int(tokens->arena, 0);
        node = new_node(self, RT_OP_SUBTRACT, finish(self, node, start));
        add_operand(self, node, read_nested(self, read_operand));
    } else if (rt_tokens_take(tokens, "[")) {
        node->op = RT_OP_LIST;
        if (!rt_tokens_take(tokens, "]"))
            read_operands(self, node, "]");
    } else if (rt_tokens_take(tokens, "step")) {
        node->op = RT_OP_STEP;
        self->expr->reads_step = true;
    } else if (rt_tokens_take_call(tokens, &name)) {
        if (rt_str_is(name, "prior"))
            read_prior(self, node);
        else
            read_call(self, node, name);
    } else if (rt_tokens_take_path(tokens, (rt_index_reader){read_index, self}, &node->path)) {
        add_path(self, node);
    } else {
        rt_tokens_expected(tokens, "a field or a value");
    }
    return finish(self, node, start);
}

/* The operator that comes next, or NULL. The list ends with a NULL token. */
static const spelling *take_operator(parser *self, const spelling *operators)
{
    while (operators->token && !rt_tokens_take(&self->tokens, operators->token))
        operators++;
    return operators->token ? operators : NULL;
}

static const rt_expr_node *read_chain(parser *self, rule *read, const spelling *operators)
{
    size_t start = rt_tokens_next(&self->tokens);
    const rt_expr_node *left = read(self);
    for (const spelling *found; (found = take_operator(self, operators));) {
        rt_expr_node *node = new_node(self, found->op, left);
        add_operand(self, node, read(self));
        left = finish(self, node, start);
    }
    return left;
}

static const rt_expr_node *read_product(parser *self)
{
    static const spelling signs[] = {{"*", RT_OP_MULTIPLY}, {"/", RT_OP_DIVIDE}, {0}};
    return read_chain(self, read_operand, signs);
}

static const rt_expr_node *read_sum(parser *self)
{
    static const spelling signs[] = {{"+", RT_OP_ADD}, {"-", RT_OP_SUBTRACT}, {0}};
    return read_chain(self, read_product, signs);
}

static const rt_expr_node *read_test(parser *self)
{
    static const spelling comparisons[] = {{"==", RT_OP_EQUAL},   {"=", RT_OP_EQUAL},
                                           {"!=", RT_OP_UNEQUAL}, {"<=", RT_OP_AT_MOST},
                                           {"<", RT_OP_BELOW},    {">=", RT_OP_AT_LEAST},
                                           {">", RT_OP_ABOVE},    {"in", RT_OP_IN},
                                           {"like", RT_OP_LIKE},  {0}};
    static const spelling states[] = {{"absent", RT_OP_IS_ABSENT}, {"empty", RT_OP_IS_EMPTY}, {0}};
    rt_tokens *tokens = &self->tokens;
    size_t start = rt_tokens_next(tokens);
    const rt_expr_node *left = read_sum(self);
    bool is_state = rt_tokens_take(tokens, "is"), is_negated = rt_tokens_take(tokens, "not");
    const spelling *found = take_operator(self, is_state ? states : comparisons);
    if (is_state && !found)
        rt_tokens_expected(tokens, "`absent` or `empty` (other values are compared with =)");
    if (!is_state && is_negated && (!found || found->op < RT_OP_IN))
        rt_tokens_fail(tokens, start,
                       "`not` goes before a test, or in `not in`, `not like` and `is not`");
    if (!found)
        return left;
    rt_expr_node *node = new_node(self, found->op, left);
    if (!is_state)
        add_operand(self, node, read_sum(self));
    const rt_expr_node *test = finish(self, node, start);
    return is_negated ? finish(self, new_node(self, RT_OP_NOT, test), start) : test;
}

static const rt_expr_node *read_negation(parser *self)
{
    static const spelling words[] = {{"not", RT_OP_NOT}, {"some", RT_OP_SOME}, {0}};
    size_t start = rt_tokens_next(&self->tokens);
    const spelling *found = take_operator(self, words);
    return found ? finish(self, new_node(self, found->op, read_nested(self, read_negation)), start)
                 : read_test(self);
}

static const rt_expr_node *read_both(parser *self)
{
    return read_chain(self, read_negation, (const spelling[]){{"and", RT_OP_AND}, {0}});
}

static const rt_expr_node *read_either(parser *self)
{
    return read_chain(self, read_both, (const spelling[]){{"or", RT_OP_OR}, {0}});
}

static void check_use(parser *self, rt_expr_use use)
{
    rt_expr *expr = self->expr;
    rt_type type = rt_expr_type_of(expr->root);
    rt_expr_lists_gather(self->tokens.arena, &expr->free_lists, expr->root);
    if (type == RT_NULL || type == RT_BOOL)
        return;
    if (use == RT_A_TEST)
        rt_tokens_fail(&self->tokens, 0, "this is %s, where a test is needed, such as `hp >= 0`",
                       rt_expr_type_name(type));
    if (expr->free_lists.count) {
        rt_str list = rt_expr_list_part(expr->free_lists.at)->written;
        rt_tokens_fail(&self->tokens, offset_of(self, list),
                       "`%.*s` has a value for each item; use sum, min or max", RT_FMT(list));
    }
}

const rt_expr *rt_expr_parse(rt_arena *arena, rt_str text, rt_expr_use use,
                             rt_expr_mistake *mistake)
{
    parser self = {.tokens = {.arena = arena, .text = rt_str_copy(arena, text)},
                   .expr = RT_NEW(arena, rt_expr, 1)};
    rt_tokens *tokens = &self.tokens;
    if (text.len > RT_MAX_EXPRESSION_BYTES)
        rt_tokens_fail(tokens, 0, "the expression is longer than the limit of %d bytes",
                       RT_MAX_EXPRESSION_BYTES);
    if (rt_utf8_valid_length(text) < text.len)
        rt_tokens_fail(tokens, rt_utf8_valid_length(text), "this is not UTF-8");
    self.expr->text = tokens->text;
    self.expr->root = read_either(&self);
    if (rt_tokens_next(tokens) < text.len)
        rt_tokens_expected(tokens, "an operator or the end");
    if (!tokens->mistake.message)
        check_use(&self, use);
    *mistake = tokens->mistake;
    return mistake->message ? NULL : self.expr;
}

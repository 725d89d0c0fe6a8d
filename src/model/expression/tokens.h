/* Reading the words, signs, constants and paths of an expression. The first mistake sticks: from
 * then on nothing more is taken. */
#ifndef RT_MODEL_EXPRESSION_TOKENS_H
#define RT_MODEL_EXPRESSION_TOKENS_H

#include "model/expression/syntax.h"

typedef struct {
    rt_arena *arena;
    rt_str text;
    size_t at; /* after the last token */
    rt_expr_mistake mistake;
} rt_tokens;

/* Where the next token starts. */
size_t rt_tokens_next(const rt_tokens *self);

/* Notes a mistake, unless there is one already. Returns false. */
bool rt_tokens_fail(rt_tokens *self, size_t offset, const char *format, ...) RT_PRINTF(3, 4);

/* The same for whatever comes next, where `wanted` should have. */
bool rt_tokens_expected(rt_tokens *self, const char *wanted);

/* Takes a sign, or a whole word, if that comes next. */
bool rt_tokens_take(rt_tokens *self, const char *token);

/* Takes a name and the bracket after it, if they come next. */
bool rt_tokens_take_call(rt_tokens *self, rt_str *name);

/* A number, text in quotes, true, false or null; or NULL if none comes next. */
const rt_value *rt_tokens_take_constant(rt_tokens *self);

/* Reads the expression that stands between the brackets of a path. */
typedef struct {
    const rt_expr_node *(*read)(void *parser);
    void *parser;
} rt_index_reader;

/* False if no path comes next. */
bool rt_tokens_take_path(rt_tokens *self, rt_index_reader index, rt_expr_path *path);

#endif

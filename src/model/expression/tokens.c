/* A path is one token, with no space outside its brackets. So `units.*.hp` is no product, and
 * `hit-points` is no difference. */
#include "model/expression/tokens.h"

#include "core/json.h"
#include "core/number.h"

static const char *const source_names[RT_EXPR_SOURCES] = {"outcome", "before", "given", "do"};

static bool is_digit(char c)
{
    return c >= '0' && c <= '9';
}

static bool is_name_byte(char c)
{
    return rt_is_ascii_letter(c) || is_digit(c) || c == '_' || (unsigned char)c >= 0x80;
}

static char byte_at(rt_str text, size_t at)
{
    return (char)(at < text.len ? text.at[at] : '\0');
}

static rt_str name_at(rt_str text, size_t at)
{
    size_t end = at;
    while (is_name_byte(byte_at(text, end)) ||
           (end > at && byte_at(text, end) == '-' && is_name_byte(byte_at(text, end + 1))))
        end++;
    return (rt_str){text.at + at, end - at};
}

static bool is_among(rt_str word, const char *const *words, size_t count)
{
    return rt_words_have((rt_words){(const char **)words, count}, word);
}

static bool is_keyword(rt_str word)
{
    static const char *const keywords[] = {"and", "or",   "not",   "some", "in",
                                           "is",  "true", "false", "null", "step"};
    return is_among(word, keywords, RT_COUNT(keywords));
}

static bool is_curly_quote(rt_str text)
{
    uint32_t code = 0;
    rt_utf8_decode(text, &code);
    return code == 0x2018 || code == 0x201c;
}

void rt_expr_write_key(rt_buf *path, rt_str key)
{
    bool is_name = key.len && name_at(key, 0).len == key.len && !is_curly_quote(key);
    if (path->len == 0 && (!is_name || is_digit(key.at[0]) || is_keyword(key) ||
                           is_among(key, source_names, RT_EXPR_SOURCES)))
        rt_buf_puts(path, source_names[RT_IN_OUTCOME]);
    rt_buf_puts(path, path->len ? "." : "");
    (is_name ? rt_buf_add : rt_json_write_text)(path, key);
}

size_t rt_tokens_next(const rt_tokens *self)
{
    size_t at = self->at;
    while (at < self->text.len && self->text.at[at] && strchr(" \t\r\n", self->text.at[at]))
        at++;
    return at;
}

bool rt_tokens_fail(rt_tokens *self, size_t offset, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    if (!self->mistake.message)
        self->mistake = (rt_expr_mistake){rt_vformat(self->arena, format, arguments), offset};
    va_end(arguments);
    return false;
}

/* For what other languages, and word processors, would have there. */
static const char *advice_for(rt_str rest)
{
    static const char *const slips[][2] = {
        {"&", "write `and`"},
        {"|", "write `or`"},
        {"AND", "write `and`"},
        {"OR", "write `or`"},
        {"!", "write `not`"},
        {"<", "to test a range, write `1 <= x and x <= 3`"},
        {">", "the comparisons are = != < <= > >="},
        {"=", "the comparisons are = != < <= > >="},
        {"%", "there is no remainder, and no per cent; write `x - 3 * floor(x / 3)`, or 0.25"},
        {"[", "a path has no space in it"},
        {".", "a path has no space in it, and a number starts with a digit"}};
    for (size_t i = 0; i < RT_COUNT(slips); i++)
        if (strncmp(rest.at, slips[i][0], strlen(slips[i][0])) == 0)
            return slips[i][1];
    return NULL;
}

bool rt_tokens_expected(rt_tokens *self, const char *wanted)
{
    size_t at = rt_tokens_next(self);
    rt_str rest = {self->text.at + at, self->text.len - at}, found = name_at(self->text, at);
    if (rest.len == 0)
        return rt_tokens_fail(self, at, "expected %s, but the expression ends", wanted);
    const char *advice = advice_for(rest);
    found.len += found.len == 0;
    return rt_tokens_fail(self, at, "expected %s, but found `%.*s`%s%s", wanted, RT_FMT(found),
                          advice ? "; " : "", advice ? advice : "");
}

bool rt_tokens_take(rt_tokens *self, const char *token)
{
    size_t at = rt_tokens_next(self), len = strlen(token);
    bool matches = is_name_byte(token[0]) ? rt_str_is(name_at(self->text, at), token)
                                          : strncmp(self->text.at + at, token, len) == 0;
    if (self->mistake.message || !matches)
        return false;
    self->at = at + len;
    return true;
}

bool rt_tokens_take_call(rt_tokens *self, rt_str *name)
{
    rt_tokens ahead = *self;
    *name = name_at(self->text, rt_tokens_next(self));
    ahead.at = rt_tokens_next(self) + name->len;
    if (name->len == 0 || is_keyword(*name) || !rt_tokens_take(&ahead, "("))
        return false;
    *self = ahead;
    return true;
}

/* Double quotes are JSON's. Between single ones, every character stands for itself. */
static bool take_quoted(rt_tokens *self, rt_str *text)
{
    size_t start = self->at, end = start + 1;
    char quote = byte_at(self->text, start);
    if (quote != '"' && quote != '\'')
        return false;
    while (end < self->text.len && self->text.at[end] != quote)
        end += 1U + (quote == '"' && self->text.at[end] == '\\');
    if (end >= self->text.len)
        return rt_tokens_fail(self, start, "this quote is never closed");
    self->at = end + 1;
    *text = (rt_str){self->text.at + start + 1, end - start - 1};
    if (quote == '\'')
        return true;
    rt_json json = rt_json_reader(self->arena, (rt_str){text->at - 1, text->len + 2});
    *text = rt_json_text(&json);
    return rt_json_finish(&json) ||
           rt_tokens_fail(self, start + json.problem_offset, "%s", json.problem);
}

static size_t skip_digits(rt_str text, size_t at)
{
    while (is_digit(byte_at(text, at)))
        at++;
    return at;
}

static const rt_value *take_number(rt_tokens *self)
{
    rt_str text = self->text;
    size_t start = self->at, end = skip_digits(text, start + 1);
    if (byte_at(text, end) == '.' && is_digit(byte_at(text, end + 1)))
        end = skip_digits(text, end + 1);
    size_t exponent = end + 1 + (byte_at(text, end + 1) == '-' || byte_at(text, end + 1) == '+');
    if ((byte_at(text, end) | 0x20) == 'e' && is_digit(byte_at(text, exponent)))
        end = skip_digits(text, exponent);
    self->at = end;
    const rt_value *number = rt_number_read(self->arena, (rt_str){text.at + start, end - start});
    if (!number)
        rt_tokens_fail(self, start, "this number is too large");
    if (is_name_byte(byte_at(text, end)))
        rt_tokens_fail(self, start, "a field that starts with a digit needs `outcome.` before it");
    return number;
}

const rt_value *rt_tokens_take_constant(rt_tokens *self)
{
    if (self->mistake.message)
        return NULL;
    if (rt_tokens_take(self, "null"))
        return rt_value_new(self->arena, RT_NULL);
    bool is_true = rt_tokens_take(self, "true");
    if (is_true || rt_tokens_take(self, "false"))
        return rt_value_bool(self->arena, is_true);
    size_t at = self->at = rt_tokens_next(self);
    if (is_digit(byte_at(self->text, at + (byte_at(self->text, at) == '-'))))
        return take_number(self);
    rt_str text = {0};
    return take_quoted(self, &text) ? rt_value_text(self->arena, text) : NULL;
}

static bool take_byte(rt_tokens *self, char c)
{
    bool matches = byte_at(self->text, self->at) == c;
    self->at += matches;
    return matches;
}

static bool take_key(rt_tokens *self, rt_expr_part *part)
{
    if (take_byte(self, '*')) {
        part->kind = RT_PART_MEMBERS;
        return true;
    }
    if (take_quoted(self, &part->key))
        return true;
    part->key = name_at(self->text, self->at);
    self->at += part->key.len;
    return part->key.len || rt_tokens_fail(self, self->at, "expected a field's name after the dot");
}

static bool take_brackets(rt_tokens *self, rt_index_reader index, rt_expr_part *part)
{
    part->kind = RT_PART_ITEMS;
    if (take_byte(self, ']'))
        return true;
    size_t start = self->at;
    const rt_expr_node *inside = index.read(index.parser);
    if (self->mistake.message)
        return false;
    rt_type type = rt_expr_type_of(inside);
    if (rt_value_is(inside->constant, RT_INT))
        *part = (rt_expr_part){.kind = RT_PART_INDEX, .index = inside->constant->integer};
    else if (type == RT_TEXT)
        *part = (rt_expr_part){.kind = RT_PART_KEY, .key = rt_value_str(inside->constant)};
    else if (!inside->constant && (type == RT_NULL || type == RT_INT))
        *part = (rt_expr_part){.kind = RT_PART_COMPUTED, .computed = inside};
    else
        return rt_tokens_fail(self, start,
                              "expected `]`, a whole number or a key in quotes after `[`");
    return rt_tokens_take(self, "]") || rt_tokens_expected(self, "`]`");
}

/* `list` holds a name for the path so far. */
static void add_part(rt_tokens *self, size_t start, rt_expr_path *path, rt_expr_part part,
                     rt_buf *list)
{
    if (part.kind == RT_PART_KEY)
        rt_json_write_text(list, part.key);
    else if (part.kind == RT_PART_INDEX)
        rt_number_write_int(list, part.index);
    else if (part.computed)
        rt_buf_printf(list, "[%.*s]", RT_FMT(part.computed->written));
    rt_buf_putc(list, part.kind == RT_PART_MEMBERS ? '*' : '.');
    if (rt_expr_part_is_list(&part))
        part.list = rt_str_copy(self->arena, rt_buf_str(list));
    part.written = (rt_str){self->text.at + start, self->at - start};
    *RT_PUSH(self->arena, path->parts.at, path->parts.count) = part;
}

bool rt_tokens_take_path(rt_tokens *self, rt_index_reader index, rt_expr_path *path)
{
    size_t start = rt_tokens_next(self);
    rt_str first = name_at(self->text, start);
    if (self->mistake.message || first.len == 0 || is_keyword(first))
        return false;
    if (is_curly_quote(first))
        return rt_tokens_fail(self, start, "curly quotes are not quotes here; use \" or '");
    self->at = start + first.len;
    *path = (rt_expr_path){0};
    for (int source = 0; source < RT_EXPR_SOURCES; source++)
        if (rt_str_is(first, source_names[source]))
            path->source = (rt_expr_source)source;

    rt_buf list = {0};
    rt_buf_puts(&list, source_names[path->source == RT_IN_BEFORE ? RT_IN_OUTCOME : path->source]);
    if (!is_among(first, source_names, RT_EXPR_SOURCES))
        add_part(self, start, path, (rt_expr_part){.key = first}, &list);
    for (rt_expr_part part = {0};
         take_byte(self, '.') ? take_key(self, &part)
                              : take_byte(self, '[') && take_brackets(self, index, &part);
         part = (rt_expr_part){0})
        add_part(self, start, path, part, &list);
    rt_buf_free(&list);
    path->may_be_options = rt_str_is(first, "options") && path->parts.count > 1;
    return true;
}

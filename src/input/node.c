/* From nodes to the user's values, and to those of our own keys. */
#include "input/node.h"

#include "core/nearest.h"
#include "core/number.h"
#include "input/spelling.h"

#include <inttypes.h>

static const rt_node *value_of(const rt_node *map, rt_str wanted)
{
    for (size_t i = 0; map && map->kind == RT_NODE_MAP && i < map->count; i++)
        if (rt_str_equal(map->pairs[i].key->text, wanted))
            return map->pairs[i].value;
    return NULL;
}

const rt_node *rt_node_get(const rt_node *map, const char *key)
{
    return value_of(map, rt_str_of(key));
}

/* Takes the next word of a list that is parted by spaces, less a final "!". */
static bool next_known(const char **known, rt_str *word, bool *required)
{
    *word = (rt_str){*known, strcspn(*known, " !")};
    *required = (*known)[word->len] == '!';
    *known += word->len + strspn(*known + word->len, " !");
    return word->len > 0;
}

static bool is_among(rt_str text, const char *known)
{
    for (const char *at = known; text.len && (at = strchr(at, text.at[0])) && *at; at++)
        if ((at == known || at[-1] == ' ') && strcspn(at, " !") == text.len &&
            memcmp(at, text.at, text.len) == 0)
            return true;
    return false;
}

bool rt_node_is_null(const rt_node *node)
{
    return !node || (node->kind == RT_NODE_SCALAR && node->plain &&
                     rt_spelling_of(node->text) == RT_SPELT_AS_NULL);
}

bool rt_node_fail_unknown(rt_reading *in, const rt_node *word, const char *what, const char *known)
{
    rt_nearest nearest = {.wrong = word->text};
    rt_words all = {0};
    bool required;
    for (rt_str name; next_known(&known, &name, &required);) {
        rt_nearest_offer(&nearest, name);
        rt_words_add_once(in->arena, &all, name);
    }
    const char *hint = rt_nearest_is_close(&nearest)
                           ? rt_nearest_hint(&nearest, in->arena)
                           : rt_format(in->arena, "; the nearest is \"%.*s\", of: %s",
                                       RT_FMT(nearest.best), rt_words_join(in->arena, all, ", "));
    return rt_node_fail(word, in->err, "unknown %s \"%.200s\"%s", what, word->text.at, hint);
}

bool rt_node_check_keys(rt_reading *in, const rt_node *map, const char *what, const char *known)
{
    if (map->kind != RT_NODE_MAP)
        return rt_node_fail(map, in->err, "%s must be a map", what);
    for (size_t i = 0; i < map->count; i++)
        if (!is_among(map->pairs[i].key->text, known))
            return rt_node_fail_unknown(in, map->pairs[i].key, "key", known);
    bool required = true;
    for (rt_str key; strchr(known, '!') && next_known(&known, &key, &required);) {
        if (required && !value_of(map, key))
            return rt_node_fail(map, in->err, "%s needs the key \"%.*s\"", what, RT_FMT(key));
    }
    return true;
}

bool rt_node_check_list(rt_reading *in, const rt_node *list, const char *what)
{
    return list->kind == RT_NODE_LIST || rt_node_fail(list, in->err, "%s must be a list", what);
}

const rt_node *rt_node_load_list(rt_reading *in, const char *path, const char *key,
                                 const char *what)
{
    const rt_yaml *file = rt_yaml_load(in->arena, path, in->err);
    const char *known = rt_format(in->arena, "%s! $schema", key);
    rt_node *all = RT_NEW(in->arena, rt_node, 1);
    *all = (rt_node){.kind = RT_NODE_LIST, .file = file};
    for (size_t i = 0; file && i < file->document_count; i++) {
        const rt_node *list = rt_node_get(file->documents[i], key);
        if (!rt_node_check_keys(in, file->documents[i], what, known) ||
            !(rt_node_is_null(list) || rt_node_check_list(in, list, key)))
            return NULL;
        for (size_t k = 0; k < list->count; k++)
            *RT_PUSH(in->arena, all->pairs, all->count) = list->pairs[k];
    }
    return file ? all : NULL;
}

bool rt_node_text(rt_reading *in, const rt_node *node, const char *what, rt_str *text)
{
    if (node && node->kind != RT_NODE_SCALAR)
        return rt_node_fail(node, in->err, "%s must be text", what);
    if (node)
        *text = node->text;
    return true;
}

bool rt_node_name(rt_reading *in, const rt_node *node, const char *what, rt_str *name)
{
    if (!rt_node_text(in, node, what, name))
        return false;
    if (node && name->len == 0)
        return rt_node_fail(node, in->err, "%s is empty", what);
    for (size_t i = 0; node && i < name->len; i++)
        if ((unsigned char)name->at[i] < ' ')
            return rt_node_fail(node, in->err, "%s holds a line break or control character", what);
    return true;
}

bool rt_node_names(rt_reading *in, const rt_node *node, const char *what, rt_words *names)
{
    if (!node)
        return true;
    bool is_list = node->kind == RT_NODE_LIST;
    *names = (rt_words){0};
    for (size_t i = 0; i < (is_list ? node->count : 1); i++) {
        rt_str name = {0};
        if (!rt_node_name(in, is_list ? node->pairs[i].value : node, what, &name))
            return false;
        rt_words_add(in->arena, names, name.at);
    }
    return names->count > 0 || rt_node_fail(node, in->err, "%s is an empty list", what);
}

bool rt_node_bool(rt_reading *in, const rt_node *node, const char *what, bool *flag)
{
    if (!node)
        return true;
    *flag = is_among(node->text, "true True TRUE");
    return *flag || is_among(node->text, "false False FALSE") ||
           rt_node_fail(node, in->err, "%s must be true or false", what);
}

/* Sets `number`, or leaves it NULL if the text is spelt like no number. */
RT_MUST_USE static bool read_number(rt_reading *in, const rt_node *node, rt_value **number)
{
    rt_str text = node->text;
    *number = NULL;
    rt_spelling spelt = rt_spelling_of(text);
    if (spelt == RT_SPELT_AS_INTEGER || spelt == RT_SPELT_AS_REAL)
        return (*number = rt_number_read(in->arena, text)) ||
               rt_node_fail(node, in->err, "the number %.40s is too large", text.at);
    if (spelt == RT_SPELT_NOT_FINITE)
        return rt_node_fail(node, in->err, "NaN and infinity are not allowed");
    if (spelt != RT_SPELT_WITH_BASE)
        return true;
    bool hex = text.at[1] == 'x';
    rt_str digits = {text.at + 2, text.len - 2};
    uint64_t value;
    if (!rt_number_read_unsigned(digits, hex ? 16 : 8, &value) || value > INT64_MAX)
        return rt_node_fail(node, in->err, "the number %.40s is too large", text.at);
    *number = rt_value_int(in->arena, (int64_t)value);
    return true;
}

const rt_value *rt_node_number(rt_reading *in, const rt_node *node, const char *what)
{
    rt_value *number;
    if (read_number(in, node, &number) && !number)
        rt_node_error(node, in->err, "%s: expected a number", what);
    return number;
}

bool rt_node_two_numbers(rt_reading *in, const rt_node *node, const char *what,
                         const rt_value *numbers[2])
{
    if (node->kind != RT_NODE_LIST || node->count != 2)
        return rt_node_fail(node, in->err, "%s", what);
    return (numbers[0] = rt_node_number(in, node->pairs[0].value, what)) &&
           (numbers[1] = rt_node_number(in, node->pairs[1].value, what));
}

bool rt_node_int(rt_reading *in, const rt_node *node, const char *what, int64_t lo, int64_t hi,
                 int64_t *integer)
{
    rt_value *number;
    if (!node)
        return true;
    if (!read_number(in, node, &number))
        return false;
    if (!rt_value_is(number, RT_INT) || number->integer < lo || number->integer > hi)
        return lo == INT64_MIN
                   ? rt_node_fail(node, in->err, "%s must be a whole number", what)
                   : rt_node_fail(node, in->err,
                                  "%s must be a whole number from %" PRId64 " to %" PRId64, what,
                                  lo, hi);
    *integer = number->integer;
    return true;
}

bool rt_seed_read(rt_str text, uint64_t *seed)
{
    if (text.len > 2 && text.at[0] == '0' && text.at[1] == 'x')
        return rt_number_read_unsigned((rt_str){text.at + 2, text.len - 2}, 16, seed);
    return rt_number_read_unsigned(text, 10, seed);
}

bool rt_node_seed(rt_reading *in, const rt_node *node, uint64_t *seed)
{
    rt_value *number = NULL;
    if (!node || rt_seed_read(node->text, seed))
        return true;
    /* An editor's schema sees the value and not its spelling, so 5.0 and +5 are seeds too. */
    bool is_number = node->plain && read_number(in, node, &number) && number;
    if (is_number && number->type == RT_INT && number->integer >= 0)
        *seed = (uint64_t)number->integer;
    else if (is_number && number->type == RT_REAL && number->real >= 0x1p63 &&
             number->real < 0x1p64)
        *seed = (uint64_t)number->real;
    else
        return rt_node_fail(node, in->err, "seed must be a whole number from 0 to %" PRIu64,
                            UINT64_MAX);
    return true;
}

bool rt_node_operator(rt_reading *in, const rt_node *node, const char *known, rt_pair *op)
{
    *op = (rt_pair){0};
    for (size_t i = 0; node->kind == RT_NODE_MAP && i < node->count; i++) {
        const rt_node *key = node->pairs[i].key;
        if (key->text.at[0] != '$')
            continue;
        bool generates = is_among(key->text, RT_GENERATORS),
             matches = is_among(key->text, RT_MATCHERS);
        if (!is_among(key->text, known) && (generates || matches))
            return rt_node_fail(key, in->err, "%s cannot stand here: it belongs in %s",
                                key->text.at, generates ? "a corpus" : "an expectation");
        if (!is_among(key->text, known))
            return rt_node_fail_unknown(in, key, "operator", known);
        if (node->count > 1)
            return rt_node_fail(key, in->err, "%s must be the only key of its map", key->text.at);
        *op = node->pairs[i];
    }
    return true;
}

RT_MUST_USE static rt_value *read_scalar(rt_reading *in, const rt_node *node)
{
    rt_value *value = NULL;
    if (rt_node_is_null(node))
        return rt_value_new(in->arena, RT_NULL);
    if (node->plain && !read_number(in, node, &value))
        return NULL;
    if (!value && node->plain && rt_spelling_of(node->text) == RT_SPELT_AS_BOOL)
        return rt_value_bool(in->arena, (node->text.at[0] | 0x20) == 't');
    return value ? value : rt_value_text(in->arena, node->text);
}

rt_value *rt_node_convert(rt_reading *in, const rt_node *node,
                          rt_value *(*convert)(rt_reading *, const rt_node *))
{
    if (node->kind == RT_NODE_SCALAR)
        return read_scalar(in, node);
    rt_value *value = rt_value_new(in->arena, node->kind == RT_NODE_MAP ? RT_MAP : RT_LIST);
    for (size_t i = 0; i < node->count; i++) {
        const rt_value *child = convert(in, node->pairs[i].value);
        if (!child)
            return NULL;
        if (node->kind == RT_NODE_MAP)
            rt_map_append(in->arena, value, node->pairs[i].key->text, child);
        else
            rt_list_add(in->arena, value, child);
    }
    if (node->kind == RT_NODE_MAP)
        rt_map_sort(value);
    return value;
}

rt_value *rt_node_literal(rt_reading *in, const rt_node *node)
{
    return rt_node_convert(in, node, rt_node_literal);
}

rt_value *rt_node_value(rt_reading *in, const rt_node *node)
{
    rt_pair op;
    if (!rt_node_operator(in, node, "$literal", &op))
        return NULL;
    return op.key ? rt_node_literal(in, op.value) : rt_node_convert(in, node, rt_node_value);
}

rt_value *rt_node_map(rt_reading *in, const rt_node *node, const char *what)
{
    if (rt_node_is_null(node))
        return rt_value_new(in->arena, RT_MAP);
    rt_value *map = rt_node_value(in, node);
    if (!map || map->type == RT_MAP)
        return map;
    rt_node_error(node, in->err, "%s must be a map", what);
    return NULL;
}

const rt_value *rt_node_empty_steps(rt_reading *in, const rt_node *count)
{
    int64_t left = 0;
    if (!rt_node_int(in, count, "steps, if it is no list,", 1, RT_MAX_STEPS, &left))
        return NULL;
    rt_value *steps = rt_value_new(in->arena, RT_LIST), *empty = rt_value_new(in->arena, RT_MAP);
    while (left--)
        rt_list_add(in->arena, steps, empty);
    return steps;
}

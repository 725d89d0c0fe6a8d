/* `before` pairs the items of a list by position, and those of a map by key. */
#include "model/expression/items.h"

#include "core/limits.h"
#include "core/nearest.h"
#include "core/number.h"

#include <inttypes.h>

rt_expr_result rt_expr_error(rt_evaluation *self, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char *message = rt_vformat(self->arena, format, arguments);
    va_end(arguments);
    return (rt_expr_result){.status = RT_EXPR_ERROR, .message = message};
}

static const rt_binding *binding_of(const rt_evaluation *self, const rt_expr_part *part)
{
    const rt_binding *binding = self->bindings;
    while (binding && !rt_str_equal(binding->list, part->list))
        binding = binding->outer;
    return binding;
}

static rt_type type_holding(const rt_expr_part *part)
{
    return part->kind == RT_PART_KEY || part->kind == RT_PART_MEMBERS ? RT_MAP : RT_LIST;
}

const char *rt_expr_spell(const rt_evaluation *self, const rt_expr_path *path, size_t count)
{
    static const char *const sources[RT_EXPR_SOURCES] = {"", "before", "given", "do"};
    rt_buf text = {0};
    rt_buf_puts(&text, sources[path->source]);
    for (size_t i = 0; i < count; i++) {
        const rt_expr_part *part = &path->parts.at[i];
        const rt_binding *item = rt_expr_part_is_list(part) ? binding_of(self, part) : NULL;
        if (type_holding(part) == RT_MAP)
            rt_expr_write_key(&text, item ? item->key : part->key);
        else
            rt_buf_printf(&text, "[%" PRId64 "]", item ? (int64_t)item->index : part->index);
    }
    if (text.len == 0)
        rt_buf_puts(&text, "the outcome");
    return rt_buf_finish(&text, self->arena).at;
}

static const char *describe_missing_key(rt_evaluation *self, const rt_value *map, rt_str key)
{
    rt_nearest nearest = {.wrong = key};
    for (size_t i = 0; i < map->count; i++)
        rt_nearest_offer(&nearest, map->members[i].key);
    if (map->count == 0)
        return "it is empty";
    return rt_format(self->arena, "the nearest is \"%.*s\"%s", RT_FMT(nearest.best),
                     memchr(key.at, '-', key.len) ? ", and a minus has spaces around it" : "");
}

/* For a part that `owner` does not have. */
static rt_expr_result fail_at(rt_evaluation *self, const rt_expr_path *path, size_t at,
                              const rt_value *owner)
{
    const rt_expr_part *part = &path->parts.at[at];
    const char *name = rt_expr_spell(self, path, at);
    if (owner->type != type_holding(part))
        return rt_expr_error(self, "%s is %s, where `%.*s` needs %s", name,
                             rt_expr_type_name(owner->type), RT_FMT(part->written),
                             rt_expr_type_name(type_holding(part)));
    if (part->kind == RT_PART_KEY)
        return rt_expr_error(self, "%s has no field \"%.*s\"; %s", name, RT_FMT(part->key),
                             describe_missing_key(self, owner, part->key));
    return rt_expr_error(self, "%s has %" PRIu32 " item%s, so there is no %s", name, owner->count,
                         rt_plural(owner->count), rt_expr_spell(self, path, at + 1));
}

static const rt_value *part_of(const rt_value *owner, const rt_expr_part *part,
                               const rt_binding *item)
{
    if (owner->type != type_holding(part))
        return NULL;
    if (owner->type == RT_MAP)
        return rt_map_get(owner, item ? item->key : part->key);
    int64_t index = item ? (int64_t)item->index : part->index;
    index += index < 0 ? owner->count : 0;
    return index >= 0 && index < owner->count ? owner->items[index] : NULL;
}

static rt_expr_result follow(rt_evaluation *self, const rt_expr_path *path, size_t count,
                             bool may_be_absent)
{
    const rt_expr_result passed_over = {.status = RT_EXPR_PASSED_OVER};
    const rt_value *value = self->scope->sources[path->source];
    for (size_t at = 0; value && at < count; at++) {
        const rt_expr_part *part = &path->parts.at[at];
        const rt_binding *item = rt_expr_part_is_list(part) ? binding_of(self, part) : NULL;
        if (rt_expr_part_is_list(part) && (!item || item->is_empty))
            return passed_over;
        const rt_value *next = part_of(value, part, item);
        if (!next && item && value->type == type_holding(part))
            return passed_over; /* the item is new, or gone */
        if (!next)
            return may_be_absent ? rt_expr_done(NULL) : fail_at(self, path, at, value);
        value = next;
    }
    return value ? rt_expr_done(value) : passed_over;
}

rt_expr_result rt_expr_follow(rt_evaluation *self, const rt_expr_path *path, bool may_be_absent)
{
    return follow(self, path, path->parts.count, may_be_absent);
}

int64_t rt_expr_newest_item(const rt_evaluation *self, rt_expr_lists lists)
{
    int64_t newest = 0;
    RT_FOR_EACH (rt_expr_list, list, lists) {
        const rt_binding *item = binding_of(self, rt_expr_list_part(list));
        newest = item ? RT_MAX(newest, item->serial) : newest;
    }
    return newest;
}

bool rt_expr_is_of_no_item(const rt_evaluation *self, rt_expr_lists lists)
{
    RT_FOR_EACH (rt_expr_list, list, lists) {
        const rt_binding *item = binding_of(self, rt_expr_list_part(list));
        if (item && item->is_empty)
            return true;
    }
    return false;
}

bool rt_expr_reads_nothing(const rt_evaluation *self, const rt_expr_node *node)
{
    bool is_missing = node->op == RT_OP_PATH && (!self->scope->sources[node->path.source] ||
                                                 rt_expr_is_of_no_item(self, node->inputs));
    for (size_t i = 0; i < node->operands.count && !is_missing; i++)
        is_missing = rt_expr_reads_nothing(self, node->operands.at[i]);
    return is_missing;
}

typedef struct {
    rt_evaluation *evaluation;
    rt_expr_lists lists;
    bool (*visit)(void *context);
    void *context;
} item_walk;

static bool is_within_empty(const rt_evaluation *self, const rt_expr_list *list)
{
    for (const rt_expr_part *part = list->path->parts.at; part < rt_expr_list_part(list); part++) {
        const rt_binding *item = rt_expr_part_is_list(part) ? binding_of(self, part) : NULL;
        if (item && item->is_empty)
            return true;
    }
    return false;
}

/* Returns whether to go on. */
static bool walk_items(const item_walk *walk, size_t at)
{
    rt_evaluation *self = walk->evaluation;
    if (at == walk->lists.count)
        return walk->visit(walk->context);
    const rt_expr_list *list = &walk->lists.at[at];
    const rt_expr_part *part = rt_expr_list_part(list);
    if (!list->is_innermost && binding_of(self, part))
        return walk_items(walk, at + 1);

    rt_expr_result found = follow(self, list->path, list->part, true);
    bool is_there = rt_value_is(found.value, type_holding(part));
    rt_binding item = {.outer = self->bindings, .list = part->list};
    item.is_empty = is_there ? found.value->count == 0 : is_within_empty(self, list);
    size_t count = is_there && !item.is_empty && !list->is_unread ? found.value->count : 1;
    bool goes_on = true;
    self->bindings = &item;
    for (; item.index < count && goes_on; item.index++) {
        if (is_there && !item.is_empty && part->kind == RT_PART_MEMBERS)
            item.key = found.value->members[item.index].key;
        item.serial = ++self->items;
        goes_on = self->items <= RT_MAX_EXPRESSION_ITEMS && walk_items(walk, at + 1);
    }
    self->bindings = item.outer;
    return goes_on;
}

bool rt_expr_each_item(rt_evaluation *self, rt_expr_lists lists, bool (*visit)(void *context),
                       void *context)
{
    walk_items(&(item_walk){self, lists, visit, context}, 0);
    return self->items <= RT_MAX_EXPRESSION_ITEMS;
}

static void drop(rt_str *text, size_t count)
{
    *text = (rt_str){text->at + count, text->len - count};
}

/* Takes the part off the start of a changed field's path, if it fits there. */
static bool take_part(rt_str *rest, const rt_expr_part *part, bool is_first, rt_binding *item)
{
    bool in_list = type_holding(part) == RT_LIST;
    if (in_list || !is_first) {
        if (rest->len == 0 || rest->at[0] != (in_list ? '[' : '.'))
            return false;
        drop(rest, 1);
    }
    rt_str taken = {rest->at, part->kind == RT_PART_KEY ? RT_MIN(part->key.len, rest->len) : 0};
    while (taken.len < rest->len && !strchr(in_list ? "]" : ".[", rest->at[taken.len]))
        taken.len++;
    drop(rest, RT_MIN(taken.len + in_list, rest->len));
    uint64_t index = 0;
    if (in_list && !rt_number_read_unsigned(taken, 10, &index))
        return false;
    item->index = (size_t)index;
    item->key = taken;
    return part->kind == RT_PART_KEY ? rt_str_equal(taken, part->key)
                                     : part->kind != RT_PART_INDEX || (int64_t)index == part->index;
}

bool rt_expr_bind_to_change(const rt_expr_list *list, rt_str changed, rt_binding *binding)
{
    const rt_expr_path *path = list->path;
    bool fits = path->source != RT_IN_INPUT;
    binding->list = rt_expr_list_part(list)->list;
    for (size_t at = 0; at <= list->part && fits; at++)
        fits = take_part(&changed, &path->parts.at[at], at == 0, binding);
    return fits;
}

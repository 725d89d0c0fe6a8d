/* Following the paths of an expression, and going through the items of its lists. `before` pairs
 * the items of a list by position, and those of a map by key. */
#include "model/expression/evaluate.h"

#include "core/limits.h"
#include "core/lookup.h"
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

static rt_expr_source source_of(const rt_evaluation *self, const rt_expr_path *path)
{
    return path->is_prior && self->scope->step == 0 ? RT_IN_GIVEN : path->source;
}

static bool means_options(const rt_evaluation *self, const rt_expr_path *path)
{
    const rt_value *outcome = self->scope->sources[RT_IN_OUTCOME];
    return path->may_be_options && outcome && !rt_map_get(outcome, path->parts.at->key);
}

/* Turns an index that is an expression into the index or the key that it stands for. JSON has only
 * text for keys, so in a map a number means its digits. `owner` may be NULL. */
static rt_expr_result resolve(rt_evaluation *self, rt_expr_part *part, const rt_value *owner)
{
    rt_expr_result found = rt_expr_value_of(self, part->computed);
    if (found.status != RT_EXPR_DONE)
        return found;
    const rt_value *value = found.value;
    if (found.exact || (value->type != RT_INT && value->type != RT_TEXT))
        return rt_expr_wrong_type(self, part->computed, found, "a whole number or text");
    part->kind = value->type == RT_TEXT || rt_value_is(owner, RT_MAP) ? RT_PART_KEY : RT_PART_INDEX;
    if (part->kind == RT_PART_INDEX)
        part->index = value->integer;
    else
        part->key =
            value->type == RT_TEXT ? rt_value_str(value) : rt_value_json(self->arena, value);
    return found;
}

const char *rt_expr_spell(rt_evaluation *self, const rt_expr_path *path, size_t count)
{
    static const char *const sources[RT_EXPR_SOURCES] = {"", "before", "given", "do"};
    rt_buf text = {0};
    rt_buf_puts(&text, sources[source_of(self, path)]);
    for (size_t i = 0; i < count; i++) {
        rt_expr_part own = path->parts.at[i], *part = &own;
        if (part->computed && resolve(self, part, NULL).status != RT_EXPR_DONE) {
            rt_buf_printf(&text, "[%.*s]", RT_FMT(part->computed->written));
            continue;
        }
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

/* For the part at `at`, which `owner` does not have. */
static rt_expr_result fail_at(rt_evaluation *self, const rt_expr_path *path, size_t at,
                              const rt_expr_part *part, const rt_value *owner)
{
    const char *name = rt_expr_spell(self, path, at);
    if (owner->type != type_holding(part))
        return rt_expr_error(self, "%s is %s, where `%.*s` needs %s", name,
                             rt_expr_type_name(owner->type), RT_FMT(part->written),
                             rt_expr_type_name(type_holding(part)));
    if (at == 1 && means_options(self, path))
        return rt_expr_error(self, "the step has no choice \"%.*s\"; %s", RT_FMT(part->key),
                             owner->count ? describe_missing_key(self, owner, part->key)
                                          : "it asks for none");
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
    if (item)
        return rt_binding_item(item, owner);
    if (owner->type == RT_MAP)
        return rt_map_get(owner, part->key);
    int64_t index = part->index + (part->index < 0 ? owner->count : 0);
    return index >= 0 && index < owner->count ? owner->items[index] : NULL;
}

static rt_expr_result follow(rt_evaluation *self, const rt_expr_path *path, size_t count,
                             bool may_be_absent)
{
    const rt_expr_result passed_over = {.status = RT_EXPR_PASSED_OVER};
    static const rt_value no_options = {.type = RT_MAP};
    const rt_value *value = self->scope->sources[source_of(self, path)];
    size_t at = means_options(self, path);
    if (at)
        value = self->scope->options ? self->scope->options : &no_options;
    for (; value && at < count; at++) {
        const rt_expr_part *part = &path->parts.at[at];
        rt_expr_part resolved;
        if (part->computed) {
            resolved = *part;
            part = &resolved;
            rt_expr_result index = resolve(self, &resolved, value);
            if (index.status != RT_EXPR_DONE)
                return index;
        }
        const rt_binding *item = rt_expr_part_is_list(part) ? binding_of(self, part) : NULL;
        if (rt_expr_part_is_list(part) && (!item || item->is_empty))
            return passed_over;
        const rt_value *next = part_of(value, part, item);
        if (!next && item && value->type == type_holding(part))
            return passed_over; /* the item is new, or gone */
        if (!next)
            return may_be_absent ? rt_expr_done(NULL) : fail_at(self, path, at, part, value);
        value = next;
    }
    return value ? rt_expr_done(value) : passed_over;
}

rt_expr_result rt_expr_follow(rt_evaluation *self, const rt_expr_path *path, bool may_be_absent)
{
    return follow(self, path, path->parts.count, may_be_absent);
}

rt_expr_result rt_expr_follow_start(rt_evaluation *self, const rt_expr_path *path, size_t count)
{
    return follow(self, path, count, true);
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
    bool is_missing =
        node->op == RT_OP_PATH && (!self->scope->sources[source_of(self, &node->path)] ||
                                   rt_expr_is_of_no_item(self, node->inputs));
    for (size_t i = 0; i < node->operands.count && !is_missing && node->op != RT_OP_TOTAL; i++)
        is_missing = rt_expr_reads_nothing(self, node->operands.at[i]);
    return is_missing;
}

typedef struct {
    rt_loop_memory *memory; /* or NULL */
    const rt_binding *item;
} open_loop;

typedef struct {
    rt_evaluation *evaluation;
    rt_expr_lists lists;
    const rt_item_task *task;
    size_t innermost; /* of the lists that the task reads */
    open_loop loop;   /* over that one */
} item_walk;

static bool is_within_empty(const rt_evaluation *self, const rt_expr_list *list)
{
    for (const rt_expr_part *part = list->path->parts.at; part < rt_expr_list_part(list); part++) {
        const rt_binding *item = rt_expr_part_is_list(part) ? binding_of(self, part) : NULL;
        if (part->computed ? rt_expr_is_of_no_item(self, part->computed->inputs)
                           : item && item->is_empty)
            return true;
    }
    return false;
}

static bool walk_list(item_walk *walk, size_t at);

/* Returns whether to go on. */
static inline bool walk_items(item_walk *walk, size_t at)
{
    const rt_item_task *task = walk->task;
    if (at < walk->lists.count)
        return walk_list(walk, at);
    if (walk->loop.memory)
        return rt_loop_visit(walk->loop.memory, task, walk->loop.item);
    const rt_expr_result result = task->evaluate(task->context);
    return task->take(task->context, &result);
}

static bool walk_list(item_walk *walk, size_t at)
{
    rt_evaluation *self = walk->evaluation;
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
    const open_loop outer_loop = walk->loop;
    if (at == walk->innermost && count > 1)
        walk->loop = (open_loop){rt_loop_begin(self, walk->task, part->list, found.value), &item};
    self->bindings = &item;
    for (; item.index < count && goes_on; item.index++) {
        if (is_there && !item.is_empty && part->kind == RT_PART_MEMBERS)
            item.key = found.value->members[item.index].key;
        item.serial = ++self->items;
        goes_on = self->items <= RT_MAX_EXPRESSION_ITEMS && walk_items(walk, at + 1);
    }
    self->bindings = item.outer;
    walk->loop = outer_loop;
    return goes_on;
}

bool rt_expr_each_item(rt_evaluation *self, rt_expr_lists lists, const rt_item_task *task)
{
    item_walk walk = {self, lists, task, .innermost = SIZE_MAX};
    for (size_t i = 0; i < lists.count; i++)
        walk.innermost = lists.at[i].is_unread ? walk.innermost : i;
    walk_items(&walk, 0);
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

static bool take_computed_part(rt_evaluation *self, rt_str *rest, rt_expr_part part, bool is_first,
                               rt_binding *item)
{
    const rt_value owner = {.type = rest->len && rest->at[0] == '[' ? RT_LIST : RT_MAP};
    if (!self)
        part.kind = owner.type == RT_LIST ? RT_PART_ITEMS : RT_PART_MEMBERS;
    return (!self || resolve(self, &part, &owner).status == RT_EXPR_DONE) &&
           take_part(rest, &part, is_first, item);
}

bool rt_expr_bind_to_change(rt_evaluation *self, const rt_expr_list *list, rt_str changed,
                            rt_binding *binding)
{
    const rt_expr_path *path = list->path;
    bool fits = path->source != RT_IN_INPUT;
    binding->list = rt_expr_list_part(list)->list;
    for (size_t at = 0; at <= list->part && fits; at++) {
        const rt_expr_part *part = &path->parts.at[at];
        fits = part->computed ? take_computed_part(self, &changed, *part, at == 0, binding)
                              : take_part(&changed, part, at == 0, binding);
    }
    return fits;
}

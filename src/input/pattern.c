/* Matching has three answers. A field that is missing, or has the wrong shape, neither matches nor
 * fails to, so that $not cannot turn a misspelt name into a pass. Only $absent is satisfied by
 * nothing. */
#include "input/pattern.h"

#include "core/lookup.h"
#include "model/compare.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>

typedef enum { NO, MISSING, YES } answer; /* "and" is the least, and "or" the greatest */

RT_MUST_USE static rt_value *read_bounds(rt_reading *in, const rt_node *node, bool near)
{
    const rt_value *numbers[2];
    if (!rt_node_two_numbers(
            in, node, near ? "$near takes [x, tolerance]" : "$between takes [a, b]", numbers))
        return NULL;
    if (near ? rt_value_real(numbers[1]) < 0
             : rt_value_compare_numbers(numbers[0], numbers[1]) > 0) {
        rt_node_error(node, in->err, near ? "the tolerance is negative" : "the range is backwards");
        return NULL;
    }
    rt_value *bounds = rt_value_new(in->arena, RT_LIST);
    rt_list_add(in->arena, bounds, numbers[0]);
    rt_list_add(in->arena, bounds, numbers[1]);
    return bounds;
}

RT_MUST_USE static rt_value *read_argument(rt_reading *in, rt_str name, const rt_node *node)
{
    bool flag = false;
    if (rt_str_is(name, "$literal"))
        return rt_node_literal(in, node);
    if (rt_str_is(name, "$between") || rt_str_is(name, "$near"))
        return read_bounds(in, node, rt_str_is(name, "$near"));
    if (rt_str_is(name, "$absent"))
        return rt_node_bool(in, node, "$absent", &flag) ? rt_value_bool(in->arena, flag) : NULL;
    if (rt_str_is(name, "$not") || rt_str_is(name, "$contains"))
        return rt_pattern_read(in, node);
    if (!rt_node_check_list(in, node, name.at))
        return NULL;
    if (node->count == 0 && rt_str_is(name, "$one-of")) {
        rt_node_error(node, in->err, "$one-of has nothing to choose from");
        return NULL;
    }
    return rt_pattern_read(in, node);
}

rt_value *rt_pattern_read(rt_reading *in, const rt_node *node)
{
    rt_pair op;
    if (!rt_node_operator(in, node, RT_MATCHERS, &op))
        return NULL;
    if (!op.key)
        return rt_node_convert(in, node, rt_pattern_read);
    const rt_value *argument = read_argument(in, op.key->text, op.value);
    if (!argument)
        return NULL;
    rt_value *matcher = rt_value_new(in->arena, RT_MAP);
    rt_map_append(in->arena, matcher, op.key->text, argument);
    return matcher;
}

static const rt_member *matcher_of(const rt_value *pattern)
{
    bool is_matcher = pattern->type == RT_MAP && pattern->count == 1 &&
                      pattern->members[0].key.len && pattern->members[0].key.at[0] == '$';
    return is_matcher ? pattern->members : NULL;
}

bool rt_pattern_is_empty(const rt_value *pattern)
{
    RT_EACH (choice, rt_get(pattern, "$one-of"))
        if (rt_pattern_is_empty(choice))
            return true;
    return pattern->type == RT_NULL || (pattern->type == RT_MAP && pattern->count == 0);
}

typedef struct {
    rt_tolerances tolerances;
    rt_buf path; /* of the value in hand, if there are tolerances */
} matching;

static answer match(matching *self, const rt_value *pattern, const rt_value *actual);

/* A path starts at an outcome, and so has no position in a list of outcomes. */
static answer match_item(matching *self, const rt_value *pattern, const rt_value *list,
                         size_t index)
{
    size_t len = self->path.len ? rt_path_push_index(&self->path, index) : 0;
    answer found = match(self, pattern, list->items[index]);
    self->path.len = len;
    return found;
}

static answer match_member(matching *self, const rt_member *pattern, const rt_value *map)
{
    size_t len = self->tolerances.count ? rt_path_push_key(&self->path, pattern->key) : 0;
    answer found = match(self, pattern->value, rt_map_get(map, pattern->key));
    self->path.len = len;
    return found;
}

/* Patterns may overlap, so items are shared out by augmenting paths. `owner[i]` is one more than
 * the pattern that has item i, and `seen[i]` is the last search that tried it. */
typedef struct {
    matching *self;
    const rt_value *patterns, *items;
    uint32_t *owner, *seen;
    answer least; /* that a pattern must give for its item */
} sharing;

static bool claim_item(sharing *share, uint32_t pattern, uint32_t search)
{
    for (int taken = 0; taken < 2; taken++) { /* free items first, which keeps the paths short */
        for (size_t i = 0; i < share->items->count; i++) {
            if ((share->owner[i] != 0) != taken || share->seen[i] == search ||
                match_item(share->self, share->patterns->items[pattern], share->items, i) <
                    share->least)
                continue;
            share->seen[i] = search;
            if (!taken || claim_item(share, share->owner[i] - 1, search)) {
                share->owner[i] = pattern + 1;
                return true;
            }
        }
    }
    return false;
}

static bool can_be_shared_out(matching *self, const rt_value *patterns, const rt_value *items,
                              answer least)
{
    if (items->count != patterns->count)
        return false;
    uint32_t *marks = rt_alloc(2 * (size_t)items->count, sizeof *marks), placed = 0;
    sharing share = {self, patterns, items, marks, marks + items->count, least};
    while (placed < patterns->count && claim_item(&share, placed, placed + 1))
        placed++;
    free(marks);
    return placed == patterns->count;
}

static bool is_near(const rt_value *actual, const rt_value *target, const rt_value *tolerance)
{
    if (actual->type == RT_INT && target->type == RT_INT) {
        uint64_t high = (uint64_t)RT_MAX(actual->integer, target->integer);
        uint64_t low = (uint64_t)RT_MIN(actual->integer, target->integer);
        return (double)(high - low) <= rt_value_real(tolerance);
    }
    /* 1.1 is within 0.1 of 1, though not once all three are rounded to doubles. */
    double x = rt_value_real(actual), y = rt_value_real(target), allowed = rt_value_real(tolerance);
    return fabs(x - y) <= allowed + (allowed > 0 ? DBL_EPSILON * fmax(fabs(x), fabs(y)) : 0);
}

/* Null may stand in place of anything, so any value can be asked whether it is null. */
static answer match_exactly(matching *self, const rt_value *wanted, const rt_value *actual)
{
    if (rt_value_equal(wanted, actual) ||
        (self->tolerances.count &&
         rt_compare_values_agree(self->tolerances, rt_buf_str(&self->path), wanted, actual)))
        return YES;
    bool are_scalars = wanted->type < RT_LIST && actual->type < RT_LIST;
    return are_scalars || wanted->type == actual->type || wanted->type == RT_NULL ? NO : MISSING;
}

static answer match_contains(matching *self, const rt_value *wanted, const rt_value *actual)
{
    if (actual->type == RT_TEXT && wanted->type == RT_TEXT)
        return rt_str_contains(rt_value_str(actual), rt_value_str(wanted)) ? YES : NO;
    answer best = actual->type == RT_LIST ? NO : MISSING;
    for (size_t i = 0; i < rt_length(actual); i++) {
        answer next = match_item(self, wanted, actual, i);
        best = RT_MAX(best, next);
    }
    return best;
}

static answer match_operator(matching *self, rt_str name, const rt_value *argument,
                             const rt_value *actual)
{
    if (rt_str_is(name, "$absent"))
        return argument->flag == !actual ? YES : NO;
    if (rt_str_is(name, "$not"))
        return YES - match(self, argument, actual);
    if (rt_str_is(name, "$one-of")) {
        answer best = NO;
        for (size_t i = 0; i < argument->count && best != YES; i++) {
            answer next = match(self, argument->items[i], actual);
            best = RT_MAX(best, next);
        }
        return best;
    }
    if (!actual)
        return MISSING;
    if (rt_str_is(name, "$contains"))
        return match_contains(self, argument, actual);
    if (rt_str_is(name, "$unordered"))
        return actual->type != RT_LIST                              ? MISSING
               : can_be_shared_out(self, argument, actual, YES)     ? YES
               : can_be_shared_out(self, argument, actual, MISSING) ? MISSING
                                                                    : NO;
    if (rt_str_is(name, "$literal"))
        return match_exactly(self, argument, actual);
    if (!rt_value_is_number(actual))
        return MISSING;
    bool holds;
    if (rt_str_is(name, "$near"))
        holds = is_near(actual, argument->items[0], argument->items[1]);
    else
        holds = rt_value_compare_numbers(argument->items[0], actual) <= 0 &&
                rt_value_compare_numbers(actual, argument->items[1]) <= 0;
    return holds ? YES : NO;
}

/* Whether the pattern is matched part by part against a value of the same shape. */
static bool has_same_shape(const rt_value *pattern, const rt_value *actual)
{
    return !matcher_of(pattern) && rt_value_is(actual, pattern->type) &&
           (pattern->type == RT_MAP ||
            (pattern->type == RT_LIST && pattern->count == actual->count));
}

static answer match(matching *self, const rt_value *pattern, const rt_value *actual)
{
    const rt_member *matcher = matcher_of(pattern);
    if (matcher)
        return match_operator(self, matcher->key, matcher->value, actual);
    if (!has_same_shape(pattern, actual))
        return actual ? match_exactly(self, pattern, actual) : MISSING;
    answer worst = YES;
    for (size_t i = 0; i < pattern->count && worst != NO; i++) {
        answer next = pattern->type == RT_LIST ? match_item(self, pattern->items[i], actual, i)
                                               : match_member(self, &pattern->members[i], actual);
        worst = RT_MIN(worst, next);
    }
    return worst;
}

bool rt_pattern_matches_within(rt_tolerances tolerances, const rt_value *pattern,
                               const rt_value *actual)
{
    matching self = {.tolerances = tolerances};
    bool matches = match(&self, pattern, actual) == YES;
    rt_buf_free(&self.path);
    return matches;
}

bool rt_pattern_matches(const rt_value *pattern, const rt_value *actual)
{
    return rt_pattern_matches_within((rt_tolerances){0}, pattern, actual);
}

static rt_nearest nearest_key(const rt_value *map, rt_str key)
{
    rt_nearest nearest = {.wrong = key};
    for (size_t i = 0; i < map->count; i++)
        rt_nearest_offer(&nearest, map->members[i].key);
    return nearest;
}

static void add_mismatches(matching *self, rt_arena *arena, rt_mismatch place, rt_mismatches *all)
{
    const rt_value *pattern = place.pattern, *actual = place.actual;
    if (match(self, pattern, actual) == YES)
        return;
    if (!has_same_shape(pattern, actual)) {
        *RT_PUSH(arena, all->at, all->count) = place;
        return;
    }
    for (size_t i = 0; i < pattern->count; i++) {
        rt_mismatch part = {0};
        size_t len = self->path.len;
        if (pattern->type == RT_LIST) {
            if (len)
                rt_path_push_index(&self->path, i);
            part.path = rt_format(arena, "%s[%zu]", place.path, i);
            part.pattern = pattern->items[i];
            part.actual = actual->items[i];
        } else {
            rt_str key = pattern->members[i].key;
            rt_path_push_key(&self->path, key);
            part.path =
                rt_format(arena, "%s%s%.*s", place.path, place.path[0] ? "." : "", RT_FMT(key));
            part.pattern = pattern->members[i].value;
            part.actual = rt_map_get(actual, key);
            if (!part.actual)
                part.key = nearest_key(actual, key);
        }
        add_mismatches(self, arena, part, all);
        self->path.len = len;
    }
}

rt_mismatches rt_pattern_mismatches(rt_arena *arena, rt_tolerances tolerances,
                                    const rt_value *pattern, const rt_value *actual)
{
    rt_mismatches all = {0};
    matching self = {.tolerances = tolerances};
    add_mismatches(&self, arena, (rt_mismatch){.path = "", .pattern = pattern, .actual = actual},
                   &all);
    rt_buf_free(&self.path);
    return all;
}

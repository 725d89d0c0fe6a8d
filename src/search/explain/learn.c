/* Finding a condition. Candidates are the clauses that hold for every member. Of those, the one
 * that rules out most of the other scenarios is taken, again and again, for as long as it rules out
 * many, and the members could hardly all have met it by chance. */
#include "search/explain/condition.h"

#include "core/table.h"

#include <math.h>

enum { MAX_FEATURES = 128, MAX_PAIRED = 24, MAX_VALUES = 8, FEW_VALUES = 8, SEARCHED_ITEMS = 64 };

static const double CHANCE_ALLOWED = 0.01;

typedef struct {
    rt_clause clause;
    bool *holds; /* for each of the others */
} candidate;

typedef struct {
    rt_arena *arena;
    const rt_value *members, *others;
    rt_table features;
    candidate *candidates;
    size_t candidate_count;
    double tried; /* every clause that was thought of */
} learner;

static void note_feature(learner *self, const rt_feature *path, rt_buf *name, bool is_length)
{
    size_t len = name->len;
    rt_buf_puts(name, is_length ? "#" : "");
    if (self->features.count < MAX_FEATURES && !rt_table_get(&self->features, rt_buf_str(name))) {
        const char *shown = rt_buf_cstr(name) + (strncmp(name->at, "given.", 6) ? 0 : 6);
        rt_feature *feature = RT_NEW(self->arena, rt_feature, 1);
        *feature = *path;
        feature->is_length = is_length;
        feature->name = rt_format(self->arena, "%s%.*s", is_length ? "length of " : "",
                                  (int)(name->at + len - shown), shown);
        rt_table_put(&self->features, rt_buf_str(name))->value = feature;
    }
    name->len = len;
}

static void find_features(learner *self, const rt_value *value, rt_feature *path, rt_buf *name)
{
    bool is_map = value->type == RT_MAP, is_list = value->type == RT_LIST;
    if (!is_map)
        note_feature(self, path, name, is_list);
    if (!(is_map || is_list) || path->depth == RT_MAX_FEATURE_DEPTH)
        return;
    size_t len = name->len, depth = path->depth++;
    for (size_t i = 0; i < RT_MIN(value->count, SEARCHED_ITEMS); i++) {
        path->keys[depth] = is_map ? value->members[i].key : (rt_str){0};
        rt_buf_puts(name, is_list ? "[]" : len ? "." : "");
        rt_buf_add(name, path->keys[depth]);
        find_features(self, is_map ? value->members[i].value : value->items[i], path, name);
        name->len = len;
    }
    path->depth = depth;
}

static void propose(learner *self, rt_clause clause)
{
    self->tried++;
    RT_EACH (member, self->members)
        if (!rt_clause_holds(&clause, member))
            return;
    bool *holds = RT_NEW(self->arena, bool, self->others->count);
    RT_EACH (other, self->others)
        holds[other_at] = rt_clause_holds(&clause, other);
    *RT_PUSH(self->arena, self->candidates, self->candidate_count) = (candidate){clause, holds};
}

/* The different values that a feature has in these inputs. Returns more than FEW_VALUES if there
 * are more. */
static size_t find_values(rt_feature *feature, const rt_value *inputs,
                          rt_value distinct[FEW_VALUES + 1])
{
    size_t found = 0;
    RT_EACH (input, inputs) {
        rt_value values[MAX_VALUES];
        size_t count = rt_feature_values(feature, input, values, MAX_VALUES);
        feature->repeats |= count > 1;
        for (size_t i = 0; i < count && found <= FEW_VALUES; i++) {
            size_t at = 0;
            while (at < found && !rt_value_equal(&distinct[at], &values[i]))
                at++;
            if (at == found)
                distinct[found++] = values[i];
        }
    }
    return found;
}

static void propose_bound(learner *self, const rt_feature *feature, rt_relation relation)
{
    rt_clause clause = {feature,
                        NULL,
                        relation,
                        {{.type = RT_REAL, .real = relation == RT_AT_LEAST ? HUGE_VAL : -HUGE_VAL}},
                        1};
    RT_EACH (member, self->members)
        rt_clause_widen(&clause, member);
    propose(self, clause);
}

static void propose_for(learner *self, rt_feature *feature)
{
    rt_value inside[FEW_VALUES + 1], outside[FEW_VALUES + 1];
    size_t inside_count = find_values(feature, self->members, inside),
           outside_count = find_values(feature, self->others, outside);
    for (size_t i = 0; i < inside_count; i++)
        propose(self, (rt_clause){feature, NULL, RT_IS, {inside[i]}, 1});
    if (inside_count && rt_value_is_number(inside)) {
        propose_bound(self, feature, RT_AT_LEAST);
        propose_bound(self, feature, RT_AT_MOST);
    }
    for (size_t i = 0; i < outside_count && outside_count <= FEW_VALUES; i++)
        propose(self, (rt_clause){feature, NULL, RT_IS_NOT, {outside[i]}, 1});
    if (inside_count > 1 && inside_count <= RT_MAX_CHOICES) {
        rt_clause among = {.feature = feature, .relation = RT_IS, .constant_count = inside_count};
        memcpy(among.constants, inside, inside_count * sizeof *inside);
        propose(self, among);
    }
    propose(self, (rt_clause){.feature = feature, .relation = RT_ABSENT});
}

static void propose_pairs(learner *self)
{
    const rt_feature *numbers[MAX_PAIRED];
    size_t count = 0;
    for (size_t i = 0; i < self->features.count && count < MAX_PAIRED; i++) {
        const rt_feature *feature = self->features.entries[i].value;
        rt_value value;
        if (!feature->repeats && !feature->is_length &&
            rt_feature_values(feature, self->members->items[0], &value, 1) &&
            rt_value_is_number(&value))
            numbers[count++] = feature;
    }
    for (rt_relation relation = RT_EQUALS_OTHER; relation <= RT_AT_MOST_OTHER; relation++)
        for (size_t i = 0; i < count; i++)
            for (size_t k = 0; k < count; k++)
                if (i < k || (i > k && relation != RT_EQUALS_OTHER))
                    propose(self, (rt_clause){.feature = numbers[i],
                                              .other = numbers[k],
                                              .relation = relation});
}

/* How many of the others meet all these candidates, less the one at `skipped`. */
static size_t count_left(const learner *self, const candidate *const *chosen, size_t count,
                         size_t skipped)
{
    size_t left = 0;
    for (size_t at = 0; at < self->others->count; at++) {
        bool meets = true;
        for (size_t i = 0; i < count && meets; i++)
            meets = i == skipped || chosen[i]->holds[at];
        left += meets;
    }
    return left;
}

/* Whether a clause that takes the others from `before` down to `after` earns its place. */
static bool is_worthwhile(const learner *self, size_t before, size_t after)
{
    double members = self->members->count, share = ((double)after + 1) / ((double)before + 2);
    /* Were members and others alike, this is about the chance of so clean a split. */
    double by_chance = exp(lgamma((double)after + members + 1) - lgamma((double)after + 1) -
                           lgamma((double)before + members + 1) + lgamma((double)before + 1));
    bool many_are_left = before * 10 > self->others->count;
    return members > 1 && by_chance * self->tried < CHANCE_ALLOWED &&
           share <= (many_are_left ? 0.8 : 0.5);
}

static size_t choose(const learner *self, const candidate *chosen[RT_MAX_CLAUSES])
{
    size_t count = 0;
    for (size_t left = self->others->count; left > 0 && count < RT_MAX_CLAUSES; count++) {
        const candidate *best = NULL;
        size_t fewest = left;
        for (size_t i = 0; i < self->candidate_count; i++) {
            chosen[count] = &self->candidates[i];
            size_t after = count_left(self, chosen, count + 1, SIZE_MAX);
            /* A comparison of two fields is the likelier accident, so it must do clearly better. */
            if (chosen[count]->clause.other && best && !best->clause.other ? after * 2 < fewest
                                                                           : after < fewest) {
                best = chosen[count];
                fewest = after;
            }
        }
        if (!best || !is_worthwhile(self, left, fewest))
            break;
        chosen[count] = best;
        left = fewest;
    }
    return count;
}

rt_condition rt_condition_learn(rt_arena *arena, const rt_value *members, const rt_value *others)
{
    rt_condition condition = {0};
    if (members->count == 0 || others->count == 0)
        return condition;
    learner self = {.arena = arena, .members = members, .others = others, .features.arena = arena};
    rt_buf name = {0};
    RT_EACH (input, members)
        find_features(&self, input, &(rt_feature){0}, &name);
    RT_EACH (input, others)
        find_features(&self, input, &(rt_feature){0}, &name);
    rt_buf_free(&name);
    for (size_t i = 0; i < self.features.count; i++)
        propose_for(&self, self.features.entries[i].value);
    propose_pairs(&self);

    const candidate *chosen[RT_MAX_CLAUSES];
    size_t count = choose(&self, chosen);
    for (size_t i = 0; i < count;) { /* later clauses may have made an earlier one idle */
        if (count > 1 &&
            count_left(&self, chosen, count, i) == count_left(&self, chosen, count, SIZE_MAX))
            memmove(chosen + i, chosen + i + 1, (--count - i) * sizeof *chosen);
        else
            condition.clauses[condition.count++] = chosen[i++]->clause;
    }
    return condition;
}

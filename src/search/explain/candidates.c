/* Each feature is read once at every point, and all its clauses are tried on those values. */
#include "search/explain/candidates.h"

#include "core/order.h"
#include "search/explain/discover.h"

#include <math.h>
#include <stdlib.h>

enum {
    MAX_FEATURES = 400,     /* bounds the time of learning */
    MAX_PAIRED = 20,        /* numbers, whose pairs grow as the square */
    FEW_VALUES = 8,         /* so many are taken for names, and not for a quantity */
    MAX_THRESHOLDS = 24,    /* quantiles, since a bound is tightened later */
    LONGEST_CONSTANT = 100, /* bytes */
    SMALLEST_SHARE = 12,    /* a clause holds for at least one member in so many */
};

/* The values of one feature at every point: the members, and then the others. */
typedef struct {
    rt_feature feature;
    RT_ARRAY(rt_value) values; /* `at` is never NULL */
    struct cell {
        uint32_t first, count;
        bool has_gap, is_passed_over;
    } * cells;
} column;

typedef struct {
    const rt_evidence *evidence;
    size_t points;
    rt_arena *arena;
    rt_candidates found;
    double
        constant_cost; /* for the feature in hand: one of many values fits by chance more easily */
    column paired[MAX_PAIRED];
    size_t paired_count;
} proposer;

rt_trial_counts rt_trials_of(const rt_evidence *evidence, const rt_clause *clause)
{
    rt_trial_counts counts = {0};
    rt_clause copy = *clause;
    RT_FOR_EACH (rt_trial, trial, evidence->trials) {
        if (rt_clause_holds(evidence->focus, &copy, &trial->parent) &&
            !rt_clause_holds(evidence->focus, &copy, &trial->mutant)) {
            counts.broken++;
            counts.still_differing += trial->still_differs;
        }
    }
    return counts;
}

static column read_column(const proposer *self, const rt_feature *feature, rt_arena *arena)
{
    const rt_evidence *evidence = self->evidence;
    column read = {.feature = *feature,
                   .values.at = RT_NEW(arena, rt_value, 1),
                   .cells = RT_NEW(arena, struct cell, self->points)};
    for (size_t at = 0; at < self->points; at++) {
        size_t members = evidence->members.count;
        rt_feature_values values;
        rt_feature_read(evidence->focus, feature,
                        at < members ? &evidence->members.at[at]
                                     : &evidence->others.at[at - members],
                        true, &values);
        read.cells[at] = (struct cell){(uint32_t)read.values.count, (uint32_t)values.count,
                                       values.has_gap, values.is_passed_over};
        for (size_t i = 0; i < values.count; i++)
            *RT_PUSH(arena, read.values.at, read.values.count) = values.at[i];
    }
    return read;
}

static bool holds_at(const rt_clause *clause, const column *first, const column *second, size_t at)
{
    const struct cell *cell = &first->cells[at];
    if (second)
        return cell->count && second->cells[at].count &&
               rt_clause_accepts_pair(clause, &first->values.at[cell->first],
                                      &second->values.at[second->cells[at].first]);
    rt_feature_values values;
    values.count = cell->count;
    values.has_gap = cell->has_gap;
    values.is_passed_over = cell->is_passed_over;
    for (size_t i = 0; i < cell->count; i++)
        values.at[i] = first->values.at[cell->first + i];
    return rt_clause_accepts(clause, &values);
}

/* The input is what people can change, so it is the better thing to name. But of an item, the
 * outcome says what it is now, and `given` only what it was at first. */
static double cost_of(const rt_feature *feature)
{
    static const double by_source[RT_EXPR_SOURCES] = {[RT_IN_OUTCOME] = 0.5, [RT_IN_BEFORE] = 0.75};
    bool is_first_state = feature->source == RT_IN_GIVEN && rt_feature_is_bound(feature);
    if (feature->offer) /* the state that puts a move on offer is the likelier cause */
        return 2;
    /* The turn after a step is often the other player's, so that reads less well. */
    const rt_selector *selector = rt_feature_selector(feature);
    double selecting = !selector ? 0 : selector->source == RT_IN_OUTCOME ? 0.75 : 0.625;
    return feature->is_step || is_first_state
               ? 1
               : by_source[feature->source] + feature->repeats * 0.5 + feature->spans_step +
                     selecting;
}

static void propose(proposer *self, rt_clause clause, const column *first, const column *second)
{
    size_t members = self->evidence->members.count, covered = 0;
    uint64_t *bits = RT_NEW(self->arena, uint64_t, rt_bit_words(members));
    clause.feature = first->feature;
    clause.other = second ? second->feature : (rt_feature){0};
    clause.falls_back = true;
    for (size_t at = 0; at < members; at++) {
        bool holds = holds_at(&clause, first, second, at);
        bits[at / 64] |= (uint64_t)holds << at % 64;
        covered += holds;
    }
    if (covered * SMALLEST_SHARE < members ||
        rt_trials_refute(rt_trials_of(self->evidence, &clause)))
        return;
    /* A comparison of two fields is the likelier accident, so it must do clearly better. */
    rt_candidate candidate = {clause, bits,
                              RT_NEW(self->arena, uint64_t, rt_bit_words(self->points - members)),
                              cost_of(&clause.feature)};
    if (second)
        candidate.cost += 2 + cost_of(&clause.other);
    else if (clause.relation == RT_IS)
        candidate.cost +=
            (double)clause.constant_count * self->constant_cost + (double)clause.constant_count - 1;
    else if (clause.relation == RT_STARTS_WITH)
        candidate.cost += 0.5; /* less than naming a second value */
    /* Of a name and a number that go together, as a class and its hit points, the name is the
     * likelier cause. */
    if (!second && rt_value_is_number(clause.constants))
        candidate.cost += 0.125;
    for (size_t at = 0; at < self->points - members; at++)
        candidate.others[at / 64] |= (uint64_t)holds_at(&clause, first, second, members + at)
                                     << at % 64;
    *RT_PUSH(self->arena, self->found.list.at, self->found.list.count) = candidate;
}

static int compare_values(const void *a, const void *b)
{
    return rt_value_order(a, b);
}

/* Of the points from `from` up to `to`, in order. Returns how many there are. */
static size_t distinct_values(const column *values, size_t from, size_t to, rt_value **distinct,
                              rt_arena *arena)
{
    size_t first = values->cells[from].first,
           count = values->cells[to - 1].first + values->cells[to - 1].count - first;
    size_t kept = 0;
    rt_value *sorted = *distinct = RT_NEW(arena, rt_value, count);
    for (size_t i = 0; i < count; i++)
        sorted[i] = values->values.at[first + i];
    qsort(sorted, count, sizeof *sorted, compare_values);
    for (size_t i = 0; i < count; i++)
        if (kept == 0 || !rt_value_equal(&sorted[kept - 1], &sorted[i]))
            sorted[kept++] = sorted[i];
    return kept;
}

/* The one type of the members' values, but for null: RT_INT for numbers, and RT_MAP if there is
 * none such. Input that both builds reject may have any other. */
static rt_type type_of(const proposer *self, const column *values)
{
    rt_type type = RT_NULL;
    for (size_t i = 0; i < values->cells[self->evidence->members.count].first; i++) {
        const rt_value *value = &values->values.at[i];
        rt_type own = value->type == RT_REAL ? RT_INT : value->type;
        if (own >= RT_LIST || (own && type && own != type) ||
            (own == RT_TEXT && value->count > LONGEST_CONSTANT))
            return RT_MAP;
        type = own ? own : type;
    }
    return values->feature.is_length && type && type != RT_INT ? RT_MAP : type;
}

static void propose_constants(proposer *self, const column *values, const rt_value *inside,
                              size_t count, rt_arena *scratch)
{
    rt_value *outside;
    size_t outside_count =
        distinct_values(values, self->evidence->members.count, self->points, &outside, scratch);
    bool is_length = values->feature.is_length;
    self->constant_cost = log(fmax((double)outside_count / (double)FEW_VALUES, 1)) / 2;
    for (size_t i = 0; i < count && (count <= MAX_THRESHOLDS || inside[i].type != RT_REAL); i++)
        if (!is_length || inside[i].type != RT_NULL)
            propose(self,
                    (rt_clause){.relation = RT_IS, .constants = {inside[i]}, .constant_count = 1},
                    values, NULL);
    for (size_t i = 0; i < outside_count && outside_count <= 4 * (size_t)FEW_VALUES; i++)
        if (!is_length && outside[i].type < RT_LIST &&
            (outside_count <= FEW_VALUES || !rt_value_is_number(&outside[i])))
            propose(
                self,
                (rt_clause){.relation = RT_IS_NOT, .constants = {outside[i]}, .constant_count = 1},
                values, NULL);
    if (count > 1 && count <= RT_MAX_CONSTANTS && 2 * count < self->evidence->members.count &&
        !is_length) {
        rt_clause among = {.relation = RT_IS, .constant_count = count};
        memcpy(among.constants, inside, count * sizeof *inside);
        propose(self, among, values, NULL);
    }
    self->found.tried +=
        (double)(RT_MIN(count, FEW_VALUES) + RT_MIN(outside_count, FEW_VALUES) + 1);
}

/* Up to and with the first separator, as "road " is of "road (2,9)"; or else empty. */
static rt_str first_word(const rt_value *value)
{
    rt_str text = rt_value_str(value);
    for (size_t i = 1; i < text.len; i++)
        if (text.at[i] && strchr(" :_-/(", text.at[i]))
            return (rt_str){text.at, i + 1};
    return (rt_str){0};
}

/* A move is often a kind and its arguments. Texts that start alike are neighbours. */
static void propose_first_words(proposer *self, const column *values, const rt_value *inside,
                                size_t count)
{
    rt_str last = {0};
    for (size_t i = 1; i < count; i++) {
        rt_str word = first_word(&inside[i]);
        if (!word.len || rt_str_equal(word, last) ||
            !rt_str_equal(word, first_word(&inside[i - 1])))
            continue;
        last = word;
        const rt_value start = {.type = RT_TEXT, .count = (uint32_t)word.len, .text = word.at};
        propose(self,
                (rt_clause){.relation = RT_STARTS_WITH, .constants = {start}, .constant_count = 1},
                values, NULL);
        self->found.tried++;
    }
}

/* Evenly spread thresholds, and the widest that some value of every member passes. */
static void propose_bounds(proposer *self, const column *values, const rt_value *inside,
                           size_t count)
{
    const rt_evidence *evidence = self->evidence;
    for (rt_relation relation = RT_AT_LEAST; relation <= RT_AT_MOST; relation++) {
        rt_clause clause = {values->feature, .relation = relation, .constant_count = 1,
                            .falls_back = true,
                            .constants = {inside[relation == RT_AT_LEAST ? count - 1 : 0]}};
        RT_FOR_EACH (rt_point, member, evidence->members)
            rt_clause_widen(evidence->focus, &clause, member);
        propose(self, clause, values, NULL);
        for (size_t i = 0; i < RT_MIN(count, MAX_THRESHOLDS); i++) {
            clause.constants[0] = inside[i * count / RT_MIN(count, MAX_THRESHOLDS)];
            propose(self, clause, values, NULL);
        }
        self->found.tried++;
    }
}

/* Returns whether its values are numbers that vary. */
static bool propose_for(proposer *self, const column *values, rt_arena *scratch)
{
    rt_type type = type_of(self, values);
    if (type == RT_MAP)
        return false;
    rt_value *inside;
    size_t count = distinct_values(values, 0, self->evidence->members.count, &inside, scratch);
    propose_constants(self, values, inside, count, scratch);
    propose_first_words(self, values, inside, count);
    if (!values->feature.repeats && !values->feature.is_step)
        propose(self, (rt_clause){.relation = RT_ABSENT}, values, NULL);
    size_t nulls = count && inside[0].type == RT_NULL;
    if (type == RT_INT && count > nulls)
        propose_bounds(self, values, inside + nulls, count - nulls);
    return type == RT_INT && count > 1;
}

/* A state such as the weather may begin or end within the very step on which it acts. */
static void propose_spanning(proposer *self, const column *after, rt_arena *scratch)
{
    rt_feature feature = after->feature;
    rt_type type = type_of(self, after);
    if (feature.source != RT_IN_OUTCOME || feature.repeats || feature.is_step ||
        !self->evidence->focus->reads[RT_IN_BEFORE] || (type != RT_TEXT && type != RT_BOOL))
        return;
    rt_value *inside;
    size_t count = distinct_values(after, 0, self->evidence->members.count, &inside, scratch);
    if (count < 2 || count > FEW_VALUES)
        return;
    feature.spans_step = true;
    const column both = read_column(self, &feature, scratch);
    for (size_t i = 0; i < count; i++)
        propose(self, (rt_clause){.relation = RT_IS, .constants = {inside[i]}, .constant_count = 1},
                &both, NULL);
    self->found.tried += (double)count;
}

static void propose_offer(proposer *self, const column *values)
{
    for (int flag = 0; flag < 2; flag++)
        propose(self,
                (rt_clause){.relation = RT_IS,
                            .constants = {{.type = RT_BOOL, .flag = flag}},
                            .constant_count = 1},
                values, NULL);
    self->found.tried += 2;
}

static void propose_pairs(proposer *self)
{
    for (rt_relation relation = RT_EQUALS_OTHER; relation <= RT_AT_MOST_OTHER; relation++) {
        for (size_t i = 0; i < self->paired_count; i++) {
            for (size_t k = relation == RT_EQUALS_OTHER ? i + 1 : 0; k < self->paired_count; k++) {
                if (i != k)
                    propose(self, (rt_clause){.relation = relation}, &self->paired[i],
                            &self->paired[k]);
                self->found.tried++;
            }
        }
    }
}

rt_candidates rt_candidates_find(const rt_evidence *evidence, rt_arena *keep, rt_arena *scratch)
{
    proposer self = {.evidence = evidence,
                     .points = evidence->members.count + evidence->others.count,
                     .arena = scratch};
    rt_points some = {0};
    for (size_t i = 0; i < RT_MIN(evidence->members.count, evidence->others.count); i++) {
        *RT_PUSH(scratch, some.at, some.count) = evidence->members.at[i];
        *RT_PUSH(scratch, some.at, some.count) =
            evidence->others.at[i * (evidence->others.count /
                                     RT_MIN(evidence->members.count, evidence->others.count))];
    }
    const rt_features features = rt_features_find(keep, evidence->focus, some, MAX_FEATURES);
    rt_arena own = {0};
    RT_FOR_EACH (rt_feature, feature, features) {
        rt_arena_reset(&own);
        const column values = read_column(&self, feature, &own);
        if (feature->offer) {
            propose_offer(&self, &values);
            continue;
        }
        if (propose_for(&self, &values, &own) && self.paired_count < MAX_PAIRED &&
            !feature->repeats && !feature->is_length && !feature->is_step)
            self.paired[self.paired_count++] = read_column(&self, feature, scratch);
        propose_spanning(&self, &values, &own);
    }
    rt_arena_free(&own);
    propose_pairs(&self);
    return self.found;
}

/* The ways of a step fall into cases, within each of which their chances are known: one for each
 * set of open choices, and for each hidden state unless the chances of those are known too. An
 * event has a chance in each case, given that the field is there. The bets take the least and the
 * most. */
#include "search/follow/events.h"

#include "core/digest.h"
#include "core/order.h"
#include "input/pattern.h"
#include "input/yaml.h"

#include <math.h>
#include <stdlib.h>

enum {
    MOST_EVENTS = 48,
    EVENT_BYTES = 60
}; /* of a field, for a new value to get one; and of a value in an event's words */

static const double ROUNDING = 1e-9;

/* The ways that have one result, in one case. */
typedef struct {
    const rt_value *value; /* of the field in hand, or NULL */
    double chance;
    size_t in_case;
} share;

typedef RT_ARRAY(share) shares;

typedef struct {
    rt_table *fields;
    const rt_filter *filter;
    size_t case_count;
    bool has_fields; /* the log has some in this step */
    rt_buf key;      /* the rule, a NUL and the path */
    size_t path_at;
    rt_arena arena;

    /* Of the field in hand. */
    rt_field_events *events;
    shares sorted;
    bool *matches;
    double *totals, *sums; /* for each case */
} reader;

static rt_field_events *events_of(reader *self)
{
    rt_table_entry *entry = rt_table_put(self->fields, rt_buf_str(&self->key));
    if (!entry->value) {
        rt_field_events *fresh = entry->value = RT_NEW(self->fields->arena, rt_field_events, 1);
        fresh->bets.arena = self->fields->arena;
    }
    return entry->value;
}

/* The event is that the value is one of the sorted ones from `first` up to `end`. */
static void bet_on(reader *self, const char *event, size_t first, size_t end)
{
    rt_field_events *events = self->events;
    rt_occasions occasion = {1, 1, 0, 1, 0};
    memset(self->sums, 0, self->case_count * sizeof *self->sums);
    for (size_t i = 0; i < self->sorted.count; i++) {
        bool is_in = first <= i && i < end;
        self->sums[self->sorted.at[i].in_case] += is_in ? self->sorted.at[i].chance : 0;
        occasion.fewest_seen &= is_in || !self->matches[i];
        occasion.most_seen |= is_in && self->matches[i];
    }
    for (size_t i = 0; i < self->case_count; i++) {
        if (self->totals[i] == 0)
            continue;
        occasion.least_chance = fmin(occasion.least_chance, self->sums[i] / self->totals[i]);
        occasion.most_chance = fmax(occasion.most_chance, self->sums[i] / self->totals[i]);
    }
    bool is_partial = self->filter->is_partial;
    events->depends_on_hidden |=
        is_partial && occasion.most_chance - occasion.least_chance > ROUNDING;
    rt_table_entry *entry = rt_table_put(&events->bets, rt_str_of(event));
    rt_bets *bets = entry->value =
        entry->value ? entry->value : RT_NEW(events->bets.arena, rt_bets, 2);
    for (int i = is_partial; i < 2; i++)
        rt_bets_add(&bets[i], occasion);
}

static size_t end_of_run(shares sorted, size_t at)
{
    size_t end = at + 1;
    while (end < sorted.count && rt_value_equal(sorted.at[end].value, sorted.at[at].value))
        end++;
    return end;
}

/* A tail has as many whole values as fit into its share. */
static void bet_on_tails(reader *self, double total)
{
    static const char *const events[2][RT_TAILS] = {
        {"is in the lower half of what could happen", "is in the lowest quarter",
         "is in the lowest 1/8", "is in the lowest 1/16", "is in the lowest 1/32",
         "is in the lowest 1/64"},
        {"is in the upper half of what could happen", "is in the highest quarter",
         "is in the highest 1/8", "is in the highest 1/16", "is in the highest 1/32",
         "is in the highest 1/64"}};
    const shares sorted = self->sorted;
    for (int tail = 0; tail < RT_TAILS; tail++) {
        double room = ldexp(total, -1 - tail) * (1 + ROUNDING), below = 0;
        size_t low_end = 0, high_start = sorted.count;
        for (size_t at = 0, end; at < sorted.count; at = end) {
            high_start = total - below <= room ? RT_MIN(high_start, at) : high_start;
            end = end_of_run(sorted, at);
            for (size_t i = at; i < end; i++)
                below += sorted.at[i].chance;
            low_end = below <= room ? end : low_end;
        }
        if (low_end)
            bet_on(self, events[0][tail], 0, low_end);
        if (high_start < sorted.count)
            bet_on(self, events[1][tail], high_start, sorted.count);
    }
}

/* A number that adds up, such as a score, has other values at each step, but the same ranks. */
static void bet_on_values(reader *self, bool has_ranks)
{
    rt_arena *arena = &self->arena;
    const rt_table *known = &self->events->bets;
    for (size_t at = 0, end, rank = 1; at < self->sorted.count; at = end, rank++) {
        const char *event =
            rt_format(arena, "is %s", rt_yaml_brief(arena, self->sorted.at[at].value, EVENT_BYTES));
        end = end_of_run(self->sorted, at);
        if (known->count < MOST_EVENTS || rt_table_get(known, rt_str_of(event)))
            bet_on(self, event, at, end);
        if (has_ranks)
            bet_on(self,
                   rt_format(arena, "is number %zu from the lowest of what could happen", rank), at,
                   end);
    }
}

static int by_value(const void *a, const void *b)
{
    const share *x = a, *y = b;
    int order = rt_value_order(x->value, y->value);
    return order ? order : (x->in_case > y->in_case) - (x->in_case < y->in_case);
}

static void bet_on_field(reader *self, const rt_value *pattern, shares all)
{
    rt_arena *arena = &self->arena;
    bool is_literal = !self->filter->log->has_patterns, has_match = false, has_numbers = true;
    const rt_str path = {self->key.at + self->path_at, self->key.len - self->path_at};
    size_t values = 0;
    double total = 0;
    qsort(all.at, all.count, sizeof *all.at, by_value);
    self->sorted = all;
    self->matches = RT_NEW(arena, bool, all.count);
    memset(self->totals, 0, self->case_count * sizeof *self->totals);
    for (size_t i = 0; i < all.count; i++) {
        const share *it = &all.at[i];
        has_match |= self->matches[i] =
            rt_tolerances_allow(self->filter->log->compared.tolerances, path, pattern, it->value) ||
            (is_literal ? rt_value_equal(pattern, it->value)
                        : rt_pattern_matches(pattern, it->value));
        has_numbers &= rt_value_is_number(it->value);
        values += i == 0 || !rt_value_equal(it[-1].value, it->value);
        self->totals[it->in_case] += it->chance;
        total += it->chance;
    }
    if (!has_match || (!is_literal && rt_pattern_matches(pattern, NULL)))
        return;
    if (values <= RT_NAMED_VALUES)
        bet_on_values(self, has_numbers && values > 2);
    if (has_numbers)
        bet_on_tails(self, total);
}

static void read_field(reader *self, const rt_value *pattern, shares all)
{
    rt_field_events *events = self->events = events_of(self);
    events->is_left_out |= !pattern;
    events->is_left_out_alone |= !pattern && self->has_fields;
    if (!pattern)
        return;
    uint64_t digest = rt_digest(rt_value_json(&self->arena, pattern));
    events->has_two_values |= events->first_seen && events->first_seen != digest;
    events->first_seen = digest;
    bet_on_field(self, pattern, all);
}

static bool is_matcher(const reader *self, const rt_value *pattern)
{
    return self->filter->log->has_patterns && rt_value_is(pattern, RT_MAP) && pattern->count == 1 &&
           pattern->members->key.len && pattern->members->key.at[0] == '$';
}

static void read_part(reader *self, const rt_value *pattern, shares all);

/* `member` is NULL for an item of a list. */
static void read_below(reader *self, const rt_value *pattern, shares all, const rt_member *member,
                       size_t index)
{
    shares below = {RT_NEW(&self->arena, share, all.count), 0};
    RT_FOR_EACH (share, it, all) {
        const rt_value *value =
            member ? rt_map_get(it->value, member->key) : rt_item(it->value, index);
        if (value)
            below.at[below.count++] = (share){value, it->chance, it->in_case};
    }
    size_t len = self->key.len;
    if (member) {
        rt_buf_puts(&self->key, len > self->path_at ? "." : "");
        rt_buf_add(&self->key, member->key);
    } else {
        rt_path_push_index(&self->key, index);
    }
    read_part(self, member ? rt_map_get(pattern, member->key) : rt_item(pattern, index), below);
    self->key.len = len;
}

/* Goes down only where the ways differ. */
static void read_part(reader *self, const rt_value *pattern, shares all)
{
    bool varies = false, has_one_shape = true;
    RT_FOR_EACH (share, it, all) {
        varies = varies || !rt_value_equal(it->value, all.at->value);
        has_one_shape &= it->value->type == all.at->value->type &&
                         (it->value->type != RT_LIST || it->value->count == all.at->value->count);
    }
    if (!varies)
        return;
    const rt_value *first = all.at->value;
    if (!has_one_shape || first->type < RT_LIST || is_matcher(self, pattern)) {
        read_field(self, pattern, all);
        return;
    }
    for (size_t i = 0; i < first->count; i++)
        read_below(self, pattern, all, first->type == RT_MAP ? &first->members[i] : NULL, i);
    for (size_t i = 0; first->type == RT_MAP && rt_value_is(pattern, RT_MAP) && i < pattern->count;
         i++)
        if (!rt_map_get(first, pattern->members[i].key))
            read_below(self, pattern, all, &pattern->members[i], i);
}

static size_t index_in(rt_table *table, const uint64_t key[2])
{
    return (size_t)(rt_table_put(table, (rt_str){(const char *)key, 2 * sizeof *key}) -
                    table->entries);
}

static shares gather(reader *self, rt_step_terms terms)
{
    const rt_filter *filter = self->filter;
    rt_arena *arena = &self->arena;
    rt_table cases = {.arena = arena}, results = {.arena = arena};
    shares all = {0};
    RT_FOR_EACH (rt_hidden_state, from, filter->kept) {
        double chance = rt_fraction_real(&from->chance);
        RT_FOR_EACH (rt_listed_way, listed, from->listing->ways) {
            const rt_step *step = &listed->way.step;
            if (!step->outcome || !rt_log_has_same_dice(filter->log, filter->step, &listed->way) ||
                terms.ending == (listed->way.is_over ? RT_GOES_ON : RT_ENDS))
                continue;
            const uint64_t which[2] = {
                terms.knows_chances ? 0 : (uint64_t)(from - filter->kept.at),
                step->choices ? rt_digest(rt_value_json(arena, step->choices)) : 0};
            size_t in_case = index_in(&cases, which);
            size_t at = index_in(&results, (const uint64_t[]){in_case, listed->result});
            if (at >= all.count)
                *RT_PUSH(arena, all.at, all.count) = (share){step->outcome, 0, in_case};
            all.at[at].chance += chance * rt_fraction_real(&listed->chance);
        }
    }
    self->case_count = cases.count;
    return all;
}

void rt_field_events_add(rt_table *fields, const rt_filter *filter, rt_step_terms terms)
{
    const rt_value *pattern = filter->log->seen.at[filter->step].outcome;
    reader self = {.fields = fields, .filter = filter, .has_fields = pattern->count > 0};
    const shares all = gather(&self, terms);
    self.totals = RT_NEW(&self.arena, double, self.case_count);
    self.sums = RT_NEW(&self.arena, double, self.case_count);
    rt_buf_add(&self.key, filter->log->start.rule);
    rt_buf_putc(&self.key, '\0');
    self.path_at = self.key.len;
    read_part(&self, pattern, all);
    rt_buf_free(&self.key);
    rt_arena_free(&self.arena);
}

void rt_field_events_visit(const rt_field_events *self, rt_event_visitor *visit, void *context)
{
    if (self->is_left_out_alone || (self->is_left_out && !self->has_two_values))
        return;
    for (size_t i = 0; i < self->bets.count; i++) {
        const rt_bets *bets = self->bets.entries[i].value;
        visit(context, self->bets.entries[i].key.at, &bets[!self->depends_on_hidden]);
    }
}

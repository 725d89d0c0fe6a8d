/* The ways of both sides go into one table of results. Where that shows a difference, it is put in
 * terms of single fields if it can be, since "crit: 1/10 -> 3/10" says more than two whole
 * outcomes. Samples are compared by the ratio of their likelihoods, event by event. */
#include "search/follow/contrast.h"

#include "core/digest.h"
#include "core/limits.h"
#include "core/order.h"
#include "search/follow/way_fields.h"

#include <math.h>
#include <stdlib.h>

enum { SHOWN_EVENTS = 6 };

/* Chances are the same if they are nearer than the first, and than the second as a share. A tenth
 * that is rolled as a float is not quite a tenth, and endless rolls are followed only so far. */
static const double ROUNDING = 1e-9, SLIGHT = 1e-3;
static const char OUTCOME[] = "outcome";

typedef struct {
    rt_way seen;
    rt_fraction chances[2];
    const rt_history *histories[2];
    const rt_way *ways[2];
} result;

typedef struct {
    rt_event_odds odds;
    double chances[2];
    double score; /* its evidence; or for exact odds, how far they are apart */
} event;

typedef RT_ARRAY(event *) events;

typedef struct {
    const rt_contrast_request *request;
    const rt_compare_options *options;
    rt_arena *arena;
    bool is_sampled, is_rounded;
    RT_ARRAY(result *) results;
    rt_table fields; /* from a path to its events */
    rt_table values; /* from a path and a value to the event */
    rt_buf path, key;
} comparison;

/* As a rule the sides are the same, and that takes only the digests of their results. */
static bool are_plainly_same(const rt_filter filters[2], rt_arena *arena)
{
    rt_table sums = {.arena = arena};
    for (int side = 0; side < 2; side++) {
        RT_FOR_EACH (rt_hidden_state, from, filters[side].kept) {
            RT_FOR_EACH (rt_listed_way, it, from->listing->ways) {
                rt_table_entry *entry = rt_table_put(&sums, rt_key_of(&it->result));
                rt_fraction *pair = entry->value =
                    entry->value ? entry->value : RT_NEW(arena, rt_fraction, 2);
                const rt_fraction chance =
                    filters[side].kept.count == 1
                        ? it->chance
                        : rt_fraction_combine(arena, &from->chance, '*', &it->chance);
                rt_fraction_add(arena, &pair[side], &chance);
            }
        }
    }
    for (size_t i = 0; i < sums.count; i++) {
        const rt_fraction *pair = sums.entries[i].value;
        if (!rt_fraction_equal(pair, pair + 1))
            return false;
    }
    return true;
}

static result *find_within_tolerance(const comparison *self, const rt_way *seen)
{
    for (size_t i = 0;
         rt_tolerances_allow_any(self->options->tolerances) && i < self->results.count; i++) {
        const rt_way *other = &self->results.at[i]->seen;
        if (seen->step.outcome && other->step.outcome &&
            rt_value_equal(seen->step.options, other->step.options) &&
            rt_value_equal(seen->step.choices, other->step.choices) &&
            rt_outcomes_agree(self->options, other->step.outcome, seen->step.outcome, self->arena))
            return self->results.at[i];
    }
    return NULL;
}

static result *result_for(comparison *self, rt_table *by_text, const rt_way *seen)
{
    self->key.len = 0;
    rt_buf_putc(&self->key, seen->is_rejected ? '!' : ' ');
    if (seen->step.outcome)
        rt_json_write(&self->key, seen->step.outcome);
    rt_json_write(&self->key, seen->step.options);
    rt_json_write(&self->key, seen->step.choices);
    const uint64_t digest = rt_digest(rt_buf_str(&self->key));
    rt_table_entry *entry = rt_table_put(by_text, rt_key_of(&digest));
    if (!entry->value && !(entry->value = find_within_tolerance(self, seen))) {
        entry->value = *RT_PUSH(self->arena, self->results.at, self->results.count) =
            RT_NEW(self->arena, result, 1);
        ((result *)entry->value)->seen = *seen;
    }
    return entry->value;
}

/* Returns whether the side has any way that counts. */
static bool add_side(comparison *self, rt_table *by_text, int side)
{
    const rt_contrast_request *request = self->request;
    rt_arena *arena = self->arena;
    rt_fraction total = {0};
    RT_FOR_EACH (rt_hidden_state, from, request->filters[side].kept) {
        RT_FOR_EACH (rt_listed_way, it, from->listing->ways) {
            rt_way seen = it->way;
            rt_fraction chance = rt_fraction_combine(arena, &from->chance, '*', &it->chance);
            if (request->view)
                request->view(request->context, side, &seen, &chance, arena);
            if (rt_fraction_is_zero(&chance))
                continue;
            seen.step.outcome = rt_fields_keep(arena, seen.step.outcome, &self->options->fields);
            seen.step.choices = rt_true_choices(arena, &seen.step, seen.step.choices);
            seen.step.options = rt_true_choices(arena, &seen.step, seen.step.options);
            result *row = result_for(self, by_text, &seen);
            rt_fraction_add(arena, &row->chances[side], &chance);
            rt_fraction_add(arena, &total, &chance);
            row->histories[side] = from->history;
            row->ways[side] = &it->way;
        }
    }
    if (rt_fraction_is_zero(&total))
        return false;
    for (size_t i = 0; i < self->results.count && !self->is_rounded; i++) {
        rt_fraction *chance = &self->results.at[i]->chances[side];
        *chance = rt_fraction_combine(arena, chance, '/', &total);
    }
    return true;
}

typedef struct {
    comparison *all;
    const result *row;
} row_reader;

static void add_to_event(void *context, rt_str path, const rt_value *leaf)
{
    const row_reader *reader = context;
    comparison *self = reader->all;
    rt_arena *arena = self->arena;
    if (rt_table_get(self->request->hidden, path))
        return;
    self->key.len = 0;
    rt_buf_add(&self->key, path);
    rt_buf_putc(&self->key, '\0');
    rt_json_write(&self->key, leaf);
    rt_table_entry *entry = rt_table_put(&self->values, rt_buf_str(&self->key));
    event *it = entry->value;
    if (!it) {
        it = entry->value = RT_NEW(arena, event, 1);
        rt_table_entry *field = rt_table_put(&self->fields, path);
        events *list = field->value = field->value ? field->value : RT_NEW(arena, events, 1);
        *RT_PUSH(arena, list->at, list->count) = it;
        it->odds = (rt_event_odds){.field = field->key.at + (field->key.len && !field->key.at[0]),
                                   .value = leaf};
    }
    for (int side = 0; side < 2; side++)
        rt_fraction_add(arena, &it->odds.chances[side], &reader->row->chances[side]);
}

static double divergence(double p, double q)
{
    if ((p > 0 && q <= 0) || (p < 1 && q >= 1))
        return HUGE_VAL;
    return (p > 0 ? p * log(p / q) : 0) + (p < 1 ? (1 - p) * log((1 - p) / (1 - q)) : 0);
}

static void score(const comparison *self, event *it)
{
    const int64_t *samples = self->request->samples;
    double *p = it->chances;
    for (int side = 0; side < 2; side++)
        p[side] = fmin(rt_fraction_real(&it->odds.chances[side]), 1);
    double apart = fabs(p[RT_BEFORE] - p[RT_AFTER]);
    bool is_slight = self->is_rounded || apart < SLIGHT * fmax(p[RT_BEFORE], p[RT_AFTER]);
    if ((apart < ROUNDING && is_slight) ||
        rt_fraction_equal(it->odds.chances, it->odds.chances + 1)) {
        it->score = 0;
    } else if (!self->is_sampled) {
        it->score = fmax(apart, 1e-300);
    } else if (samples[RT_BEFORE] && samples[RT_AFTER]) {
        double n[2] = {(double)samples[0], (double)samples[1]};
        double common = (n[0] * p[0] + n[1] * p[1]) / (n[0] + n[1]);
        it->score = n[0] * divergence(p[0], common) + n[1] * divergence(p[1], common);
    } else {
        int side = samples[RT_AFTER] ? RT_AFTER : RT_BEFORE;
        it->score = (double)samples[side] *
                    divergence(p[side], fmin(fmax(p[!side], ROUNDING), 1 - ROUNDING));
    }
}

static int by_value(const void *a, const void *b)
{
    return rt_value_order((*(event *const *)a)->odds.value, (*(event *const *)b)->odds.value);
}

/* A sample has few of each value, so a number is compared by its shares up to each, and its mean.
 */
static void add_sums(comparison *self, events *list, rt_odds_contrast *contrast)
{
    rt_arena *arena = self->arena;
    size_t count = list->count;
    event below = {.odds.is_at_most = true};
    double means[2] = {0}, squares[2] = {0}, variance = 0;
    qsort(list->at, count, sizeof *list->at, by_value);
    for (size_t i = 0; i < count; i++) {
        const event *it = list->at[i];
        const rt_value *value = it->odds.value;
        if (!rt_value_is_number(value) && value->type != RT_BOOL)
            return;
        double number = value->type == RT_BOOL ? (value->flag ? 1 : 0) : rt_value_real(value);
        for (int side = 0; side < 2; side++) {
            below.odds.chances[side] =
                rt_fraction_combine(arena, &below.odds.chances[side], '+', &it->odds.chances[side]);
            means[side] += number * rt_fraction_real(&it->odds.chances[side]);
            squares[side] += number * number * rt_fraction_real(&it->odds.chances[side]);
        }
        below.odds.field = it->odds.field;
        below.odds.value = value;
        if (i > 0 && i + 1 < count && value->type != RT_BOOL)
            *RT_PUSH(arena, list->at, list->count) =
                memcpy(RT_NEW(arena, event, 1), &below, sizeof below);
    }
    for (int side = 0; side < 2; side++)
        if (self->request->samples[side])
            variance +=
                (squares[side] - means[side] * means[side]) / (double)self->request->samples[side];
    if (count > 1 && variance > 0)
        *RT_PUSH(arena, contrast->shifts.at, contrast->shifts.count) =
            (rt_shift){below.odds.field, (means[RT_AFTER] - means[RT_BEFORE]) / sqrt(variance)};
}

/* Of two that are as far apart, "true" is the plainer, and then the lower value. */
static int by_score(const void *left, const void *right)
{
    const event *a = *(event *const *)left, *b = *(event *const *)right;
    if (fabs(a->score - b->score) > ROUNDING * fmin(a->score, b->score))
        return a->score < b->score ? 1 : -1;
    int order = rt_value_is_true(b->odds.value) - rt_value_is_true(a->odds.value);
    order = order ? order : strcmp(a->odds.field, b->odds.field);
    return order ? order : rt_value_order(a->odds.value, b->odds.value);
}

static bool is_about_whole_step(const event *it)
{
    const char *field = it->odds.field;
    return strcmp(field, rt_rejected_words) == 0 || strcmp(field, rt_over_words) == 0 ||
           (strcmp(field, rt_options_words) == 0 && it->odds.value->type == RT_MAP);
}

static bool has_event(const result *row, const event *it)
{
    const rt_way *way = &row->seen;
    const rt_value *wanted = it->odds.value;
    if (it->odds.field == OUTCOME)
        return row->chances[RT_BEFORE].limbs == it->odds.chances[RT_BEFORE].limbs &&
               row->chances[RT_AFTER].limbs == it->odds.chances[RT_AFTER].limbs;
    if (is_about_whole_step(it))
        return wanted->type == RT_MAP
                   ? rt_value_equal(wanted, way->step.options)
                   : !way->step.outcome &&
                         way->is_rejected == (strcmp(it->odds.field, rt_rejected_words) == 0);
    const rt_value *value = rt_path_get(way->step.outcome, rt_str_of(it->odds.field));
    return it->odds.is_at_most
               ? rt_value_is_number(value) && rt_value_compare_numbers(value, wanted) <= 0
               : rt_value_equal(value, wanted);
}

static double lead_of(const result *row, int side)
{
    return rt_fraction_real(&row->chances[side]) - rt_fraction_real(&row->chances[!side]);
}

static void count_change(void *count, const rt_field_change *change)
{
    (void)change;
    ++*(size_t *)count;
}

static bool can_show(const result *row, int side, const event *best)
{
    bool is_likelier =
        rt_fraction_compare(&best->odds.chances[side], &best->odds.chances[!side]) > 0;
    return row->ways[side] && has_event(row, best) == is_likelier;
}

/* A field's odds are best shown by a step that is played. */
static double merit_of(const result *row, const event *best)
{
    return lead_of(row, RT_BEFORE) - (row->seen.step.outcome || is_about_whole_step(best) ? 0 : 2);
}

/* The fewer the better: changed fields, and far more for other options or no gain in chance. */
static size_t count_changes(const comparison *self, const result *old, const result *new)
{
    const rt_step *a = &old->seen.step, *b = &new->seen.step;
    size_t changes = (lead_of(new, RT_AFTER) > 0 ? 0 : SIZE_MAX / 8) +
                     (rt_value_equal(a->options, b->options) ? 0 : SIZE_MAX / 4) +
                     (!a->outcome == !b->outcome ? 0 : SIZE_MAX / 2);
    if (a->outcome && b->outcome)
        rt_compare_each_field(self->arena, self->options, a->outcome, b->outcome, count_change,
                              &changes);
    return changes;
}

/* The old side's is the result that has lost most, and the new side's is as like it as can be. */
static void choose_ways(const comparison *self, const event *best, rt_odds_contrast *contrast)
{
    const result *chosen[2] = {0};
    size_t fewest = SIZE_MAX;
    for (size_t i = 0; i < self->results.count; i++) {
        const result *row = self->results.at[i];
        if (can_show(row, RT_BEFORE, best) &&
            (!chosen[RT_BEFORE] || merit_of(row, best) > merit_of(chosen[RT_BEFORE], best)))
            chosen[RT_BEFORE] = row;
    }
    for (size_t i = 0; chosen[RT_BEFORE] && i < self->results.count; i++) {
        const result *row = self->results.at[i];
        size_t changes =
            can_show(row, RT_AFTER, best) ? count_changes(self, chosen[RT_BEFORE], row) : SIZE_MAX;
        chosen[RT_AFTER] = changes < fewest ? row : chosen[RT_AFTER];
        fewest = RT_MIN(fewest, changes);
    }
    for (int side = 0; side < 2 && chosen[RT_BEFORE] && chosen[RT_AFTER]; side++) {
        contrast->histories[side] = chosen[side]->histories[side];
        contrast->ways[side] = chosen[side]->ways[side];
    }
}

/* Of samples, it names the fields with at least half of the best evidence. */
static void describe(const comparison *self, events differing, rt_odds_contrast *contrast)
{
    qsort(differing.at, differing.count, sizeof *differing.at, by_score);
    const event *best = differing.at[0];
    rt_words shown = {0};
    rt_buf folded = {0};
    for (size_t i = 0; i < differing.count; i++) {
        const event *it = differing.at[i];
        if (self->is_sampled && it->score < best->score / 2)
            break;
        folded.len = 0;
        rt_path_fold(&folded, rt_str_of(it->odds.field));
        if (it->odds.field != OUTCOME && !is_about_whole_step(it) &&
            contrast->fields.count < RT_MAX_GROUP_FIELDS)
            rt_words_add_once(self->arena, &contrast->fields, rt_buf_str(&folded));
        bool says_no_more = rt_words_have(shown, rt_str_of(it->odds.field)) &&
                            (self->is_sampled || it->odds.value->type == RT_BOOL);
        if (contrast->events.count < SHOWN_EVENTS && !says_no_more) {
            *RT_PUSH(self->arena, contrast->events.at, contrast->events.count) = it->odds;
            rt_words_add(self->arena, &shown, it->odds.field);
        }
    }
    rt_buf_free(&folded);
    rt_words_sort(contrast->fields);
    choose_ways(self, best, contrast);
}

static void weigh(comparison *self, rt_odds_contrast *contrast)
{
    rt_arena *arena = self->arena;
    events differing = {0};
    size_t tests = 0;
    double most = 0;
    for (size_t i = 0; i < self->results.count; i++)
        rt_way_visit_fields(&self->path, &self->results.at[i]->seen, add_to_event,
                            &(row_reader){self, self->results.at[i]});
    for (size_t i = 0; i < self->fields.count; i++) {
        events *list = self->fields.entries[i].value;
        if (self->is_sampled)
            add_sums(self, list, contrast);
        for (size_t k = 0; k < list->count; k++) {
            score(self, list->at[k]);
            tests += list->at[k]->chances[RT_BEFORE] + list->at[k]->chances[RT_AFTER] < 2;
            most = fmax(most, list->at[k]->score);
            if (list->at[k]->score > 0)
                *RT_PUSH(arena, differing.at, differing.count) = list->at[k];
        }
    }
    /* Each field may have the same odds, and yet go with the others in another way. */
    bool has_hidden = self->request->hidden->count > 0;
    double of_fields = self->is_sampled ? 2 * most : most > 0 ? HUGE_VAL : 0;
    for (size_t i = 0; i < self->results.count && !has_hidden; i++) {
        const result *row = self->results.at[i];
        event whole = {.odds = {OUTCOME,
                                row->seen.step.outcome,
                                false,
                                {row->chances[RT_BEFORE], row->chances[RT_AFTER]}}};
        score(self, &whole);
        tests++;
        if (whole.score > of_fields && whole.odds.value) {
            most = fmax(most, whole.score);
            *RT_PUSH(arena, differing.at, differing.count) =
                memcpy(RT_NEW(arena, event, 1), &whole, sizeof whole);
        }
    }
    if (differing.count == 0)
        return;
    describe(self, differing, contrast);
    if (contrast->ways[RT_BEFORE])
        contrast->evidence =
            self->is_sampled ? fmax(most - log(2 * (double)RT_MAX(tests, 1)), 0) : HUGE_VAL;
}

rt_odds_contrast rt_contrast_odds(const rt_contrast_request *request, rt_arena *arena)
{
    const rt_filter *filters = request->filters;
    rt_odds_contrast contrast = {0};
    comparison self = {.request = request,
                       .options = request->options,
                       .arena = arena,
                       .is_sampled = request->samples[RT_BEFORE] || request->samples[RT_AFTER],
                       .is_rounded = filters[0].has_unfollowed || filters[1].has_unfollowed,
                       .fields.arena = arena,
                       .values.arena = arena};
    rt_table by_text = {.arena = arena};
    if ((self.is_sampled || request->view || !are_plainly_same(filters, arena)) &&
        add_side(&self, &by_text, RT_BEFORE) && add_side(&self, &by_text, RT_AFTER))
        weigh(&self, &contrast);
    rt_buf_free(&self.path);
    rt_buf_free(&self.key);
    return contrast;
}

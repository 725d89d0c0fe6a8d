/* Adding up the leaves of a survey by what they lead to. */
#include "search/odds/distribution.h"

#include "core/table.h"
#include "search/odds/statistics.h"

#include <stdlib.h>

typedef struct {
    rt_fraction chance;
    int64_t leaves;
    bool rejected;
    rt_str message;
} tally;

typedef struct {
    const rt_scenario *scenario;
    const rt_odds_options *options;
    rt_doc result;
    rt_table tallies; /* by the canonical text of the outcomes, and then a mark for a rejection */
    rt_arena scratch;
    rt_error *err;
    bool ok;
} distribution;

static void *begin(void *context, size_t index, rt_arena *arena, rt_scenario *scenario,
                   bool *one_seed)
{
    distribution *self = context;
    (void)index;
    self->tallies.arena = arena;
    *scenario = *self->scenario;
    *one_seed = false;
    return self;
}

static rt_survey_order visit(void *state, const rt_leaf *leaf)
{
    distribution *self = state;
    rt_arena_reset(&self->scratch);
    rt_doc outcomes = rt_doc_new_list(&self->scratch);
    size_t finished = rt_steps_finished(leaf->steps);
    for (size_t i = 0; i < finished; i++)
        if (!self->options->one_step || i == self->options->step)
            rt_doc_value(
                outcomes, NULL,
                rt_fields_keep(&self->scratch, leaf->steps.at[i].outcome, &self->options->fields));
    bool rejected = leaf->trace->status == RT_REJECTED &&
                    (!self->options->one_step || finished <= self->options->step);
    rt_str key = rt_value_json(&self->scratch, outcomes.value);
    key.len += rejected; /* its NUL */

    rt_table_entry *entry = rt_table_put(&self->tallies, key);
    if (!entry->value) {
        tally *fresh = entry->value = RT_NEW(self->tallies.arena, tally, 1);
        *fresh = (tally){rt_fraction_of(0, 1), 0, rejected,
                         rt_str_copy(self->tallies.arena, leaf->trace->message)};
    }
    tally *sum = entry->value;
    sum->leaves++;
    return rt_fraction_add(&sum->chance, leaf->weight) ? RT_SURVEY_GO_ON : RT_SURVEY_OVERFLOW;
}

static void restart(void *state)
{
    distribution *self = state;
    self->tallies = (rt_table){.arena = self->tallies.arena};
}

/* By text, but with runs of digits by their value, so that 9 comes before 10. */
static int compare_outcomes(const void *left, const void *right)
{
    const rt_table_entry *first = left, *second = right;
    const char *a = first->key.at, *b = second->key.at;
    for (int direction = 1; *a && *b;) {
        bool whole = a == first->key.at || a[-1] != '.';
        size_t a_digits = strspn(a, "0123456789"), b_digits = strspn(b, "0123456789");
        size_t len = a_digits && a_digits == b_digits ? a_digits : 1;
        int order = whole && a_digits && b_digits && a_digits != b_digits
                        ? (int)a_digits - (int)b_digits
                        : memcmp(a, b, len);
        if (order)
            return order * direction;
        direction = *a == '-' ? -1 : 1;
        a += len;
        b += len;
    }
    return rt_str_compare(first->key, second->key);
}

static void describe_outcome(rt_doc outcome, const rt_table_entry *entry,
                             const rt_survey_result *survey)
{
    const tally *sum = entry->value;
    rt_arena *arena = outcome.arena;
    rt_doc_value(outcome, "steps",
                 rt_json_parse(arena, rt_str_copy(arena, rt_str_of(entry->key.at))));
    rt_doc_text(outcome, "chance", rt_fraction_text(arena, &sum->chance));
    rt_doc_real(outcome, "probability", rt_fraction_real(&sum->chance));
    if (sum->rejected)
        rt_doc_str(outcome, "rejected", sum->message);
    if (survey->exact)
        return;
    double low, high;
    rt_sample_interval(sum->leaves, survey->leaves, &low, &high);
    rt_doc_int(outcome, "count", sum->leaves);
    rt_doc interval = rt_doc_list(outcome, "interval");
    rt_doc_real(interval, NULL, low);
    rt_doc_real(interval, NULL, high);
}

static void end(void *state, const rt_survey_result *survey)
{
    distribution *self = state;
    if (survey->fault) {
        rt_error_set(self->err, RT_ERROR_ENGINE, "%.*s", RT_FMT(survey->fault->message));
        rt_error_attach_log(self->err, survey->fault->log);
        return;
    }
    if (survey->unstable) {
        rt_error_set(self->err, RT_ERROR_ENGINE, "the engine is not deterministic: %s",
                     survey->unstable);
        return;
    }
    self->ok = true;
    rt_doc_bool(self->result, "exact", survey->exact);
    rt_doc_int(self->result, survey->exact ? "leaves" : "samples", survey->leaves);
    if (!survey->exact)
        rt_doc_text(self->result, "sampled_because", survey->why_sampled);
    rt_table *tallies = &self->tallies;
    if (tallies->count)
        qsort(tallies->entries, tallies->count, sizeof *tallies->entries, compare_outcomes);
    rt_doc outcomes = rt_doc_list(self->result, "outcomes");
    for (size_t i = 0; i < tallies->count; i++)
        describe_outcome(rt_doc_map(outcomes, NULL), &tallies->entries[i], survey);
}

bool rt_odds_find(rt_pool *pool, const rt_scenario *scenario, const rt_odds_options *options,
                  rt_doc result, rt_error *err)
{
    static const rt_surveyor surveyor = {begin, visit, restart, end};
    distribution self = {.scenario = scenario, .options = options, .result = result, .err = err};
    bool ok = rt_survey_all(pool, options->survey, &surveyor, &self, 1, NULL, err) && self.ok;
    rt_arena_free(&self.scratch);
    return ok;
}

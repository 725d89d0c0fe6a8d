/* A first sample only raises a doubt. It is settled by new and ever larger samples, and only those
 * count as tests: the nth is made at the level 1/(n(n+1)) in a million, so all add up to one. */
#include "search/follow/side_by_side.h"

#include "run/budget.h"
#include "search/follow/alike.h"
#include "search/follow/rejection.h"
#include "search/follow/variety.h"
#include "search/follow/way_fields.h"

#include <math.h>

enum {
    RESERVE = 300000,         /* steps: some seconds of a scripted engine */
    FOR_DOUBTS = 3000000,     /* it is spent only where the sides look different */
    RUNS_FOR_A_STEP = 100,    /* that each step adds to both, on each side */
    SHARE_FOR_A_LISTING = 12, /* one in so many of the reserve */
    SHARE_FOR_A_DOUBT = 8,
    FEWEST_SAMPLES = 32,
    MOST_FIRST_SAMPLES = 2000,
    FEWEST_TEST_SAMPLES = 512,
    MOST_SAMPLES = 65536, /* they show a chance that is off by 0.02 */
    GROWTH = 8,
    PAIRED_SAMPLES = 8, /* after each hidden state, to see what depends on it */
    PATIENCE = 2000,
    FEWEST_KEPT = 8,
    SHARE_FOR_FAIR_SAMPLES = 8, /* of the steps for a doubt */
};

/* Evidence, which is in nats. */
static const double FOR_A_DOUBT = 1.5;
static const double LEVEL = 1e-6, MARGIN = 1; /* since the bound on evidence is not exact */
static const double SHIFTED = 3.5;            /* standard errors, over many steps */

bool rt_two_builds_begin(rt_two_builds *builds, rt_runner *runner, double effort, rt_arena *arena,
                         rt_error *err)
{
    *builds = (rt_two_builds){.effort = effort,
                              .reserve = rt_with_effort(RESERVE, effort),
                              .for_doubts = rt_with_effort(FOR_DOUBTS, effort),
                              .shifts.arena = arena,
                              .doubts.arena = arena};
    for (int side = 0; side < 2; side++) {
        if (!rt_follower_begin(&builds->followers[side], runner, side, arena, err))
            return false;
        builds->followers[side].runner.random = (uint64_t)side << 63; /* no dice are shared */
    }
    return true;
}

void rt_two_builds_free(rt_two_builds *builds)
{
    for (int side = 0; side < 2; side++)
        rt_follower_free(&builds->followers[side]);
}

void rt_side_by_side_begin(rt_side_by_side *self, rt_two_builds *builds, const rt_log *log,
                           const rt_compare_options *options)
{
    *self = (rt_side_by_side){.builds = builds, .log = log, .options = options};
    for (int side = 0; side < 2; side++)
        self->filters[side] =
            (rt_filter){.follower = &builds->followers[side], .log = log, .loads_states = true};
}

void rt_side_by_side_free(rt_side_by_side *self)
{
    for (int side = 0; side < 2; side++) {
        rt_filter_free(&self->filters[side]);
        rt_fit_free(&self->fits[side]);
    }
    rt_arena_free(&self->arena);
    rt_arena_free(&self->step_arena);
}

static int64_t price_of(const rt_filter *filter)
{
    return rt_follower_has_states(filter->follower) ? 1 : (int64_t)filter->step + 1;
}

static int64_t own_steps(const rt_side_by_side *self, const rt_filter *filter)
{
    return rt_with_effort(RUNS_FOR_A_STEP * price_of(filter), self->builds->effort);
}

static int64_t share_of(int64_t steps, const rt_filter *filter, int64_t one_in)
{
    return RT_MAX(steps, 0) / rt_follower_step_weight(filter->follower) / RT_MAX(one_in, 1);
}

/* Returns the steps that both sides have played, by their weights. */
static int64_t weighed_steps(const rt_two_builds *builds)
{
    int64_t steps = 0;
    for (int side = 0; side < 2; side++)
        steps += builds->followers[side].runner.steps *
                 rt_follower_step_weight(&builds->followers[side]);
    return steps;
}

static rt_listing_end list_or_sample(rt_side_by_side *self, int side, int64_t steps,
                                     int64_t samples)
{
    rt_filter *filter = &self->filters[side];
    rt_listing_end end = rt_filter_list(filter, (rt_listing_budget){steps, true});
    self->request.samples[side] = end == RT_TOO_WIDE ? samples : 0;
    return end == RT_TOO_WIDE ? rt_filter_sample(filter, samples, false) : end;
}

rt_odds_verdict rt_side_by_side_predict(rt_side_by_side *self)
{
    rt_two_builds *builds = self->builds;
    rt_arena_reset(&self->step_arena);
    self->hidden = (rt_table){.arena = &self->step_arena};
    self->request = (rt_contrast_request){
        .filters = self->filters, .options = self->options, .hidden = &self->hidden};
    for (int side = 0; side < 2; side++) {
        rt_filter *filter = &self->filters[side];
        const rt_follower *follower = filter->follower;
        int64_t own = own_steps(self, filter), before = follower->runner.steps;
        int64_t fair = share_of(builds->reserve, filter, 2 * builds->steps_left) / price_of(filter);
        if (list_or_sample(self, side, own + share_of(builds->reserve, filter, SHARE_FOR_A_LISTING),
                           RT_MAX(RT_MIN(fair, MOST_FIRST_SAMPLES), FEWEST_SAMPLES)) != RT_LISTED)
            return RT_ODDS_SPOILT;
        int64_t weight = rt_follower_step_weight(follower);
        builds->reserve -= weight * RT_MAX(follower->runner.steps - before - own, 0);
        builds->for_doubts += weight * own;
    }
    builds->steps_left--;
    return RT_SAME_ODDS;
}

typedef struct {
    double sum;
    int64_t steps;
} shift_record;

/* A small shift in every step shows in no one sample, but their sum does. */
static bool has_shifted(rt_side_by_side *self)
{
    rt_table *records = &self->builds->shifts;
    bool has = false;
    RT_FOR_EACH (rt_shift, shift, self->contrast.shifts) {
        rt_table_entry *entry = rt_table_put(records, rt_str_of(shift->field));
        shift_record *record = entry->value =
            entry->value ? entry->value : RT_NEW(records->arena, shift_record, 1);
        record->sum += shift->errors;
        double errors = record->sum / sqrt((double)++record->steps);
        if (fabs(errors) > SHIFTED && errors * shift->errors > SHIFTED) {
            has = true;
            *record = (shift_record){record->sum / 2, record->steps};
        }
    }
    return has;
}

bool rt_side_by_side_contrast(rt_side_by_side *self, rt_way_view *view, void *context)
{
    self->request.view = view;
    self->request.context = context;
    self->contrast = rt_contrast_odds(&self->request, &self->step_arena);
    return has_shifted(self) || self->contrast.evidence > FOR_A_DOUBT;
}

static int64_t steps_for_a_doubt(const rt_side_by_side *self, int side)
{
    return share_of(self->builds->for_doubts, &self->filters[side], SHARE_FOR_A_DOUBT);
}

static bool fails_test(rt_side_by_side *self)
{
    double tests = (double)++self->builds->tests;
    self->contrast = rt_contrast_odds(&self->request, &self->step_arena);
    return self->contrast.evidence > log(tests * (tests + 1) / LEVEL) + MARGIN;
}

/* Samples anew, until the evidence is plain or has faded. */
static rt_odds_verdict test_samples(rt_side_by_side *self)
{
    int64_t *samples = self->request.samples;
    int64_t most = rt_with_effort(MOST_SAMPLES, fmax(self->builds->effort, 1));
    int64_t size = RT_MAX(samples[RT_BEFORE], samples[RT_AFTER]);
    if (size == 0)
        return self->contrast.evidence > 0 ? RT_OTHER_ODDS : RT_SAME_ODDS;
    bool is_slight = self->contrast.evidence <= FOR_A_DOUBT; /* it is a sum of shifts that doubts */
    size = self->contrast.evidence > 2 * (double)RT_STRONG_EVIDENCE ? size : size * GROWTH;
    for (size = RT_MAX(size, (int64_t)FEWEST_TEST_SAMPLES * (is_slight ? GROWTH : 1));;
         size *= GROWTH) {
        size = RT_MIN(size, most);
        for (int side = 0; side < 2; side++)
            if (samples[side] &&
                size * price_of(&self->filters[side]) > steps_for_a_doubt(self, side))
                return self->contrast.evidence > (double)RT_STRONG_EVIDENCE ? RT_ODDS_UNSETTLED
                                                                            : RT_SAME_ODDS;
        for (int side = 0; side < 2; side++)
            if (samples[side] &&
                rt_filter_sample(&self->filters[side], samples[side] = size, false) != RT_LISTED)
                return RT_ODDS_SPOILT;
        if (fails_test(self))
            return RT_OTHER_ODDS;
        if (self->contrast.evidence <= FOR_A_DOUBT / 2 || size == most)
            return RT_SAME_ODDS;
    }
}

/* Follows the game so far once more, with every hidden state, if that is affordable. */
static rt_listing_end keep_all(rt_side_by_side *self, int side)
{
    rt_filter *filter = &self->filters[side];
    rt_filter exact = {.follower = filter->follower, .log = self->log, .loads_states = true};
    const rt_runner *runner = &filter->follower->runner;
    int64_t budget = steps_for_a_doubt(self, side), limit = runner->steps + budget;
    if (self->has_sampled || self->request.samples[side] ||
        (!rt_follower_has_states(filter->follower) && filter->unmerged_steps > (double)budget))
        return RT_TOO_WIDE;
    rt_listing_end end;
    while ((end = rt_filter_list(&exact, (rt_listing_budget){limit - runner->steps, true})) ==
               RT_LISTED &&
           exact.step < filter->step)
        if (!rt_filter_pass(&exact)) {
            end = RT_TOO_WIDE;
            break;
        }
    rt_filter_free(end == RT_LISTED ? filter : &exact);
    *filter = end == RT_LISTED ? exact : *filter;
    return end;
}

/* Each history gives at least one sample, but only the histories are independent. */
static rt_listing_end sample_fairly(rt_side_by_side *self, int side)
{
    rt_filter *filter = &self->filters[side];
    int64_t count = rt_filter_take_fair_sample(
        filter, steps_for_a_doubt(self, side) / SHARE_FOR_FAIR_SAMPLES, &self->arena);
    if (count == 0)
        return RT_TOO_WIDE;
    self->request.samples[side] = count;
    return rt_filter_sample(filter, 1, false);
}

/* Notes the fields that it affects. */
static rt_listing_end try_variety(rt_side_by_side *self, int side)
{
    rt_filter *filter = &self->filters[side];
    int64_t steps = steps_for_a_doubt(self, side), samples = self->request.samples[side];
    if (!rt_filter_take_variety(filter, steps, &self->arena))
        return RT_TOO_WIDE;
    rt_listing_end end =
        samples ? RT_TOO_WIDE : rt_filter_list(filter, (rt_listing_budget){steps, true});
    if (end == RT_TOO_WIDE) {
        samples = RT_MAX(samples, FEWEST_TEST_SAMPLES);
        end = rt_filter_sample(filter, PAIRED_SAMPLES, true);
    }
    if (end == RT_LISTED)
        rt_add_hidden_fields(filter, &self->hidden);
    self->request.samples[side] = samples;
    return end == RT_LISTED && samples ? rt_filter_sample(filter, samples, false) : end;
}

/* Does that for each side that lacks hidden states. */
static rt_listing_end widen(rt_side_by_side *self, rt_listing_end (*how)(rt_side_by_side *, int))
{
    rt_listing_end worst = RT_LISTED;
    for (int side = 0; side < 2 && worst != RT_SPOILT; side++) {
        rt_listing_end end = self->filters[side].is_partial ? how(self, side) : RT_LISTED;
        worst = RT_MAX(worst, end);
    }
    return worst;
}

/* All hidden states settle it. Failing that, so does a variety for the fields that it does not
 * affect, and a fair sample for those that it does. */
static rt_odds_verdict rule_out_hidden_state(rt_side_by_side *self, rt_hidden_doubt *doubt)
{
    rt_listing_end end = widen(self, keep_all);
    if (end == RT_TOO_WIDE)
        end = widen(self, try_variety);
    if (end == RT_SPOILT)
        return RT_ODDS_SPOILT;
    if (end == RT_LISTED) {
        self->contrast = rt_contrast_odds(&self->request, &self->step_arena);
        rt_odds_verdict verdict =
            self->contrast.evidence > FOR_A_DOUBT ? test_samples(self) : RT_SAME_ODDS;
        doubt->is_tested |= self->hidden.count == 0;
        if (verdict != RT_SAME_ODDS || self->hidden.count == 0)
            return verdict;
    }
    self->hidden = (rt_table){.arena = &self->step_arena};
    rt_listing_end fair = widen(self, sample_fairly);
    doubt->is_tested |= fair == RT_LISTED;
    doubt->untested += fair == RT_TOO_WIDE;
    return fair == RT_SPOILT                       ? RT_ODDS_SPOILT
           : fair == RT_LISTED && fails_test(self) ? RT_OTHER_ODDS
           : fair == RT_LISTED || end == RT_LISTED ? RT_SAME_ODDS
                                                   : RT_ODDS_UNSETTLED;
}

/* Hidden state that explains one doubt about some fields will raise many, so ever fewer of those
 * are looked into. But until one has been tested, the early steps are, since it is there that it
 * can be.
 */
rt_odds_verdict rt_side_by_side_confirm(rt_side_by_side *self)
{
    rt_table *doubts = &self->builds->doubts;
    bool is_partial = self->filters[RT_BEFORE].is_partial || self->filters[RT_AFTER].is_partial;
    rt_table_entry *entry = rt_table_put(
        doubts, rt_str_of(rt_words_join(&self->step_arena, self->contrast.fields, ", ")));
    rt_hidden_doubt *doubt = entry->value =
        entry->value ? entry->value : RT_NEW(doubts->arena, rt_hidden_doubt, 1);
    size_t step = self->filters[RT_BEFORE].step;
    if (is_partial && doubt->to_pass_over > 0 && (doubt->is_tested || step >= doubt->soonest)) {
        doubt->to_pass_over--;
        doubt->untested++;
        return RT_SAME_ODDS;
    }
    int64_t before = weighed_steps(self->builds);
    rt_odds_verdict verdict = test_samples(self);
    if (verdict == RT_OTHER_ODDS && is_partial &&
        (verdict = rule_out_hidden_state(self, doubt)) == RT_SAME_ODDS) {
        doubt->soonest = doubt->pause ? RT_MIN(doubt->soonest, step) : step;
        doubt->to_pass_over = doubt->pause = 2 * doubt->pause + 1;
    }
    self->builds->for_doubts -= weighed_steps(self->builds) - before;
    return verdict;
}

const rt_history *rt_side_by_side_fit(rt_side_by_side *self, int side, size_t length)
{
    rt_follower *follower = &self->builds->followers[side];
    rt_fit *fit = &self->fits[side];
    if (!self->has_fit[side] && rt_follower_can_go_on(follower)) {
        *fit = (rt_fit){.log = self->log,
                        .length = self->log->seen.count,
                        .seed = rt_runner_random(&follower->runner),
                        .loads_states = rt_follower_loads_states(follower),
                        .patience = rt_with_effort(PATIENCE, self->builds->effort),
                        .budget = INT64_MAX};
        follower->end = rt_fit_search(&follower->runner, &fit, 1, follower->err);
        self->has_fit[side] = true;
        if (fit->fault)
            rt_follower_note_fault(follower, fit->fault);
    }
    return rt_history_length(fit->best) >= length ? rt_history_cut(fit->best, length) : NULL;
}

/* With no states, as many as it can afford to merge. */
static size_t most_to_keep(const rt_side_by_side *self, const rt_filter *filter)
{
    int64_t steps =
        own_steps(self, filter) + share_of(self->builds->reserve, filter, SHARE_FOR_A_LISTING);
    int64_t affordable = rt_follower_has_states(filter->follower)
                             ? RT_MANY_HIDDEN_STATES
                             : steps / rt_filter_merging_price(filter);
    return (size_t)RT_MAX(RT_MIN(affordable, RT_MANY_HIDDEN_STATES), FEWEST_KEPT);
}

static bool pass_listed(rt_side_by_side *self, rt_filter *filter)
{
    const rt_runner *runner = &filter->follower->runner;
    int64_t limit = runner->steps + own_steps(self, filter);
    filter->most_kept = most_to_keep(self, filter);
    if (!rt_filter_pass(filter))
        return false;
    rt_filter_merge_alike(filter);
    self->builds->reserve -= RT_MAX(runner->steps - limit, 0);
    return true;
}

/* The samples that fit are few, and hide what they happen to. A history that fits the whole game
 * serves better. */
bool rt_side_by_side_pass(rt_side_by_side *self, int side)
{
    rt_filter *filter = &self->filters[side];
    bool is_sampled = self->request.samples[side] > 0;
    self->has_sampled |= is_sampled;
    if (!is_sampled && pass_listed(self, filter))
        return true;
    const rt_history *fit = is_sampled || filter->is_partial || filter->has_unfollowed
                                ? rt_side_by_side_fit(self, side, filter->step + 1)
                                : NULL;
    if (fit)
        rt_filter_take(filter, &fit, 1);
    else if (is_sampled && pass_listed(self, filter))
        filter->is_partial = true;
    else
        return false;
    return true;
}

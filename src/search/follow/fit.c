/* The search goes forward for as long as steps fit. A step that will not may have its cause in an
 * earlier one, where a roll went unseen: a unit was paralysed, and shows it only now. So the search
 * then looks for other ways in which earlier steps fit, and carries each forward with the dice that
 * fitted the steps between.
 *
 * Each history is a node with its own attempts at the next step. The node that gets the next run is
 * the one with the lowest level. A level rises by 1 whenever the runs spent on the node double, and
 * starts higher for a node that is further back, or less likely to matter. */
#include "search/follow/fit.h"

#include "core/dice.h"
#include "core/digest.h"
#include "search/follow/attempts.h"
#include "search/follow/renamed.h"

#include <float.h>
#include <math.h>

/* Levels. */
static const double FOR_ANOTHER_WAY = 1; /* looking for one, of a step that fits already */
static const double OF_OTHER_OUTCOME =
    1; /* a history with such a way, if unlogged fields show it */
static const double OF_OTHER_STATE = 1.5;  /* if only its state does */
static const double OF_OTHER_DICE = 3;     /* and if there is no state to tell */
static const double OF_NO_DIFFERENCE = 3;  /* it has made none to the step that does not fit */
static const double OF_A_FORMER_LEAD = 1;  /* a history that another has overtaken */
static const double PER_DOUBT = 2.5;       /* of the node's next attempt, up to 1 */
static const double PER_DOUBLED_LAG = 0.5; /* of the steps back to the node */

/* A history takes the lead in a step that does not fit, if it comes nearer by so much. */
static const double CLEARLY_NEARER = 0.3;

enum {
    RUNS_AT_NO_COST = 16,   /* a level rises by 1 after so many, which most steps need at most */
    MOST_FORKS = 4000000,   /* that one game holds, in about 300 MB */
    STEADY_STREAK = 4,      /* steps that fit at once, after which several are played in one run */
    MOST_RENAMING_RUNS = 4, /* of a step: each may uncover more rolls */
};

typedef struct node {
    struct node *parent;
    const rt_history *history;
    rt_attempts attempts;
    const rt_attempt *way_in;
    const rt_attempt *other_way; /* the last one by which it leaves the lead's history, or NULL */
    double penalty, doubt, level;
    int64_t runs;  /* since it first fitted, or else in all */
    size_t streak; /* of steps before it that fitted at the first run */
    int renaming_runs;
    bool has_fitted, is_exhausted, is_in_lead;
} node;

/* What is known of one step of the log. */
typedef struct {
    const rt_attempt *best; /* of any node; its dice are where the next node begins */
    double width;
} step_record;

typedef struct rt_fit_search {
    rt_fit *fit;
    rt_attempt_memory memory;
    rt_renamed_rolls renamed;
    RT_ARRAY(node *) nodes;
    rt_table states, outcomes; /* that have been reached, each with its step */
    step_record *steps;
    node *front;       /* the lead: it has got furthest, and comes nearest to the next step */
    bool has_moved;    /* since the levels were worked out */
    int64_t idle_runs; /* since any got so far */

    node *in_hand; /* of the run that is on its way, which has so many steps after its history */
    rt_proposal proposal;
    size_t span;
} search;

static size_t depth_of(const node *it)
{
    return rt_history_length(it->history);
}

static void set_level(const search *self, node *it)
{
    it->level = it->is_exhausted ? HUGE_VAL
                                 : it->penalty + (it->has_fitted ? FOR_ANOTHER_WAY : 0) +
                                       PER_DOUBT * fmin(it->doubt, 1) +
                                       log2(1 + (double)it->runs / (double)RUNS_AT_NO_COST) +
                                       PER_DOUBLED_LAG *
                                           log2(1 + (double)(depth_of(self->front) - depth_of(it)));
}

static node *add_node(search *self, node *parent, const rt_history *history)
{
    rt_arena *arena = &self->fit->arena;
    node *fresh = *RT_PUSH(arena, self->nodes.at, self->nodes.count) = RT_NEW(arena, node, 1);
    *fresh = (node){.parent = parent,
                    .history = history,
                    .attempts.step = rt_history_length(history),
                    .other_way = parent ? parent->other_way : NULL,
                    .penalty = parent ? parent->penalty : 0};
    return fresh;
}

static search *begin(rt_fit *fit)
{
    rt_arena *arena = &fit->arena;
    search *self = RT_NEW(arena, search, 1);
    *self = (search){.fit = fit,
                     .memory = {arena, fit->log, {.arena = arena}, 0},
                     .renamed.arena = arena,
                     .states.arena = arena,
                     .outcomes.arena = arena,
                     .steps = RT_NEW(arena, step_record, fit->length + 1)};
    self->front = add_node(self, NULL, NULL);
    self->front->is_in_lead = true;
    return self;
}

/* The front has the lowest level while it is new, so most runs need no look at the others. */
static node *choose_node(search *self)
{
    node *best = self->front;
    set_level(self, best);
    if (best->level < OF_OTHER_OUTCOME)
        return best;
    for (size_t i = 0; i < self->nodes.count; i++) {
        node *it = self->nodes.at[i];
        if (self->has_moved)
            set_level(self, it);
        best = it->level < best->level ? it : best;
    }
    self->has_moved = false;
    return best->is_exhausted ? NULL : best;
}

/* Without a state, the steps before it are played anyway, so as many more cost little. */
static size_t span_for(const search *self, const node *from)
{
    const rt_fit *fit = self->fit;
    size_t span = (size_t)rt_history_price(from->history, fit->loads_states);
    if (from->attempts.all.count)
        return 1;
    if (from != self->front)
        span = RT_MIN(span, depth_of(self->front) + 1 - depth_of(from));
    else if (from->streak >= STEADY_STREAK)
        span = RT_MAX(span, from->streak / 2);
    return RT_MIN(span, fit->length - depth_of(from));
}

static rt_script_step plan_step(search *self, size_t at, const rt_proposal *change, rt_arena *arena)
{
    const rt_fit *fit = self->fit;
    rt_script_step step = rt_log_script_step(arena, fit->log, at);
    if (change)
        rt_attempt_pin(change->base, change, arena, &step);
    else if (self->steps[at].best)
        rt_attempt_pin(self->steps[at].best, NULL, arena, &step);
    else
        rt_renamed_rolls_pin(&self->renamed, rt_steps_at(fit->log->model, at), arena, &step);
    return step;
}

static rt_scenario write_run(search *self, rt_arena *arena)
{
    const rt_history *history = self->in_hand->history;
    size_t first = rt_history_length(history);
    rt_script_step *steps = RT_NEW(arena, rt_script_step, self->span);
    for (size_t i = 0; i < self->span; i++)
        steps[i] = plan_step(self, first + i, self->proposal.base ? &self->proposal : NULL, arena);
    rt_scenario run = rt_history_go_on(arena, self->fit->log, history, self->fit->loads_states,
                                       steps, self->span);
    run.seed = rt_dice_mix(self->fit->seed + first);
    run.marks_pools = true;
    return run;
}

static bool plan_run(search *self)
{
    const rt_fit *fit = self->fit;
    if (rt_fit_is_found(fit) || fit->fault || self->idle_runs >= fit->patience ||
        fit->steps >= fit->budget || self->memory.forks > MOST_FORKS)
        return false;
    while ((self->in_hand = choose_node(self))) {
        node *it = self->in_hand;
        double believed = it->level;
        it->is_exhausted = !rt_attempts_propose(&it->attempts, &self->memory, &self->proposal);
        it->doubt = self->proposal.doubt;
        set_level(self, it);
        if (it->level <= believed) {
            self->span = span_for(self, it);
            return true;
        }
    }
    return false;
}

/* The steps of the lead are those that others are carried forward with. */
static void take_lead(search *self, node *front)
{
    node *shared = front;
    for (; !shared->is_in_lead; shared = shared->parent) {
        shared->is_in_lead = true;
        shared->penalty = 0;
        shared->other_way = NULL;
        self->steps[depth_of(shared->parent)].best = shared->way_in;
    }
    for (node *it = self->front; it != shared; it = it->parent) {
        it->is_in_lead = false;
        it->penalty = OF_A_FORMER_LEAD;
    }
    if (depth_of(front) > depth_of(self->front)) {
        self->idle_runs = 0;
        self->fit->nearest.count = 0;
    }
    self->front = front;
    self->has_moved = true;
    self->fit->best = front->history;
}

/* Returns whether the text is new for that step. */
static bool is_first_sight(rt_table *table, size_t step, rt_str text)
{
    const uint64_t digest = rt_digest(text) + rt_dice_mix(step);
    size_t known = table->count;
    rt_table_put(table, rt_key_of(&digest));
    return table->count > known;
}

/* The node that a way which fits leads to, or NULL if it is known or leads nowhere. */
static node *add_child(search *self, node *from, const rt_attempt *attempt, rt_way way,
                       rt_arena *scratch)
{
    rt_fit *fit = self->fit;
    size_t at = depth_of(from);
    way.state = fit->loads_states && !way.is_over ? way.state : (rt_str){0};
    if (way.state.len && !is_first_sight(&self->states, at, way.state))
        return NULL;
    bool has_new_outcome =
        way.step.outcome &&
        is_first_sight(&self->outcomes, at, rt_value_json(scratch, way.step.outcome));
    way.state = way.state.len ? rt_str_copy(&fit->arena, way.state) : way.state;
    node *child = add_node(self, from, rt_history_add(&fit->arena, fit->log, from->history, &way));
    child->way_in = attempt;
    child->streak = from->attempts.all.count == 1 ? from->streak + 1 : 0;
    if (from->has_fitted) {
        child->other_way = attempt;
        child->penalty +=
            log2(1 + rt_attempt_idleness(attempt)) + (has_new_outcome ? OF_OTHER_OUTCOME
                                                      : way.state.len ? OF_OTHER_STATE
                                                                      : OF_OTHER_DICE);
    }
    if (at == depth_of(self->front))
        take_lead(self, child);
    set_level(self, child);
    return child;
}

static void note_attempt(search *self, node *from, const rt_attempt *attempt,
                         const rt_misfit *misfit, double saved)
{
    rt_fit *fit = self->fit;
    step_record *step = &self->steps[depth_of(from)];
    double width = rt_attempt_width(attempt);
    if (saved > 0)
        width = fmax(exp(log(fmin(width, DBL_MAX)) - saved), 1);
    if (width > step->width)
        fit->listing_steps +=
            (width - step->width) * (double)rt_history_price(from->history, fit->loads_states);
    step->width = fmax(step->width, width);
    if (depth_of(from) < depth_of(self->front) || misfit->deviations.count == 0)
        return;
    rt_nearest_ways_offer(&fit->nearest, misfit, &fit->arena);
    if (step->best && from->attempts.all.count == 1 &&
        rt_attempts_look_alike(attempt, step->best)) {
        from->penalty += OF_NO_DIFFERENCE;
        if (from->other_way)
            rt_attempt_note_idle(from->other_way);
    }
    if (from != self->front && misfit->distance < self->front->attempts.nearest - CLEARLY_NEARER)
        take_lead(self, from);
    if (!step->best || misfit->distance < rt_attempt_distance(step->best))
        step->best = attempt;
}

/* Returns the node that the run goes on with, or NULL. */
static node *take_way(search *self, node *from, const rt_way *way, double saved, rt_arena *scratch)
{
    const rt_log *log = self->fit->log;
    size_t at = depth_of(from);
    if (!self->steps[at].best && from->renaming_runs++ < MOST_RENAMING_RUNS &&
        rt_renamed_rolls_learn(&self->renamed, rt_steps_at(log->model, at), &way->step, scratch))
        return NULL;
    const rt_misfit misfit = rt_log_compare(log, at, way, scratch);
    const rt_attempt *attempt =
        rt_attempts_add(&from->attempts, &self->memory, self->proposal, way, &misfit);
    note_attempt(self, from, attempt, &misfit, saved);
    node *child = NULL;
    from->runs++;
    from->doubt = 0;
    if (misfit.deviations.count == 0) {
        child = add_child(self, from, attempt, *way, scratch);
        from->runs = from->has_fitted ? from->runs : 0;
        from->has_fitted = true;
    }
    set_level(self, from);
    return child;
}

typedef struct {
    rt_fit *const *fits;
    size_t count, opened;
    RT_ARRAY(search *) ready;
    rt_arena arena, scratch;
} searches;

static rt_feed next_run(void *context, rt_scenario *scenario, void **tag, rt_error *err)
{
    searches *all = context;
    (void)err;
    while (all->ready.count || all->opened < all->count) {
        rt_fit *fit =
            all->ready.count ? all->ready.at[--all->ready.count]->fit : all->fits[all->opened++];
        search *self = *tag = fit->search = fit->search ? fit->search : begin(fit);
        if (plan_run(self)) {
            rt_arena_reset(&all->scratch);
            *scenario = write_run(self, &all->scratch);
            return RT_FEED_SCENARIO;
        }
    }
    return RT_FEED_NOTHING;
}

/* For each step, the logarithm of the factor by which its pools cut its ways. A pool is taken to
 * have as many results as the sum of its dice. */
static const double *saved_by_pools(rt_arena *arena, const rt_trace *trace, rt_steps steps)
{
    double *saved = RT_NEW(arena, double, trace->scenario.step_count);
    for (size_t i = 0; i < trace->pools.count; i = trace->pools.at[i].after) {
        const rt_pool_call *call = &trace->pools.at[i];
        double results = 1;
        for (size_t k = call->first; k < call->end; k++) {
            double branches = (double)rt_draw_branch_count(&steps.at[call->step].draws[k]);
            saved[call->step] += log(branches);
            results += branches - 1;
        }
        if (results > 1)
            saved[call->step] -= log(results);
    }
    return saved;
}

static bool take_run(void *context, const rt_trace *traces[2], void *tag, rt_error *err)
{
    searches *all = context;
    search *self = tag;
    const rt_trace *trace = traces[0];
    (void)err;
    self->fit->steps += rt_trace_cost(trace);
    self->idle_runs++;
    all->ready.at[all->ready.count++] = self;
    if (rt_trace_is_fault(trace)) {
        rt_trace *fault = RT_NEW(&self->fit->arena, rt_trace, 1);
        *fault = rt_trace_copy(&self->fit->arena, trace);
        self->fit->fault = fault;
        return true;
    }
    rt_arena_reset(&all->scratch);
    const rt_played_ways played =
        rt_played_ways_of(&all->scratch, trace, rt_trace_steps(&all->scratch, trace));
    const double *saved = saved_by_pools(&all->scratch, trace, played.steps);
    node *from = self->in_hand;
    for (size_t at = trace->scenario.step_count - self->span;
         from && at < trace->scenario.step_count; at++) {
        const rt_way way = rt_played_way(&played, at);
        from = take_way(self, from, &way, saved[at], &all->scratch);
    }
    return true;
}

rt_work_end rt_fit_search(rt_runner *build, rt_fit *const *fits, size_t count, rt_error *err)
{
    searches all = {.fits = fits, .count = count};
    all.ready.at = RT_NEW(&all.arena, search *, count);
    rt_work_end end = rt_runner_play(build, (rt_task){next_run, take_run, &all}, err);
    rt_arena_free(&all.arena);
    rt_arena_free(&all.scratch);
    return end;
}

rt_words rt_fit_free_labels(const rt_fit *fit, rt_arena *arena)
{
    enum { ENOUGH = 8 };
    rt_words labels = {0};
    if (!fit->search || rt_fit_is_found(fit))
        return labels;
    for (size_t at = rt_history_length(fit->best) + 1; at-- > 0 && labels.count < ENOUGH;)
        if (fit->search->steps[at].best)
            rt_attempt_add_labels(fit->search->steps[at].best, arena, &labels, ENOUGH);
    return labels;
}

void rt_fit_free(rt_fit *fit)
{
    rt_arena_free(&fit->arena);
    *fit = (rt_fit){.log = fit->log,
                    .length = fit->length,
                    .seed = fit->seed,
                    .loads_states = fit->loads_states,
                    .patience = fit->patience,
                    .budget = fit->budget};
}

/* Fields are tested only where their steps can be listed. Whether a step is listed must not depend
 * on what was logged in it, so that is decided by the games as a whole, and then by runs with dice
 * of their own. The level is shared evenly among the events. */
#include "search/follow/unlikely.h"

#include "run/budget.h"
#include "search/follow/alike.h"
#include "search/follow/events.h"

#include <math.h>
#include <stdlib.h>

enum {
    FIRST_CREDIT = 200000, /* steps */
    RUNS_FOR_A_STEP = 50,  /* that each game adds to it */
    DEAREST_STEP = 4,      /* that those are paid at, however long a game with no states is */
    FRUITLESS_STEPS = 30,  /* are listed with none tested, before that is given up */
    KEPT_HISTORIES = 16,  /* where there are no states: enough to see whether something is hidden */
    SHARE_FOR_A_GAME = 4, /* if most would take more than one in so many, none is listed */
};

static bool has_no_field(const rt_step *step)
{
    return step->outcome && step->outcome->count == 0;
}

void rt_log_habits_add(rt_log_habits *habits, const rt_log *log)
{
    for (const rt_step *step = log->seen.at; step < log->seen.at + log->seen.count; step++) {
        habits->has_gaps |= has_no_field(step);
        for (size_t i = 0; i < step->draw_count; i++)
            rt_table_put(&habits->labels, step->draws[i].label)->value = habits;
    }
}

rt_likelihood rt_likelihood_of(rt_arena *arena, double effort)
{
    return (rt_likelihood){.arena = arena,
                           .habits.labels.arena = arena,
                           .draws.arena = arena,
                           .fields.arena = arena,
                           .credit = rt_with_effort(FIRST_CREDIT, effort),
                           .effort = effort};
}

static rt_draw_events *events_of(rt_likelihood *self, rt_str rule, const rt_draw *draw, rt_buf *key)
{
    const int64_t range[] = {draw->lo, draw->hi};
    key->len = 0;
    rt_buf_add(key, rule);
    rt_buf_putc(key, '\0');
    rt_buf_add(key, draw->label);
    rt_buf_putc(key, '\0');
    rt_buf_add(key, (rt_str){(const char *)range, sizeof range});
    rt_table_entry *entry = rt_table_put(&self->draws, rt_buf_str(key));
    if (!entry->value) {
        rt_draw_events *fresh = entry->value = RT_NEW(self->arena, rt_draw_events, 1);
        *fresh =
            (rt_draw_events){.draw = {.lo = draw->lo, .hi = draw->hi}, .counts.arena = self->arena};
    }
    return entry->value;
}

/* Returns whether the game has a fork. Without one, its fields follow from what else was logged. */
static bool add_draws(rt_likelihood *self, const rt_followed_log *it)
{
    rt_arena scratch = {0};
    rt_buf key = {0};
    const rt_steps steps = rt_trace_steps(&scratch, it->game);
    bool has_fork = false;
    for (size_t at = 0; at < steps.count; at++) {
        const rt_step *step = &steps.at[at];
        has_fork = has_fork || rt_way_has_fork(&it->log, at, &(rt_way){.step = *step});
        for (size_t i = 0; i < step->draw_count; i++) {
            const rt_draw *draw = &step->draws[i];
            if (!rt_table_get(&self->habits.labels, draw->label))
                continue;
            rt_draw_events *events = events_of(self, it->log.start.rule, draw, &key);
            if (rt_step_find_draw(&it->log.seen.at[at], step, i))
                rt_draw_events_add(events, draw);
            else
                events->is_left_out = true;
        }
    }
    rt_buf_free(&key);
    rt_arena_free(&scratch);
    return has_fork;
}

typedef struct {
    bool has_decision;       /* an input or a choice, which may have been made for what is hidden */
    bool has_open_fork;      /* a choice that was not logged */
    bool has_no_chances;     /* they depend on how a player chooses, or on what is logged when */
    bool can_end, can_go_on; /* in a way that fits */
} step_facts;

/* A draw that is logged elsewhere may be missing here because it was not rolled. */
static bool has_missing_draw(const rt_likelihood *self, const rt_step *seen, const rt_step *made)
{
    for (size_t i = 0; i < made->draw_count && self->habits.labels.count; i++)
        if (rt_table_get(&self->habits.labels, made->draws[i].label) &&
            !rt_step_find_draw(seen, made, i))
            return true;
    return false;
}

static step_facts facts_of(const rt_likelihood *self, const rt_filter *filter, rt_arena *scratch)
{
    const rt_log *log = filter->log;
    const rt_step *seen = &log->seen.at[filter->step];
    const rt_value *input = log->inputs->items[filter->step];
    bool is_last = filter->step + 1 == log->seen.count;
    step_facts facts = {.has_decision = input->count > 0, .can_go_on = !is_last};
    RT_FOR_EACH (rt_hidden_state, from, filter->kept) {
        facts.has_no_chances |= from->listing->has_late_choice;
        RT_FOR_EACH (rt_listed_way, listed, from->listing->ways) {
            const rt_way *way = &listed->way;
            const rt_step moves = {.options = way->step.options};
            facts.has_open_fork |= rt_way_has_fork(log, filter->step, &(rt_way){.step = moves});
            facts.has_no_chances |= has_missing_draw(self, seen, &way->step);
            if (is_last && self->habits.has_gaps && rt_log_fits(log, filter->step, way, scratch))
                *(way->is_over ? &facts.can_end : &facts.can_go_on) = true;
        }
    }
    facts.has_decision |= facts.has_open_fork;
    return facts;
}

/* A log with gaps may have a step because the game ended there. */
static void add_fields(rt_likelihood *self, rt_follower *follower, const rt_log *log)
{
    rt_filter filter = {.follower = follower, .log = log, .loads_states = true};
    rt_arena scratch = {0};
    bool knows_chances = true;
    while (filter.step < rt_steps_finished(log->seen) &&
           (self->tested_steps || self->listed_steps < FRUITLESS_STEPS)) {
        int64_t before = follower->runner.steps;
        rt_listing_end end = rt_filter_list(&filter, (rt_listing_budget){self->credit, true});
        self->credit -= follower->runner.steps - before;
        if (end != RT_LISTED)
            break;
        rt_arena_reset(&scratch);
        const step_facts facts = facts_of(self, &filter, &scratch);
        knows_chances = !filter.is_partial &&
                        (filter.kept.count == 1 || (knows_chances && !facts.has_decision));
        if (!facts.has_no_chances && !(facts.can_end && facts.can_go_on)) {
            rt_field_events_add(&self->fields, &filter,
                                (rt_step_terms){knows_chances, !self->habits.has_gaps
                                                                   ? RT_ANY_ENDING
                                                               : facts.can_end ? RT_ENDS
                                                                               : RT_GOES_ON});
            self->tested_steps += !has_no_field(&log->seen.at[filter.step]);
        }
        self->listed_steps += !has_no_field(&log->seen.at[filter.step]);
        knows_chances &= !facts.has_no_chances && !facts.has_open_fork;
        filter.most_kept =
            rt_follower_has_states(follower) ? RT_MANY_HIDDEN_STATES : KEPT_HISTORIES;
        before = follower->runner.steps;
        if (!rt_filter_pass(&filter))
            break;
        rt_filter_merge_alike(&filter);
        self->credit -= follower->runner.steps - before;
    }
    rt_arena_free(&scratch);
    rt_filter_free(&filter);
}

void rt_likelihood_add(rt_likelihood *self, rt_follower *follower, const rt_followed_log *logs,
                       size_t count)
{
    rt_arena arena = {0};
    RT_ARRAY(const rt_log *) forking = {0};
    size_t affordable = 0;
    for (const rt_followed_log *it = logs; it < logs + count; it++) {
        if (it->verdict != RT_POSSIBLE || !add_draws(self, it))
            continue;
        int64_t own =
            rt_with_effort(RUNS_FOR_A_STEP * RT_MIN(rt_log_price(follower, it->log.seen.count),
                                                    DEAREST_STEP * (int64_t)it->log.seen.count),
                           self->effort);
        int64_t most = own + rt_with_effort(FIRST_CREDIT / SHARE_FOR_A_GAME, self->effort) /
                                 rt_follower_step_weight(follower);
        affordable += it->listing_steps <= (double)most;
        self->credit += own;
        for (size_t i = 0; i < rt_steps_finished(it->log.seen); i++)
            self->steps += !has_no_field(&it->log.seen.at[i]);
        *RT_PUSH(&arena, forking.at, forking.count) = &it->log;
    }
    for (size_t i = 0; i < forking.count && 2 * affordable > forking.count;) {
        add_fields(self, follower, forking.at[i++]);
        if (follower->flaw && !self->knows_flaw) { /* the chances so far rest on those states */
            self->knows_flaw = true;
            self->fields = (rt_table){.arena = self->arena};
            self->tested_steps = self->listed_steps = 0;
            i = 0;
        }
    }
    rt_arena_free(&arena);
}

typedef struct {
    rt_unlikely event;
    double evidence;
} finding;

typedef struct {
    rt_arena *arena;
    size_t tests;
    RT_ARRAY(finding) worst; /* for each draw and field; the last is in hand */
} judging;

/* Of two events with the same evidence, that which came too often is the plainer. */
static void weigh_event(void *context, const char *event, const rt_bets *bets)
{
    static const double PLAINER = 1e-6;
    judging *self = context;
    finding *worst = &self->worst.at[self->worst.count - 1];
    const rt_wager *wager;
    double evidence = rt_bets_evidence(bets, &wager);
    evidence += wager == &bets->too_many ? PLAINER : 0;
    self->tests += bets->occasions > 0;
    if (evidence <= worst->evidence + PLAINER / 2)
        return;
    worst->evidence = evidence;
    worst->event.event = rt_format(self->arena, "%s", event);
    worst->event.seen = wager->seen;
    worst->event.of = bets->occasions;
    worst->event.expected = wager->expected;
}

/* Returns the part of the key after its rule. */
static const char *begin_finding(judging *self, rt_str key)
{
    const rt_str rule = rt_str_copy(self->arena, rt_str_of(key.at));
    *RT_PUSH(self->arena, self->worst.at, self->worst.count) = (finding){.event.rule = rule};
    return rt_format(self->arena, "%s", key.at + rule.len + 1);
}

static int by_evidence(const void *a, const void *b)
{
    const finding *x = a, *y = b;
    return x->evidence != y->evidence ? (x->evidence < y->evidence) - (x->evidence > y->evidence)
                                      : strcmp(x->event.draw ? x->event.draw : x->event.field,
                                               y->event.draw ? y->event.draw : y->event.field);
}

rt_unlikely_list rt_likelihood_judge(const rt_likelihood *self, double level, rt_arena *arena)
{
    judging all = {.arena = arena};
    for (size_t i = 0; i < self->draws.count; i++) {
        const char *label = begin_finding(&all, self->draws.entries[i].key);
        all.worst.at[all.worst.count - 1].event.draw = label;
        rt_draw_events_visit(self->draws.entries[i].value, arena, weigh_event, &all);
    }
    for (size_t i = 0; i < self->fields.count; i++) {
        const char *path = begin_finding(&all, self->fields.entries[i].key);
        all.worst.at[all.worst.count - 1].event.field = path;
        rt_field_events_visit(self->fields.entries[i].value, weigh_event, &all);
    }
    rt_unlikely_list list = {0};
    if (all.tests)
        qsort(all.worst.at, all.worst.count, sizeof *all.worst.at, by_evidence);
    RT_FOR_EACH (finding, it, all.worst)
        if (all.tests && it->evidence >= log((double)all.tests / level))
            *RT_PUSH(arena, list.at, list.count) = it->event;
    return list;
}

/* The attempts that differ at one fork alone make a line, in the order of its branches. A roll
 * mostly acts by its size, as damage does or a test against a threshold. So the ends of a line come
 * first, and above all the end towards which that fork has been seen to help. Between two points of
 * which one is too high and the other too low, the next is interpolated. Between two with the same
 * result, nothing is tried until late.
 *
 * Each attempt has the cost of its best change: its distance, and how little that change promises.
 * The cheapest is made next. */
#include "search/follow/attempts.h"

#include "core/choice.h"
#include "core/dice.h"
#include "core/digest.h"
#include "search/follow/fork_record.h"

#include <math.h>

/* Costs, in the units of a distance. */
static const double BETWEEN_HIGH_AND_LOW = -1;
static const double BETWEEN_UNLIKE = 0.45;     /* two points with different results */
static const double BETWEEN_ALIKE = 2.5;       /* and with the same */
static const double PER_REPEAT = 0.5;          /* of a result on a line, as at a threshold */
static const double PER_DOUBLING = 0.1;        /* of the points of a line */
static const double OF_KNOWN_RESULT = 1.2;     /* an attempt that came out as an earlier one did */
static const double PER_DOUBLED_CHANGES = 0.3; /* so that worse attempts get their turn */
static const double SLACK = 0.1; /* of a cost that is out of date, to spare weighing all */

enum {
    FEW_BRANCHES = 4, /* so each counts as an end */
    CHANGES_AT_NO_COST = 8,
};

typedef struct {
    int64_t branch;
    const rt_attempt *attempt;
} point;

typedef struct {
    point *at;
    size_t count;
    size_t repeats; /* points that came out as one next to them had */
} line;

typedef struct {
    rt_draw draw;            /* for a choice, a roll of its index */
    const rt_value *options; /* of a choice, or NULL */
    rt_fork_record *record;
    line *line; /* NULL until a change is made here */
} fork;

struct rt_attempt {
    RT_ARRAY(fork) forks;
    rt_field_errors deviations;
    double distance;
    rt_fork_record *changed; /* of the fork at which it was made from another, or NULL */
    uint64_t dice;           /* a sum over its forks, with their branches */
    uint64_t seen, look;     /* digests of its deviations; and of those and its forks */
    uint64_t result;         /* and of all that, its outcome and its state */
    double penalty, cost; /* the second may be out of date; it is infinite if no change is left */
};

static uint64_t digest_of_branch(const fork *at, int64_t branch)
{
    uint64_t name = rt_digest(at->draw.label) + at->draw.n + (at->options != NULL);
    return rt_dice_mix(rt_dice_mix(name) + (uint64_t)branch);
}

static bool have_same_name(const fork *a, const fork *b)
{
    return a->draw.n == b->draw.n && !a->options == !b->options &&
           rt_str_equal(a->draw.label, b->draw.label);
}

static void add_fork(rt_attempt_memory *memory, rt_attempt *attempt, fork fresh)
{
    rt_arena *arena = memory->arena;
    const uint64_t name = digest_of_branch(&fresh, 0);
    rt_table_entry *entry = rt_table_put(&memory->labels, rt_key_of(&name));
    if (!entry->value) {
        rt_fork_record *record = entry->value = RT_NEW(memory->labels.arena, rt_fork_record, 1);
        record->label = rt_str_copy(memory->labels.arena, fresh.draw.label);
    }
    fresh.record = entry->value;
    fresh.draw.label = fresh.record->label;
    if (fresh.draw.cuts)
        fresh.draw.cuts = memcpy(RT_NEW(arena, int64_t, fresh.draw.cut_count), fresh.draw.cuts,
                                 fresh.draw.cut_count * sizeof *fresh.draw.cuts);
    attempt->dice += digest_of_branch(&fresh, rt_draw_branch_taken(&fresh.draw));
    attempt->look = rt_dice_mix(attempt->look + digest_of_branch(&fresh, fresh.draw.hi));
    attempt->forks.at[attempt->forks.count++] = fresh;
    memory->forks++;
}

/* A long list of options is shared with the attempt that this was made from. */
static const rt_value *keep_options(rt_attempt_memory *memory, const rt_attempt *base,
                                    const rt_value *options)
{
    for (size_t i = 0; base && i < base->forks.count; i++)
        if (rt_value_equal(base->forks.at[i].options, options))
            return base->forks.at[i].options;
    memory->forks += options->count;
    return rt_value_copy(memory->arena, options);
}

static void add_forks(rt_attempt_memory *memory, size_t at, const rt_step *step,
                      const rt_attempt *base, rt_attempt *attempt)
{
    const rt_value *choices = step->choices;
    attempt->forks.at =
        RT_NEW(memory->arena, fork, step->draw_count + (choices ? choices->count : 0));
    for (size_t i = 0; choices && i < choices->count; i++) {
        const rt_member *choice = &choices->members[i];
        const rt_value *options = rt_map_get(step->options, choice->key);
        if (rt_length(options) < 2 || rt_map_get(memory->log->inputs->items[at], choice->key))
            continue;
        const rt_draw index = {.label = choice->key,
                               .hi = (int64_t)options->count - 1,
                               .value = (int64_t)rt_choice_search(options, choice->value)};
        add_fork(memory, attempt,
                 (fork){.draw = index, .options = keep_options(memory, base, options)});
    }
    for (size_t i = 0; i < step->draw_count; i++) {
        const rt_draw *draw = &step->draws[i];
        if (rt_draw_branch_count(draw) > 1 &&
            !rt_step_find_draw(&memory->log->seen.at[at], step, i))
            add_fork(memory, attempt, (fork){.draw = *draw});
    }
}

static void add_point(rt_arena *arena, line *points, point fresh)
{
    point *at = RT_PUSH(arena, points->at, points->count);
    for (; at > points->at && at[-1].branch > fresh.branch; at--)
        *at = at[-1];
    *at = fresh;
    uint64_t result = fresh.attempt->result;
    points->repeats += (at > points->at && at[-1].attempt->result == result) ||
                       (at + 1 < points->at + points->count && at[1].attempt->result == result);
}

/* Puts an attempt on the line of the change that leads to it. */
static void join_line(rt_arena *arena, rt_proposal change, rt_attempt *attempt)
{
    fork *at = &change.base->forks.at[change.fork];
    if (!at->line) {
        at->line = RT_NEW(arena, line, 1);
        add_point(arena, at->line, (point){rt_draw_branch_taken(&at->draw), change.base});
    }
    add_point(arena, at->line, (point){change.branch, attempt});
    for (size_t i = 0; i < attempt->forks.count; i++) {
        fork *twin = &attempt->forks.at[i];
        if (!twin->line && have_same_name(twin, at) && twin->draw.hi == at->draw.hi &&
            rt_draw_branch_taken(&twin->draw) == change.branch)
            twin->line = at->line;
    }
}

typedef struct {
    rt_proposal proposal;
    double cost;
} offer;

static void consider(offer *best, size_t at, int64_t branch, double cost)
{
    if (cost < best->cost)
        *best = (offer){{best->proposal.base, at, branch, 0}, cost};
}

/* From 0 to 1, where between two points a field would be right; or -1 if none changes its sign. */
static double crossing(const rt_attempt *low, const rt_attempt *high)
{
    RT_FOR_EACH (rt_field_error, a, low->deviations) {
        const rt_field_error *b =
            a->excess != 0 ? rt_field_errors_find(high->deviations, a->field) : NULL;
        if (b && a->excess * b->excess < 0)
            return a->excess / (a->excess - b->excess);
    }
    return -1;
}

/* Every other step halves the gap, since interpolation is slow on a curve. */
static void consider_gap(offer *best, size_t at, const line *points, size_t i, double cost)
{
    const point low = points->at[i], high = points->at[i + 1];
    int64_t width = high.branch - low.branch, middle = low.branch + width / 2;
    if (width < 2)
        return;
    double share = crossing(low.attempt, high.attempt);
    if (share >= 0 && (points->count <= FEW_BRANCHES || points->count % 2)) {
        int64_t offset = llround(share * (double)width);
        middle = low.branch + RT_MAX(RT_MIN(offset, width - 1), 1);
    }
    /* Of two gaps alike, the wider. */
    cost += PER_DOUBLING * log2((double)points->count) - 1e-3 * log2((double)width);
    double repeats = PER_REPEAT * (double)points->repeats;
    consider(best, at, middle,
             low.attempt->result == high.attempt->result
                 ? cost + BETWEEN_ALIKE
                 : fmin((share >= 0 ? BETWEEN_HIGH_AND_LOW : cost + BETWEEN_UNLIKE) + repeats,
                        cost + BETWEEN_ALIKE / 2));
}

static void consider_fork(offer *best, const rt_attempt *attempt, size_t at)
{
    const fork *it = &attempt->forks.at[at];
    point own = {rt_draw_branch_taken(&it->draw), attempt};
    const line points = it->line ? *it->line : (line){&own, 1, 0};
    int64_t last = rt_draw_branch_count(&it->draw) - 1;
    const double costs[2] = {rt_fork_record_cost(it->record, attempt->deviations, false),
                             rt_fork_record_cost(it->record, attempt->deviations, true)};
    bool is_low = 2 * own.branch < last; /* so the further end is first, if both cost the same */
    for (int up = is_low, i = 0; i < 2; up = !up, i++)
        if (up ? points.at[points.count - 1].branch < last : points.at[0].branch > 0)
            consider(best, at, up ? last : 0, costs[up]);
    for (size_t i = 0; i + 1 < points.count; i++) {
        int64_t next = points.at[i].branch + 1;
        consider_gap(best, at, &points, i, costs[next > own.branch]);
        if (last < FEW_BRANCHES && next < points.at[i + 1].branch)
            consider(best, at, next, costs[next > own.branch] + PER_DOUBLING);
    }
}

static rt_proposal weigh(rt_attempt *attempt)
{
    offer best = {{.base = attempt}, HUGE_VAL};
    for (size_t i = 0; i < attempt->forks.count; i++)
        consider_fork(&best, attempt, i);
    attempt->cost = attempt->distance + attempt->penalty + best.cost;
    return best.proposal;
}

static size_t tier_of(const rt_attempt *attempt)
{
    return RT_MIN(attempt->deviations.count, RT_MISFIT_TIERS - 1);
}

static rt_attempt *cheapest(const rt_attempts *self)
{
    double extra[RT_MISFIT_TIERS], least = HUGE_VAL;
    for (size_t i = 0; i < RT_MISFIT_TIERS; i++)
        extra[i] =
            PER_DOUBLED_CHANGES * log2(1 + (double)self->changes[i] / (double)CHANGES_AT_NO_COST);
    rt_attempt *best = NULL;
    for (size_t i = 0; i < self->all.count; i++) {
        rt_attempt *it = self->all.at[i];
        if (it->cost + extra[tier_of(it)] < least) {
            least = it->cost + extra[tier_of(it)];
            best = it;
        }
    }
    return best;
}

static uint64_t dice_after(rt_proposal change)
{
    const fork *at = &change.base->forks.at[change.fork];
    return change.base->dice - digest_of_branch(at, rt_draw_branch_taken(&at->draw)) +
           digest_of_branch(at, change.branch);
}

bool rt_attempts_propose(rt_attempts *self, rt_attempt_memory *memory, rt_proposal *proposal)
{
    *proposal = (rt_proposal){0};
    for (rt_attempt *base; (base = cheapest(self));) {
        double believed = base->cost;
        *proposal = weigh(base);
        if (base->cost > believed + SLACK)
            continue;
        const uint64_t dice = dice_after(*proposal);
        rt_attempt *known = rt_table_get(&self->by_dice, rt_key_of(&dice));
        proposal->doubt = fmax(base->cost - self->nearest, 0);
        if (!known)
            return true;
        join_line(memory->arena, *proposal, known);
    }
    return self->all.count == 0;
}

void rt_attempt_pin(const rt_attempt *attempt, const rt_proposal *change, rt_arena *arena,
                    rt_script_step *step)
{
    rt_value *moves = rt_value_new(arena, RT_MAP);
    for (size_t i = 0; i < attempt->forks.count; i++) {
        const fork *it = &attempt->forks.at[i];
        int64_t value = it->draw.value, last;
        if (change && change->fork == i)
            rt_draw_branch_bounds(&it->draw, change->branch, &value, &last);
        if (it->options)
            rt_map_put(arena, moves, it->draw.label, it->options->items[value]);
        else
            *RT_PUSH(arena, step->dice.at, step->dice.count) =
                (rt_script_die){it->draw.label, it->draw.n, value};
    }
    step->moves = moves;
}

static void describe(rt_attempt *attempt, rt_arena *arena, const rt_way *way,
                     const rt_misfit *misfit)
{
    rt_buf text = {0};
    attempt->deviations.at = RT_NEW(arena, rt_field_error, misfit->deviations.count);
    RT_FOR_EACH (rt_deviation, it, misfit->deviations) {
        attempt->deviations.at[attempt->deviations.count++] =
            (rt_field_error){rt_digest(rt_str_of(it->path)), it->excess};
        rt_buf_puts(&text, it->path);
        if (it->made)
            rt_json_write(&text, it->made);
    }
    attempt->distance = misfit->distance;
    attempt->seen = rt_digest(rt_buf_str(&text));
    attempt->look += attempt->seen;
    text.len = 0;
    if (way->step.outcome)
        rt_json_write(&text, way->step.outcome);
    attempt->result = attempt->look + rt_digest(rt_buf_str(&text)) + 3 * rt_digest(way->state);
    rt_buf_free(&text);
}

static void learn(rt_proposal change, const rt_attempt *changed)
{
    const rt_attempt *base = change.base;
    const fork *at = &base->forks.at[change.fork];
    rt_fork_record_add(at->record,
                       &(rt_fork_change){.before = base->deviations,
                                         .after = changed->deviations,
                                         .goes_up = change.branch > rt_draw_branch_taken(&at->draw),
                                         .changes_seen = base->seen != changed->seen,
                                         .changes_any = base->result != changed->result});
}

const rt_attempt *rt_attempts_add(rt_attempts *self, rt_attempt_memory *memory,
                                  rt_proposal proposal, const rt_way *way, const rt_misfit *misfit)
{
    rt_arena *arena = self->by_dice.arena = self->by_result.arena = memory->arena;
    rt_attempt *attempt = *RT_PUSH(arena, self->all.at, self->all.count) =
        RT_NEW(arena, rt_attempt, 1);
    add_forks(memory, self->step, &way->step, proposal.base, attempt);
    describe(attempt, arena, way, misfit);

    rt_table_entry *entry = rt_table_put(&self->by_result, rt_key_of(&attempt->result));
    self->nearest = self->all.count == 1 ? misfit->distance : fmin(self->nearest, misfit->distance);
    attempt->penalty = entry->value ? OF_KNOWN_RESULT : 0;
    entry->value = attempt;
    entry = rt_table_put(&self->by_dice, rt_key_of(&attempt->dice));
    attempt->penalty = entry->value ? HUGE_VAL : attempt->penalty;
    entry->value = entry->value ? entry->value : attempt;
    if (proposal.base) {
        const uint64_t asked = dice_after(proposal);
        rt_table_put(&self->by_dice, rt_key_of(&asked))->value = attempt;
        self->changes[tier_of(proposal.base)]++;
        attempt->changed = proposal.base->forks.at[proposal.fork].record;
        learn(proposal, attempt);
        join_line(arena, proposal, attempt);
        weigh(proposal.base);
    }
    weigh(attempt);
    return attempt;
}

void rt_attempt_add_labels(const rt_attempt *attempt, rt_arena *arena, rt_words *labels,
                           size_t most)
{
    for (size_t i = 0; i < attempt->forks.count && labels->count < most; i++)
        rt_words_add_once(arena, labels, attempt->forks.at[i].draw.label);
}

void rt_attempt_memory_see_more(rt_attempt_memory *memory)
{
    for (size_t i = 0; i < memory->labels.count; i++) {
        rt_fork_record *record = memory->labels.entries[i].value;
        record->fresh_tries = record->unseen = 0;
    }
}

void rt_attempt_note_idle(const rt_attempt *attempt)
{
    if (attempt->changed)
        attempt->changed->idle_changes++;
}

double rt_attempt_idleness(const rt_attempt *attempt)
{
    return attempt->changed ? (double)attempt->changed->idle_changes : 0;
}

double rt_attempt_distance(const rt_attempt *attempt)
{
    return attempt->distance;
}

bool rt_attempts_look_alike(const rt_attempt *a, const rt_attempt *b)
{
    return a->look == b->look;
}

double rt_attempt_width(const rt_attempt *attempt)
{
    double width = 1;
    RT_FOR_EACH (fork, it, attempt->forks)
        width *= (double)rt_draw_branch_count(&it->draw);
    return width;
}

/* Most changes show in their first probe, so probes go in rounds that start small and double, and a
 * change that has shown gets no more. The changes take turns, so that a common one with no effect
 * cannot use up the budget before a rare one is tried. */
#include "jobs/diff/cuts.h"

#include "core/progress.h"
#include "model/script.h"
#include "run/rounds.h"

#include <stdlib.h>

enum {
    MAX_PROBES = 100000, /* bounds memory; a cut with no probe counts as a difference */
    MAX_COPIED_BYTES = 4 << 20,
    LARGEST_ROUND = 512, /* keeps every process busy */
};

typedef struct {
    rt_str label; /* folded */
    rt_example example;
    rt_group_origin origin;
    rt_resumption resumption;     /* of the example */
    int64_t scenarios, last_pair; /* of the sample; and the pair that it was last seen in */
    int64_t unplayed;             /* probes that it needs, whether or not they could be kept */
    bool is_disregarded;          /* by --ignore-draws or --field: only its effects count */
    bool has_shown;               /* some group stands for it already */
} cut_change;

typedef struct rt_cut_probe {
    cut_change *change;
    int64_t number;
    const rt_scenario *scenario; /* NULL if it is the source's */
    size_t step;
    rt_script_die die;
    int64_t turn; /* among those of its change */
    size_t place; /* among all */
} cut_probe;

typedef struct {
    rt_changed_cuts *cuts;
    const rt_trace *const *traces;
    rt_group_origin origin;
    rt_resumption resumption;
    const rt_scenario *copy; /* of a scenario that the source does not have */
} noting;

static cut_change *change_of(noting *self, const rt_draw *draw)
{
    rt_changed_cuts *cuts = self->cuts;
    rt_str rule = self->traces[0]->scenario.rule;
    rt_buf key = {0};
    rt_buf_add(&key, rule);
    rt_buf_putc(&key, '\0');
    rt_label_fold(&key, draw->label);
    rt_table_entry *entry = rt_table_put(&cuts->by_label, rt_buf_finish(&key, &cuts->scratch));
    if (!entry->value) {
        cut_change *change = entry->value = RT_NEW(cuts->by_label.arena, cut_change, 1);
        change->label = (rt_str){entry->key.at + rule.len + 1, entry->key.len - rule.len - 1};
        change->is_disregarded = true;
    }
    return entry->value;
}

static void add_probe(noting *self, cut_change *change, size_t step, rt_script_die die)
{
    rt_changed_cuts *cuts = self->cuts;
    rt_arena *arena = cuts->by_label.arena;
    const rt_scenario *scenario = &self->traces[0]->scenario;
    bool needs_copy = self->origin != RT_FROM_SAMPLE && !self->copy;
    bool has_room = cuts->probes.count < MAX_PROBES && cuts->copied_bytes < MAX_COPIED_BYTES;
    if (!has_room && self->origin != RT_FROM_SAMPLE)
        return; /* the boundary search is extra work, so not all of it need be followed up */
    change->unplayed++;
    if (!has_room)
        return;
    if (needs_copy) {
        rt_scenario *copy = RT_NEW(arena, rt_scenario, 1);
        *copy = rt_scenario_copy(arena, scenario);
        self->copy = copy;
        cuts->copied_bytes += scenario->given.len + scenario->steps.len + scenario->forced.len;
    }
    die.label = rt_str_copy(arena, die.label);
    size_t place = cuts->probes.count;
    *RT_PUSH(arena, cuts->probes.at, cuts->probes.count) =
        (cut_probe){change, scenario->number, self->copy, step, die, change->unplayed, place};
}

/* The cuts of both builds part the range. A part needs a probe unless it lies in the same branch on
 * both, or is the one that was rolled. */
static void add_probes(noting *self, cut_change *change, const rt_draw_change *found)
{
    rt_draw old = *found->draws[RT_BEFORE], new = *found->draws[RT_AFTER];
    int64_t rolled = old.value;
    for (int64_t value = old.lo, last;; value = last + 1) {
        int64_t first, old_last, new_last;
        old.value = new.value = value;
        rt_draw_branch_bounds(&old, rt_draw_branch_taken(&old), &first, &old_last);
        rt_draw_branch_bounds(&new, rt_draw_branch_taken(&new), &first, &new_last);
        last = RT_MIN(old_last, new_last);
        if ((rolled < value || rolled > last) &&
            (old.cut_count != new.cut_count ||
             rt_draw_branch_taken(&old) != rt_draw_branch_taken(&new)))
            add_probe(self, change, found->step, (rt_script_die){old.label, old.n, value});
        if (last == old.hi)
            return;
    }
}

static void note_draw(void *context, const rt_draw_change *found)
{
    noting *self = context;
    const rt_draw *old = found->draws[RT_BEFORE], *new = found->draws[RT_AFTER];
    if (found->kind != RT_OTHER_CUTS || !old->cuts || !new->cuts)
        return;
    cut_change *change = change_of(self, old);
    if (change->is_disregarded &&
        !rt_compare_ignores_draw(&self->cuts->diff->compare_options, old->label)) {
        rt_example_set(&change->example, self->traces);
        change->origin = self->origin;
        change->resumption = rt_resumption_copy(self->cuts->by_label.arena, self->resumption);
        change->is_disregarded = false;
    }
    change->scenarios += self->origin == RT_FROM_SAMPLE && change->last_pair != self->cuts->pairs;
    change->last_pair = self->cuts->pairs;
    add_probes(self, change, found);
}

void rt_changed_cuts_add(rt_changed_cuts *cuts, const rt_trace *const traces[2],
                         rt_group_origin origin, rt_resumption resumption)
{
    static const rt_allowance nothing;
    const rt_trace *old = traces[RT_BEFORE], *new = traces[RT_AFTER];
    if (cuts->diff->by_odds || old->cuts.len == 0 || new->cuts.len == 0 ||
        rt_str_equal(old->cuts, new->cuts))
        return;
    rt_arena *scratch = &cuts->scratch;
    noting self = {.cuts = cuts, .traces = traces, .origin = origin, .resumption = resumption};
    rt_arena_reset(scratch);
    cuts->pairs++;
    rt_difference_test test = {cuts->diff->compare_options, cuts->diff->allowance,
                               .resumption = resumption};
    test.options.ignored_draws = (rt_words){0};
    const rt_compare_options declared = rt_allowance_narrow(&test, scratch, &old->scenario);
    const rt_set_aside aside = rt_allowance_set_aside(test.allowance ? test.allowance : &nothing,
                                                      scratch, &declared, traces, resumption);
    const rt_steps *sides = aside.steps;
    size_t count = RT_MIN(RT_MIN(sides[RT_BEFORE].count, sides[RT_AFTER].count), aside.comparable);
    for (size_t at = 0; at < count; at++)
        rt_compare_each_draw(
            scratch, &(rt_compare_options){.ignored_draws = declared.ignored_draws},
            (rt_step[]){sides[RT_BEFORE].at[at], sides[RT_AFTER].at[at]}, at, note_draw, &self);
}

typedef struct {
    rt_changed_cuts *cuts;
    rt_tally *tally;
    size_t next, round_size;
    rt_arena scratch;
} prober;

static int compare_turns(const void *left, const void *right)
{
    const cut_probe *a = left, *b = right;
    if (a->turn != b->turn)
        return a->turn < b->turn ? -1 : 1;
    return a->place < b->place ? -1 : 1;
}

static bool plan_probes(void *context, rt_round *round, rt_error *err)
{
    prober *self = context;
    for (; self->next < self->cuts->probes.count && rt_round_size(round) < self->round_size;
         self->next++) {
        cut_probe *probe = &self->cuts->probes.at[self->next];
        if (probe->change->has_shown)
            continue;
        rt_scenario scenario;
        if (probe->scenario)
            scenario = *probe->scenario;
        else if (!rt_diff_scenario(self->cuts->diff, probe->number, &scenario, err))
            return false;
        rt_arena_reset(&self->scratch);
        rt_script script = rt_script_of(&self->scratch, &scenario);
        rt_script_force(&script, probe->step, probe->die);
        scenario = rt_script_write(&self->scratch, &script);
        if (!rt_round_add(round, &scenario, probe))
            break;
    }
    self->round_size = RT_MIN(2 * self->round_size, LARGEST_ROUND);
    return true;
}

static bool take_probe(void *context, const rt_trace *traces[2], void *tag, rt_error *err)
{
    prober *self = context;
    cut_change *change = ((cut_probe *)tag)->change;
    (void)err;
    rt_tallied tallied = rt_tally_add(self->tally, traces, RT_FROM_PROBE);
    change->has_shown |= tallied.group != NULL;
    change->unplayed -= !tallied.is_excused_by_draw;
    rt_progress("trying changed chances", (int64_t)self->next, (int64_t)self->cuts->probes.count);
    return true;
}

/* Judges the change's example as if its cuts were a difference. */
static void judge_cuts(rt_changed_cuts *cuts, const cut_change *change, rt_judgement *judgement)
{
    rt_difference_test test = rt_diff_test(cuts->diff);
    const rt_trace *traces = change->example.traces;
    test.options.counted_cuts = change->label;
    test.resumption = change->resumption;
    rt_arena_reset(&cuts->scratch);
    rt_difference_judge(&test, &cuts->scratch, (const rt_trace *[]){traces, traces + 1}, judgement);
}

/* Whether a sampled roll did fall between the cuts, and changed an outcome. */
static bool has_group(const rt_groups *groups, rt_str rule, const cut_change *change)
{
    for (size_t i = 0; i < groups->by_key.count; i++) {
        const rt_group *group = groups->by_key.entries[i].value;
        if (rt_str_equal(group->rule, rule) && rt_str_equal(group->cut_label, change->label))
            return true;
    }
    return false;
}

static void add_group(rt_changed_cuts *cuts, const cut_change *change, rt_tally *tally)
{
    const rt_trace *traces = change->example.traces, *const both[2] = {traces, traces + 1};
    rt_judgement judgement;
    judge_cuts(cuts, change, &judgement);
    if (judgement.difference.kind != RT_DRAWS)
        return; /* it follows a declared draw, so it is verified with all else that does */
    const rt_sighting sighting = {
        change->origin, change->resumption,
        rt_tally_suspect(tally, both, &judgement.difference, RT_FROM_PROBE)};
    rt_group *group =
        rt_groups_add(&tally->groups, &cuts->scratch, &judgement.difference, both, sighting);
    group->counts_cuts = true;
    group->count = RT_MAX(group->count, change->scenarios);
    for (size_t i = 0; i < RT_GROUP_MEMBERS; i++)
        group->members[i] = traces->scenario.number;
}

rt_work_end rt_changed_cuts_resolve(rt_changed_cuts *cuts, rt_tally *tally, rt_runner *runner,
                                    bool *left_untried, rt_error *err)
{
    const rt_table_entry *entries = cuts->by_label.entries;
    bool can_force = rt_diff_has_two_engines(cuts->diff) && rt_runner_forces_dice(runner);
    for (size_t i = 0; i < cuts->by_label.count; i++) {
        cut_change *change = entries[i].value;
        change->has_shown = has_group(&tally->groups, rt_str_of(entries[i].key.at), change);
    }
    if (cuts->probes.count)
        qsort(cuts->probes.at, cuts->probes.count, sizeof *cuts->probes.at, compare_turns);
    prober self = {.cuts = cuts, .tally = tally, .round_size = 1};
    rt_work_end end =
        can_force && cuts->probes.count
            ? rt_runner_search(runner, (rt_search){plan_probes, take_probe, .context = &self}, err)
            : RT_WORK_DONE;
    rt_arena_free(&self.scratch);

    *left_untried = false;
    for (size_t i = 0; i < cuts->by_label.count; i++) {
        const cut_change *change = entries[i].value;
        if (change->has_shown || (can_force && change->unplayed == 0))
            continue;
        *left_untried |= can_force && (change->is_disregarded || self.next < cuts->probes.count);
        if (!change->is_disregarded)
            add_group(cuts, change, tally);
    }
    return end;
}

void rt_changed_cuts_free(rt_changed_cuts *cuts)
{
    for (size_t i = 0; i < cuts->by_label.count; i++)
        rt_arena_free(&((cut_change *)cuts->by_label.entries[i].value)->example.arena);
    rt_arena_free(&cuts->scratch);
}

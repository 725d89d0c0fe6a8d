/* Either the odds are the same on both sides, for the example and the group's first scenarios; or
 * there is a row for each value whose chance has changed in the step that differs. */
#include "jobs/diff/odds.h"

#include "run/budget.h"
#include "search/odds/one_step.h"

enum {
    BUDGET = 5000, /* leaves, since odds only illustrate an example */
    RECHECKS = 2,  /* the example itself has been confirmed */
    SHOWN_ROWS = 6,
};

/* One value of one field, and its chance on each side. */
typedef struct {
    rt_str field;
    const rt_value *value;
    rt_fraction chances[2];
} row;

typedef struct {
    const rt_diff *diff;
    rt_runner *runner;
    bool merges_states;
    rt_arena arena;
    rt_distribution sides[2];
} comparing;

RT_MUST_USE static rt_work_end find_side(const comparing *self, int side,
                                         const rt_scenario *scenario, rt_odds_options options,
                                         rt_arena *arena, rt_distribution *odds, rt_error *err)
{
    rt_runner build = rt_runner_side(self->runner, side);
    rt_scenario free_dice = *scenario;
    free_dice.forced = (rt_str){0};
    options.limits =
        (rt_enumeration_limits){.budget = rt_with_effort(BUDGET, self->diff->effort),
                                .rechecks = RECHECKS,
                                .max_steps = RT_MAX(rt_runner_steps_left(self->runner) / 2, 1)};
    return self->merges_states
               ? rt_one_step_distribution(&build, &free_dice, &options, arena, odds, err)
               : rt_distribution_find(&build, &free_dice, &options, arena, odds, err);
}

rt_work_end rt_diff_side_odds(const rt_diff *diff, int side, const rt_scenario *scenario,
                              rt_odds_options options, rt_runner *runner, rt_arena *arena,
                              rt_distribution *odds, rt_error *err)
{
    return find_side(&(comparing){.diff = diff, .runner = runner}, side, scenario, options, arena,
                     odds, err);
}

static bool are_exact(const comparing *self)
{
    return rt_distribution_is_exact(&self->sides[RT_BEFORE]) &&
           rt_distribution_is_exact(&self->sides[RT_AFTER]);
}

RT_MUST_USE static rt_work_end find_both(comparing *self, const rt_scenario *scenario,
                                         rt_odds_options options, rt_error *err)
{
    rt_work_end end = RT_WORK_DONE;
    rt_arena_reset(&self->arena);
    memset(self->sides, 0, sizeof self->sides);
    options.fields = self->diff->compare_options.fields;
    for (int side = 0; side < 2 && (side == 0 || rt_distribution_is_exact(self->sides)); side++)
        end = find_side(self, side, scenario, options, &self->arena, &self->sides[side], err);
    return end;
}

static bool are_same_odds(const rt_distribution *old, const rt_distribution *new)
{
    bool same = old->count == new->count;
    for (size_t i = 0; same && i < old->count; i++)
        same = rt_value_equal(old->at[i].steps, new->at[i].steps) &&
               old->at[i].rejected ==
                   new->at[i].rejected &&rt_fraction_equal(&old->at[i].chance, &new->at[i].chance);
    return same;
}

/* Sets `same` to how many scenarios have the same odds on both sides, or to 0 if any has not or is
 * out of reach. The example's are known already. */
RT_MUST_USE static rt_work_end count_same_odds(comparing *self, const rt_group *group,
                                               int64_t *same, rt_error *err)
{
    rt_work_end end = RT_WORK_DONE;
    for (int64_t i = 0; end == RT_WORK_DONE; i++) {
        rt_scenario scenario;
        if (!are_exact(self) || !are_same_odds(&self->sides[RT_BEFORE], &self->sides[RT_AFTER]))
            break;
        ++*same;
        if (i == RT_MIN(group->count, RT_GROUP_MEMBERS))
            return RT_WORK_DONE;
        end = rt_diff_scenario(self->diff, group->members[i], &scenario, err)
                  ? find_both(self, &scenario, (rt_odds_options){0}, err)
                  : RT_WORK_FAILED;
    }
    *same = 0;
    return end;
}

static void add_chance(rt_table *rows, rt_buf *path, const rt_value *value, int side,
                       const rt_fraction *chance)
{
    for (size_t i = 0; value->type == RT_MAP && i < value->count; i++) {
        size_t len = rt_path_push_key(path, value->members[i].key);
        add_chance(rows, path, value->members[i].value, side, chance);
        path->len = len;
    }
    if (value->type == RT_MAP)
        return;
    size_t len = path->len;
    rt_buf_putc(path, '\0');
    rt_json_write(path, value);
    rt_table_entry *entry = rt_table_put(rows, rt_buf_str(path));
    path->len = len;
    if (!entry->value) {
        row *fresh = entry->value = RT_NEW(rows->arena, row, 1);
        *fresh = (row){.field = {entry->key.at, len}, .value = value};
    }
    rt_fraction_add(rows->arena, &((row *)entry->value)->chances[side], chance);
}

static bool is_left_to_dice(const rt_table *rows, rt_str field)
{
    for (size_t i = 0; i < rows->count; i++) {
        const row *r = rows->entries[i].value;
        for (int side = 0; side < 2 && rt_str_equal(r->field, field); side++)
            if (!rt_fraction_is_zero(&r->chances[side]) &&
                rt_fraction_compare_to_one(&r->chances[side]) < 0)
                return true;
    }
    return false;
}

static bool is_worth_showing(const rt_table *rows, const row *r)
{
    return (r->value->type != RT_BOOL || r->value->flag) &&
           !rt_fraction_equal(r->chances, r->chances + 1) && is_left_to_dice(rows, r->field);
}

/* Lists the values whose chance changed, field by field, for the fields that dice decide. */
static void describe_rows(const rt_table *rows, rt_arena *arena, rt_diff_group *described)
{
    const row *shown[SHOWN_ROWS];
    size_t count = 0;
    for (size_t i = 0; i < rows->count && count < SHOWN_ROWS; i++) {
        const row *r = rows->entries[i].value;
        if (!is_worth_showing(rows, r))
            continue;
        size_t at = count;
        while (at > 0 && !rt_str_equal(shown[at - 1]->field, r->field))
            at--;
        at = at ? at : count;
        memmove(shown + at + 1, shown + at, (count++ - at) * sizeof *shown);
        shown[at] = r;
    }
    for (size_t i = 0; i < count; i++) {
        rt_diff_odds_row *out = RT_APPEND(arena, described->odds);
        out->field = rt_str_copy(arena, shown[i]->field).at;
        out->value = rt_value_copy(arena, shown[i]->value);
        for (int side = 0; side < 2; side++)
            out->chances[side] = rt_chance_of(arena, &shown[i]->chances[side]);
    }
}

static void describe_changed_odds(comparing *self, rt_arena *arena, rt_diff_group *described)
{
    rt_table rows = {.arena = &self->arena};
    rt_buf path = {0};
    for (int side = 0; side < 2; side++)
        RT_FOR_EACH (rt_possibility, possibility, self->sides[side])
            if (possibility->steps->count)
                add_chance(&rows, &path, possibility->steps->items[0], side, &possibility->chance);
    rt_buf_free(&path);
    describe_rows(&rows, arena, described);
}

RT_MUST_USE static rt_work_end describe(comparing *self, const rt_group *group, rt_arena *arena,
                                        rt_diff_group *described, rt_error *err)
{
    rt_scenario with_moves = group->example.traces->scenario, *example = &with_moves;
    with_moves.steps = rt_value_json(arena, described->example.steps);
    rt_work_end end = find_both(self, example, (rt_odds_options){0}, err);
    const rt_odds_options last_step = {.one_step = true, .step = (size_t)described->example.step};
    self->merges_states = !are_exact(self); /* then no other member is likely to be in reach */
    if (end == RT_WORK_DONE && !self->merges_states)
        end = count_same_odds(self, group, &described->same_odds_in, err);
    described->same_odds = described->same_odds_in > 0;
    if (end != RT_WORK_DONE || described->same_odds)
        return end;
    end = find_both(self, example, last_step, err);
    if (are_exact(self))
        describe_changed_odds(self, arena, described);
    return end;
}

rt_work_end rt_diff_describe_odds(const rt_diff *diff, const rt_group *group, rt_runner *runner,
                                  rt_arena *arena, rt_diff_group *described, rt_error *err)
{
    comparing self = {.diff = diff, .runner = runner};
    rt_work_end end = describe(&self, group, arena, described, err);
    described->has_odds = end == RT_WORK_DONE;
    rt_arena_free(&self.arena);
    return end;
}

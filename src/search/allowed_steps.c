/* Such a declaration covers one step, and no knock-on effect. Once an outcome or a choice has
 * differed, the two games are no longer the same one, so nothing later is set aside. */
#include "search/allowed_steps.h"

#include "core/choice.h"
#include "input/pattern.h"

#include <inttypes.h>

typedef struct {
    const rt_allowance *allowance;
    rt_arena *arena;
    const rt_compare_options *options;
    rt_str rule;
    rt_set_aside *aside;

    size_t step; /* in hand */
    rt_step *sides[2];
    RT_ARRAY(rt_field_change) changes;
    RT_ARRAY(rt_draw_change) draws;
} sorting;

bool rt_allowance_is_by_step(const rt_allowance *allowance, rt_str rule)
{
    RT_FOR_EACH (rt_declaration, declaration, *allowance)
        if (rt_declaration_is_by_step(declaration) && rt_str_equal(declaration->rule, rule))
            return true;
    return false;
}

bool rt_declaration_names_draw(const rt_declaration *declaration, const rt_draw_change *change)
{
    const rt_compare_options declared = {.ignored_draws = declaration->draws};
    for (int side = 0; side < 2; side++)
        if (change->draws[side] && rt_compare_ignores_draw(&declared, change->draws[side]->label))
            return true;
    return false;
}

/* `path` is that of a changed field, and may be empty. */
static bool holds_for(const rt_declaration *declaration, rt_set_aside *aside, rt_arena *arena,
                      size_t step, rt_str path)
{
    if (!declaration->condition)
        return !declaration->when || rt_pattern_matches(declaration->when, aside->game.given);
    const rt_scope scope = rt_game_scope(&aside->game, step);
    rt_expr_result result = rt_expr_judge_change(declaration->condition, &scope, path, arena);
    if (result.status == RT_EXPR_ERROR && !aside->error) {
        aside->at_fault = declaration;
        aside->error = rt_format(arena, "in step %" PRId64 ", %s", scope.step, result.message);
    }
    return rt_expr_is_true(result);
}

bool rt_declaration_holds_at(const rt_declaration *declaration, rt_set_aside *aside,
                             rt_arena *arena, size_t step)
{
    return holds_for(declaration, aside, arena, step, (rt_str){0});
}

static bool names_field(const rt_declaration *declaration, const char *path)
{
    for (size_t i = 0; i < declaration->fields.count; i++)
        if (rt_field_covers(declaration->fields.at[i], rt_str_of(path)))
            return true;
    return false;
}

/* What lies in none of the condition's lists, such as a total or a draw, goes with any declared
 * item that changed in the same step. */
static bool holds(sorting *self, const rt_declaration *declaration, rt_str path)
{
    const rt_expr *condition = declaration->condition;
    if (!rt_declaration_is_by_step(declaration) || !rt_str_equal(declaration->rule, self->rule))
        return false;
    bool is_true = holds_for(declaration, self->aside, self->arena, self->step, path);
    bool may_borrow = condition && !rt_expr_is_bound_by(condition, path);
    for (size_t i = 0; i < self->changes.count && may_borrow && !is_true; i++) {
        const char *other = self->changes.at[i].path;
        is_true = rt_expr_is_bound_by(condition, rt_str_of(other)) &&
                  names_field(declaration, other) &&
                  holds_for(declaration, self->aside, self->arena, self->step, rt_str_of(other));
    }
    self->aside->is_used[declaration - self->allowance->at] |= is_true;
    return is_true;
}

static void note_field(void *context, const rt_field_change *change)
{
    sorting *self = context;
    *RT_PUSH(self->arena, self->changes.at, self->changes.count) =
        (rt_field_change){rt_str_copy(self->arena, rt_str_of(change->path)).at,
                          {change->values[0], change->values[1]}};
}

static void note_draw(void *context, const rt_draw_change *change)
{
    sorting *self = context;
    *RT_PUSH(self->arena, self->draws.at, self->draws.count) = *change;
}

static void set_aside_draws(sorting *self)
{
    RT_FOR_EACH (rt_declaration, declaration, *self->allowance) {
        bool is_named = false;
        RT_FOR_EACH (rt_draw_change, change, self->draws)
            is_named |= rt_declaration_names_draw(declaration, change);
        if (!is_named || !holds(self, declaration, (rt_str){0}))
            continue;
        for (int side = 0; side < 2; side++)
            *self->sides[side] = rt_compare_view(
                self->arena, &(rt_compare_options){.ignored_draws = declaration->draws},
                *self->sides[side]);
    }
}

static const rt_declaration *declaration_of_move(sorting *self, rt_str name)
{
    RT_FOR_EACH (rt_declaration, declaration, *self->allowance)
        for (size_t i = 0; i < declaration->moves.count; i++)
            if (rt_glob_match(rt_str_of(declaration->moves.at[i]), name) &&
                holds(self, declaration, (rt_str){0}))
                return declaration;
    return NULL;
}

static bool offers_all(const rt_step *step, const rt_value *choices)
{
    for (size_t i = 0; choices && i < choices->count; i++) {
        const rt_value *options = rt_map_get(step->options, choices->members[i].key);
        if (!options || rt_choice_find(options, choices->members[i].value) == options->count)
            return false;
    }
    return true;
}

/* Returns whether the sides made the same choices, with no undeclared change of options. */
static bool set_aside_moves(sorting *self)
{
    rt_step *old = self->sides[RT_BEFORE], *new = self->sides[RT_AFTER];
    const rt_move_changes changes = rt_moves_compare(self->arena, (rt_step[]){*old, *new});
    const rt_declaration *declaration = NULL;
    RT_FOR_EACH (rt_move_change, change, changes)
        if (!(declaration = declaration_of_move(self, change->name)))
            return false;
    if (declaration && !rt_value_equal(old->choices, new->choices)) {
        self->aside->parts_by = declaration;
        self->aside->chose_otherwise = true;
        self->aside->needs_old_moves = offers_all(new, old->choices);
        *new = *old;
        return false;
    }
    if (declaration)
        new->options = old->options;
    return true;
}

static void set_aside_fields(sorting *self)
{
    rt_set_aside *aside = self->aside;
    const rt_declaration *strictest = NULL;
    RT_FOR_EACH (rt_field_change, change, self->changes) {
        const rt_declaration *found = NULL;
        RT_FOR_EACH (rt_declaration, declaration, *self->allowance)
            if (names_field(declaration, change->path) &&
                holds(self, declaration, rt_str_of(change->path)) &&
                (!found || declaration->leaves_rest))
                found = declaration;
        if (!found)
            *RT_PUSH(self->arena, aside->undeclared.at, aside->undeclared.count) = *change;
        else if (!strictest || !found->leaves_rest)
            strictest = found;
    }
    if (aside->undeclared.count == 0) {
        aside->parts_by = strictest;
        self->sides[RT_AFTER]->outcome = self->sides[RT_BEFORE]->outcome;
    }
}

/* Returns whether the games are still the same one after the step. */
static bool sort_step(sorting *self)
{
    const rt_step steps[2] = {*self->sides[RT_BEFORE], *self->sides[RT_AFTER]};
    self->changes.at = NULL;
    self->draws.at = NULL;
    self->changes.count = self->draws.count = 0;
    if (steps[RT_BEFORE].outcome && steps[RT_AFTER].outcome)
        rt_compare_each_field(self->arena, self->options, steps[RT_BEFORE].outcome,
                              steps[RT_AFTER].outcome, note_field, self);
    rt_compare_each_draw(self->arena, self->options, steps, self->step, note_draw, self);
    set_aside_draws(self);
    if (!set_aside_moves(self))
        return false;
    if (self->changes.count)
        set_aside_fields(self);
    return self->changes.count == 0;
}

rt_set_aside rt_allowance_set_aside(const rt_allowance *allowance, rt_arena *arena,
                                    const rt_compare_options *options,
                                    const rt_trace *const traces[2], rt_resumption resumption)
{
    const rt_trace *old = traces[RT_BEFORE];
    rt_set_aside aside = {.comparable = SIZE_MAX, .is_used = RT_NEW(arena, bool, allowance->count)};
    rt_steps_of_pair(arena, traces, aside.steps);
    if (!rt_allowance_is_by_step(allowance, old->scenario.rule))
        return aside;
    aside.game = rt_game_resumed(arena, old, aside.steps[RT_BEFORE], resumption);
    sorting self = {.allowance = allowance,
                    .arena = arena,
                    .options = options,
                    .rule = old->scenario.rule,
                    .aside = &aside};
    for (; self.step < RT_MIN(aside.steps[RT_BEFORE].count, aside.steps[RT_AFTER].count);
         self.step++) {
        for (int side = 0; side < 2; side++)
            self.sides[side] = &aside.steps[side].at[self.step];
        if (!sort_step(&self)) {
            aside.comparable = self.step + 1;
            break;
        }
    }
    return aside;
}

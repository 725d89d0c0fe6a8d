/* Only the first draw that fell differently is sure to be the same roll of the same game on both
 * sides. But one at a time would take as many runs as a game has draws, so later ones are given
 * the old side's value as a guess. That is safe: if the game turns out otherwise, an equal value is
 * never a difference, and the next round sees the rest. */
#include "jobs/diff/align.h"

rt_alignment rt_alignment_of(rt_arena *arena, const rt_scenario *scenario, const bool can_force[2])
{
    return (rt_alignment){{can_force[0], can_force[1]},
                          {rt_script_of(arena, scenario), rt_script_of(arena, scenario)},
                          {true, true}};
}

static void force_draw(rt_alignment *self, const rt_draw_change *change, int side, int64_t value)
{
    const rt_draw *draw = change->draws[side];
    rt_script *script = &self->scripts[side];
    self->has_changed[side] |=
        rt_script_force(script, change->step,
                        (rt_script_die){rt_str_copy(script->arena, draw->label), draw->n, value});
}

/* A value that gives `draw` the result that `model` had, if there is one. It is the model's own
 * where that will do. */
static bool find_like_value(const rt_draw *draw, const rt_draw *model, int64_t *value)
{
    int64_t first = draw->lo, last = draw->hi;
    bool by_branch = draw->cuts && model->cuts;
    if (by_branch && draw->cut_count != model->cut_count)
        return false;
    if (by_branch)
        rt_draw_branch_bounds(draw, rt_draw_branch_taken(model), &first, &last);
    bool takes_own = first <= model->value && model->value <= last;
    *value = takes_own ? model->value : first;
    return takes_own || by_branch;
}

typedef struct {
    rt_alignment *alignment;
    const rt_declaration *declaration;
} guessing;

static void guess_later(void *context, const rt_draw_change *change)
{
    const guessing *self = context;
    const rt_draw *old = change->draws[RT_BEFORE], *new = change->draws[RT_AFTER];
    int64_t value;
    if (rt_draw_change_is_cause(change) && rt_declaration_names_draw(self->declaration, change) &&
        find_like_value(new, old, &value) && value == old->value)
        force_draw(self->alignment, change, RT_AFTER, value);
}

/* The old side's game is about to take another course, so what was guessed from it is void. */
static void forget_after(rt_alignment *self, size_t step)
{
    rt_script *new = &self->scripts[RT_AFTER];
    for (size_t at = step + 1; at < new->steps.count; at++) {
        const rt_script_step guessed = new->steps.at[at];
        new->steps.at[at] = (rt_script_step){.input = guessed.input, .moves = guessed.moves};
        size_t place = 0;
        RT_FOR_EACH (rt_script_die, die, guessed.dice)
            if (rt_script_find_die(&self->scripts[RT_BEFORE].steps.at[at], die, &place))
                rt_script_add_die(new, at, *die);
        self->has_changed[RT_AFTER] |= new->steps.at[at].dice.count < guessed.dice.count;
    }
}

static const char *force_first(rt_alignment *self, const rt_draw_change *change)
{
    const rt_draw *old = change->draws[RT_BEFORE], *new = change->draws[RT_AFTER];
    int64_t value, shared = RT_MAX(old->lo, new->lo);
    if (!self->can_force[RT_BEFORE] && !self->can_force[RT_AFTER])
        return "neither side can be given a forced draw, being a run or keeping its own dice";
    if (self->can_force[RT_AFTER] && find_like_value(new, old, &value)) {
        force_draw(self, change, RT_AFTER, value);
        return NULL;
    }
    if (self->can_force[RT_BEFORE] && find_like_value(old, new, &value)) {
        force_draw(self, change, RT_BEFORE, value);
    } else if (old->cuts && new->cuts) {
        return "the draw has another number of branches on each side";
    } else if (shared > RT_MIN(old->hi, new->hi)) {
        return "the draw's two ranges share no value";
    } else if (self->can_force[RT_BEFORE] && self->can_force[RT_AFTER]) {
        force_draw(self, change, RT_BEFORE, shared);
        force_draw(self, change, RT_AFTER, shared);
    } else {
        return "one side cannot be given a forced draw, and the other cannot roll its value";
    }
    forget_after(self, change->step);
    return NULL;
}

const char *rt_alignment_advance(rt_alignment *self, const rt_judgement *judgement,
                                 rt_arena *scratch)
{
    const rt_difference *difference = &judgement->difference;
    const rt_draw_change *first = &difference->draw;
    self->has_changed[RT_BEFORE] = self->has_changed[RT_AFTER] = false;
    const char *obstacle = force_first(self, first);
    if (obstacle || (!self->has_changed[RT_BEFORE] && !self->has_changed[RT_AFTER]))
        return obstacle ? obstacle : "forcing the draw made no difference";

    guessing guess = {self, judgement->excused_by_draw};
    size_t steps = RT_MIN(difference->steps[RT_BEFORE].count, difference->steps[RT_AFTER].count);
    for (size_t at = first->step; !self->has_changed[RT_BEFORE] && at < steps; at++)
        rt_compare_each_draw(
            scratch, &(rt_compare_options){0},
            (rt_step[]){difference->steps[RT_BEFORE].at[at], difference->steps[RT_AFTER].at[at]},
            at, guess_later, &guess);
    return NULL;
}

/* A state need not use the outcome's names, so a change that is shown is known by its values too.
 */
#include "model/state_drift.h"

#include "model/replay.h"

typedef struct {
    rt_arena *arena;
    rt_words declared;
    RT_ARRAY(rt_field_change) shown;
    const char *found;
} search;

static void note_shown(void *context, const rt_field_change *change)
{
    search *self = context;
    rt_field_change *kept = RT_PUSH(self->arena, self->shown.at, self->shown.count);
    *kept = *change;
    kept->path = rt_format(self->arena, "%s", change->path);
}

static const char *last_key(const char *path)
{
    const char *dot = strrchr(path, '.');
    return dot ? dot + 1 : path;
}

/* Any two flags may turn alike, so those must have the same name as well. */
static bool is_same_change(const rt_field_change *a, const rt_field_change *b)
{
    return rt_value_equal(a->values[RT_BEFORE], b->values[RT_BEFORE]) &&
           rt_value_equal(a->values[RT_AFTER], b->values[RT_AFTER]) &&
           (!rt_value_is(a->values[RT_AFTER], RT_BOOL) ||
            strcmp(last_key(a->path), last_key(b->path)) == 0);
}

static void look_for_unshown(void *context, const rt_field_change *change)
{
    search *self = context;
    bool is_known = self->found;
    for (size_t i = 0; i < self->declared.count && !is_known; i++)
        is_known = rt_field_covers(self->declared.at[i], rt_str_of(change->path));
    for (size_t i = 0; i < self->shown.count && !is_known; i++)
        is_known = is_same_change(&self->shown.at[i], change);
    if (!is_known)
        self->found = rt_format(self->arena, "%s", change->path);
}

rt_state_drift rt_states_compare(rt_arena *arena, const rt_compare_options *options,
                                 rt_words declared, const rt_trace *const traces[2],
                                 const rt_steps steps[2], size_t step)
{
    const rt_compare_options everything = {0};
    const rt_step new = rt_steps_at(steps[RT_AFTER], step);
    bool is_alike = new.outcome &&rt_value_equal(steps[RT_BEFORE].at[step].choices, new.choices);
    if (!is_alike && step-- == 0)
        return (rt_state_drift){.is_foreign = true};
    const rt_value *states[2];
    for (int side = 0; side < 2; side++)
        states[side] = rt_json_parse(arena, rt_trace_states(arena, traces[side])[step]);
    if (!states[RT_BEFORE] || !states[RT_AFTER])
        return (rt_state_drift){.is_missing = states[RT_BEFORE] != NULL, .is_foreign = true};

    search self = {.arena = arena};
    rt_compare_each_field(arena, &everything, steps[RT_BEFORE].at[step].outcome,
                          steps[RT_AFTER].at[step].outcome, note_shown, &self);
    rt_compare_each_field(arena, &everything, states[RT_BEFORE], states[RT_AFTER], look_for_unshown,
                          &self);
    bool is_foreign = self.found;
    self.found = NULL;
    self.declared = declared;
    if (is_foreign)
        rt_compare_each_field(arena, options, states[RT_BEFORE], states[RT_AFTER], look_for_unshown,
                              &self);
    return (rt_state_drift){.is_foreign = is_foreign, .undeclared = self.found};
}

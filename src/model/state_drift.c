/* A state need not use the outcome's names, so a change that is shown is known by its values too.
 * But it then stands for one field of the state at most. */
#include "model/state_drift.h"

#include "model/replay.h"

typedef struct {
    rt_field_change change;
    bool is_taken; /* by a field of the state */
} shown_change;

typedef struct {
    rt_arena *arena;
    rt_words declared;
    RT_ARRAY(shown_change) shown;
    const char *found;
} search;

static void note_shown(void *context, const rt_field_change *change)
{
    search *self = context;
    rt_field_change *kept = &RT_PUSH(self->arena, self->shown.at, self->shown.count)->change;
    *kept = *change;
    kept->path = rt_format(self->arena, "%s", change->path);
}

static const char *last_key(const char *path)
{
    const char *dot = strrchr(path, '.');
    return dot ? dot + 1 : path;
}

static bool has_same_values(const rt_field_change *a, const rt_field_change *b)
{
    return rt_value_equal(a->values[RT_BEFORE], b->values[RT_BEFORE]) &&
           rt_value_equal(a->values[RT_AFTER], b->values[RT_AFTER]);
}

/* Any two flags may turn alike, and so may any two fields that start from nothing. */
static bool is_commonplace(const rt_field_change *change)
{
    for (int side = 0; side < 2; side++) {
        const rt_value *value = change->values[side];
        if (!value || value->type == RT_NULL || value->type == RT_BOOL ||
            (value->type == RT_INT && value->integer == 0))
            return true;
    }
    return false;
}

/* Takes the change of the outcome that shows this one of the state, if there is any. */
static bool take_shown(search *self, const rt_field_change *change, bool by_name)
{
    for (size_t i = 0; i < self->shown.count; i++) {
        shown_change *shown = &self->shown.at[i];
        if (has_same_values(&shown->change, change) &&
            (by_name ? strcmp(last_key(shown->change.path), last_key(change->path)) == 0
                     : !shown->is_taken && !is_commonplace(change)))
            return shown->is_taken = true;
    }
    return false;
}

static void take_by_name(void *context, const rt_field_change *change)
{
    take_shown(context, change, true);
}

static void look_for_unshown(void *context, const rt_field_change *change)
{
    search *self = context;
    bool is_known = self->found;
    for (size_t i = 0; i < self->declared.count && !is_known; i++)
        is_known = rt_field_covers(self->declared.at[i], rt_str_of(change->path));
    if (!is_known && !take_shown(self, change, true) && !take_shown(self, change, false))
        self->found = rt_format(self->arena, "%s", change->path);
}

/* The path of a field in which the states differ, and that is neither shown nor declared; or NULL.
 */
static const char *find_unshown(search *self, const rt_compare_options *options, rt_words declared,
                                const rt_value *const states[2])
{
    self->found = NULL;
    self->declared = declared;
    for (size_t i = 0; i < self->shown.count; i++)
        self->shown.at[i].is_taken = false;
    rt_compare_each_field(self->arena, options, states[RT_BEFORE], states[RT_AFTER], take_by_name,
                          self);
    rt_compare_each_field(self->arena, options, states[RT_BEFORE], states[RT_AFTER],
                          look_for_unshown, self);
    return self->found;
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
    if (!find_unshown(&self, &everything, (rt_words){0}, states))
        return (rt_state_drift){0};
    return (rt_state_drift){.is_foreign = true,
                            .undeclared = find_unshown(&self, options, declared, states)};
}

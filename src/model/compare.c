/* Comparing statuses and outcomes, step by step. */
#include "model/compare.h"

#include "core/common_length.h"
#include "core/digest.h"
#include "core/limits.h"

enum { MAX_CHANGES = 8 };

const char *const rt_difference_kind_names[8] = {"same",  "outcome", "draws", "rejection",
                                                 "crash", "timeout", "moves", "odds"};

rt_step rt_compare_view(rt_arena *arena, const rt_compare_options *options, rt_step step)
{
    rt_step view = step;
    view.outcome = rt_fields_keep(arena, step.outcome, &options->fields);
    if (!options->ignored_draws.count && !options->by_branch)
        return view;
    view.draws = RT_NEW(arena, rt_draw, step.draw_count);
    view.draw_count = 0;
    for (size_t i = 0; i < step.draw_count; i++) {
        rt_draw draw = step.draws[i];
        int64_t last;
        if (options->by_branch)
            rt_draw_branch_bounds(&draw, rt_draw_branch_taken(&draw), &draw.value, &last);
        if (!rt_compare_ignores_draw(options, draw.label))
            view.draws[view.draw_count++] = draw;
    }
    return view;
}

static uint64_t digest_of(const rt_trace *trace, rt_status status)
{
    return rt_digest(trace->played) + 3 * rt_digest(trace->cuts) + status;
}

uint64_t rt_compare_fingerprint(const rt_compare_options *options, const rt_trace *trace)
{
    bool sees_all = !options->fields.only.count && !options->fields.ignored.count &&
                    !options->ignored_draws.count && !(options->by_branch && trace->cuts.len);
    if (rt_trace_is_fault(trace))
        return trace->status;
    if (sees_all)
        return digest_of(trace, trace->status);

    rt_arena arena = {0};
    rt_buf scratch = {0};
    rt_steps steps = rt_trace_steps(&arena, trace);
    for (size_t i = 0; i < steps.count; i++) {
        steps.at[i] = rt_compare_view(&arena, options, steps.at[i]);
        steps.count -= !steps.at[i].outcome && !steps.at[i].draw_count && !steps.at[i].options;
    }
    rt_trace view;
    rt_steps_pack(steps, &view, &arena, &scratch);
    uint64_t fingerprint = digest_of(&view, trace->status);
    rt_buf_free(&scratch);
    rt_arena_free(&arena);
    return fingerprint;
}

typedef struct {
    rt_tolerances tolerances;
    rt_buf path;
    void (*visit)(void *context, const rt_field_change *change);
    void *context;
} walk;

static void walk_values(walk *w, const rt_value *old, const rt_value *new);

static void walk_maps(walk *w, const rt_value *old, const rt_value *new)
{
    for (size_t i = 0, k = 0; i < old->count || k < new->count;) {
        int order = i == old->count   ? 1
                    : k == new->count ? -1
                                      : rt_str_compare(old->members[i].key, new->members[k].key);
        rt_str key = order <= 0 ? old->members[i].key : new->members[k].key;
        const rt_value *before = order <= 0 ? old->members[i++].value : NULL;
        const rt_value *after = order >= 0 ? new->members[k++].value : NULL;
        if (rt_value_equal(before, after))
            continue;
        size_t len = rt_path_push_key(&w->path, key);
        walk_values(w, before, after);
        w->path.len = len;
    }
}

static void walk_values(walk *w, const rt_value *old, const rt_value *new)
{
    bool alike = old && new && old->type == new->type;
    if (alike && old->type == RT_MAP) {
        walk_maps(w, old, new);
    } else if (alike && old->type == RT_LIST && old->count == new->count) {
        for (size_t i = 0; i < old->count; i++) {
            if (rt_value_equal(old->items[i], new->items[i]))
                continue;
            size_t len = rt_path_push_index(&w->path, i);
            walk_values(w, old->items[i], new->items[i]);
            w->path.len = len;
        }
    } else if (!rt_tolerances_allow(w->tolerances, rt_buf_str(&w->path), old, new)) {
        w->visit(w->context, &(rt_field_change){rt_buf_cstr(&w->path), {old, new}});
    }
}

void rt_compare_each_field(rt_arena *arena, const rt_compare_options *options, const rt_value *old,
                           const rt_value *new,
                           void (*visit)(void *context, const rt_field_change *change),
                           void *context)
{
    if (rt_value_equal(old, new))
        return;
    walk w = {options->tolerances, {0}, visit, context};
    rt_buf_room(&w.path, 1);
    walk_maps(&w, rt_compare_view(arena, options, (rt_step){.outcome = old}).outcome,
              rt_compare_view(arena, options, (rt_step){.outcome = new}).outcome);
    rt_buf_free(&w.path);
}

static void note_disagreement(void *agrees, const rt_field_change *change)
{
    (void)change;
    *(bool *)agrees = false;
}

bool rt_compare_values_agree(rt_tolerances tolerances, rt_str path, const rt_value *old,
                             const rt_value *new)
{
    bool agrees = true;
    walk w = {tolerances, {0}, note_disagreement, &agrees};
    rt_buf_add(&w.path, path);
    if (!rt_value_equal(old, new))
        walk_values(&w, old, new);
    rt_buf_free(&w.path);
    return agrees;
}

void rt_difference_add_change(rt_arena *arena, rt_difference *difference,
                              const rt_field_change *change)
{
    rt_str path = rt_str_of(change->path);
    if (difference->change_count < MAX_CHANGES)
        *RT_PUSH(arena, difference->changes, difference->change_count) =
            (rt_field_change){rt_str_copy(arena, path).at, {change->values[0], change->values[1]}};
    rt_buf folded = {0};
    rt_path_fold(&folded, path);
    if (difference->fields.count < RT_MAX_GROUP_FIELDS)
        rt_words_add_once(arena, &difference->fields, rt_buf_str(&folded));
    rt_buf_free(&folded);
}

typedef struct {
    rt_arena *arena;
    rt_difference *difference;
} change_list;

static void note_change(void *context, const rt_field_change *change)
{
    const change_list *list = context;
    rt_difference_add_change(list->arena, list->difference, change);
}

void rt_compare_outcomes(rt_arena *arena, const rt_compare_options *options, const rt_value *old,
                         const rt_value *new, rt_difference *difference)
{
    rt_compare_each_field(arena, options, old, new, note_change, &(change_list){arena, difference});
}

static rt_difference_kind compare_moves(rt_arena *arena, const rt_step steps[2],
                                        rt_difference *difference)
{
    difference->moves = rt_moves_compare(arena, steps);
    RT_FOR_EACH (rt_move_change, change, difference->moves)
        rt_words_add_once(arena, &difference->fields, change->name);
    return difference->moves.count ? RT_MOVES : RT_SAME;
}

/* At least one side has no outcome in this step. */
static rt_difference_kind compare_endings(const rt_trace *const traces[2], const rt_step steps[2],
                                          rt_difference *difference)
{
    bool rejects[2];
    for (int side = 0; side < 2; side++)
        rejects[side] = !steps[side].outcome && traces[side]->status == RT_REJECTED;
    bool by_rejection = rejects[RT_BEFORE] != rejects[RT_AFTER];
    if (!by_rejection && !steps[RT_BEFORE].outcome && !steps[RT_AFTER].outcome)
        return RT_SAME;
    for (int side = 0; side < 2; side++)
        difference->at_fault[side] = by_rejection ? rejects[side] : !steps[side].outcome;
    return by_rejection ? RT_REJECTION : RT_OUTCOME;
}

static void find_first_difference(rt_arena *arena, const rt_compare_options *options,
                                  const rt_trace *const traces[2], rt_difference *difference)
{
    rt_draw_change cause = {0};
    rt_words labels = {0}, later_labels = {0};
    for (size_t at = 0; !difference->kind; at++) {
        rt_step steps[2];
        for (int side = 0; side < 2; side++)
            steps[side] = rt_steps_at(difference->steps[side], at);
        difference->step = at;
        bool unlogged = rt_compare_draws(arena, options, steps, at, &difference->draw, &cause,
                                         labels.count ? &later_labels : &labels);
        if (unlogged && traces[RT_BEFORE]->scenario.logged)
            break; /* from here on the dice are not those of the real game */
        if ((difference->kind = compare_moves(arena, steps, difference)))
            break;
        if (!steps[RT_BEFORE].outcome || !steps[RT_AFTER].outcome) {
            difference->kind = compare_endings(traces, steps, difference);
            break;
        }
        rt_compare_outcomes(arena, options, steps[RT_BEFORE].outcome, steps[RT_AFTER].outcome,
                            difference);
        difference->kind = difference->fields.count ? RT_OUTCOME : RT_SAME;
    }
    if (!difference->kind && difference->draw.kind) {
        difference->kind = RT_DRAWS;
        difference->step = difference->draw.step;
        difference->fields = labels;
    }
    difference->has_cause = cause.kind && difference->kind && difference->kind != RT_REJECTION;
    if (difference->has_cause)
        difference->draw = cause;
    rt_words_sort(difference->fields);
}

bool rt_rejects_alone(const rt_trace *old, const rt_trace *new)
{
    return (old->status == RT_REJECTED) != (new->status == RT_REJECTED) &&
           !rt_scenario_is_explored(&old->scenario);
}

static void find_rejection(int side, rt_difference *difference)
{
    difference->kind = RT_REJECTION;
    difference->at_fault[side] = true;
    difference->step = rt_steps_finished(difference->steps[side]);
}

void rt_compare_steps(rt_arena *arena, const rt_compare_options *options,
                      const rt_trace *const traces[2], const rt_steps steps[2],
                      rt_difference *difference)
{
    const rt_trace *old = traces[RT_BEFORE], *new = traces[RT_AFTER];
    *difference = (rt_difference){.at_fault = {rt_trace_is_fault(old), rt_trace_is_fault(new)},
                                  .steps = {steps[RT_BEFORE], steps[RT_AFTER]}};
    if (old->status == RT_TIMED_OUT || new->status == RT_TIMED_OUT)
        difference->kind = RT_TIMEOUT;
    else if (old->status == RT_CRASHED || new->status == RT_CRASHED)
        difference->kind = RT_CRASH;
    else if (options->rejection_first && rt_rejects_alone(old, new))
        find_rejection(old->status == RT_REJECTED ? RT_BEFORE : RT_AFTER, difference);
    else
        find_first_difference(arena, options, traces, difference);
    for (int side = 0; side < 2; side++)
        if (rt_trace_is_fault(traces[side]) && traces[side]->steps_begun)
            difference->step = traces[side]->steps_begun - 1;
}

void rt_compare(rt_arena *arena, const rt_compare_options *options, const rt_trace *old,
                const rt_trace *new, rt_difference *difference)
{
    const rt_trace *const traces[2] = {old, new};
    rt_steps steps[2];
    rt_steps_of_pair(arena, traces, steps);
    rt_compare_steps(arena, options, traces, steps, difference);
}

/* Games most often differ in the step where their texts part, and later steps then do not count. */
void rt_compare_briefly(rt_arena *arena, const rt_compare_options *options, const rt_trace *old,
                        const rt_trace *new, rt_difference *difference)
{
    const rt_trace *const traces[2] = {old, new};
    if (old->status == RT_OK && new->status == RT_OK && old->scenario.step_count > 1 &&
        !old->scenario.logged && !new->scenario.logged) {
        size_t same = rt_common_length(old->played.at, new->played.at,
                                       RT_MIN(old->played.len, new->played.len));
        const rt_steps steps[2] = {rt_trace_first_steps(arena, old, same),
                                   rt_trace_first_steps(arena, new, same)};
        rt_compare_steps(arena, options, traces, steps, difference);
        if ((difference->kind == RT_OUTCOME || difference->kind == RT_MOVES) &&
            difference->step < RT_MIN(steps[RT_BEFORE].count, steps[RT_AFTER].count))
            return;
    }
    rt_compare(arena, options, old, new, difference);
}

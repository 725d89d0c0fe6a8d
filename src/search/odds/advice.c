/* A label's width is the logarithm of the ways that its draws can fall in a step. A pool that is
 * taken whole counts as one draw, with its name as the label. */
#include "search/odds/advice.h"

#include "core/table.h"
#include "search/odds/dice_pool.h"
#include "search/odds/witness.h"

#include <math.h>

enum { NAMED_LABELS = 3 };

const char rt_fewer_branches[] =
    "a chance or a pick has fewer branches than a roll, and --ignore-draws leaves rolls out";

typedef struct {
    size_t draws;
    double width;
} label_width;

typedef struct {
    rt_table labels;
    label_width all;
    bool has_pools;
} step_width;

static void add_fork(step_width *step, rt_str label, int64_t branches)
{
    if (branches < 2)
        return;
    rt_table_entry *entry = rt_table_put(&step->labels, label);
    label_width *own = entry->value =
        entry->value ? entry->value : RT_NEW(step->labels.arena, label_width, 1);
    double width = log((double)branches);
    *own = (label_width){own->draws + 1, own->width + width};
    step->all = (label_width){step->all.draws + 1, step->all.width + width};
}

static step_width measure(rt_arena *arena, const rt_step *step, size_t first, size_t end,
                          rt_words ignored)
{
    step_width width = {.labels.arena = arena};
    rt_step_walk walk = {step, first, .end = end};
    while (step->pooled && walk.calls < step->pooled->count &&
           step->pooled->at[walk.calls].first < first)
        walk.calls++;
    while (rt_step_walk_on(&walk)) {
        width.has_pools |= walk.call != NULL;
        if (walk.call)
            add_fork(&width, walk.call->pool->name, (int64_t)walk.call->pool->results.count);
        else if (!rt_is_ignored(ignored, walk.draw->label))
            add_fork(&width, walk.draw->label, rt_draw_branch_count(walk.draw));
    }
    return width;
}

static const char *name_widest(rt_arena *arena, step_width widest)
{
    rt_words named = {0};
    while (named.count < RT_MIN(widest.labels.count, NAMED_LABELS)) {
        const rt_table_entry *best = widest.labels.entries;
        for (const rt_table_entry *it = best; it < widest.labels.entries + widest.labels.count;
             it++)
            if (((label_width *)it->value)->width > ((label_width *)best->value)->width)
                best = it;
        label_width *own = best->value;
        rt_words_add(arena, &named,
                     rt_format(arena, "\"%s\" (%zu%s)", best->key.at, own->draws,
                               named.count ? "" : " in a step"));
        own->width = 0;
    }
    return rt_format(arena, "the %s %s", widest.has_pools ? "pools and draws" : "draws",
                     rt_words_join(arena, named, ", "));
}

const char *rt_pool_advice(rt_arena *arena, rt_steps steps, rt_pool_calls calls,
                           rt_words ignored_draws)
{
    step_width widest = {0};
    size_t at = 0;
    for (size_t i = 0; i < steps.count; i++) {
        const step_width width =
            measure(arena, &steps.at[i], 0, steps.at[i].draw_count, ignored_draws);
        if (width.all.draws > 1 && width.all.width > widest.all.width) {
            widest = width;
            at = i;
        }
    }
    if (widest.all.draws == 0)
        return NULL;
    for (size_t i = 0; i < calls.count; i = calls.at[i].after) {
        const rt_pool_call *call = &calls.at[i];
        const step_width inside =
            call->step == at ? measure(arena, &steps.at[at], call->first, call->end, ignored_draws)
                             : (step_width){0};
        if (inside.all.draws > 1 && 4 * inside.all.width > widest.all.width)
            return rt_format(arena,
                             "the pool \"%s\" has too many ways or no end, and smaller pools "
                             "inside it could take in %s",
                             rt_pool_call_name(arena, &calls, i).at, name_widest(arena, inside));
    }
    return rt_format(arena, "a pool could take in %s", name_widest(arena, widest));
}

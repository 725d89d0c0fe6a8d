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

static step_width measure(rt_arena *arena, const rt_step *step, rt_words ignored)
{
    step_width width = {.labels.arena = arena};
    for (rt_step_walk walk = {.step = step, .end = step->draw_count}; rt_step_walk_on(&walk);)
        if (walk.call)
            add_fork(&width, walk.call->pool->name, (int64_t)walk.call->pool->results.count);
        else if (!rt_is_ignored(ignored, walk.draw->label))
            add_fork(&width, walk.draw->label, rt_draw_branch_count(walk.draw));
    return width;
}

const char *rt_pool_advice(rt_arena *arena, rt_steps steps, rt_words ignored_draws)
{
    step_width widest = {0};
    for (size_t i = 0; i < steps.count; i++) {
        const step_width width = measure(arena, &steps.at[i], ignored_draws);
        if (width.all.draws > 1 && width.all.width > widest.all.width)
            widest = width;
    }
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
    return named.count ? rt_format(arena, "a pool could take in the draws %s",
                                   rt_words_join(arena, named, ", "))
                       : NULL;
}

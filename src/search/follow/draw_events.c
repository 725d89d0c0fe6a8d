/* A logged draw is even on its range, whatever came before it. So its values are only counted, and
 * the bets are made at the end. */
#include "search/follow/events.h"

#include <inttypes.h>

enum { MOST_CUTS = 64 }; /* more add only to the number of tests */

static void add_cut(rt_draw_events *self, int64_t cut)
{
    size_t at = 0;
    while (at < self->cuts.count && self->cuts.at[at] < cut)
        at++;
    if (self->cuts.count == MOST_CUTS || (at < self->cuts.count && self->cuts.at[at] == cut))
        return;
    RT_APPEND(self->counts.arena, self->cuts);
    int64_t *place = &self->cuts.at[at];
    memmove(place + 1, place, (self->cuts.count - 1 - at) * sizeof *place);
    *place = cut;
}

void rt_draw_events_add(rt_draw_events *self, const rt_draw *draw)
{
    rt_table_entry *entry =
        rt_table_put(&self->counts, (rt_str){(const char *)&draw->value, sizeof draw->value});
    entry->value = entry->value ? entry->value : RT_NEW(self->counts.arena, int64_t, 1);
    ++*(int64_t *)entry->value;
    self->is_plain |= !draw->cuts;
    for (size_t i = 0; draw->cuts && i < draw->cut_count; i++)
        add_cut(self, draw->cuts[i]);
}

static int64_t count_between(const rt_draw_events *self, int64_t first, int64_t last)
{
    int64_t count = 0;
    for (size_t i = 0; i < self->counts.count; i++) {
        int64_t value;
        memcpy(&value, self->counts.entries[i].key.at, sizeof value);
        count += first <= value && value <= last ? *(int64_t *)self->counts.entries[i].value : 0;
    }
    return count;
}

typedef struct {
    const rt_draw_events *events;
    rt_arena *arena;
    rt_event_visitor *visit;
    void *context;
    int64_t all;
} visitor;

static void visit_between(const visitor *self, int64_t first, int64_t last)
{
    const rt_draw *draw = &self->events->draw;
    int64_t seen = count_between(self->events, first, last);
    double chance = (double)(last - first + 1) / (double)(draw->hi - draw->lo + 1);
    if (first > last || chance == 1 || (self->events->is_left_out && seen % self->all == 0))
        return;
    rt_bets bets = {0};
    rt_bets_add(&bets, (rt_occasions){self->all, seen, seen, chance, chance});
    const char *upper = first < last ? rt_format(self->arena, " to %" PRId64, last) : "";
    self->visit(self->context,
                rt_format(self->arena, "is %" PRId64 "%s of %" PRId64 "..%" PRId64, first, upper,
                          draw->lo, draw->hi),
                &bets);
}

void rt_draw_events_visit(const rt_draw_events *self, rt_arena *arena, rt_event_visitor *visit,
                          void *context)
{
    const int64_t lo = self->draw.lo, hi = self->draw.hi, span = hi - lo + 1;
    const visitor events = {self, arena, visit, context, count_between(self, lo, hi)};
    if (events.all == 0)
        return;
    for (size_t i = 0; i < self->cuts.count; i++) {
        visit_between(&events, lo, self->cuts.at[i] - 1);
        if (i)
            visit_between(&events, self->cuts.at[i - 1], self->cuts.at[i] - 1);
    }
    for (int64_t i = 0; self->is_plain && span <= RT_NAMED_VALUES && i < span; i++)
        visit_between(&events, lo + i, lo + i);
    for (int i = 1; self->is_plain && i <= RT_TAILS && span >> i; i++) {
        visit_between(&events, lo, lo + ((span >> i) - 1));
        visit_between(&events, hi - ((span >> i) - 1), hi);
    }
}

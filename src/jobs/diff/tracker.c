/* Lines cost next to nothing to count. Names are looked for only in the start of a large sample,
 * which is enough to tell a rare one from a common one. */
#include "jobs/diff/tracker.h"

#include "model/parting.h"

enum { SEARCHED_BYTES = 8 << 20 };

static const double RUNNING = 100, RUNNING_NEAR = 10; /* as nearness; a name has at most 1 */

rt_change_record *rt_change_records_of(rt_arena *arena, const rt_code_edit *edit)
{
    rt_change_record *records = RT_NEW(arena, rt_change_record, edit->changes.count + 1);
    for (size_t i = 0; i < edit->changes.count; i++) {
        const rt_code_change *change = &edit->changes.at[i];
        records[i].marks = RT_NEW(arena, uint8_t, change->lines[rt_change_side(change)].count + 1);
        records[i].target = (rt_target){.change = i, .nearest = -1};
    }
    return records;
}

rt_tracker *rt_tracker_of(rt_arena *arena, rt_known_edit *known, rt_change_record *records)
{
    rt_tracker *self = RT_NEW(arena, rt_tracker, 1);
    *self = (rt_tracker){arena,
                         known,
                         records,
                         RT_NEW(arena, rt_tracked_change, known->edit.changes.count + 1),
                         rt_reach_of(arena, &known->edit, known->watches, !known->git),
                         .names = rt_names_of(arena, &known->edit)};
    self->name_count = self->names.by_text.count;
    self->named = rt_arena_zeroed(arena, self->name_count + 1, sizeof *self->named);
    return self;
}

uint8_t *rt_tracker_marks(const rt_tracker *self, size_t change, uint32_t line)
{
    const rt_code_change *it = &self->known->edit.changes.at[change];
    const rt_line_range lines = it->lines[rt_change_side(it)];
    return &self->records[change]
                .marks[rt_range_has(lines, line) ? line - lines.first : lines.count];
}

bool rt_tracker_has_agreed(const rt_tracker *self, size_t change)
{
    int side = rt_change_side(&self->known->edit.changes.at[change]);
    const rt_change_view *view = &self->reach.sides[side].views[change];
    RT_FOR_EACH (uint32_t, line, view->lines)
        if (!(*rt_tracker_marks(self, change, *line) & RT_HAS_AGREED))
            return false;
    return view->lines.count > 0;
}

/* `all` has been counted up to the start of this game. */
static void count(rt_frequency *frequency, const rt_frequency *all, uint32_t step)
{
    frequency->steps += frequency->last_step < all->steps + step + 1;
    frequency->games += frequency->last_game != all->games + 1;
    frequency->last_step = RT_MAX(frequency->last_step, all->steps + step + 1);
    frequency->last_game = all->games + 1;
}

static void come_near(rt_tracker *self, size_t change, double nearness, const rt_trace *trace)
{
    if (nearness <= self->changes[change].nearness)
        return;
    self->changes[change].nearness = nearness;
    self->records[change].target.nearest = trace->scenario.number;
}

/* A crash leaves no step to compare. */
static size_t agreeing_steps(const rt_trace *const traces[2], const rt_judgement *judgement)
{
    const rt_difference *difference = &judgement->difference;
    if (rt_trace_is_fault(traces[RT_BEFORE]) || rt_trace_is_fault(traces[RT_AFTER]))
        return 0;
    if (!difference->kind && !judgement->parted_by && !judgement->excused_by_draw)
        return SIZE_MAX;
    size_t origin = rt_difference_origin(difference);
    return difference->draw.kind ? RT_MIN(difference->draw.step, origin) : origin;
}

static void add_lines(rt_tracker *self, rt_change_hits hits, const rt_trace *trace, size_t agreeing,
                      rt_tracked_kind kind)
{
    RT_FOR_EACH (rt_change_hit, hit, hits) {
        rt_tracked_change *change = &self->changes[hit->change];
        if (hit->side != rt_change_side(&self->known->edit.changes.at[hit->change]))
            continue;
        if (kind == RT_SAMPLED_GAME)
            come_near(self, hit->change, hit->distance ? 1 + RUNNING_NEAR / hit->distance : RUNNING,
                      trace);
        if (hit->distance)
            continue;
        *rt_tracker_marks(self, hit->change, hit->line) |=
            hit->step < agreeing ? RT_HAS_RUN | RT_HAS_AGREED : RT_HAS_RUN;
        self->records[hit->change].games +=
            kind != RT_PART_OF_A_GAME && change->last_game != self->games;
        change->last_game = self->games;
        if (kind == RT_SAMPLED_GAME)
            count(&change->ran, &self->sampled, hit->step);
    }
}

/* The rarer the name has been, the nearer is the game that has it. */
static void add_names(rt_tracker *self, rt_arena *scratch, const rt_trace *trace)
{
    const rt_steps steps = rt_trace_steps(scratch, trace);
    const rt_mentions mentions = rt_mentions_in(&self->names, scratch, &trace->scenario, steps);
    RT_FOR_EACH (rt_mention, mention, mentions) {
        rt_frequency *frequency = rt_tracker_frequency(self, mention);
        bool is_first = frequency->games == 0;
        count(frequency, &self->read, mention->step);
        for (size_t i = 0; is_first && i < mention->match.name->uses.count; i++) {
            size_t change = mention->match.name->uses.at[i].change;
            double rarity = 1 - 1 / (2 + (double)self->read.games);
            come_near(self, change, rt_mention_weight(mention, change) * rarity, trace);
        }
    }
    self->read.games++;
    self->read.steps += rt_trace_cost(trace);
    self->bytes_read +=
        (int64_t)(trace->played.len + trace->scenario.given.len + trace->scenario.steps.len);
}

void rt_tracker_add(rt_tracker *self, rt_arena *scratch, const rt_trace *const traces[2],
                    const rt_judgement *judgement, rt_tracked_kind kind)
{
    const rt_trace *old = traces[RT_BEFORE];
    self->games++;
    add_lines(self, rt_reach_hits(&self->reach, scratch, traces), old,
              agreeing_steps(traces, judgement), kind);
    if (kind != RT_SAMPLED_GAME)
        return;
    self->sampled.games++;
    self->sampled.steps += RT_MAX(rt_trace_cost(old), rt_trace_cost(traces[RT_AFTER]));
    if (self->bytes_read < SEARCHED_BYTES && !rt_trace_is_fault(old))
        add_names(self, scratch, old);
}

/* A chance or a pick is known by its label and its number of branches, so `hit` at 75 in 100 and at
 * 80 in 100 count together. A plain roll has no branches to miss. */
#include "search/coverage.h"

#include "core/lookup.h"
#include "model/compare.h"

#include <inttypes.h>
#include <stdlib.h>

enum { NAMED_OPTIONS = 100, BYTES_FOR_EACH = 100 };

typedef struct {
    rt_str text;
    int64_t offered, taken;
} option_counts;

typedef struct {
    rt_draw first; /* with its folded label */
    bool varies;   /* in its odds */
    int64_t *counts;
} draw_counts;

RT_STRUCT_SCHEMA(rt_choice_coverage,
    {RT_FIELD(rt_choice_coverage, name)},
    {RT_FIELD(rt_choice_coverage, offered)},
    {RT_FIELD(rt_choice_coverage, taken)},
    {RT_FIELD(rt_choice_coverage, never_taken)});

RT_STRUCT_SCHEMA(rt_draw_coverage,
    {RT_FIELD(rt_draw_coverage, label)},
    {RT_FIELD(rt_draw_coverage, rolls)},
    {RT_FIELD(rt_draw_coverage, counts)},
    {RT_FIELD(rt_draw_coverage, never)});

RT_STRUCT_SCHEMA(rt_coverage,
    {RT_ARRAY_OF(rt_coverage, moves, rt_choice_coverage)},
    {RT_ARRAY_OF(rt_coverage, draws, rt_draw_coverage)},
    {RT_FIELD(rt_coverage, is_partial), .key = "partial"});

rt_coverage_counts rt_coverage_begin(rt_arena *arena)
{
    return (rt_coverage_counts){{.arena = arena}, {.arena = arena}, .room = RT_MAX_COVERAGE_BYTES};
}

/* What the table has under the key, made with `size` bytes if it is new. NULL if there is no room.
 */
static void *find_or_add(rt_coverage_counts *self, rt_table *table, rt_str key, size_t size)
{
    void *found = rt_table_get(table, key);
    size_t cost = key.len + size + BYTES_FOR_EACH;
    if (found || cost > self->room) {
        self->is_partial |= !found;
        return found;
    }
    self->room -= cost;
    return rt_table_put(table, key)->value = rt_arena_zeroed(table->arena, 1, size);
}

static void add_choice(rt_coverage_counts *self, rt_member offer, const rt_value *chosen)
{
    rt_table *options = find_or_add(self, &self->choices, offer.key, sizeof *options);
    if (!options)
        return;
    options->arena = self->choices.arena;
    RT_EACH (option, offer.value) {
        self->key.len = 0;
        rt_json_write(&self->key, option);
        option_counts *counts = find_or_add(self, options, rt_buf_str(&self->key), sizeof *counts);
        if (counts) {
            counts->offered++;
            counts->taken += rt_value_equal(option, chosen);
        }
    }
}

static void add_draw(rt_coverage_counts *self, const rt_draw *draw)
{
    rt_arena *arena = self->draws.arena;
    size_t cut_bytes = draw->cut_count * sizeof *draw->cuts;
    self->key.len = 0;
    rt_label_fold(&self->key, draw->label);
    size_t label_len = self->key.len;
    rt_buf_add(&self->key, (rt_str){(const char *)&draw->cut_count, sizeof draw->cut_count});
    draw_counts *known =
        find_or_add(self, &self->draws, rt_buf_str(&self->key), sizeof *known + cut_bytes);
    if (!known)
        return;
    if (!known->counts) {
        known->counts = RT_NEW(arena, int64_t, draw->cut_count + 1);
        known->first = *draw;
        known->first.label = rt_str_copy(arena, (rt_str){self->key.at, label_len});
        known->first.cuts = memcpy(known + 1, draw->cuts, cut_bytes);
    }
    known->varies = known->varies || known->first.lo != draw->lo || known->first.hi != draw->hi ||
                    memcmp(known->first.cuts, draw->cuts, cut_bytes) != 0;
    known->counts[rt_draw_branch_taken(draw)]++;
}

void rt_coverage_add(rt_coverage_counts *counts, rt_steps steps)
{
    for (size_t at = 0; at < steps.count; at++) {
        const rt_step *step = &steps.at[at];
        for (size_t i = 0; step->options && i < step->options->count; i++)
            add_choice(counts, step->options->members[i],
                       rt_map_get(step->choices, step->options->members[i].key));
        for (size_t i = 0; i < step->draw_count; i++)
            if (step->draws[i].cut_count)
                add_draw(counts, &step->draws[i]);
    }
}

static int compare_offers(const void *left, const void *right)
{
    const option_counts *a = left, *b = right;
    return a->offered != b->offered ? (a->offered < b->offered ? 1 : -1)
                                    : rt_str_compare(a->text, b->text);
}

static rt_choice_coverage describe_choice(rt_arena *arena, rt_str name, const rt_table *options)
{
    option_counts *untaken = RT_NEW(arena, option_counts, options->count);
    size_t count = 0;
    for (size_t i = 0; i < options->count; i++) {
        const option_counts *counts = options->entries[i].value;
        if (counts->taken == 0)
            untaken[count++] = (option_counts){options->entries[i].key, counts->offered, 0};
    }
    qsort(untaken, count, sizeof *untaken, compare_offers);
    rt_value *named = rt_value_new(arena, RT_LIST);
    for (size_t i = 0; i < RT_MIN(count, NAMED_OPTIONS); i++)
        rt_list_add(arena, named, rt_json_parse(arena, untaken[i].text));
    return (rt_choice_coverage){name, (int64_t)options->count, (int64_t)(options->count - count),
                                named};
}

static const char *describe_branch(rt_arena *arena, const draw_counts *known, int64_t branch)
{
    const rt_draw *draw = &known->first;
    const char *name = draw->cut_count > 1 ? rt_format(arena, "branch %" PRId64, branch)
                       : branch == 0       ? "success"
                                           : "failure";
    int64_t first, last;
    rt_draw_branch_bounds(draw, branch, &first, &last);
    return known->varies ? name
                         : rt_format(arena, "%s (%" PRId64 "/%" PRId64 ")", name, last - first + 1,
                                     draw->hi - draw->lo + 1);
}

static rt_draw_coverage describe_draw(rt_arena *arena, const draw_counts *known)
{
    rt_value *counts = rt_value_new(arena, RT_LIST);
    rt_draw_coverage draw = {.label = known->first.label, .counts = counts};
    for (int64_t branch = 0; branch <= known->first.cut_count; branch++) {
        draw.rolls += known->counts[branch];
        rt_list_add(arena, counts, rt_value_int(arena, known->counts[branch]));
        if (known->counts[branch] == 0)
            rt_words_add(arena, &draw.never, describe_branch(arena, known, branch));
    }
    return draw;
}

rt_coverage rt_coverage_end(rt_coverage_counts *counts)
{
    rt_arena *arena = counts->choices.arena;
    rt_coverage coverage = {.is_partial = counts->is_partial};
    for (size_t i = 0; i < counts->choices.count; i++)
        *RT_PUSH(arena, coverage.moves.at, coverage.moves.count) = describe_choice(
            arena, counts->choices.entries[i].key, counts->choices.entries[i].value);
    for (size_t i = 0; i < counts->draws.count; i++)
        *RT_PUSH(arena, coverage.draws.at, coverage.draws.count) =
            describe_draw(arena, counts->draws.entries[i].value);
    rt_buf_free(&counts->key);
    return coverage;
}

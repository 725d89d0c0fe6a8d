/* The whole must be shown to be within its limit. An entry may have any number of games, down to
 * one, so it fails only if it is shown to be past the limit. */
#include "search/measure/sample.h"

#include <math.h>

/* Entries are one more way for an unchanged game to fail. So their intervals are all right at once
 * in 99% of samples, which is as if there were five times as many. */
enum { ENTRY_STRICTNESS = 5 };

typedef struct rt_measure_tally {
    rt_paired paired;
    rt_valueless no_value;
} tally;

rt_measure_sample rt_measure_sample_of(rt_measures measures, rt_arena *arena)
{
    return (rt_measure_sample){measures, RT_NEW(arena, tally, measures.count), {.arena = arena}};
}

rt_str rt_measure_entry_name(rt_arena *arena, const rt_scenario *scenario)
{
    return rt_str_of(
        rt_format(arena, "%.*s/%.*s", RT_FMT(scenario->rule), RT_FMT(scenario->entry)));
}

static void add_game(const rt_measure *measure, tally *sum, rt_game_value old, rt_game_value new)
{
    sum->paired.share = measure->is_relative ? measure->within : 0;
    if (old.kind && new.kind)
        rt_paired_add(&sum->paired, old.number, new.number,
                      old.kind == RT_TEST_VALUE && new.kind == RT_TEST_VALUE);
    sum->no_value.old += !old.kind && new.kind;
    sum->no_value.new += old.kind && !new.kind;
    sum->no_value.both += !old.kind && !new.kind;
}

void rt_measure_sample_add(rt_measure_sample *sample, rt_str entry, const rt_game_value *old,
                           const rt_game_value *new)
{
    rt_table_entry *slot = rt_table_put(&sample->by_entry, entry);
    if (!slot->value)
        slot->value = RT_NEW(sample->by_entry.arena, tally, sample->measures.count);
    tally *of_entry = slot->value;
    for (size_t i = 0; i < sample->measures.count; i++) {
        add_game(&sample->measures.at[i], &sample->whole[i], old[i], new[i]);
        add_game(&sample->measures.at[i], &of_entry[i], old[i], new[i]);
    }
}

/* `among` is as rt_paired_interval() has it. */
static rt_measured judge_mean(const rt_measure *measure, const tally *sum, int64_t among)
{
    const rt_paired *paired = &sum->paired;
    double games = (double)paired->games, within = measure->within;
    rt_measured it = {.expression = rt_expr_text(measure->expr),
                      .games = paired->games,
                      .no_value = sum->no_value,
                      .has_games = paired->games > 0,
                      .has_limit = within > 0,
                      .within = measure->is_relative ? 0 : within,
                      .relative = measure->is_relative ? within : 0,
                      .verdict = within > 0 ? RT_TOO_FEW_GAMES : RT_WITHIN};
    if (it.has_games) {
        it.is_test = !paired->has_numbers;
        it.means[0] = paired->sums[0] / games;
        it.means[1] = paired->sums[1] / games;
        it.change = (paired->sums[1] - paired->sums[0]) / games;
        it.interval = rt_paired_interval(paired, among);
        it.reach = rt_paired_reach(paired);
    }
    bool is_inside = it.has_games && it.interval.low >= -within && it.interval.high <= within;
    if (it.has_games && measure->is_relative) {
        rt_placing placing = rt_paired_place_relative(paired, among);
        it.within = within * fabs(it.means[0]);
        it.is_past_relative = placing == RT_OUTSIDE;
        is_inside = placing == RT_INSIDE;
    }
    if (rt_measured_has_moved(&it))
        it.verdict = RT_CHANGED;
    else if (it.has_limit && rt_measured_one_sided(&it))
        it.verdict = RT_ONE_SIDED;
    else if (is_inside)
        it.verdict = RT_WITHIN;
    else if (it.has_games && it.has_limit)
        it.needed = rt_paired_games_needed(paired, among, it.within);
    return it;
}

/* A wide reach makes the whole harder to pass, but would make an entry harder to fail: 1,000 games
 * that each lost 90 of 7,000 would not show a loss of 70. So that is judged by the changes alone.
 */
static rt_measured judge_entry(const rt_measure *measure, const tally *sum, int64_t among)
{
    rt_measured it = judge_mean(measure, sum, among);
    if (!it.has_limit || it.verdict == RT_CHANGED || fabs(it.change) <= it.within)
        return it;
    tally changes = *sum;
    changes.paired.least = changes.paired.most = 0;
    const rt_measured by_changes = judge_mean(measure, &changes, among);
    return by_changes.verdict == RT_CHANGED ? by_changes : it;
}

static rt_measured judge_measure(const rt_measure_sample *sample, size_t at, int64_t among,
                                 rt_arena *arena)
{
    const rt_measure *measure = &sample->measures.at[at];
    const rt_table *entries = &sample->by_entry;
    rt_measured whole = judge_mean(measure, &sample->whole[at], among);
    for (size_t i = 0; entries->count > 1 && i < entries->count; i++) {
        const tally *sums = entries->entries[i].value;
        rt_measured *part = RT_APPEND(arena, whole.entries);
        *part = judge_entry(measure, &sums[at], among * ENTRY_STRICTNESS * (int64_t)entries->count);
        part->entry = rt_str_copy(arena, entries->entries[i].key).at;
        if (part->verdict == RT_CHANGED) {
            whole.verdict = RT_CHANGED;
            whole.needed = 0;
        }
    }
    return whole;
}

/* An entry that one comparison would fail, and that is not shown to be past the limit among many,
 * keeps the whole from passing. The games that it needs are its share of all. */
static void withhold_pass(rt_measured *strict, const rt_measured *alone)
{
    for (size_t i = 0; i < alone->entries.count && strict->verdict != RT_CHANGED; i++) {
        const rt_measured *part = &strict->entries.at[i];
        if (alone->entries.at[i].verdict != RT_CHANGED)
            continue;
        strict->verdict = RT_MAX(strict->verdict, RT_TOO_FEW_GAMES);
        strict->needed =
            RT_MAX(strict->needed, rt_games_round_up((double)part->needed * (double)strict->games /
                                                     (double)part->games));
    }
}

rt_measured_list rt_measure_sample_judge(const rt_measure_sample *sample, int64_t comparisons,
                                         rt_arena *arena)
{
    rt_measured_list results = {0};
    int64_t among = (int64_t)sample->measures.count;
    for (size_t i = 0; i < sample->measures.count; i++) {
        const rt_measured alone = judge_measure(sample, i, among, arena);
        rt_measured *it = RT_APPEND(arena, results);
        *it = alone;
        if (comparisons > 1 && alone.verdict != RT_WITHIN) {
            *it = judge_measure(sample, i, among * comparisons, arena);
            withhold_pass(it, &alone);
        }
    }
    return results;
}

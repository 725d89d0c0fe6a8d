/* A game that has a value on one side only is left out, and that may be just the game that shows a
 * change. So such a measure cannot pass. */
#include "jobs/diff/measures.h"

#include <inttypes.h>

rt_measuring rt_measuring_of(const rt_diff *diff, rt_arena *arena)
{
    return (rt_measuring){.diff = diff,
                          .arena = arena,
                          .sample = rt_measure_sample_of(diff->measures, arena),
                          .one_sided = RT_NEW(arena, const char *, diff->measures.count)};
}

bool rt_measuring_add(rt_measuring *measuring, const rt_trace pair[2], rt_error *err)
{
    const rt_diff *diff = measuring->diff;
    rt_measures measures = diff->measures;
    if (measures.count == 0 || !rt_measures_apply(diff->places, &pair->scenario))
        return true;
    rt_arena *scratch = &measuring->scratch;
    rt_arena_reset(scratch);
    rt_game_value *values[2];
    for (int side = 0; side < 2; side++) {
        if (side == RT_AFTER && rt_trace_same(pair, pair + 1)) {
            values[RT_AFTER] = values[RT_BEFORE];
            break;
        }
        values[side] = RT_NEW(scratch, rt_game_value, measures.count);
        if (!rt_measures_evaluate(measures, &pair[side], scratch, values[side], err))
            return rt_error_prefix(err, "on the %s side, ", rt_diff_side_names[side]);
    }
    rt_measure_sample_add(&measuring->sample, rt_measure_entry_name(scratch, &pair->scenario),
                          values[RT_BEFORE], values[RT_AFTER]);
    for (size_t i = 0; i < measures.count; i++)
        if (!measuring->one_sided[i] && !values[RT_BEFORE][i].kind != !values[RT_AFTER][i].kind)
            measuring->one_sided[i] = rt_scenario_name(measuring->arena, &pair->scenario);
    return true;
}

static void describe_gaps(const rt_measuring *measuring, const rt_measured *it,
                          const char *first_one_sided, rt_diff_result *result)
{
    int64_t one_sided = rt_measured_one_sided(it);
    rt_arena *arena = measuring->arena;
    if (!it->has_games)
        rt_problems_add(arena, &result->problems,
                        "no game gave the measure `%s` a value on both sides\n"
                        "a game has none if it is rejected or crashes, if a list that the measure "
                        "tests is empty, or if it reads `before.` in a game of one step",
                        it->expression);
    if (!it->has_games || one_sided == 0)
        return;
    const char *message =
        rt_format(arena,
                  "the measure `%s` leaves out %" PRId64 " game%s with a value on "
                  "one side only, such as %s",
                  it->expression, one_sided, rt_plural(one_sided), first_one_sided);
    if (it->has_limit && !rt_diff_has_failing_group(result))
        rt_problems_add(arena, &result->problems,
                        "%s\nthose may be the games that differ most, so this cannot pass",
                        message);
    else
        rt_words_add(arena, &result->head.notes, message);
}

void rt_measuring_describe(const rt_measuring *measuring, rt_diff_result *result)
{
    result->measures = rt_measure_sample_judge(&measuring->sample, 1, measuring->arena);
    for (size_t i = 0; i < result->measures.count; i++) {
        const rt_measured *it = &result->measures.at[i];
        describe_gaps(measuring, it, measuring->one_sided[i], result);
        if (rt_measured_has_idle_limit(it))
            rt_problems_add(measuring->arena, &result->problems, RT_IDLE_LIMIT_FORMAT,
                            it->expression, it->within);
    }
}

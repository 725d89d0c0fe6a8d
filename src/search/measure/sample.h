/* The games of two sides, summed up for each measure: as a whole, and by the entry that made them.
 */
#ifndef RT_SEARCH_MEASURE_SAMPLE_H
#define RT_SEARCH_MEASURE_SAMPLE_H

#include "search/measure/measure.h"

/* It lives in its arena. */
typedef struct {
    rt_measures measures;
    struct rt_measure_tally *whole; /* one for each measure */
    rt_table by_entry;              /* from RULE/ID to the same */
} rt_measure_sample;

rt_measure_sample rt_measure_sample_of(rt_measures measures, rt_arena *arena);

/* "RULE/ID" of the entry that made the scenario. */
rt_str rt_measure_entry_name(rt_arena *arena, const rt_scenario *scenario);

/* Adds one game, which has a value of each measure on each side. */
void rt_measure_sample_add(rt_measure_sample *sample, rt_str entry, const rt_game_value *old,
                           const rt_game_value *new);

/* If this is one of several `comparisons`, any of which could be the unlucky one, then `changed`
 * takes so much more proof. A pass takes no more and no less. The results live in the arena, and
 * borrow only the measures' text. */
rt_measured_list rt_measure_sample_judge(const rt_measure_sample *sample, int64_t comparisons,
                                         rt_arena *arena);

#endif

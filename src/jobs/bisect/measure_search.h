/* The search for the commits that moved a measure past its limit. Like search.h it is a pure
 * algorithm, but "within the limit" is not transitive, so it judges values and not behaviours.
 * docs/measures.md states the rules. */
#ifndef RT_JOBS_BISECT_MEASURE_SEARCH_H
#define RT_JOBS_BISECT_MEASURE_SEARCH_H

#include "jobs/bisect/search.h"

/* Games that one entry made, by their numbers. */
typedef struct {
    rt_str name;
    size_t first, count;
} rt_entry_games;

typedef struct {
    const rt_graph *graph;
    rt_oracle oracle; /* its `compare` is not used */
    /* A behaviour's values: those of game 0 for each measure, then those of game 1, and so on. */
    const rt_game_value *(*values_of)(void *context, int behaviour);
    rt_measures measures;             /* with limits */
    RT_ARRAY(rt_entry_games) entries; /* all the games that count */
} rt_measure_search;

typedef struct {
    rt_measured_list ends; /* as `diff` would judge them */
    rt_changes unsettled;  /* ranges with too few games to tell; they have no candidates */
    bool has_passed_over;  /* some commits, since the games are the same before and after them */
} rt_measure_findings;

/* As rt_bisect_search(). Each change gets its measures. The findings live in the blame's arena. */
RT_MUST_USE rt_bisect_end rt_bisect_search_measures(const rt_measure_search *request,
                                                    rt_commits line, const int ends[2],
                                                    rt_blame *blame, rt_measure_findings *findings,
                                                    rt_error *err);

#endif

/* Where each pair of traces goes, be it from the sample or from a probe: it is judged, credited to
 * the declarations that it shows, and put into its group. */
#ifndef RT_COMMANDS_DIFF_TALLY_H
#define RT_COMMANDS_DIFF_TALLY_H

#include "commands/diff/groups.h"
#include "commands/diff/request.h"

/* Start with `{.diff = diff, .groups.by_key.arena = arena}`. */
typedef struct {
    const rt_diff *diff;
    rt_groups groups;
    rt_arena scratch; /* for one pair */
} rt_tally;

typedef struct {
    const rt_group *group; /* NULL if the pair agrees, or differs only as declared */
    bool is_declared;
    bool is_excused_by_draw; /* so that is yet to be verified */
} rt_tallied;

rt_tallied rt_tally_add(rt_tally *tally, const rt_trace *const traces[2], rt_group_origin origin);
void rt_tally_free(rt_tally *tally);

/* The test that the group's members fail. */
rt_difference_test rt_group_test(const rt_diff *diff, const rt_group *group);

#endif

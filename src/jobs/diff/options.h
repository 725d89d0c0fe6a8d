/* The options that the members of a group gain and lose. One rule, such as castling, may bring
 * many, so they do not split the group; each is counted instead. */
#ifndef RT_JOBS_DIFF_OPTIONS_H
#define RT_JOBS_DIFF_OPTIONS_H

#include "core/table.h"
#include "jobs/diff/result.h"

/* Start with `{.by_key.arena = arena}`. */
typedef struct {
    rt_table by_key; /* of rt_diff_option */
    bool is_full;    /* some option is missing */
} rt_option_tally;

/* Only a scenario of the sample adds to the counts. */
void rt_options_count(rt_option_tally *tally, rt_arena *scratch, rt_move_changes changes,
                      bool is_sampled);
void rt_options_merge(rt_option_tally *into, const rt_option_tally *from);

/* Those of the tally and of the example, the commonest first. */
rt_diff_options rt_options_list(rt_arena *arena, const rt_option_tally *tally,
                                rt_move_changes example);

/* `moves: card loses "knight" and "monopoly"`, of the choice that the example is about. */
const char *rt_options_title(rt_arena *arena, rt_diff_options options,
                             const rt_move_change *example);

#endif

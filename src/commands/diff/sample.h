/* The sample: one pass over all the scenarios of the source. */
#ifndef RT_COMMANDS_DIFF_SAMPLE_H
#define RT_COMMANDS_DIFF_SAMPLE_H

#include "commands/diff/group_index.h"
#include "commands/diff/tally.h"
#include "commands/diff/verify_allowed.h"
#include "input/status_counts.h"

/* The caller frees its index. All else lives in the arena. */
typedef struct {
    int64_t compared, agreeing, declared;
    int64_t only[2];           /* scenarios that one side alone has */
    rt_words rules;            /* of the scenarios compared */
    rt_words lost_rules;       /* that the old side has, and the new engine does not announce */
    rt_words seen_fields;      /* of those that --field names, the ones that some outcome has */
    rt_status_counts rejected; /* by both sides */
    rt_group_index index;
    rt_excused excused;

    int64_t input_bytes;
    int64_t games, steps; /* that the engines played */
    size_t longest_game;
} rt_sample;

RT_MUST_USE rt_work_end rt_sample_compare(const rt_diff *diff, rt_tally *tally, rt_arena *arena,
                                          rt_sample *sample, rt_error *err);

#endif

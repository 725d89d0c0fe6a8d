/* What the games of a diff show of each change: which of its lines ran in a step that agreed, and
 * how likely it is to be behind a difference. */
#ifndef RT_JOBS_DIFF_TRACKER_H
#define RT_JOBS_DIFF_TRACKER_H

#include "jobs/diff/known_edit.h"
#include "search/aim/aim.h"
#include "search/aim/mentions.h"
#include "search/allowed.h"

enum { RT_HAS_RUN = 1, RT_HAS_AGREED = 2 };

/* What is known of a change over all the passes of a diff. */
typedef struct {
    uint8_t *marks; /* for each line of its own side, and then for one that stands in */
    int64_t games;  /* that ran it */
    bool differs;   /* a group, or a declared difference, is put down to it */
    rt_target target;
} rt_change_record;

/* One for each change, in the arena. */
rt_change_record *rt_change_records_of(rt_arena *arena, const rt_code_edit *edit);

/* In how many steps and games of the sample something came up. */
typedef struct {
    int64_t steps, games;
    int64_t last_step, last_game; /* in which it did, counting all from 1 */
} rt_frequency;

typedef struct {
    rt_frequency ran;
    int64_t last_game;  /* of any kind, that ran it */
    double nearness;    /* of its target's nearest game */
    int64_t shown;      /* games that differ, of which it is among the likeliest causes */
    bool may_be_hidden; /* it may have had an effect in a game that differs for another cause */
} rt_tracked_change;

/* It is for one pair of builds, and lives in the arena. */
typedef struct {
    rt_arena *arena;
    rt_known_edit *known;
    rt_change_record *records;
    rt_tracked_change *changes;
    rt_reach reach;
    rt_names names;
    rt_frequency (*named)[2]; /* for the first `name_count`; the second is as an option not taken */
    size_t name_count;
    rt_frequency sampled, read; /* all the sample, and the part that was searched for names */
    int64_t games, bytes_read;
} rt_tracker;

rt_tracker *rt_tracker_of(rt_arena *arena, rt_known_edit *known, rt_change_record *records);

typedef enum { RT_PART_OF_A_GAME, RT_WHOLE_GAME, RT_SAMPLED_GAME } rt_tracked_kind;

void rt_tracker_add(rt_tracker *self, rt_arena *scratch, const rt_trace *const traces[2],
                    const rt_judgement *judgement, rt_tracked_kind kind);

static inline rt_frequency *rt_tracker_frequency(const rt_tracker *self, const rt_mention *mention)
{
    return &self->named[mention->match.name->index][mention->kind == RT_NAMED_OPTION];
}

/* The marks of a line in the view of a change's own side. */
uint8_t *rt_tracker_marks(const rt_tracker *self, size_t change, uint32_t line);

/* Whether the engine tells of its lines, and each has run in a step that agreed. */
bool rt_tracker_has_agreed(const rt_tracker *self, size_t change);

#endif

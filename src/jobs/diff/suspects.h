/* Ranking the changes that may be behind one difference.
 *
 * A change is the likelier, the more seldom the sample had what this game shows of it: that its
 * lines ran, or for want of lines that its name came up, in the step that differs or before. */
#ifndef RT_JOBS_DIFF_SUSPECTS_H
#define RT_JOBS_DIFF_SUSPECTS_H

#include "jobs/diff/tracker.h"

typedef enum {
    RT_RAN_HERE,  /* in this game, by the step that differs */
    RT_UNSEEN,    /* its lines cannot tell */
    RT_NOT_NAMED, /* nor can they here, but it is about something that this game does not have */
    RT_RAN_ELSEWHERE, /* which may still be the cause, as when a result is cached */
    RT_NEVER_RAN,
} rt_suspicion;

typedef struct {
    size_t change;
    rt_suspicion suspicion;
    double rate;     /* of that in the sample, from 0 to 1 */
    bool runs_later; /* in this game */
} rt_suspect;

typedef RT_ARRAY(rt_suspect) rt_suspects;

static inline bool rt_suspect_is_plausible(const rt_suspect *suspect)
{
    return suspect->suspicion <= RT_UNSEEN;
}

/* All that are not undone, with the likeliest first and the others in no order. They live in the
 * arena. */
rt_suspects rt_suspects_of(rt_tracker *tracker, rt_arena *arena, const rt_trace *const traces[2],
                           const rt_difference *difference);
/* From the likeliest to the least likely. */
void rt_suspects_sort(rt_suspects suspects);

/* The plausible ones whose rate is at most so many times the first's, in the order of the edit.
 * None if they are more than RT_MAX_CAUSES. */
rt_change_list rt_suspects_within(rt_arena *arena, rt_suspects suspects, double factor);

/* Those that the rates do not tell apart from the first. */
rt_change_list rt_suspects_likeliest(rt_arena *arena, rt_suspects suspects);

#endif

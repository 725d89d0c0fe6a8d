/* A filter follows a log by listing. Before each step it has the hidden states that fit all that
 * was seen so far, each with its chance. Histories that end in the same saved state are merged.
 *
 * Each step is first listed or sampled, which tells what could happen, and is then passed. */
#ifndef RT_SEARCH_FOLLOW_FILTER_H
#define RT_SEARCH_FOLLOW_FILTER_H

#include "search/follow/listing.h"

enum { RT_MANY_HIDDEN_STATES = 256 }; /* to keep, unless all must be */

typedef struct {
    rt_history *history;       /* one of those that were merged, picked at random */
    rt_fraction chance;        /* they add up to 1 */
    double histories;          /* how many were merged */
    const rt_listing *listing; /* of the next step, once that is listed or sampled */
} rt_hidden_state;

/* Set the first part and zero the rest. */
typedef struct {
    rt_follower *follower;
    const rt_log *log;
    bool loads_states; /* if the follower does */
    size_t most_kept;  /* hidden states, past which a sample of them is kept; 0 for no limit */

    size_t step;
    RT_ARRAY(rt_hidden_state) kept; /* none until the first step is listed */
    bool is_partial;                /* some that fit may be missing */
    bool has_unfollowed;            /* a listing had */
    double unmerged_steps;          /* that the listings so far would have cost with no state */

    RT_ARRAY(const rt_listing *) ahead; /* of steps with no fork, from `ahead_from` on */
    size_t ahead_from, streak;
    rt_arena histories, layers[2], step_arena, ahead_arena;
} rt_filter;

/* Now and then these two also test a state. */
rt_listing_end rt_filter_list(rt_filter *self, rt_listing_budget budget);

/* Shares the samples out by the chances. Each hidden state gets at least one. With `is_paired`,
 * each gets them all, with the same seeds. */
rt_listing_end rt_filter_sample(rt_filter *self, int64_t samples, bool is_paired);

/* Lists the step once more, from the start of the game, for so many hidden states. RT_SPOILT if
 * that comes out otherwise. */
rt_listing_end rt_filter_test(rt_filter *self, size_t count);

/* The same for so many single ways, of a step that is listed or sampled. */
rt_listing_end rt_filter_test_ways(rt_filter *self, size_t count);

/* Keeps the ways that fit the log, and returns whether any does. If none does, nothing changes.
 * After a sample, the caller must take the filter to be partial. */
bool rt_filter_pass(rt_filter *self);

/* Makes one of the hidden states that have the same digest. There is one for each. */
void rt_filter_merge(rt_filter *self, const uint64_t *digests);

/* Puts histories of one length in the place of all that it has, with even chances. It copies their
 * last steps, and borrows the others. */
void rt_filter_take(rt_filter *self, const rt_history *const *histories, size_t count);

/* Those of the ways that were listed. They live in the arena. */
rt_nearest_ways rt_filter_nearest(const rt_filter *self, rt_arena *arena);

/* It can then be begun anew. */
void rt_filter_free(rt_filter *self);

#endif

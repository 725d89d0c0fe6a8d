/* A listing: all the ways in which one step can go after one history, or a sample of them. The
 * draws and choices that the log has for that step are given, and are no part of a way's chance. */
#ifndef RT_SEARCH_FOLLOW_LISTING_H
#define RT_SEARCH_FOLLOW_LISTING_H

#include "core/fraction.h"
#include "search/follow/follower.h"

typedef struct {
    rt_way way;
    rt_fraction chance; /* with each open choice made evenly */
    uint64_t result;    /* a digest of all but its dice and its state */
} rt_listed_way;

typedef struct {
    RT_ARRAY(rt_listed_way) ways; /* those with one result share its values */
    uint64_t digest;              /* of their results and their dice, in any order */
    bool has_unfollowed;          /* ways, of next to no chance, as after a die that explodes */
    bool has_late_choice;         /* one is made after a free roll, and so may depend on it */
} rt_listing;

/* Listings to be made together, so that the engine is kept busy. */
typedef struct {
    const rt_history *history;
    bool loads_state;
    int64_t samples; /* for rt_listings_sample() */
    uint64_t seed;   /* of the first of those */
    rt_arena *arena;
    rt_listing *listing; /* is made, in that */
} rt_listing_job;

typedef RT_ARRAY(rt_listing_job) rt_listing_jobs;

typedef enum {
    RT_LISTED,
    RT_TOO_WIDE,
    RT_SPOILT, /* the follower has had a mishap, or cannot go on */
} rt_listing_end;

typedef struct {
    int64_t steps;     /* over all jobs */
    bool is_impatient; /* it gives up as soon as one run suggests too many ways */
} rt_listing_budget;

rt_listing_end rt_listings_make(rt_follower *follower, const rt_log *log, rt_listing_jobs jobs,
                                rt_listing_budget budget);
rt_listing_end rt_listings_sample(rt_follower *follower, const rt_log *log, rt_listing_jobs jobs);

/* Of a step that can go only this way, which it copies. */
rt_listing *rt_listing_of_one(rt_arena *arena, const rt_way *way);

/* Whether the log leaves a draw or a choice of the way free to have gone otherwise. */
bool rt_way_has_fork(const rt_log *log, size_t step, const rt_way *way);

#endif

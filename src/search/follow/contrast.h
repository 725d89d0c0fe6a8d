/* How the odds of one step differ between two builds. It lives in an arena, and points into the
 * listings of the two filters. */
#ifndef RT_SEARCH_FOLLOW_CONTRAST_H
#define RT_SEARCH_FOLLOW_CONTRAST_H

#include "search/follow/filter.h"

/* That a field has a value, or at most that value. */
typedef struct {
    const char *field; /* a path; or words, if it is about the whole step */
    const rt_value *value;
    bool is_at_most;
    rt_fraction chances[2];
} rt_event_odds;

/* How far a number's mean on the new side lies above that on the old, in standard errors. */
typedef struct {
    const char *field;
    double errors;
} rt_shift;

enum { RT_STRONG_EVIDENCE = 9 }; /* which luck gives once in 10,000 times */

typedef struct {
    /* Infinite if exact odds differ, and 0 if they do not. For samples, odds that are the same pass
     * x with a chance of about e^-x at most. */
    double evidence;
    rt_words fields;                /* that differ, folded and sorted */
    RT_ARRAY(rt_event_odds) events; /* a few that show it, the plainest first */
    RT_ARRAY(rt_shift) shifts;      /* of samples */

    /* For each side a way that is likelier there than on the other, if there is any evidence. */
    const rt_history *histories[2];
    const rt_way *ways[2];
} rt_odds_contrast;

/* What counts of a way. It may change its outcome, its options and its chance, which may become 0.
 * The chances of each side are then scaled to add up to 1. */
typedef void rt_way_view(void *context, int side, rt_way *way, rt_fraction *chance,
                         rt_arena *arena);

typedef struct {
    const rt_filter *filters; /* two, each listed or sampled */
    const rt_compare_options *options;
    int64_t samples[2]; /* 0 for one that is listed */
    rt_way_view *view;  /* or NULL; it comes before the options */
    void *context;
    const rt_table *hidden; /* paths whose odds depend on what is hidden, and so are left out */
} rt_contrast_request;

rt_odds_contrast rt_contrast_odds(const rt_contrast_request *request, rt_arena *arena);

#endif

/* Whether a way in which a step can go fits a log, and if not, how far off it is. */
#ifndef RT_SEARCH_FOLLOW_MISFIT_H
#define RT_SEARCH_FOLLOW_MISFIT_H

#include "search/follow/log.h"

/* One way in which a step can go. */
typedef struct {
    rt_step step;          /* it has no outcome if it is rejected, or the game was over before it */
    bool is_rejected;      /* with `message` */
    bool is_over;          /* after it */
    rt_str message, state; /* each may be empty */
} rt_way;

/* One thing in which a way is unlike the log. */
typedef struct {
    const char *path;            /* of a field; or words, such as "the draw hit" */
    const rt_value *seen, *made; /* by the engine. Each is NULL if it is absent */
    const char *hint;            /* at a likely slip in the log, or NULL */
    double excess;               /* of a number over what was seen; otherwise 0 */
} rt_deviation;

typedef struct {
    RT_ARRAY(rt_deviation) deviations; /* none if the way fits */
    double distance;                   /* about 1 for each, and more for those that are far off */
} rt_misfit;

/* It lives in the arena, and points into the log and the way. */
rt_misfit rt_log_compare(const rt_log *log, size_t step, const rt_way *way, rt_arena *arena);

/* Whether that would have no deviation, which is quicker to tell. */
bool rt_log_fits(const rt_log *log, size_t step, const rt_way *way, rt_arena *scratch);

/* Whether two whole outcomes are the same, as far as the options count. */
bool rt_outcomes_agree(const rt_compare_options *options, const rt_value *a, const rt_value *b,
                       rt_arena *scratch);

/* Whether the way has the draws and the choices that were seen, whatever came of them. */
bool rt_log_has_same_dice(const rt_log *log, size_t step, const rt_way *way);

enum { RT_NEAREST_WAYS = 3 };

/* The different ways that come nearest to a step, the nearest first. Zero it to begin. */
typedef struct {
    rt_misfit at[RT_NEAREST_WAYS];
    size_t count;
} rt_nearest_ways;

/* Copies the misfit into the arena, if it is among them. */
void rt_nearest_ways_offer(rt_nearest_ways *nearest, const rt_misfit *misfit, rt_arena *arena);

#endif

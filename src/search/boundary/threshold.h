/* Finds the thresholds of one number: plays both ends of its range and its own value, and bisects
 * wherever two points have different signatures. It asks for one point at a time, and plays none.
 *
 * A point's signature has, for each step, a digest of all in the outcomes but their numbers. */
#ifndef RT_SEARCH_BOUNDARY_THRESHOLD_H
#define RT_SEARCH_BOUNDARY_THRESHOLD_H

#include "model/fields.h"
#include "search/input_tree.h"

enum {
    RT_THRESHOLD_ANCHORS = 3, /* the range's two ends, and the scenario's own value */
    RT_THRESHOLD_EDGES = 4,   /* the most that one search follows */
    /* How many steps a probe plays past the one that it is about. The rest of a long game would
     * cost much, and tell little. */
    RT_PROBE_LOOKAHEAD = 16,
};

typedef struct {
    int64_t at;                /* doubles are numbered in their order, so one search serves both */
    const uint64_t *signature; /* for as many steps as were asked of it */
    bool is_fault;
    bool is_marked; /* the caller's */
} rt_probed_value;

/* Two points with an edge between them, within their first `steps`. */
typedef struct {
    rt_probed_value ends[2];
    size_t steps;
} rt_span;

typedef struct {
    size_t node, steps;
    rt_probed_value anchors[RT_THRESHOLD_ANCHORS];
    size_t anchors_seen;
    rt_span spans[RT_THRESHOLD_EDGES]; /* the last is being halved */
    size_t span_count, spans_opened;
} rt_threshold_search;

/* `node` is a generated number of the tree. No probe has more than `steps`. */
rt_threshold_search rt_threshold_begin(const rt_input_tree *tree, size_t node, size_t steps);

static inline bool rt_threshold_is_over(const rt_threshold_search *search)
{
    return search->anchors_seen == RT_THRESHOLD_ANCHORS && search->span_count == 0;
}

/* Where the next probe is, and how many steps it is to have. */
int64_t rt_threshold_next(const rt_threshold_search *search, size_t *steps);
/* Puts the search's number at a position, in a copy of its tree. */
void rt_threshold_place(const rt_threshold_search *search, int64_t at, rt_input_tree *draft);

/* The signature lives in `arena`. Either trace may be NULL. */
rt_probed_value rt_point_of(rt_arena *arena, const rt_trace *const traces[2],
                            const rt_field_filter *fields);
/* Takes the point that was asked for. Writes the spans whose ends have become neighbours, and
 * returns how many. */
size_t rt_threshold_take(rt_threshold_search *search, rt_probed_value point, rt_span edges[2]);

#endif

/* A hop: all that lies between two usable commits of a line, when only unusable ones part them.
 *
 * Most often that is one commit. A merge adds its branches, and unusable commits on the line or at
 * the tip of a branch are taken as parts of one large merge. */
#ifndef RT_JOBS_BISECT_HOP_H
#define RT_JOBS_BISECT_HOP_H

#include "core/table.h"
#include "jobs/bisect/line.h"

typedef struct {
    size_t before, after;
    const bool *had;     /* for each commit, whether `before` has it */
    rt_commits suspects; /* `after`, and the new commits that it reaches through unusable ones */
    rt_commits tips;     /* the usable commits behind those, less any that another tip has */
    bool is_all_merges;  /* every suspect is a merge */
} rt_hop;

/* The same questions come up for field after field, so the table keeps the answers. */
typedef struct {
    const rt_graph *graph;
    rt_table answers;
} rt_ancestry;

/* Sets `hop`, unless a commit must first be tried. */
rt_need rt_ancestry_hop(rt_ancestry *ancestry, const int *behaviours, size_t before, size_t after,
                        const rt_hop **hop);

/* As git/graph.h has them. */
const bool *rt_ancestry_of(rt_ancestry *ancestry, size_t commit);
rt_commits rt_ancestry_merge_bases(rt_ancestry *ancestry, size_t a, size_t b);
rt_commits rt_ancestry_line(rt_ancestry *ancestry, size_t from, size_t to);

#endif

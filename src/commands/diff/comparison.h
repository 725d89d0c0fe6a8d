/* A diff in progress: what the files of this folder share. */
#ifndef RT_COMMANDS_DIFF_COMPARISON_H
#define RT_COMMANDS_DIFF_COMPARISON_H

#include "commands/diff/diff.h"
#include "commands/diff/group_index.h"
#include "commands/diff/groups.h"
#include "search/odds/distribution.h"
#include "search/status_counts.h"

enum { RT_MOST_AUDITED = 1000, RT_MOST_AUDITED_BYTES = 4 << 20 };

typedef struct {
    const rt_diff *request;
    rt_arena *arena;  /* the result's */
    rt_arena scratch; /* for one pair of traces */
    rt_groups groups;
    rt_group_index ledger;
    rt_doc problems; /* what fails the diff besides its groups */

    int64_t compared, agreeing, declared, input_bytes;
    int64_t only[2];           /* scenarios that one side alone has */
    rt_words rules;            /* of the scenarios compared */
    rt_words lost_rules;       /* that the old side has, and the new engine does not announce */
    rt_status_counts statuses; /* of the scenarios that both sides reject */
    bool is_unstable[2];
    rt_words
        seen_fields;  /* of those that the lens is narrowed to, the ones that some outcome has */
    bool is_on_trust; /* the pair last found declared was so only as a knock-on effect of a draw */
    int64_t trusted,
        audited[RT_MOST_AUDITED]; /* how many were, and the numbers of an even sample */
    rt_scenario *trusted_edges;   /* the points of the hunt that are to be audited too */
    size_t trusted_edge_count, trusted_edge_bytes;
    int64_t probes, edges, differing_probes; /* of the hunt */
} rt_comparison;

/* pair.c: compares two traces through the lens, less what is declared, and returns whether all
 * that differs is declared. With `counts`, declarations are credited. The difference lasts until
 * the next call. */
bool rt_comparison_judge(rt_comparison *comparison, const rt_trace *old, const rt_trace *new,
                         bool counts, rt_difference *difference);

/* The same for a copy of a group's example, with all of it in the arena. */
void rt_comparison_examine(rt_comparison *comparison, rt_arena *arena, const rt_group *group,
                           rt_difference *difference);

/* These run scenarios on the sides that are engines, and leave the other traces NULL. */
void rt_comparison_submit(rt_comparison *comparison, const rt_scenario *scenario);
bool rt_comparison_receive(rt_comparison *comparison, const rt_trace *traces[2], rt_error *err);
bool rt_comparison_run(rt_comparison *comparison, const rt_scenario *scenario,
                       const rt_trace *traces[2], rt_error *err);

/* The stages, in order, each in the file of its name. */
bool rt_comparison_stream(rt_comparison *comparison, rt_error *err);
bool rt_comparison_hunt(rt_comparison *comparison, int64_t budget, rt_error *err);
bool rt_comparison_audit(rt_comparison *comparison, rt_error *err);
bool rt_comparison_explain(rt_comparison *comparison, rt_error *err);
bool rt_comparison_shrink(rt_comparison *comparison, rt_group *group, rt_error *err);

/* These three fill in a GROUP of the result, in this order. */
void rt_comparison_describe_group(rt_comparison *comparison, const rt_group *group, rt_doc doc);
bool rt_comparison_describe_odds(rt_comparison *comparison, const rt_group *group, rt_doc doc,
                                 rt_error *err);
bool rt_comparison_save_case(rt_comparison *comparison, const rt_group *group, rt_doc doc,
                             rt_error *err);

/* One side's exact "outcomes" for a scenario, or NULL if they are not to be had. */
const rt_value *rt_comparison_odds(rt_comparison *comparison, int side, const rt_scenario *scenario,
                                   rt_odds_options options, rt_arena *arena);

#endif

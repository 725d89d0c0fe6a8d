/* Differences, gathered into groups of like ones. Memory does not grow with their number. */
#ifndef RT_JOBS_DIFF_GROUPS_H
#define RT_JOBS_DIFF_GROUPS_H

#include "code/edit.h"
#include "core/limits.h"
#include "core/table.h"
#include "jobs/diff/options.h"
#include "jobs/diff/result.h"
#include "model/compare.h"
#include "model/game.h"
#include "model/parting.h"
#include "search/explain/condition.h"
#include "search/property.h"

enum { RT_GROUP_MEMBERS = 8 };          /* kept, as other starts for shrinking and for odds */
enum { RT_GAMES_FOR_A_CONDITION = 12 }; /* so many rarely have much else in common */

typedef enum {
    RT_FROM_SAMPLE,
    RT_FROM_PROBE,
    RT_FROM_EXPLORING,
    RT_FROM_AIMING,
    RT_FROM_PROBE_AFTER_ERROR, /* by a process that an earlier probe may have left broken */
} rt_group_origin;

/* How many of some scenarios a condition holds for. */
typedef struct {
    int64_t count, of;
} rt_cover;

typedef struct {
    int64_t number;
    size_t step;
} rt_early_member;

typedef struct rt_group {
    uint8_t id; /* from 1 */
    rt_str key, rule;
    size_t look_len; /* of the key, less the changes that were suspected */
    rt_difference_kind kind;
    bool at_fault[2];
    const char *draw; /* the change of draws that it is grouped by, or NULL */
    rt_str cut_label; /* folded, if that is a change of cuts */
    bool counts_cuts; /* they are all that differs */
    bool draw_varies; /* its members differ in the details of that */
    bool is_overflow; /* it holds whatever came after the table was full */
    bool has_parted;  /* it is grouped by where the games parted, within a tolerance */
    rt_parting_cause parted_by;
    bool has_failure;        /* in some member, a side crashed, hung or rejected */
    rt_words fields;         /* of all its members */
    rt_words own_fields;     /* of those that have its own key */
    rt_option_tally options; /* that its members gain and lose */
    int64_t count, probes;   /* members from the sample, and from the boundary search */
    int64_t explored, aimed; /* of the latter, those that exploring or aiming found instead */
    int64_t members[RT_GROUP_MEMBERS];          /* the numbers of the first few from the sample */
    rt_early_member earliest[RT_GROUP_MEMBERS]; /* those that differ soonest, in order */
    size_t early_count;
    struct rt_group *folded_into;

    rt_change_list causes; /* the changes that it is put down to */
    rt_example proof;      /* of that, if only undoing could tell; otherwise empty */

    rt_condition condition;                     /* that picks it out; it may have no term */
    rt_cover members_covered, agreeing_covered; /* games */
    rt_cover steps_covered;                     /* those before any game's first difference */
    rt_players players;                         /* whose groups were joined to make this one */
    bool is_joined;
    bool
        is_proven; /* no other change could be the cause, or undoing its own made the sides agree */

    rt_example example; /* at first the member that differs soonest, and has the shortest input */
    size_t example_step;
    rt_resumption resumption; /* of the example */
    rt_group_origin origin;
    bool is_followed; /* by odds, so each side of it has dice of its own and it stays as it is */
    rt_diff_odds_rows odds; /* of that example */
    bool is_confirmed;      /* the example came out the same in fresh processes */
    bool is_shrunk;         /* beyond a cut */
    bool is_out_of_budget;  /* for that */
} rt_group;

/* Start with `{.by_key.arena = arena}`. */
typedef struct {
    rt_table by_key;
    rt_group *ranked[RT_MAX_GROUPS + 1]; /* after rt_groups_rank(): those left, largest first */
    size_t ranked_count;
    rt_buf key;
    struct {
        bool causes, players, explained_groups, condition_depth, condition_items;
    } passes; /* these limits, so that some group may lack a cause, a join or a condition */
} rt_groups;

/* Where a difference was met, and the changes that are likeliest to be behind it. */
typedef struct {
    rt_group_origin origin;
    rt_resumption resumption;
    rt_change_list suspects;
} rt_sighting;

rt_group *rt_groups_add(rt_groups *groups, rt_arena *scratch, const rt_difference *difference,
                        const rt_trace *const traces[2], rt_sighting sighting);

/* Whether a difference with this rt_difference_key() has gone into that group, or with NULL into
 * any. */
bool rt_groups_have(const rt_groups *groups, rt_str look, const rt_group *group);

/* Whether only the changes that were suspected have set them apart. */
bool rt_groups_look_alike(const rt_group *a, const rt_group *b);
/* Whether they have one rule, and are put down to the same changes or both to none. */
bool rt_groups_share_causes(const rt_group *a, const rt_group *b);

/* Folds groups together where one change has made many, and ranks the rest. */
void rt_groups_rank(rt_groups *groups);
/* Makes one group of two ranked ones, with the example of the first. */
void rt_groups_merge(rt_groups *groups, rt_group *into, rt_group *from);

/* Puts the ranked ones in order again. */
void rt_groups_sort(rt_groups *groups);

/* Takes a group out of the ranked ones. */
void rt_groups_drop(rt_groups *groups, const rt_group *dropped);

/* The group that the one with this id ended up in. */
const rt_group *rt_groups_resolve(const rt_groups *groups, uint8_t id);

/* Both sides crash or hang: no difference, but no pass either. */
static inline bool rt_group_is_shared_fault(const rt_group *group)
{
    return group->at_fault[RT_BEFORE] && group->at_fault[RT_AFTER];
}

/* Its games first parted by rounding, in whichever step and field luck would have it. */
static inline bool rt_group_has_drifted(const rt_group *group)
{
    return group->has_parted && group->parted_by != RT_BY_JUMP;
}

/* "totals.gems", "accuracy: 85/100 -> 84/100", "a crash on the new side only" */
const char *rt_group_title(rt_arena *arena, const rt_groups *groups, const rt_group *group);

void rt_groups_free(rt_groups *groups);

#endif

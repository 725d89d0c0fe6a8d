/* What changing one fork has done so far, in any step of a game, and so what another change of it
 * promises. A fork is known by its label and its count. */
#ifndef RT_SEARCH_FOLLOW_FORK_RECORD_H
#define RT_SEARCH_FOLLOW_FORK_RECORD_H

#include "core/array.h"
#include "core/text.h"

/* A deviation in brief. */
typedef struct {
    uint64_t field; /* a digest of its path */
    double excess;
} rt_field_error;

typedef RT_ARRAY(rt_field_error) rt_field_errors;

/* NULL if that field fits. */
const rt_field_error *rt_field_errors_find(rt_field_errors errors, uint64_t field);

enum { RT_FIELD_SLOTS = 64 }; /* fields share them by their digests */

/* Zero all but the label. */
typedef struct {
    rt_str label;
    struct {
        float tries;        /* while the field deviated, before or after */
        float rises, falls; /* a number did, for a higher branch */
        float mends;        /* anything else came right */
    } fields[RT_FIELD_SLOTS];
    float tries, harms;        /* the second added a deviation */
    float hidden_changes;      /* left what was seen as it was, but not all else */
    float idle_changes;        /* of those, the ones that later made no difference */
    float fresh_tries, unseen; /* since more of the log counts; and those that changed none of it */
} rt_fork_record;

typedef struct {
    rt_field_errors before, after;
    bool goes_up;
    bool changes_seen, changes_any;
} rt_fork_change;

void rt_fork_record_add(rt_fork_record *record, const rt_fork_change *change);

/* What a change up or down costs, in the units of a distance: 0 if it is sure to help with these
 * errors. With none, it is another hidden state that is wanted. */
double rt_fork_record_cost(const rt_fork_record *record, rt_field_errors errors, bool goes_up);

#endif

/* What --allow means where builds are compared by their odds. A declaration takes what it names out
 * of each way for which it holds, and the odds of the rest must be the same. */
#ifndef RT_JOBS_DIFF_DECLARED_ODDS_H
#define RT_JOBS_DIFF_DECLARED_ODDS_H

#include "input/allow.h"
#include "model/game.h"
#include "search/follow/contrast.h"

/* For one step. Set the first part and zero the rest. */
typedef struct {
    const rt_allowance *allowance;
    const rt_game *game; /* the old side's */
    size_t step;
    rt_str state_before; /* the old side's, for rt_declared_odds_admit_state(); or empty */
    bool *is_used;       /* for each declaration: it has taken something out */

    const rt_declaration *at_fault; /* whose condition could not be evaluated, or NULL */
    const char *error;
} rt_declared_odds;

rt_way_view rt_declared_odds_view;

/* Whether a declaration that was used answers for some of a difference that showed without it. */
bool rt_declaration_shows_in(const rt_declaration *declaration, const rt_odds_contrast *contrast);

/* Whether the new side has a way whose state is the old side's, but for the declared fields. If so,
 * the declared change has left nothing else behind, and both can go on from the old state. */
bool rt_declared_odds_admit_state(const rt_declared_odds *self, rt_str state, const rt_filter *new,
                                  rt_arena *arena);

#endif

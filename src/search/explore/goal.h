/* Goals: the things in a game that exploring tries to reach, and then goes back to.
 *
 * A kind of goal looks at each step that is played, and tells which of its goals the step reached,
 * and which it could have reached with another move or roll. The archive does the rest alike for
 * all kinds. To add one, write an rt_goal_kind and list it in explore.c. */
#ifndef RT_SEARCH_EXPLORE_GOAL_H
#define RT_SEARCH_EXPLORE_GOAL_H

#include "run/runner.h"
#include "search/explore/route.h"
#include "search/explore/situation.h"

typedef struct rt_goal {
    const struct rt_goal_kind *kind;
    const void *detail;  /* the kind's own, in memory from rt_goal_keep() */
    const bool *is_void; /* the kind may point to a flag, which withdraws the goal once it is set */
    bool is_outdone;     /* the kind may set it before reaching the goal, which then begins anew */
    bool is_passed_over; /* the kind may set it once it is reached: the search never goes back */

    /* The rest is for the archive to set. */
    size_t number;             /* of the goals that were found before it */
    const rt_route *route;     /* the shortest to a step that reached it, or else that offered it */
    const rt_route *shortcut;  /* a shorter one, pieced together and not yet played; or NULL */
    int64_t visits, last_game; /* games that came here, or set out to */
    bool is_reached;
    bool is_end; /* the route cannot be played on from */
} rt_goal;

typedef RT_ARRAY(rt_goal *) rt_goal_list;

/* One finished step of a game, as one kind sees it. It lasts for the call. */
typedef struct {
    const rt_step *step;
    const rt_situation *situation;
    rt_line_hits lines; /* that the engine told of, in the order of their files and lines */
    rt_buf *text;       /* for the kind's own use */
} rt_goal_visit;

typedef struct rt_goal_kind {
    void (*see)(rt_goal_visit *visit);

    /* Edits a step that offered the goal, so that it reaches it. NULL if the kind offers none. */
    void (*steer)(const rt_goal *goal, rt_script *plan, size_t step);

    /* May edit the new steps of any plan, which begin at `first`; or NULL. There is some goal. */
    void (*vary)(const rt_goal_list *goals, rt_runner *runner, rt_script *plan, size_t first);

    bool needs_forced_dice; /* to steer or vary */
    /* Each step reaches one such goal, which stands for all that matters of the game so far. */
    bool is_whole_state;
    /* Only the first game to reach a goal counts, since later ones may or may not tell of it. */
    bool counts_once;
} rt_goal_kind;

extern const rt_goal_kind rt_situation_goals, rt_value_goals, rt_move_goals, rt_branch_goals,
    rt_line_goals;

/* The kind's goal with this key. A new one has no route, and must be reached or offered at once.
 * NULL if it would be new and the archive has no room; the next two functions accept that. */
rt_goal *rt_goal_find(rt_goal_visit *visit, uint64_t key);
void rt_goal_reach(rt_goal_visit *visit, rt_goal *goal);
/* Tells whether this is now the step that `steer` will be given. */
bool rt_goal_offer(rt_goal_visit *visit, rt_goal *goal);

/* A copy that lasts as long as the archive, and counts toward its limit. */
const void *rt_goal_keep(rt_goal_visit *visit, const void *bytes, size_t size);

#endif

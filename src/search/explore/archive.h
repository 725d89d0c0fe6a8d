/* The archive of one entry's exploration: its goals, each with the shortest known route to it.
 *
 * Whole states stop being added at RT_MAX_ARCHIVE_BYTES. The other goals keep the search going
 * where every state is new, so they may take as much again. */
#ifndef RT_SEARCH_EXPLORE_ARCHIVE_H
#define RT_SEARCH_EXPLORE_ARCHIVE_H

#include "search/explore/goal.h"

typedef struct {
    const rt_goal_kind *kind;
    rt_goal_list goals; /* in the order in which they were found */
} rt_goal_set;

typedef struct {
    RT_ARRAY(rt_goal_set) sets;
    rt_table by_key;     /* all their goals */
    size_t whole_states; /* among those */
    size_t longest_game; /* that the entry allows */
    bool takes_shortcuts;
    bool is_frozen; /* games mark the goals that they visit, and change nothing else */
    bool is_full;
    int64_t games;

    /* The rest is for archive.c alone. */
    rt_arena arena;
    rt_routes routes;
    rt_situations situations;
    rt_buf text;
} rt_goal_archive;

/* It borrows the entry and the kinds, and must not move. */
void rt_goal_archive_open(rt_goal_archive *self, const rt_entry *entry,
                          const rt_goal_kind *const *kinds, size_t kind_count);
void rt_goal_archive_close(rt_goal_archive *archive);

/* Takes in a game that did not crash. False if a cell of the entry cannot be evaluated. */
RT_MUST_USE bool rt_goal_archive_add(rt_goal_archive *archive, rt_arena *scratch,
                                     const rt_trace *trace, rt_error *err);

#endif

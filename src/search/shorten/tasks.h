/* The example as a list of tasks: the moves that had to be waited for, and its last step. Between
 * them there are only idle steps. This also guesses which tasks the failure can do without. */
#ifndef RT_SEARCH_SHORTEN_TASKS_H
#define RT_SEARCH_SHORTEN_TASKS_H

#include "search/shorten/turns.h"

typedef struct {
    size_t from, step;     /* of the best game: where the wait for it began, and where it ended */
    const rt_member *move; /* NULL for a last step whose moves are idle */
    size_t slot;           /* its step within a round */
    uint64_t player;       /* its slot and the name of its choice */
    uint64_t kind, verb;   /* its move without the numbers, and its first word */
    bool is_left_out;
} rt_move_task;

/* It lives in the search's scratch arena. */
typedef struct {
    rt_move_task *at;
    size_t count;
} rt_tasks;

/* What has been learnt about leaving tasks out. Both tables live in the search's arena. */
typedef struct {
    rt_shortener *search;
    rt_turns *turns;
    rt_table needs; /* for each kind of move of each player, the chance that the failure needs it */
    rt_table tried;
} rt_task_memory;

rt_tasks rt_tasks_of(rt_shortener *search, rt_turns *turns);

/* Leaves out the most promising of some sets that have not been tried for this purpose, and returns
 * the index of its first task. If there is none, that is the last task, which always stays. */
size_t rt_tasks_leave_out(rt_task_memory *memory, rt_tasks *tasks, uint64_t purpose);
/* `reliability` is the chance that the try would have failed if none of the set was needed. */
void rt_tasks_learn(rt_task_memory *memory, rt_tasks tasks, bool has_failed, double reliability);
bool rt_task_seems_needed(rt_task_memory *memory, const rt_move_task *task);

/* Has one task come sooner or later. Returns the index of the first that is displaced. */
size_t rt_tasks_reorder(rt_shortener *search, rt_tasks tasks);

#endif

/* Which changes a game ran, or came near, by the lines that its engines report. */
#ifndef RT_SEARCH_AIM_REACH_H
#define RT_SEARCH_AIM_REACH_H

#include "code/edit.h"
#include "engine/watch.h"

/* Gives an empty watch the edit's files, in their order. `top` is the folder that the side has them
 * in, or NULL if that is not known. */
void rt_watch_edit(rt_watch *watch, const rt_code_edit *edit, int side, const char *top);

/* What one side's engine can show of a change. */
typedef struct {
    bool is_loaded;
    RT_ARRAY(uint32_t) lines; /* that have code */
    bool is_borrowed;       /* it has none, as an `else` has not, so a line next to it stands in */
    bool has_more;          /* some of it may take effect with none of them running */
    bool is_partly_outside; /* of every function */
} rt_change_view;

/* It lives in the arena, and borrows the rest. */
typedef struct {
    rt_arena *arena;
    rt_code_edit *edit;
    struct rt_reach_side {
        const rt_watch *watch; /* or NULL */
        bool checks_files;     /* they were found by name alone, so may be other ones */
        int64_t reports;
        rt_change_view *views;
        struct rt_reach_file *files;
    } sides[2];
} rt_reach;

rt_reach rt_reach_of(rt_arena *arena, rt_code_edit *edit, rt_watch *const watches[2],
                     bool checks_files);

typedef struct {
    uint32_t change, step, line;
    uint16_t distance; /* from the change, in lines of its function; 0 for one of its view's */
    uint16_t side;
} rt_change_hit;

typedef RT_ARRAY(rt_change_hit) rt_change_hits;

/* Brings the views up to date too. */
rt_change_hits rt_reach_hits(rt_reach *reach, rt_arena *scratch, const rt_trace *const traces[2]);

#endif

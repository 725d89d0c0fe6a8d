/* The archive of one entry's exploration: its cells, each with the shortest known route to it.
 *
 * A cell is a whole situation, or an event: one value or one extreme of a field, a move, or a
 * branch of a roll. Events keep the search going where every situation is new. Situations stop
 * being added at RT_MAX_ARCHIVE_BYTES, and nothing at all is past twice that. */
#ifndef RT_SEARCH_EXPLORE_ARCHIVE_H
#define RT_SEARCH_EXPLORE_ARCHIVE_H

#include "core/dice.h"
#include "search/explore/route.h"
#include "search/explore/situation.h"

typedef enum { RT_SITUATION, RT_VALUE, RT_EXTREME, RT_MOVE, RT_BRANCH } rt_cell_kind;

enum { RT_LETTER_PAIRS = 1 << 14 };

typedef struct rt_cell {
    rt_cell_kind kind;
    const rt_route *route;     /* for a move or branch not yet reached, to a step that offers it */
    const rt_route *shortcut;  /* a shorter one, pieced together and not yet played; or NULL */
    int64_t visits, last_game; /* games that came here, or set out to */
    bool is_reached;
    bool is_end; /* the route cannot be played on from */

    const rt_field_record *field; /* of a value */
    int64_t steps;                /* that had this value */
    const struct rt_cell *cue; /* of a move: the rarest value in the step before its route's last */
    bool names_cue;            /* its option has the text of that value in it */
    rt_str name, option;       /* of a move; the second is JSON */
    rt_script_die draw;        /* of a branch */
} rt_cell;

typedef RT_ARRAY(rt_cell *) rt_cell_list;

typedef struct {
    rt_arena arena;
    rt_routes routes;
    rt_situations known;
    rt_table cells;
    rt_cell_list situations, events;
    rt_cell_list untried;    /* it may still hold some that have been reached since */
    rt_cell_list moves;      /* reached or not */
    rt_cell_list rare_draws; /* the same */
    size_t longest_game;     /* that the entry allows */
    bool takes_shortcuts;
    bool is_frozen; /* games mark the cells that they visit, and change nothing else */
    bool is_full;
    int64_t games;
    uint32_t letter_pairs[RT_LETTER_PAIRS]; /* how often each was in the text of a move taken */
    rt_buf text;
} rt_cell_archive;

rt_cell_archive *rt_cell_archive_open(const rt_entry *entry, size_t longest_game);
void rt_cell_archive_close(rt_cell_archive *archive);

/* Takes in a game that did not crash. False if a cell of the entry cannot be evaluated. */
RT_MUST_USE bool rt_cell_archive_add(rt_cell_archive *archive, rt_arena *scratch,
                                     const rt_trace *trace, rt_error *err);

/* Whether it is one of the first values of a field that turned out to have a great many. */
bool rt_cell_is_noise(const rt_cell *cell);

/* How ordinary an untried move is. It is 0 if part of its text was in no move taken, or if it names
 * a value that was seen only once, just before it. */
uint32_t rt_cell_familiarity(const rt_cell_archive *archive, const rt_cell *move);

#endif

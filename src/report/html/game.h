/* A game on the page: its charts, and a log of each step's moves, notes and changes. The page's
 * script lets one step through that log. */
#ifndef RT_REPORT_HTML_GAME_H
#define RT_REPORT_HTML_GAME_H

#include "report/html/page.h"

typedef struct {
    const rt_value *outcomes; /* a list, of the steps that finished */
    const rt_value *notes;    /* for each step, a list of texts; or NULL */
    const char *ending;       /* why there are no more outcomes, such as "crashed" */
} rt_game_side;

typedef struct {
    const rt_value *inputs; /* a list of maps, with the choices among them */
    bool has_choices;
    rt_game_side sides[2]; /* old and new, or only the first */
    size_t side_count;
    size_t step;        /* the one that matters, at which the game opens */
    const char *remark; /* on that step, such as "first difference" */
} rt_page_game;

void rt_page_put_game(rt_page *page, const rt_page_game *game);

#endif

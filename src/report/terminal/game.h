/* A game on the terminal: a row for each step, with its moves and its narration.
 *
 *     0  p1: move splash   p2: move willowisp   Blissey was burned
 *     1  p1: move splash   p2: move splash      p1.team[0].hp  old 571, new 574 */
#ifndef RT_REPORT_TERMINAL_GAME_H
#define RT_REPORT_TERMINAL_GAME_H

#include "report/terminal/text.h"

typedef struct {
    const rt_value *inputs; /* a list of maps, with the choices among them */
    const rt_value *notes;  /* a list of lists of text, which may be shorter; or NULL */
    const char **remarks;   /* for each step, a line to follow its notes or NULL; or NULL */
} rt_game_rows;

/* Unless the text is verbose, the middle of a long game is left out. */
void rt_text_game(rt_text *text, const char *margin, rt_game_rows game);

#endif

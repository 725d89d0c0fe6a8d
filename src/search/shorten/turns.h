/* What the example shows of how turns go: which moves are idle, and how long a round is.
 *
 * A move is idle if it can be made at almost any time, as "pass", "end turn" and "gather wood" can.
 * Any other is one that a player has to wait for. */
#ifndef RT_SEARCH_SHORTEN_TURNS_H
#define RT_SEARCH_SHORTEN_TURNS_H

#include "search/shorten/search.h"

/* It lives in the search's arena. */
typedef struct {
    rt_table offers;       /* how many steps asked each choice, and offered each of its options */
    rt_value *idle_moves;  /* a map, with the most usual one for each choice */
    rt_value *plain_moves; /* those of them that alone are offered whenever there is a choice */

    /* Each try goes by one guess at the following, and the guesses that work are made more often.
     */
    size_t round;   /* how many idle steps bring the same player to move again */
    bool ends_turn; /* a move that was waited for takes the place of an idle step */
    struct {
        size_t round;
        bool ends_turn;
    } guesses[RT_MOST_WAYS];
    size_t guess, guess_count;
    rt_record record;
    rt_buf key;
} rt_turns;

/* It plays one idle game. */
rt_turns rt_turns_of(rt_shortener *search);
void rt_turns_free(rt_turns *self);

void rt_turns_guess(rt_turns *self, rt_shortener *search);
/* After a try that went by the guess has led to a better game. */
void rt_turns_confirm(rt_turns *self);

/* The first of a step's moves that is not idle, or NULL. */
const rt_member *rt_awaited_move(rt_turns *self, const rt_step *step);

#endif

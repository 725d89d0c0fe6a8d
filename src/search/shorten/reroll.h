/* Rolling dice anew, where it is not known which of them bear on a move, as in a shuffle.
 *
 * The more dice are rolled at once, the likelier it is that the right one is among them. So each
 * die has a risk, which is the chance that the game so far needs it as it is, and those of low risk
 * are rolled together. Dice are known by their number in the whole game. */
#ifndef RT_SEARCH_SHORTEN_REROLL_H
#define RT_SEARCH_SHORTEN_REROLL_H

#include "search/shorten/search.h"

/* Zeroed at first. It lives in the search's arena. */
typedef RT_ARRAY(double) rt_risks;

typedef struct {
    size_t number, step;
    rt_script_die die;
    int64_t old_value;
} rt_rerolled_die;

typedef RT_ARRAY(rt_rerolled_die) rt_reroll;

/* Some of the dice of a game's first `count` steps, with new values. It lives in the arena. */
rt_reroll rt_reroll_of(rt_shortener *search, rt_risks *risks, rt_arena *arena, rt_steps game,
                       size_t count);
void rt_reroll_apply(rt_reroll reroll, rt_script *script);
void rt_reroll_learn(rt_risks *risks, rt_reroll reroll, bool did_harm);
/* After a die has been found to bring a move sooner. */
void rt_reroll_protect(rt_risks *risks, rt_reroll reroll);

#endif

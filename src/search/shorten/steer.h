/* Choosing the dice and idle moves that bring a game soonest to where a move is legal.
 *
 * It takes each step to add to the fields of the outcome what it was seen to add before, and picks,
 * step by step, the one that leaves least lacking. What a move needs is what it was seen to use up.
 * All this is a guess, which the next play corrects. It lives in the search's scratch arena. */
#ifndef RT_SEARCH_SHORTEN_STEER_H
#define RT_SEARCH_SHORTEN_STEER_H

#include "search/shorten/turns.h"

enum { RT_NEEDS_AHEAD = 4 };

/* The steps of the best game that are waited for, the next one first. */
typedef struct {
    size_t steps[RT_NEEDS_AHEAD];
    size_t count;
} rt_needs;

typedef struct {
    rt_shortener *search;
    rt_turns *turns;
    rt_table effects;
    size_t wait; /* counts the waits, since a move that is made may change what steps add */
    size_t start;
    rt_needs needs;
} rt_steering;

rt_steering rt_steering_of(rt_shortener *search, rt_turns *turns);
/* Begins another wait, at step `start` of the games that follow. */
void rt_steering_aim(rt_steering *self, size_t start, rt_needs needs);
void rt_steering_observe(rt_steering *self, const rt_played *game);

/* The least that is lacking before any of a game's steps from `from` up to `to`. */
double rt_steering_least_lack(const rt_steering *self, const rt_played *game, size_t from,
                              size_t to);

/* Chooses the script's steps from `from` on, given a game that is the same up to there. With
 * `is_loose`, it doubts what is needed, at random. Returns whether it knows of any useful step. */
bool rt_steer(rt_steering *self, const rt_played *game, size_t from, bool is_loose,
              rt_script *script);

#endif

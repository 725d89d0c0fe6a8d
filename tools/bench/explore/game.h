/* What the games in C share. A game is a function that plays one step on a state of ints, which
 * are all 0 at the start. */
#ifndef GAME_H
#define GAME_H

#include <ruletrace/kit.h>

#define COUNT(array) ((int)(sizeof(array) / sizeof *(array)))

/* False once the game is over. */
typedef bool game_step(void *state, rt_in *input);

game_step deck, roguelike, tactics, economy; /* tuning.c */
game_step monsters, adventure, rally, farm;  /* judging.c */

/* Returns `applies`, and notes the first step in which the rule does. No outcome tells of that, so
 * a search can no more see it than it sees a line of code. */
bool rule(const char *name, bool applies);

int roll(const char *label, int lo, int hi);
bool one_in(const char *label, int times);

/* Adds an option to the next choice, which returns the `code` of the one that is chosen. */
void offer(int code, const char *verb, const char *object);
int choose(const char *name);

void show(const char *key, int number);
void show_text(const char *key, const char *text); /* which may be NULL */
void show_list(const char *key, const int *numbers, int count);

static inline int clamp(int number, int lo, int hi)
{
    return number < lo ? lo : number > hi ? hi : number;
}

#endif

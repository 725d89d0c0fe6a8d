/* A test of whether an event comes as often as it should, where its chance changes from one
 * occasion to the next.
 *
 * It bets on the event, or against it, at fair odds and with several stakes. Whatever decides the
 * chances and when to stop, the capital of a fair game passes 1/a with a chance of at most a: that
 * is Ville's inequality. */
#ifndef RT_SEARCH_FOLLOW_BETS_H
#define RT_SEARCH_FOLLOW_BETS_H

#include <stdbool.h>
#include <stdint.h>

enum { RT_STAKES = 8 };

/* Of one direction. */
typedef struct {
    double log_capital[RT_STAKES];
    int64_t seen;
    double expected;
} rt_wager;

/* A zeroed one has had no occasion. */
typedef struct {
    rt_wager too_many, too_few;
    int64_t occasions;
} rt_bets;

/* Each is a range, of which the end that suits the event best is taken. */
typedef struct {
    int64_t count;
    int64_t fewest_seen, most_seen;
    double least_chance, most_chance;
} rt_occasions;

void rt_bets_add(rt_bets *bets, rt_occasions occasions);

/* The logarithm of the capital, which began at 1. Gives the wager that has won more. */
double rt_bets_evidence(const rt_bets *bets, const rt_wager **winner);

#endif

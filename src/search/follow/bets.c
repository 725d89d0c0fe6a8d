/* A stake multiplies the odds of the event by e^stake, and the capital is the ratio of the two
 * likelihoods. */
#include "search/follow/bets.h"

#include <math.h>

static const double STAKES[RT_STAKES] = {0.06, 0.15, 0.3, 0.55, 0.9, 1.4, 2.4, 5};

static void bet(rt_wager *wager, double sign, int64_t count, int64_t seen, double chance)
{
    wager->seen += seen;
    wager->expected += (double)count * chance;
    for (int i = 0; i < RT_STAKES; i++)
        wager->log_capital[i] += sign * STAKES[i] * (double)seen -
                                 (double)count * log1p(chance * expm1(sign * STAKES[i]));
}

void rt_bets_add(rt_bets *bets, rt_occasions occasions)
{
    bets->occasions += occasions.count;
    bet(&bets->too_many, 1, occasions.count, occasions.fewest_seen, occasions.most_chance);
    bet(&bets->too_few, -1, occasions.count, occasions.most_seen, occasions.least_chance);
}

static double most_of(const rt_wager *wager)
{
    double most = -HUGE_VAL;
    for (int i = 0; i < RT_STAKES; i++)
        most = fmax(most, wager->log_capital[i]);
    return most;
}

double rt_bets_evidence(const rt_bets *bets, const rt_wager **winner)
{
    *winner =
        most_of(&bets->too_many) >= most_of(&bets->too_few) ? &bets->too_many : &bets->too_few;
    double most = most_of(*winner), sum = 0;
    for (int i = 0; i < RT_STAKES; i++)
        sum += exp(bets->too_many.log_capital[i] - most) + exp(bets->too_few.log_capital[i] - most);
    return most + log(sum / (2 * RT_STAKES));
}

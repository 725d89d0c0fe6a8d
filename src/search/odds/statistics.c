/* The binomial distribution, summed in full: an approximation is poorest just where a test at one
 * in a million looks. */
#include "search/odds/statistics.h"

#include <math.h>

static double chance_of_hits(int64_t hits, int64_t samples, double chance)
{
    double k = (double)hits, n = (double)samples;
    return exp(lgamma(n + 1) - lgamma(k + 1) - lgamma(n - k + 1) + k * log(chance) +
               (n - k) * log1p(-chance));
}

bool rt_sample_excludes(int64_t hits, int64_t samples, double chance)
{
    const double each_side = 0.5e-6;
    if (chance <= 0 || chance >= 1)
        return hits != (chance <= 0 ? 0 : samples);
    int64_t outward = (double)hits < chance * (double)samples ? -1 : 1;
    double tail = 0, term = 1;
    for (; hits >= 0 && hits <= samples && tail < each_side && term > 0; hits += outward) {
        term = chance_of_hits(hits, samples, chance);
        tail += term;
    }
    return tail < each_side;
}

void rt_sample_interval(int64_t hits, int64_t samples, double *low, double *high)
{
    const double z = 1.959964;
    double k = (double)hits, n = (double)samples;
    double middle = k + z * z / 2, spread = z * sqrt(k * (n - k) / n + z * z / 4);
    *low = hits == 0 ? 0 : (middle - spread) / (n + z * z);
    *high = hits == samples ? 1 : (middle + spread) / (n + z * z);
}

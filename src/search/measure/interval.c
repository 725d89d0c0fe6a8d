/* Each end of the interval allows for one more game than was played, and the worst there could be.
 * The games and that one get random weights, uniform over all that sum to 1, and the end is a
 * quantile of their weighted mean. This is Gaffke's bound. For a count of events it is Clopper and
 * Pearson's, so an event that was never seen has an interval, and with many games it tends to the
 * paired t interval.
 *
 * The quantile is worked out from four moments, so nothing is random and no game is kept. */
#include "search/measure/interval.h"

#include <assert.h>
#include <math.h>

/* The chance that one end of one of the intervals is wrong. */
static double tail_of(int64_t among)
{
    return 0.025 / (double)among;
}

/* What a standard normal variable exceeds with this chance. */
static double normal_quantile(double tail)
{
    double low = 0, high = 16;
    for (int i = 0; i < 60; i++) {
        double middle = (low + high) / 2;
        *(erfc(middle / sqrt(2)) / 2 > tail ? &low : &high) = middle;
    }
    return high;
}

/* Updates about the running mean, since sums of raw powers would cancel. */
static rt_moments with_value(rt_moments m, double value)
{
    double n = m.count + 1, step = (value - m.mean) / n, gain = step * step * n * m.count;
    return (rt_moments){.count = n,
                        .mean = m.mean + step,
                        .m2 = m.m2 + gain,
                        .m3 = m.m3 + step * (gain * (n - 2) - 3 * m.m2),
                        .m4 = m.m4 +
                              step * (step * (gain * (n * n - 3 * n + 3) + 6 * m.m2) - 4 * m.m3)};
}

void rt_paired_add(rt_paired *paired, double old, double new, bool are_tests)
{
    paired->games++;
    paired->sums[0] += old;
    paired->sums[1] += new;
    paired->changes = with_value(paired->changes, new - old);
    paired->least = fmin(paired->least, fmin(old, new));
    paired->most = fmax(paired->most, fmax(old, new));
    paired->largest_change = fmax(paired->largest_change, fabs(new - old));
    paired->has_numbers |= !are_tests;
    paired->largest_old = fmax(paired->largest_old, are_tests ? 1 : fabs(old));
    for (int i = 0; i < 2 && paired->share > 0; i++)
        paired->shifted[i] =
            with_value(paired->shifted[i], new - old + (i ? -old : old) * paired->share);
}

/* Where tails are heavy, the largest change of a sample is far from the largest there is, and
 * the more so if the sample is small. The factor was chosen by simulation. */
double rt_paired_reach(const rt_paired *paired)
{
    double factor = fmax(2, 20 / sqrt((double)paired->games));
    double reach = fmax(paired->most - paired->least, factor * paired->largest_change);
    return paired->has_numbers && reach > 0 ? reach : 1;
}

/* In standard deviations: Wilson and Hilferty's quantile of the gamma distribution with this skew,
 * and Cornish and Fisher's term for the kurtosis that it lacks. */
static double standard_quantile(double z, double skew, double kurtosis)
{
    double s = skew / 6, u = z - s, lacking = fmax(kurtosis - 1.5 * skew * skew, 0);
    return u + s * u * u + s * s * u * u * u / 3 + lacking * (z * z * z - 3 * z) / 24;
}

static double upper_end(rt_moments changes, double reach, double z)
{
    rt_moments m = with_value(changes, reach);
    if (m.m2 <= 0)
        return reach;
    double deviation = sqrt(m.m2 / (m.count * (m.count + 1)));
    double skew = 2 * m.m3 / m.m2 / sqrt(m.m2), kurtosis = 6 * m.m4 / m.m2 / m.m2;
    return fmin(m.mean + deviation * standard_quantile(z, skew, kurtosis), reach);
}

static rt_interval interval_of(rt_moments changes, double reach, int64_t among)
{
    assert(changes.count > 0);
    rt_moments mirrored = changes;
    mirrored.mean = -mirrored.mean;
    mirrored.m3 = -mirrored.m3;
    double z = normal_quantile(tail_of(among));
    return (rt_interval){-upper_end(mirrored, reach, z), upper_end(changes, reach, z)};
}

rt_interval rt_paired_interval(const rt_paired *paired, int64_t among)
{
    return interval_of(paired->changes, rt_paired_reach(paired), among);
}

static double shifted_reach(const rt_paired *paired)
{
    return rt_paired_reach(paired) + paired->share * paired->largest_old;
}

/* This is Fieller's argument. The change is within a share of the old mean just if adding that
 * share to it and taking it away give opposite signs, whatever the sign of the old mean. Both are
 * plain means over the games, so the luck of the old mean is in their intervals, and nothing is
 * divided by it. */
rt_placing rt_paired_place_relative(const rt_paired *paired, int64_t among)
{
    int signs[2];
    for (int i = 0; i < 2; i++) {
        rt_interval shifted = interval_of(paired->shifted[i], shifted_reach(paired), among);
        signs[i] = (shifted.low > 0) - (shifted.high < 0);
    }
    return !signs[0] || !signs[1] ? RT_ACROSS : signs[0] == signs[1] ? RT_OUTSIDE : RT_INSIDE;
}

int64_t rt_games_round_up(double count)
{
    int64_t whole = (int64_t)ceil(fmin(count, 1e18)), unit = 1;
    while (whole / unit >= 100)
        unit *= 10;
    return (whole + unit - 1) / unit * unit;
}

/* A change that may be chance is planned for as none. Otherwise the interval must clear the limit,
 * and no number of games does that for a change right on it, so the margin has a floor. */
int64_t rt_paired_games_needed(const rt_paired *paired, int64_t among, double within)
{
    const double for_nine_in_ten = 1.645;
    rt_interval now = rt_paired_interval(paired, among);
    double margin = now.low <= 0 && now.high >= 0
                        ? within
                        : fmax(fabs(fabs(paired->changes.mean) - within), within / 5);
    if (margin <= 0)
        return 0;
    double m2 =
        paired->share > 0 ? fmax(paired->shifted[0].m2, paired->shifted[1].m2) : paired->changes.m2;

    /* Solves margin = by_spread / sqrt(games) + by_unseen / games. */
    double tail = tail_of(among), games = (double)paired->games;
    double by_spread = (normal_quantile(tail) + for_nine_in_ten) * sqrt(m2 / games);
    double by_unseen = -log(tail) * shifted_reach(paired);
    double root = (by_spread + sqrt(by_spread * by_spread + 4 * margin * by_unseen)) / (2 * margin);
    return rt_games_round_up(fmax(root * root, 1.25 * games));
}

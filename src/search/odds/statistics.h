/* What a sample says about a chance. */
#ifndef RT_SEARCH_ODDS_STATISTICS_H
#define RT_SEARCH_ODDS_STATISTICS_H

#include <stdbool.h>
#include <stdint.h>

/* Whether `hits` in `samples` would come, at this chance, less than once in a million samples.
 * The test is exact and two-sided. */
bool rt_sample_excludes(int64_t hits, int64_t samples, double chance);

/* Wilson's 95% interval. */
void rt_sample_interval(int64_t hits, int64_t samples, double *low, double *high);

#endif

/* What a sample says about a chance. */
#include "unit.h"

#include "search/odds/statistics.h"

#include <math.h>

TEST(a_fair_coin_is_excluded_at_21_heads_in_a_row)
{
    /* 2^-20 is above half a millionth, and 2^-21 is below. */
    assert_false(rt_sample_excludes(20, 20, 0.5) || rt_sample_excludes(0, 20, 0.5));
    assert_true(rt_sample_excludes(21, 21, 0.5) && rt_sample_excludes(0, 21, 0.5));
}

TEST(a_rare_event_is_judged_by_its_true_tail)
{
    /* With a mean of 0.01, two or more come 5 times in 10^5, and three or more twice in 10^7. */
    assert_false(rt_sample_excludes(0, 10000, 1e-6) || rt_sample_excludes(2, 10000, 1e-6));
    assert_true(rt_sample_excludes(3, 10000, 1e-6));
}

TEST(a_large_sample_allows_just_under_five_deviations)
{
    assert_false(rt_sample_excludes(5240, 10000, 0.5) || rt_sample_excludes(4760, 10000, 0.5));
    assert_true(rt_sample_excludes(5250, 10000, 0.5) && rt_sample_excludes(4750, 10000, 0.5));
    assert_true(rt_sample_excludes(0, 10000, 0.5));
}

TEST(a_certainty_allows_no_exception)
{
    assert_false(rt_sample_excludes(100, 100, 1) || rt_sample_excludes(0, 100, 0));
    assert_true(rt_sample_excludes(99, 100, 1) && rt_sample_excludes(1, 100, 0));
}

TEST(the_interval_is_wilsons)
{
    double low, high;
    rt_sample_interval(50, 100, &low, &high);
    assert_true(fabs(low - 0.40383) < 1e-5 && fabs(high - 0.59617) < 1e-5);
    rt_sample_interval(0, 100, &low, &high);
    assert_true(low == 0 && fabs(high - 0.03699) < 1e-5);
    rt_sample_interval(100, 100, &low, &high);
    assert_true(high == 1 && fabs(low - 0.96301) < 1e-5);
}

RUN_TESTS(CASE(a_fair_coin_is_excluded_at_21_heads_in_a_row),
          CASE(a_rare_event_is_judged_by_its_true_tail),
          CASE(a_large_sample_allows_just_under_five_deviations),
          CASE(a_certainty_allows_no_exception), CASE(the_interval_is_wilsons))

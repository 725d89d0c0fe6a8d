/* Weights as whole numbers. Decimals are scaled by the steps that the specification gives, so that
 * every kit comes to the same numbers. */
#include "play.h"

#include <float.h>

#define MAX_TOTAL (INT64_C(1) << 53)

int64_t rt_gcd(int64_t a, int64_t b)
{
    return b ? rt_gcd(b, a % b) : a;
}

/* Fills `whole` with the weights times `scale`. False if their sum is not below MAX_TOTAL. */
static bool round_weights(const double *weights, size_t count, double scale, int64_t *whole)
{
    int64_t total = 0;
    for (size_t i = 0; i < count && total < MAX_TOTAL; i++) {
        double scaled = weights[i] > 0 ? weights[i] * scale : 0;
        double raised = RT_MIN(scaled, (double)MAX_TOTAL) + 0.5;
        whole[i] = weights[i] > 0 && raised < 1 ? 1 : (int64_t)raised;
        total += whole[i];
    }
    return total < MAX_TOTAL;
}

static bool scale_is_exact(const double *weights, size_t count, double scale, const int64_t *whole)
{
    for (size_t i = 0; i < count; i++) {
        double unscaled = (double)whole[i] / scale;
        if (unscaled != weights[i])
            return false;
    }
    return true;
}

static void scale_decimals(const double *weights, size_t count, int64_t *whole)
{
    double scale = 1;
    while (!round_weights(weights, count, scale, whole))
        scale /= 10;
    while (!scale_is_exact(weights, count, scale, whole) &&
           round_weights(weights, count, scale * 10, whole))
        scale *= 10;
    round_weights(weights, count, scale, whole); /* since the last try may have been too fine */
    int64_t divisor = 0;
    for (size_t i = 0; i < count; i++)
        divisor = rt_gcd(divisor, whole[i]);
    for (size_t i = 0; divisor > 1 && i < count; i++)
        whole[i] /= divisor;
}

/* False unless the sum of these whole numbers is 1 to MAX_TOTAL. */
static bool copy_whole_weights(const double *weights, size_t count, int64_t *whole)
{
    int64_t room = MAX_TOTAL;
    for (size_t i = 0; i < count; i++) {
        if (weights[i] > (double)room)
            return false;
        whole[i] = (int64_t)weights[i];
        room -= whole[i];
    }
    return room < MAX_TOTAL;
}

const int64_t *rt_weights_read(rt_play *play, rt_arena *arena, const char *kind, const char *label,
                               const double *weights, size_t count)
{
    int64_t *whole = RT_NEW(arena, int64_t, count);
    bool has_decimals = false;
    for (size_t i = 0; i < count; i++) {
        if (!(weights[i] >= 0 && weights[i] <= DBL_MAX)) {
            rt_fail(play, "the %s \"%s\" has a weight that is negative or not finite", kind, label);
            return NULL;
        }
        has_decimals |= weights[i] < (double)MAX_TOTAL && weights[i] != (double)(int64_t)weights[i];
    }
    if (has_decimals) {
        scale_decimals(weights, count, whole);
    } else if (!copy_whole_weights(weights, count, whole)) {
        rt_fail(play, "the weights of the %s \"%s\" add up to 0 or to more than 2^53", kind, label);
        return NULL;
    }
    return whole;
}

/* Age of Empires II: how the computer player forms attack groups. See docs/rules/attack-groups.md.
 *
 * The strategic numbers are stored, and scaling over time changes them. Scaling for difficulty
 * does not: it applies to one step. */
#include "editions.h"

enum { MAX_UNITS = 10000, MAX_MINUTE = 10000, MAX_NUMBER = 32767 };

enum { EASIEST, STANDARD, MODERATE, HARD, HARDEST };
static const char *const difficulties[] = {"easiest", "standard", "moderate",
                                           "hard",    "hardest",  NULL};
static const int64_t size_percent[] = {20, 40, 60, 80, 100};

typedef struct {
    int64_t groups, minimum, maximum, randomness;
    int64_t scale_minimum, scale_maximum, frequency, do_not_scale;
} strategic_numbers;

static const strategic_numbers defaults = {
    .minimum = 4,
    .maximum = 10,
    .randomness = 1,
    .scale_minimum = 1,
    .frequency = 10,
};

static void read_number(rt_in *in, const char *key, int64_t most, int64_t *number)
{
    *number = rt_in_int(in, key, 0, most, *number);
}

static void read_numbers(rt_in *in, strategic_numbers *sn)
{
    read_number(in, "sn-number-attack-groups", MAX_NUMBER, &sn->groups);
    read_number(in, "sn-minimum-attack-group-size", MAX_NUMBER, &sn->minimum);
    read_number(in, "sn-maximum-attack-group-size", MAX_NUMBER, &sn->maximum);
    read_number(in, "sn-attack-group-size-randomness", MAX_NUMBER, &sn->randomness);
    read_number(in, "sn-scale-minimum-attack-group-size", MAX_NUMBER, &sn->scale_minimum);
    read_number(in, "sn-scale-maximum-attack-group-size", MAX_NUMBER, &sn->scale_maximum);
    read_number(in, "sn-scaling-frequency", MAX_NUMBER, &sn->frequency);
    read_number(in, "sn-do-not-scale-for-difficulty-level", 1, &sn->do_not_scale);
}

static int64_t smaller(int64_t a, int64_t b)
{
    return a < b ? a : b;
}

static void scale_over_time(strategic_numbers *sn, int64_t from_minute, int64_t to_minute)
{
    if (sn->frequency == 0)
        return;
    for (int64_t due = to_minute / sn->frequency - from_minute / sn->frequency; due > 0; due--) {
        sn->maximum += sn->scale_maximum;
        if (sn->minimum < sn->maximum)
            sn->minimum = smaller(sn->minimum + sn->scale_minimum, sn->maximum);
    }
}

static int64_t scale_for_difficulty(int64_t size, int difficulty)
{
    int64_t scaled = size * size_percent[difficulty] / 100;
    return size > 0 && scaled == 0 ? 1 : scaled;
}

static void form_groups(rt_play *play, const strategic_numbers *sn, int difficulty, int64_t units)
{
    int64_t minimum = sn->minimum, maximum = sn->maximum;
    if (!sn->do_not_scale) {
        minimum = scale_for_difficulty(minimum, difficulty);
        maximum = scale_for_difficulty(maximum, difficulty);
    }
    rt_out *outcome = rt_outcome(play), *groups = rt_out_list(outcome, "groups");
    for (int64_t group = 0; group < sn->groups && units > 0; group++) {
        int64_t extra = sn->randomness > 0 ? rt_roll(play, "group-size", 0, sn->randomness) : 0;
        int64_t size = smaller(smaller(minimum + extra, maximum), units);
        if (size > 0)
            rt_out_int(groups, NULL, size);
        units -= size;
    }
    rt_out_int(outcome, "idle", units);
    rt_out_int(outcome, "sn-maximum-attack-group-size", sn->maximum);
    rt_out_int(outcome, "sn-minimum-attack-group-size", sn->minimum);
}

static void play_aoc(rt_play *play)
{
    rt_in *given = rt_given(play);
    int difficulty = rt_in_word(given, "difficulty", difficulties, HARDEST);
    int64_t units = rt_in_int(given, "units", 0, MAX_UNITS, 0);
    int64_t minute = rt_in_int(given, "minute", 0, MAX_MINUTE, 0);
    strategic_numbers sn = defaults;
    read_numbers(given, &sn);

    int64_t clock = 0;
    for (rt_in *step; (step = rt_next_step(play)); clock = minute) {
        minute = rt_in_int(step, "minute", clock, MAX_MINUTE, minute);
        units = rt_in_int(step, "units", 0, MAX_UNITS, units);
        scale_over_time(&sn, clock, minute);
        read_numbers(rt_in_map(step, "set"), &sn);
        if (rt_accept(play))
            form_groups(play, &sn, difficulty, units);
    }
}

int main(int argc, char **argv)
{
    static const rt_rule editions[] = {{"attack-groups", "aoc", play_aoc}};
    return serve_edition(argc, argv, editions, sizeof editions / sizeof editions[0]);
}

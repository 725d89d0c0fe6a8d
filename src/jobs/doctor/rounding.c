/* The test that numbers are not rounded on their way out. Writers of JSON cut all numbers at one of
 * a few lengths, so an engine is suspect if many numbers have such a length and none is longer.
 * A game may count in millionths, though, so a short length needs proof: fractions such as
 * 0.333333, or numbers that stay short when those of the input are made long. */
#include "jobs/doctor/run.h"

#include "core/number.h"
#include "core/table.h"
#include "model/steps.h"

#include <float.h>
#include <math.h>

enum {
    ENOUGH_NUMBERS = 8,    /* a float's text stops at a given length by chance about 1 time in 8 */
    MOST_NUMBERS = 4096,   /* that are remembered for each length */
    LONG_INPUT_PLAYS = 24, /* so that even one number in each gives enough */
    MOST_DENOMINATOR = 60, /* such fractions are 1 in 1,000 of the numbers with six decimals */
    ENOUGH_FRACTIONS = 3,
    NUMBERS_FOR_A_FRACTION = 50, /* twenty times what chance gives */
};

typedef struct {
    int digits;
    bool counts_decimals;
    const char *words;
} length;

/* Godot 3 and printf's %f; %g and C++ streams; Lua and Godot 4; .NET Framework. */
static const length lengths[] = {{6, true, "6 decimals"},
                                 {6, false, "6 digits"},
                                 {14, false, "14 digits"},
                                 {15, false, "15 digits"}};

typedef struct {
    bool is_passed;   /* by some number */
    rt_table numbers; /* the distinct ones of this length that may have been cut */
    size_t fractions; /* among those */
    const rt_value *example;
} tally;

typedef struct {
    rt_arena *arena;
    tally tallies[RT_COUNT(lengths)];
    bool has_all_digits; /* some number is past each length */
} census;

static double unit_of_last_digit(double x)
{
    return pow(10, -rt_number_digits(x).decimals);
}

/* Not so a sum of halves and quarters, or the shortest text of a float whose neighbours are further
 * apart than its last digit. */
static bool may_be_cut(double x)
{
    if (fabs(x) > FLT_MAX)
        return true;
    double unit = unit_of_last_digit(x), single = (double)(float)x;
    bool is_float = fabs(x) * FLT_EPSILON > unit / 2 && fabs(single - x) <= unit / 2 &&
                    (float)(round(x / (10 * unit)) * 10 * unit) != (float)x;
    return remainder(ldexp(x, rt_number_digits(x).decimals), 1) != 0 && !is_float;
}

static bool is_cut_fraction(double x)
{
    double unit = unit_of_last_digit(x);
    for (int denominator = 3; denominator <= MOST_DENOMINATOR; denominator++)
        if (fabs(remainder(x * denominator, 1)) <= denominator * unit / 2)
            return true;
    return false;
}

static void count_number(census *self, const rt_value *number)
{
    const double x = rt_value_real(number);
    const rt_digits digits = rt_number_digits(x);
    self->has_all_digits = true;
    for (size_t i = 0; i < RT_COUNT(lengths); i++) {
        tally *of = &self->tallies[i];
        int count = lengths[i].counts_decimals ? digits.decimals : digits.significant;
        of->is_passed |= count > lengths[i].digits;
        self->has_all_digits &= of->is_passed;
        if (count != lengths[i].digits || of->numbers.count == MOST_NUMBERS || !may_be_cut(x))
            continue;
        size_t known = of->numbers.count;
        of->numbers.arena = self->arena;
        rt_table_put(&of->numbers, (rt_str){(const char *)&x, sizeof x});
        of->fractions += of->numbers.count > known && is_cut_fraction(x);
        of->example = of->example ? of->example : rt_value_copy(self->arena, number);
    }
}

static void count_numbers(census *self, const rt_value *value)
{
    if (value->type == RT_REAL && !self->has_all_digits)
        count_number(self, value);
    for (size_t i = 0; rt_doctor_part_of(value, i); i++)
        count_numbers(self, rt_doctor_part_of(value, i));
}

static void count_trace(census *self, const rt_trace *trace)
{
    if (rt_trace_is_fault(trace) || self->has_all_digits)
        return;
    rt_arena arena = {0};
    count_numbers(self, rt_steps_outcomes(&arena, rt_trace_steps(&arena, trace)));
    rt_arena_free(&arena);
}

/* Takes up to a thousandth off each number that is not whole, so that it needs all its digits and
 * stays within its range. Returns whether there was one. */
static bool lengthen(rt_value *value, int turn)
{
    bool is_changed = value->type == RT_REAL;
    if (is_changed)
        value->real *= 1 - 1e-3 / sqrt(turn + 2.5);
    for (size_t i = 0; rt_doctor_part_of(value, i); i++)
        is_changed |= lengthen((rt_value *)rt_doctor_part_of(value, i), turn);
    return is_changed;
}

RT_MUST_USE static bool play_long_inputs(rt_doctor_run *run, rt_pool *pool, const rt_trace *traces,
                                         census *self)
{
    int played = 0;
    for (size_t i = 0; played < LONG_INPUT_PLAYS && (i < run->count || played); i++) {
        rt_scenario scenario = traces[i % run->count].scenario;
        rt_arena_reset(&run->scratch);
        const rt_value *input = rt_scenario_input(&run->scratch, &scenario);
        if (self->has_all_digits)
            break;
        if (!lengthen((rt_value *)input, played))
            continue;
        rt_scenario_set_input(&scenario, &run->scratch, rt_get(input, "given"),
                              rt_get(input, "steps"));
        const rt_trace *trace = rt_doctor_play_one(run, pool, &scenario);
        if (!trace)
            return false;
        count_trace(self, trace);
        played += trace->status == RT_TIMED_OUT ? LONG_INPUT_PLAYS : 1;
    }
    return true;
}

/* `usual` is how many of the numbers came from the corpus as it is. */
static bool is_proven(const length *at, const tally *of, size_t usual)
{
    return at->digits > FLT_DECIMAL_DIG || of->numbers.count >= usual + ENOUGH_NUMBERS ||
           (of->fractions >= ENOUGH_FRACTIONS &&
            of->fractions * NUMBERS_FOR_A_FRACTION >= of->numbers.count);
}

bool rt_doctor_rounding(rt_doctor_run *run, rt_pool *pool, const rt_trace *traces)
{
    census self = {.arena = run->arena};
    size_t usual[RT_COUNT(lengths)];
    for (size_t i = 0; i < run->count; i++)
        count_trace(&self, &traces[i]);
    for (size_t i = 0; i < RT_COUNT(lengths); i++)
        usual[i] = self.tallies[i].numbers.count;
    if (!play_long_inputs(run, pool, traces, &self))
        return false;
    if (self.has_all_digits)
        rt_doctor_note(run, RT_KEEPS_DIGITS, RT_CHECK_PASSED, "numbers come with all their digits");
    for (size_t i = 0; i < RT_COUNT(lengths) && !rt_doctor_has_failed(run, RT_KEEPS_DIGITS); i++) {
        const tally *of = &self.tallies[i];
        if (of->is_passed || of->numbers.count < ENOUGH_NUMBERS)
            continue;
        bool fails = is_proven(&lengths[i], of, usual[i]);
        rt_doctor_note(run, RT_KEEPS_DIGITS, fails ? RT_CHECK_FAILED : RT_CHECK_UNTESTED,
                       "%s rounded to %s: many stop there, as %s does, and none is longer%s",
                       fails ? "numbers are" : "numbers may be", lengths[i].words,
                       rt_value_json(run->arena, of->example).at,
                       fails ? "" : "; to tell, give the corpus a number that is not whole");
    }
    return true;
}

/* The ruletrace engine kit: makes a C or C++ program speak ruletrace's protocol.
 *
 * A rule is one function, called once for each scenario. It reads `given`, then plays the steps:
 *
 *     static void attack(rt_play *play)
 *     {
 *         int64_t hp = rt_in_int(rt_given(play), "hp", 1, 1000, 10);
 *         for (rt_in *step; (step = rt_next_step(play));) {
 *             if (rt_chance(play, "hit", rt_in_int(step, "accuracy", 0, 100, 85), 100))
 *                 hp -= rt_roll(play, "damage", 1, 6);
 *             rt_out_int(rt_outcome(play), "hp", hp);
 *         }
 *     }
 *
 *     int main(void)
 *     {
 *         static const rt_rule rules[] = {{"attack", NULL, attack}};
 *         return rt_serve("my-engine", "1.0", rules, 1);
 *     }
 *
 * Errors. No call needs checking, and none jumps. Bad input rejects the scenario with a message
 * that names the field; the reader returns its fallback, and rt_next_step() then returns NULL.
 *
 * Lifetimes. The kit owns every pointer that it returns, and each lasts until the rule returns.
 * Text that is passed in is copied. All text is UTF-8. Call the kit from one thread.
 */
#ifndef RULETRACE_KIT_H
#define RULETRACE_KIT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#if defined(__GNUC__) && !defined(_WIN32)
#define RT_TAKES_FORMAT __attribute__((format(printf, 2, 3)))
#else
#define RT_TAKES_FORMAT
#endif

#ifdef __cplusplus
extern "C" {
#endif

typedef struct rt_play rt_play; /* one scenario, being played */
typedef struct rt_in rt_in;     /* a map or list of the input */
typedef struct rt_out rt_out;   /* a map or list of the outcome */

/* ---- Serving ---- */

typedef struct {
    const char *name;
    const char *edition; /* or NULL */
    void (*play)(rt_play *play);
} rt_rule;

/* Greets, and answers requests until the input ends. Returns the exit code for main(). `version`
 * may be NULL. The program may print what it likes meanwhile: that becomes its log. */
int rt_serve(const char *name, const char *version, const rt_rule *rules, size_t rule_count);

/* The same for an engine that keeps its own generator, and seeds it from rt_seed(). */
int rt_serve_with_own_dice(const char *name, const char *version, const rt_rule *rules,
                           size_t rule_count);

/* For a game full of globals: set it up, call this, and then serve. Each scenario is played in a
 * copy of the process, which has none of its other threads. False where there is no fork(); then
 * nothing changes, and ruletrace's --isolate has the same effect. */
bool rt_fork_each_scenario(void);

/* ---- The scenario ---- */

uint64_t rt_seed(const rt_play *play);

/* Read all of it before the first step: fields that are unread by then are rejected as unknown. */
rt_in *rt_given(rt_play *play);

/* Ends the step in hand and begins the next. NULL after the last, or after a rejection. A rule
 * that returns before the last step says that the game is over. One that never calls this plays
 * the first step alone. */
rt_in *rt_next_step(rt_play *play);

/* Rejects the fields that have not been read, and tells whether the scenario is still on. Each step
 * ends with this; call it earlier to keep bad input away from the game and its dice. */
bool rt_accept(rt_play *play);

/* Refuses the step in hand, as for an illegal move. That is an ordinary result. Takes a printf()
 * format. The first rejection or failure is the one that counts. */
void rt_reject(rt_play *play, const char *format, ...) RT_TAKES_FORMAT;

/* Reports that the engine itself went wrong. ruletrace treats that as a crash. */
void rt_fail(rt_play *play, const char *format, ...) RT_TAKES_FORMAT;

/* ---- Dice ----
 * A value depends on the seed, the step, the label and the count of earlier rolls of that label
 * in the step. Rolls made before the first step belong to it. */

/* lo..hi, both included. hi - lo is below 2^53. */
int64_t rt_roll(rt_play *play, const char *label, int64_t lo, int64_t hi);

/* True n times in d. Exact odds follow two branches for it, where a roll would have d. */
bool rt_chance(rt_play *play, const char *label, int64_t n, int64_t d);

/* An index into `weights`, in proportion to them. None is negative, and one is positive. */
size_t rt_pick(rt_play *play, const char *label, const int64_t *weights, size_t count);
size_t rt_pick_real(rt_play *play, const char *label, const double *weights, size_t count);

/* ---- Pools ----
 * A pool is a function that rolls, and whose dice matter only through its result. That depends on
 * the name, the arguments and those dice alone. Exact odds then follow one branch for each result,
 * and a game is just as without the pool. Pools may nest. None may make a choice or end a step. */

/* Each calls the function with `play` and so many whole numbers, and returns its result:
 *
 *     int64_t lost = rt_pool2(play, "round", fight, attacking, defending); */
int64_t rt_pool0(rt_play *play, const char *name, int64_t (*function)(rt_play *));
int64_t rt_pool1(rt_play *play, const char *name, int64_t (*function)(rt_play *, int64_t),
                 int64_t a);
int64_t rt_pool2(rt_play *play, const char *name, int64_t (*function)(rt_play *, int64_t, int64_t),
                 int64_t a, int64_t b);
int64_t rt_pool3(rt_play *play, const char *name,
                 int64_t (*function)(rt_play *, int64_t, int64_t, int64_t), int64_t a, int64_t b,
                 int64_t c);

/* For other types, call these around the function. Append its arguments to the list that the first
 * returns, and its result, as one item, to the second. Both are NULL unless ruletrace asks.
 *
 *     write_hand(rt_out_list(rt_begin_pool(play, "redraw"), NULL), &hand);
 *     redraw(play, &hand);
 *     write_hand(rt_out_list(rt_end_pool(play), NULL), &hand); */
rt_out *rt_begin_pool(rt_play *play, const char *name);
rt_out *rt_end_pool(rt_play *play);

/* Where an exception or a longjmp() out of a pool is caught, end the pools that it left. `keep` is
 * how many were open before the `try` or the setjmp(), and so 0 outside any pool. */
void rt_abandon_pools(rt_play *play, size_t keep);
size_t rt_count_open_pools(const rt_play *play);

/* ---- Stand-ins for a game's own generator ----
 * They roll in whichever scenario is being played. Outside one, as during set-up, they give the
 * same sequence in every process. A NULL label is "rand". */

int64_t rt_range(const char *label, int64_t lo, int64_t hi);
int rt_rand(const char *label); /* 0..RAND_MAX */

/* Call this where the game seeds its generator. A scenario's first use of a seed changes nothing.
 * After the same seed again, the same calls give the same values. */
void rt_reseed(uint64_t seed);
void rt_srand(unsigned seed); /* calls srand() too */

/* Labelled by the calling function: `#define rnd(n) ((int)RT_RANGE(0, (n) - 1))`. To replace rand()
 * and srand() as well, compile the game with -DRT_REPLACE_RAND -include ruletrace/kit.h. */
#define RT_RANGE(lo, hi) rt_range(__func__, lo, hi)

/* ---- Whole games ---- */

/* A player's decision among the legal options; returns the index of the one chosen. If the step's
 * input has the field `name`, that is the choice, and one that is not among the options rejects the
 * step, and gives 0. Otherwise the kit picks evenly, whatever the order of the options. There must
 * be an option, and a name is asked for at most once in a step.
 *
 * From a scenario's first choice on, the fields of a step that are never read are ignored. */
size_t rt_choose(rt_play *play, const char *name, const char *const *options, size_t count);

/* The same for options of any type. Append them to a list from rt_options(), as to an outcome's. */
rt_out *rt_options(rt_play *play);
size_t rt_choose_from(rt_out *options, const char *name);

/* Where the kit picks, it does so in proportion to `weights`, which has one for each option. */
size_t rt_choose_weighted(rt_play *play, const char *name, const char *const *options,
                          const double *weights, size_t count);
size_t rt_choose_from_weighted(rt_out *options, const char *name, const double *weights,
                               size_t count);

/* Or it asks a bot, which returns the index of one of the `count` options, as they are listed.
 * What a bot rolls, chooses, notes or puts in rt_outcome() is no part of the game, so it may look
 * ahead with the game's own code, on a copy of the game. If it rejects or fails, the game fails.
 * What it gets from rt_options() and rt_outcome() lasts until it returns. */
typedef size_t (*rt_bot)(rt_play *play, size_t count, void *context);
size_t rt_choose_with_bot(rt_play *play, const char *name, const char *const *options, size_t count,
                          rt_bot bot, void *context);
size_t rt_choose_from_with_bot(rt_out *options, const char *name, rt_bot bot, void *context);

/* A line of narration for the step in hand. It is shown with examples, and never compared. */
void rt_note(rt_play *play, const char *format, ...) RT_TAKES_FORMAT;

/* Call it at the end of each step. It is NULL unless ruletrace asks for the state; then fill the
 * map with the `given` from which the game would go on. Its keys keep the order that they get. */
rt_out *rt_state(rt_play *play);

/* ---- Input ----
 * Each reader takes the field `key` of a map, or with a NULL key the item `in` itself. An absent
 * field gives `fallback`. A wrong type or a value outside lo..hi is rejected. */

int64_t rt_in_int(rt_in *in, const char *key, int64_t lo, int64_t hi, int64_t fallback);
double rt_in_real(rt_in *in, const char *key, double lo, double hi, double fallback);
bool rt_in_bool(rt_in *in, const char *key, bool fallback);
const char *rt_in_text(rt_in *in, const char *key, const char *fallback);

/* The index of the field's text among `words`, which ends with NULL. */
int rt_in_word(rt_in *in, const char *key, const char *const *words, int fallback);

/* Never NULL: an absent map or list reads as empty, whatever `min_count` is. */
rt_in *rt_in_map(rt_in *in, const char *key);
rt_in *rt_in_list(rt_in *in, const char *key, size_t min_count, size_t max_count);

/* The items of a list, or the fields of a map in the order of their keys; in a saved state, in the
 * order of saving. An item past the end reads as absent. */
size_t rt_in_count(const rt_in *in);
rt_in *rt_in_item(rt_in *in, size_t index);
const char *rt_in_key(rt_in *map, size_t index);

bool rt_in_has(const rt_in *in, const char *key);

/* Rejects the scenario unless the field is there. */
void rt_in_require(rt_in *in, const char *key);

/* Lets this map hold fields that are never read. */
void rt_in_allow_unknown(rt_in *map);

/* ---- The outcome ----
 * Each writer sets the field `key` of a map, or with a NULL key appends to a list. With a NULL
 * `out` it does nothing, and returns NULL if it would return a map or a list. */

/* The outcome of the step in hand: a map, empty at first. */
rt_out *rt_outcome(rt_play *play);

void rt_out_int(rt_out *out, const char *key, int64_t value);
void rt_out_real(rt_out *out, const char *key, double finite);
void rt_out_float(rt_out *out, const char *key, float finite); /* so that 0.3f leaves as 0.3 */
void rt_out_bool(rt_out *out, const char *key, bool value);
void rt_out_text(rt_out *out, const char *key, const char *value);
void rt_out_null(rt_out *out, const char *key);
rt_out *rt_out_map(rt_out *out, const char *key);
rt_out *rt_out_list(rt_out *out, const char *key);

#ifdef __cplusplus
}
#endif

/* rt_out_real() passes a float on to rt_out_float(). */
#ifdef __cplusplus
extern "C++" {
template <typename Number> inline void rt_out_real(rt_out *out, const char *key, Number finite)
{
    rt_out_real(out, key, static_cast<double>(finite));
}
template <> inline void rt_out_real(rt_out *out, const char *key, float finite)
{
    rt_out_float(out, key, finite);
}
}
#elif defined(__STDC_VERSION__) && __STDC_VERSION__ >= 201112L
#define rt_out_real(out, key, ...) \
    _Generic((__VA_ARGS__), float : rt_out_float, default : rt_out_real)(out, key, __VA_ARGS__)
#endif

/* The library's own declarations come first, or the macro would garble them. */
#ifdef RT_REPLACE_RAND
#include <stdlib.h>
#ifdef __cplusplus
#include <cstdlib>
namespace std
{
using ::rt_rand;
using ::rt_srand;
} // namespace std
#endif
#define rand() rt_rand(__func__)
#define srand rt_srand
#endif

#endif

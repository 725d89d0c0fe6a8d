/* The dice function, and the bookkeeping that gives each draw its identity.
 *
 * A draw's value depends on the seed and on (step, label, n) alone. The kit rolls with this code
 * and the harness checks with it. It is frozen: stored traces and every port depend on it. */
#ifndef RT_CORE_DICE_H
#define RT_CORE_DICE_H

#include "core/json.h"

uint64_t rt_dice_mix(uint64_t z);
uint64_t rt_dice_hash_label(rt_str label);

/* floor(key * span / 2^64): a key scaled to 0..span-1. */
uint64_t rt_dice_scale(uint64_t key, uint64_t span);

/* lo <= hi, and hi - lo is below 2^53. */
static inline bool rt_dice_range_is_valid(int64_t lo, int64_t hi)
{
    return lo <= hi && (uint64_t)hi - (uint64_t)lo < (uint64_t)1 << 53;
}

int64_t rt_dice_value(uint64_t seed, uint32_t step, rt_str label, uint32_t n, int64_t lo,
                      int64_t hi);

/* A value laid down for one draw. */
typedef struct {
    uint32_t step, n;
    rt_str label;
    int64_t value;
} rt_forced;

/* Appends `[step, label, n, value]` to a list that is empty text at first, and whole after each
 * call. */
void rt_forced_write(rt_buf *out, rt_forced forced);

/* The dice of one scenario. Start with `{.arena = arena, .seed = seed}`; the arena owns the rest.
 */
typedef struct {
    rt_arena *arena;
    uint64_t seed;
    uint32_t step, offset; /* the dice function is given their sum */
    rt_forced *forced;     /* sorted */
    size_t forced_count;
    struct rt_dice_tally *tallies; /* a hash table of the labels rolled in this step */
    size_t tally_slots, tally_count;
} rt_dice;

/* Reads a list of `[step, label, n, value]`. */
void rt_dice_read_forced(rt_dice *dice, rt_json *json);
const rt_forced *rt_dice_find_forced(const rt_dice *dice, rt_str label, uint32_t n);

void rt_dice_enter_step(rt_dice *dice, uint32_t step);

/* Counts a roll of `label` in this step, and returns how many came before it. */
uint32_t rt_dice_count(rt_dice *dice, rt_str label);

/* The forced value if there is one within the range, and otherwise the dice function's. */
int64_t rt_dice_roll(const rt_dice *dice, rt_str label, uint32_t n, int64_t lo, int64_t hi);

#endif

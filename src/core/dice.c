/* Plain C throughout: the 128-bit product is done in halves, for compilers that have none. */
#include "core/dice.h"

#include "core/number.h"

#include <stdlib.h>

enum { FEW_LABELS = 8, FEW_MOVES = 8, SPARSE = 8 /* slots for each label */ };

struct rt_dice_tally {
    rt_str label;
    uint32_t rolls; /* 0 in a free slot */
};

uint64_t rt_dice_mix(uint64_t z)
{
    z = (z ^ (z >> 30)) * 0xbf58476d1ce4e5b9;
    z = (z ^ (z >> 27)) * 0x94d049bb133111eb;
    return z ^ (z >> 31);
}

uint64_t rt_dice_hash_label(rt_str label)
{
    uint64_t hash = 0xcbf29ce484222325;
    for (size_t i = 0; i < label.len; i++)
        hash = (hash ^ (unsigned char)label.at[i]) * 0x100000001b3;
    return hash;
}

uint64_t rt_dice_scale(uint64_t key, uint64_t span)
{
    uint64_t key_lo = (uint32_t)key, key_hi = key >> 32;
    uint64_t span_lo = (uint32_t)span, span_hi = span >> 32;
    uint64_t middle = key_hi * span_lo + (key_lo * span_lo >> 32);
    uint64_t carry = key_lo * span_hi + (uint32_t)middle;
    return key_hi * span_hi + (middle >> 32) + (carry >> 32);
}

int64_t rt_dice_value(uint64_t seed, uint32_t step, rt_str label, uint32_t n, int64_t lo,
                      int64_t hi)
{
    uint64_t key = rt_dice_mix(seed + 0x9e3779b97f4a7c15);
    key = rt_dice_mix(key ^ rt_dice_hash_label(label));
    key = rt_dice_mix(key + ((uint64_t)step << 32 | n));
    return lo + (int64_t)rt_dice_scale(key, (uint64_t)hi - (uint64_t)lo + 1);
}

void rt_forced_write(rt_buf *out, rt_forced forced)
{
    out->len -= out->len > 0;
    rt_buf_puts(out, out->len ? ",[" : "[[");
    rt_number_write_int(out, forced.step);
    rt_buf_putc(out, ',');
    rt_json_write_text(out, forced.label);
    rt_buf_putc(out, ',');
    rt_number_write_int(out, forced.n);
    rt_buf_putc(out, ',');
    rt_number_write_int(out, forced.value);
    rt_buf_puts(out, "]]");
}

static inline int compare_forced(const void *left, const void *right)
{
    const rt_forced *a = left, *b = right;
    if (a->step != b->step)
        return a->step < b->step ? -1 : 1;
    if (a->n != b->n)
        return a->n < b->n ? -1 : 1;
    return rt_str_compare(a->label, b->label);
}

/* A list mostly comes step by step, and then each entry has only a few places to move. */
static void sort_forced(rt_forced *forced, size_t count)
{
    for (size_t i = 1, moves = 0; i < count; i++) {
        const rt_forced entry = forced[i];
        size_t at = i;
        for (; at > 0 && compare_forced(&forced[at - 1], &entry) > 0; at--, moves++)
            forced[at] = forced[at - 1];
        forced[at] = entry;
        if (moves > FEW_MOVES * i) {
            qsort(forced, count, sizeof *forced, compare_forced);
            return;
        }
    }
}

void rt_dice_read_forced(rt_dice *dice, rt_json *json)
{
    rt_json_open(json, '[');
    while (rt_json_next_item(json) && rt_json_open(json, '[')) {
        int64_t step = rt_json_next_item(json) ? rt_json_int(json) : -1;
        rt_str label = rt_json_next_item(json) ? rt_json_text(json) : (rt_str){0};
        int64_t n = rt_json_next_item(json) ? rt_json_int(json) : -1;
        bool has_value = rt_json_next_item(json);
        int64_t value = has_value ? rt_json_int(json) : 0;
        if (!has_value || rt_json_next_item(json) || (uint64_t)(step | n) > UINT32_MAX)
            rt_json_fail(json, "a forced draw must be [step, label, n, value]");
        *RT_PUSH(dice->arena, dice->forced, dice->forced_count) =
            (rt_forced){(uint32_t)step, (uint32_t)n, label, value};
    }
    sort_forced(dice->forced, dice->forced_count);
}

const rt_forced *rt_dice_find_forced(const rt_dice *dice, rt_str label, uint32_t n)
{
    if (dice->forced_count == 0)
        return NULL;
    rt_forced wanted = {dice->step, n, label, 0};
    return bsearch(&wanted, dice->forced, dice->forced_count, sizeof wanted, compare_forced);
}

void rt_dice_enter_step(rt_dice *dice, uint32_t step)
{
    dice->step = step;
    /* Steps are much alike, so a table that was needed will be needed again. */
    if (dice->tally_count > FEW_LABELS && dice->tally_count * SPARSE >= dice->tally_slots)
        memset(dice->tallies, 0, dice->tally_slots * sizeof *dice->tallies);
    else
        dice->tally_slots = 0;
    dice->tally_count = 0;
}

/* The first few labels of a step are a list, which is quicker than a hash table. */
static struct rt_dice_tally *find_tally(const rt_dice *dice, rt_str label)
{
    size_t mask = dice->tally_slots - 1;
    size_t at =
        dice->tally_slots > FEW_LABELS ? (size_t)rt_dice_mix(rt_dice_hash_label(label)) & mask : 0;
    while (dice->tallies[at].rolls && !rt_str_equal(dice->tallies[at].label, label))
        at = (at + 1) & mask;
    return &dice->tallies[at];
}

static void grow_tallies(rt_dice *dice)
{
    const struct rt_dice_tally *old = dice->tallies;
    size_t old_slots = dice->tally_slots;
    dice->tally_slots = old_slots ? old_slots * 2 : FEW_LABELS;
    dice->tallies = RT_NEW(dice->arena, struct rt_dice_tally, dice->tally_slots);
    for (size_t i = 0; i < old_slots; i++)
        if (old[i].rolls)
            *find_tally(dice, old[i].label) = old[i];
}

uint32_t rt_dice_count(rt_dice *dice, rt_str label)
{
    if (dice->tally_count * 2 >= dice->tally_slots)
        grow_tallies(dice);
    struct rt_dice_tally *tally = find_tally(dice, label);
    if (tally->rolls == 0) {
        tally->label = rt_str_copy(dice->arena, label);
        dice->tally_count++;
    }
    return tally->rolls++;
}

int64_t rt_dice_roll(const rt_dice *dice, rt_str label, uint32_t n, int64_t lo, int64_t hi)
{
    const rt_forced *forced = rt_dice_find_forced(dice, label, n);
    if (forced && forced->value >= lo && forced->value <= hi)
        return forced->value;
    return rt_dice_value(dice->seed, dice->step + dice->offset, label, n, lo, hi);
}

/* Edits that move numbers toward 0. Each moves a few numbers by one amount, and searches for the
 * largest amount that still fails. A plain roll counts as a number. A float counts in units of its
 * last decimal, and first loses as many decimals as it can. */
#include "search/shrink/passes.h"

#include "search/shrink/order.h"

#include <math.h>
#include <stdlib.h>

enum {
    SCANNED_VALUES = 32, /* tried one by one, since halving misses a lone value */
    LATER_NUMBERS = 8,   /* to pair with, which keeps a pass linear in the input */
    MAX_MOVED = 64,      /* equal numbers that move together */
};

/* A node, counted in whole units. */
typedef struct {
    size_t at;
    int64_t now, lo, hi;
    double scale; /* units in 1 */
    bool rises;   /* as it is moved */
} number;

typedef struct {
    number numbers[MAX_MOVED];
    size_t count;
} move;

static bool is_number(const rt_input_node *node)
{
    return node->kind == RT_INPUT_INT || node->kind == RT_INPUT_FLOAT ||
           (node->kind == RT_INPUT_DIE && !node->cuts);
}

/* False if the node is no number, or has too many digits to count. It is set to move toward 0. */
static bool read_number(const rt_input_tree *tree, size_t at, number *out)
{
    if (at >= tree->count || !is_number(&tree->nodes[at]))
        return false;
    const rt_input_node *node = &tree->nodes[at];
    double real = rt_value_real(&node->value);
    if (node->kind != RT_INPUT_FLOAT) {
        *out = (number){at, node->value.integer, node->lo, node->hi, 1, real < 0};
        return true;
    }
    const double most = 0x1p52, scale = pow(10, rt_decimals_of(&node->value));
    if (fabs(real * scale) > most || round(real * scale) / scale != real)
        return false;
    int64_t now = (int64_t)round(real * scale);
    int64_t lo = (int64_t)fmax(ceil(rt_value_real(node->shape->lo) * scale), -most);
    int64_t hi = (int64_t)fmin(floor(rt_value_real(node->shape->hi) * scale), most);
    *out = (number){at, now, RT_MIN(lo, now), RT_MAX(hi, now), scale, real < 0};
    return true;
}

static uint64_t distance(int64_t a, int64_t b)
{
    return a < b ? (uint64_t)b - (uint64_t)a : (uint64_t)a - (uint64_t)b;
}

static int64_t goal_of(const number *n)
{
    return RT_MIN(RT_MAX(0, n->lo), n->hi);
}

/* False if a float's rounding has taken it out of its range. */
static bool set_number(rt_input_node *node, int64_t units, double scale)
{
    if (node->kind != RT_INPUT_FLOAT) {
        node->value.integer = units;
        return true;
    }
    rt_input_set_real(node, (double)units / scale);
    return rt_value_compare_numbers(node->shape->lo, &node->value) <= 0 &&
           rt_value_compare_numbers(&node->value, node->shape->hi) <= 0;
}

static bool attempt_move(rt_shrinker *self, const rt_input_tree *base, const move *m,
                         uint64_t amount)
{
    rt_input_tree *draft = rt_shrinker_draft(self, base);
    for (const number *n = m->numbers; n < m->numbers + m->count; n++)
        if (!set_number(&draft->nodes[n->at],
                        (int64_t)((uint64_t)n->now + (n->rises ? amount : -amount)), n->scale))
            return false;
    return rt_shrinker_attempt(self);
}

/* The first number stops at its goal, and the others at the ends of their ranges. */
static uint64_t largest_amount(const move *m)
{
    uint64_t most = distance(m->numbers->now, goal_of(m->numbers));
    for (const number *n = m->numbers; n < m->numbers + m->count; n++)
        most = RT_MIN(most, distance(n->now, n->rises ? n->hi : n->lo));
    return most;
}

/* If the two smallest amounts pass, the numbers are most likely at a threshold. Then only a
 * thorough search goes on to halve the rest. Returns whether they moved. */
static bool search_amount(rt_shrinker *self, const move *m, bool is_thorough)
{
    uint64_t fails = 0, passes = largest_amount(m);
    if (passes == 0)
        return false;
    rt_input_tree base = {0};
    rt_input_tree_copy(&base, &self->best);
    if (attempt_move(self, &base, m, passes))
        fails = passes;
    for (uint64_t small = 1; !fails && small <= 2 && small < passes; small++)
        fails = attempt_move(self, &base, m, small) ? small : 0;
    while ((fails || is_thorough) && passes - fails > 1 && !rt_shrinker_is_over(self)) {
        uint64_t middle = fails + (passes - fails) / 2;
        *(attempt_move(self, &base, m, middle) ? &fails : &passes) = middle;
    }
    rt_input_tree_free(&base);
    return fails > 0;
}

/* The node, and with `all` the later ones that have its value. Returns how many. */
static size_t find_equal(const rt_input_tree *tree, size_t at, bool all, size_t found[MAX_MOVED])
{
    size_t count = 0;
    for (size_t i = at; i < (all ? tree->count : at + 1) && count < MAX_MOVED; i++)
        if (is_number(&tree->nodes[i]) &&
            rt_value_equal(&tree->nodes[i].value, &tree->nodes[at].value))
            found[count++] = i;
    return count;
}

static bool round_to(rt_shrinker *self, size_t at, bool all, double rounded, double scale)
{
    size_t found[MAX_MOVED], count = find_equal(&self->best, at, all, found);
    rt_input_tree *draft = rt_shrinker_draft(self, &self->best);
    for (size_t i = 0; i < count; i++)
        if (draft->nodes[found[i]].kind != RT_INPUT_FLOAT ||
            !set_number(&draft->nodes[found[i]], (int64_t)rounded, scale))
            return false;
    return rt_shrinker_attempt(self);
}

static void drop_decimals(rt_shrinker *self, size_t at, bool all)
{
    const rt_value value = self->best.nodes[at].value;
    for (int decimals = 0; decimals < rt_decimals_of(&value); decimals++) {
        double scale = pow(10, decimals), scaled = value.real * scale;
        if (fabs(scaled) > 0x1p52 || round_to(self, at, all, floor(scaled), scale) ||
            round_to(self, at, all, ceil(scaled), scale))
            return;
    }
}

static bool lower(rt_shrinker *self, size_t at, bool all)
{
    size_t found[MAX_MOVED];
    move m = {0};
    if (at < self->best.count && self->best.nodes[at].kind == RT_INPUT_FLOAT)
        drop_decimals(self, at, all);
    if (!read_number(&self->best, at, m.numbers) || m.numbers->now == goal_of(m.numbers))
        return false;
    for (size_t i = 0, count = find_equal(&self->best, at, all, found); i < count; i++)
        m.count += read_number(&self->best, found[i], &m.numbers[m.count]);
    return search_amount(self, &m, false);
}

/* One search may stop short, as where the caller allows only so long a stride. */
void rt_pass_lower(rt_shrinker *self, size_t at)
{
    while (lower(self, at, true) || lower(self, at, false)) {
    }
}

static bool lower_pair(rt_shrinker *self, size_t first, size_t second, bool keeps_sum)
{
    move m = {.count = 2};
    if (!read_number(&self->best, first, &m.numbers[0]) ||
        !read_number(&self->best, second, &m.numbers[1]) ||
        m.numbers[0].scale != m.numbers[1].scale)
        return false;
    m.numbers[1].rises = m.numbers[0].rises != keeps_sum;
    return search_amount(self, &m, false);
}

void rt_pass_lower_pairs(rt_shrinker *self, size_t at)
{
    number first;
    if (!read_number(&self->best, at, &first) || first.now == goal_of(&first))
        return;
    /* Numbers that stand at their goal are many, and matter less, so they are counted apart. */
    size_t tried[2] = {0};
    for (size_t later = at + 1; later < self->best.count && !rt_shrinker_is_over(self); later++) {
        number second;
        if (!read_number(&self->best, later, &second) ||
            tried[second.now == goal_of(&second)]++ >= LATER_NUMBERS)
            continue;
        while (lower_pair(self, at, later, false) || lower_pair(self, at, later, true)) {
        }
    }
}

static bool attempt_units(rt_shrinker *self, const number *n, int64_t units)
{
    return units >= n->lo && units <= n->hi &&
           set_number(&rt_shrinker_draft(self, &self->best)->nodes[n->at], units, n->scale) &&
           rt_shrinker_attempt(self);
}

void rt_pass_scan(rt_shrinker *self, size_t at)
{
    move m = {.count = 1};
    const number *n = m.numbers;
    if (!read_number(&self->best, at, m.numbers))
        return;
    uint64_t goal = (uint64_t)goal_of(n), reach = distance(n->now, goal_of(n));
    for (uint64_t i = 1; i <= RT_MIN(reach, SCANNED_VALUES); i++)
        if (attempt_units(self, n, (int64_t)(goal + i)) ||
            attempt_units(self, n, (int64_t)(goal - i)))
            return;
    if (n->now != INT64_MIN && n->now < 0 && attempt_units(self, n, -n->now))
        return;
    if (n->now > 1 && attempt_units(self, n, 1 - n->now))
        return;
    search_amount(self, &m, true);
}

/* A fork points to the path that reaches it, so the tree takes memory for each fork found and none
 * for the runs that are still to come. */
#include "search/odds/tree.h"

#include "core/choice.h"
#include "core/digest.h"
#include "core/lookup.h"
#include "model/compare.h"

#include <stdlib.h>

enum {
    DEEP_ROLLS_PER_LEAF = 32, /* of the budget. Past that a sample costs less than the chain */
};

const char rt_other_rolls[] = "after the same draws, it went on to roll something else";

/* What a pooled call rolls for each result. The `n` of later draws depends on that. */
typedef struct {
    const uint32_t *before; /* see rt_pool_rolls_before() */
    rt_pool_dice seen;      /* for the result that was first seen */
    uint64_t salt;          /* picks a witness for each of the others */
} fork_dice;

struct rt_fork {
    rt_tree_path before;
    uint32_t step, depth, depth_in_step; /* the first fork has depth 1 */
    double chance;                       /* of getting here */
    rt_draw draw;                        /* as first seen */
    const rt_value *options; /* of a choice, for which `draw` is a roll of their index; or NULL */
    const rt_value *weights; /* of those, for which it is a pick instead; or NULL */
    uint64_t options_digest;
    const rt_dice_pool *pool; /* of a call, for which it is a roll of the result; or NULL */
    const fork_dice *dice;
    rt_fork *next;
};

rt_tree rt_tree_of(rt_arena *arena, const rt_scenario *scenario)
{
    rt_str pins = scenario->forced;
    rt_tree tree = {.arena = arena,
                    .pins = pins,
                    .pinned.arena = arena,
                    .inputs = rt_json_parse(arena, scenario->steps),
                    .most_remote_rolls = INT64_MAX,
                    .leaves = 1,
                    .salt = rt_digest(scenario->given)};
    if (pins.len) {
        rt_json json = rt_json_reader(arena, pins);
        rt_dice_read_forced(&tree.pinned, &json);
    }
    return tree;
}

rt_tree rt_tree_bare(const rt_tree *tree)
{
    rt_tree bare = *tree;
    bare.first = bare.last = NULL;
    bare.leaves = 1;
    bare.deep_rolls = bare.remote_rolls = 0;
    bare.unfollowed_in_pools = (rt_fraction){0};
    return bare;
}

bool rt_tree_next(const rt_tree *tree, rt_tree_cursor *cursor, rt_tree_path *path)
{
    *path = (rt_tree_path){0};
    if (!cursor->past_root)
        return cursor->past_root = true;
    if (!cursor->fork && !(cursor->fork = tree->first))
        return false;
    for (;;) {
        const rt_draw *draw = &cursor->fork->draw;
        cursor->branch += cursor->branch == rt_draw_branch_taken(draw);
        if (cursor->branch < rt_draw_branch_count(draw)) {
            int64_t last;
            path->fork = cursor->fork;
            rt_draw_branch_bounds(draw, cursor->branch++, &path->value, &last);
            return true;
        }
        if (!cursor->fork->next)
            return false;
        cursor->fork = cursor->fork->next;
        cursor->branch = 0;
    }
}

static void write_pool_dice(rt_tree_path path, rt_buf *out)
{
    const rt_fork *fork = path.fork;
    const rt_pool_dice dice =
        path.value == fork->draw.value
            ? fork->dice->seen
            : rt_pool_witness(fork->pool, (size_t)path.value,
                              rt_dice_mix(fork->dice->salt + (uint64_t)path.value));
    RT_FOR_EACH (rt_pool_die, die, dice)
        rt_forced_write(out, (rt_forced){fork->step, fork->dice->before[die->label] + die->n,
                                         fork->pool->labels.at[die->label], die->value});
}

void rt_tree_write_forced(const rt_tree *tree, rt_tree_path path, bool far, rt_buf *out)
{
    rt_buf_add(out, tree->pinned.forced_count ? tree->pins : (rt_str){0});
    for (; path.fork; path = path.fork->before) {
        rt_draw draw = path.fork->draw;
        draw.value = path.value;
        if (far) {
            int64_t first, last;
            rt_draw_branch_bounds(&draw, rt_draw_branch_taken(&draw), &first, &last);
            draw.value = draw.value == last ? first : last;
        }
        if (path.fork->pool)
            write_pool_dice(path, out);
        else if (!path.fork->options)
            rt_forced_write(out, (rt_forced){path.fork->step, draw.n, draw.label, draw.value});
    }
}

static const rt_value *move_of(rt_tree_path path)
{
    const rt_fork *fork = path.fork;
    return fork->options
        ->items[fork->weights ? rt_choice_locate(fork->weights, path.value) : (size_t)path.value];
}

void rt_tree_write_preferred(rt_tree_path path, rt_buf *out)
{
    for (; path.fork; path = path.fork->before)
        if (path.fork->options)
            rt_preferred_write(out, path.fork->step, path.fork->draw.label, move_of(path));
}

bool rt_tree_has_long_choice(rt_tree_path path)
{
    while (path.fork && rt_length(path.fork->options) <= RT_LONG_CHOICE)
        path = path.fork->before;
    return path.fork;
}

static void restore(rt_arena *arena, const rt_fork *fork, rt_step *step, rt_move *move,
                    rt_buf *text)
{
    step->options_digest = rt_step_options_digest(step, text) + fork->options_digest -
                           rt_options_digest(move->name, move->options, text);
    rt_map_put(arena, (rt_value *)step->options, move->name, move->options = fork->options);
}

/* The moves are in the order of the forks, so both are gone through once, from the end. */
void rt_tree_restore_options(rt_arena *arena, rt_tree_path path, rt_steps steps, rt_moves moves)
{
    rt_buf text = {0};
    for (size_t at = moves.count; path.fork; path = path.fork->before) {
        const rt_fork *fork = path.fork;
        while (fork->options && at > 0) {
            rt_move *move = &moves.at[--at];
            if (move->step != fork->step || !rt_str_equal(move->name, fork->draw.label))
                continue;
            if (move->options->count == 1 && rt_value_equal(move->value, move_of(path)))
                restore(arena, fork, &steps.at[move->step], move, &text);
            break;
        }
    }
    rt_buf_free(&text);
}

static bool is_same_fork(const rt_fork *fork, const rt_fork *seen)
{
    const rt_draw *known = &fork->draw, *draw = &seen->draw;
    if (fork->pool != seen->pool || fork->step != seen->step || known->n != draw->n ||
        !rt_str_equal(known->label, draw->label))
        return false;
    if (fork->options || seen->options) /* a move that is preferred tells no weights */
        return fork->options == seen->options || rt_value_equal(fork->options, seen->options);
    return known->lo == draw->lo && known->hi == draw->hi && known->cut_count == draw->cut_count &&
           (!draw->cut_count ||
            !memcmp(known->cuts, draw->cuts, draw->cut_count * sizeof *draw->cuts));
}

static rt_fork *add_fork(rt_tree *tree, rt_tree_path *path, const rt_fork *seen)
{
    const rt_draw *draw = &seen->draw;
    rt_fork *fork = RT_NEW(tree->arena, rt_fork, 1);
    *fork = *seen;
    fork->options = rt_value_copy(tree->arena, seen->options);
    fork->weights = rt_value_copy(tree->arena, seen->weights);
    if (fork->options) {
        rt_buf text = {0};
        fork->options_digest = rt_options_digest(draw->label, fork->options, &text);
        rt_buf_free(&text);
    }
    fork->draw.label = rt_str_copy(tree->arena, draw->label);
    if (draw->cuts)
        fork->draw.cuts = memcpy(RT_NEW(tree->arena, int64_t, draw->cut_count), draw->cuts,
                                 draw->cut_count * sizeof *draw->cuts);
    *(tree->last ? &tree->last->next : &tree->first) = fork;
    tree->last = fork;
    tree->leaves += rt_draw_branch_count(draw) - 1;
    tree->has_open_choices |= seen->options && !seen->weights;
    *path = (rt_tree_path){fork, draw->value};
    return fork;
}

static void add_pool_dice(rt_tree *tree, rt_fork *fork, const rt_step_walk *walk)
{
    fork_dice *dice = RT_NEW(tree->arena, fork_dice, 1);
    dice->before = rt_pool_rolls_before(tree->arena, fork->pool, walk->step, walk->call->first);
    dice->seen = rt_pool_dice_of(tree->arena, walk->call, walk->step, dice->before);
    dice->salt = rt_dice_mix(tree->salt + (uint64_t)tree->leaves);
    fork->dice = dice;
    tree->has_pools = true;
    if (rt_fraction_is_zero(&fork->pool->unfollowed))
        return;
    const rt_fraction here = rt_tree_weight(tree->arena, fork->before);
    const rt_fraction lost = rt_fraction_combine(tree->arena, &here, '*', &fork->pool->unfollowed);
    rt_fraction_add(tree->arena, &tree->unfollowed_in_pools, &lost);
}

/* One run, being followed down the tree. */
typedef struct {
    rt_tree *tree;
    rt_tree_path *path;
    int64_t budget;
    const rt_fork **known; /* the forks of the path, the last first */
    size_t pending;        /* of those */
    rt_tree_growth growth;
    rt_step_walk walk;
} descent;

/* Of the branch that the path takes at its last fork. */
static void count_values(rt_tree_path path, uint64_t *taken, uint64_t *all)
{
    rt_draw draw = path.fork->draw;
    int64_t first, last;
    draw.value = path.value;
    rt_draw_branch_bounds(&draw, rt_draw_branch_taken(&draw), &first, &last);
    *taken = (uint64_t)(last - first + 1);
    *all = (uint64_t)(draw.hi - draw.lo + 1);
}

static const rt_pool_result *result_of(rt_tree_path path)
{
    return path.fork->pool ? path.fork->pool->results.at[path.value] : NULL;
}

static rt_fork fork_after(rt_tree_path path, rt_fork seen)
{
    const rt_fork *last = path.fork;
    uint64_t taken = 1, all = 1;
    if (last)
        count_values(path, &taken, &all);
    seen.before = path;
    seen.depth = last ? last->depth + 1 : 1;
    seen.depth_in_step = last && last->step == seen.step ? last->depth_in_step + 1 : 1;
    seen.chance = (last ? last->chance : 1) * (last && last->pool ? result_of(path)->rough_chance
                                                                  : (double)taken / (double)all);
    return seen;
}

static rt_tree_growth meet_new_fork(descent *self, const rt_fork *seen)
{
    rt_tree *tree = self->tree;
    const rt_fork fork = fork_after(*self->path, *seen);
    if (fork.depth_in_step >= RT_DEEP_STEP) {
        int64_t others = RT_MIN(rt_draw_branch_count(&fork.draw) - 1, INT32_MAX);
        int64_t rolls = others * fork.depth_in_step;
        if (fork.chance < RT_REMOTE && (tree->remote_rolls += rolls) > tree->most_remote_rolls)
            return RT_TREE_CUT;
        tree->deep_rolls += rolls;
    }
    rt_fork *added = add_fork(tree, self->path, &fork);
    if (self->walk.call && added->pool)
        add_pool_dice(tree, added, &self->walk);
    return tree->leaves > self->budget                             ? RT_TREE_TOO_WIDE
           : tree->deep_rolls / DEEP_ROLLS_PER_LEAF > self->budget ? RT_TREE_TOO_DEEP
                                                                   : RT_TREE_GROWN;
}

static void pass_fork(descent *self, const rt_fork *seen)
{
    if (self->growth != RT_TREE_GROWN || (rt_draw_branch_count(&seen->draw) == 1 && !seen->pool))
        return;
    if (self->pending == 0)
        self->growth = meet_new_fork(self, seen);
    else if (!is_same_fork(self->known[--self->pending], seen))
        self->growth = RT_TREE_UNSTABLE;
}

/* `cuts` has room for one for each option. */
static rt_draw pick_for(const rt_move *move, int64_t *cuts)
{
    rt_draw pick = {.label = move->name, .hi = -1, .cuts = cuts};
    RT_EACH (weight, move->weights) {
        if (rt_value_equal(move->options->items[weight_at], move->value))
            pick.value = pick.hi + 1;
        if (weight->integer && pick.hi >= 0)
            cuts[pick.cut_count++] = pick.hi + 1;
        pick.hi += weight->integer;
    }
    return pick;
}

static void pass_move(descent *self, const rt_move *move)
{
    if (move->has_rolled && self->growth == RT_TREE_GROWN)
        self->growth = RT_TREE_BOT_ROLLS;
    if (move->is_bots || rt_map_get(self->tree->inputs->items[move->step], move->name))
        return;
    int64_t *cuts = move->weights ? rt_alloc(move->options->count, sizeof *cuts) : NULL;
    rt_draw roll = {.label = move->name, .hi = (int64_t)move->options->count - 1};
    if (move->weights)
        roll = pick_for(move, cuts);
    else if (self->pending == 0)
        roll.value = (int64_t)rt_choice_find(move->options, move->value);
    pass_fork(self, &(rt_fork){.step = move->step,
                               .draw = roll,
                               .options = move->options,
                               .weights = move->weights});
    free(cuts);
}

static void pass_roll(descent *self, uint32_t step)
{
    const rt_pooled_call *call = self->walk.call;
    const rt_draw *draw = self->walk.draw;
    if (call)
        pass_fork(self, &(rt_fork){.step = step,
                                   .pool = call->pool,
                                   .draw = {call->pool->name,
                                            .hi = (int64_t)call->pool->results.count - 1,
                                            .value = (int64_t)call->result}});
    else if (!rt_dice_find_forced(&self->tree->pinned, draw->label, draw->n) &&
             !rt_compare_ignores_draw(
                 &(rt_compare_options){.ignored_draws = self->tree->ignored_draws}, draw->label))
        pass_fork(self, &(rt_fork){.step = step, .draw = *draw});
}

rt_tree_growth rt_tree_grow(rt_tree *tree, rt_tree_path *path, rt_steps steps, rt_moves moves,
                            int64_t budget)
{
    descent self = {tree, path, budget, .growth = RT_TREE_GROWN};
    self.known = rt_alloc(path->fork ? path->fork->depth : 0, sizeof *self.known);
    for (const rt_fork *fork = path->fork; fork; fork = fork->before.fork)
        self.known[self.pending++] = fork;
    size_t next = 0;
    for (uint32_t at = 0; at < steps.count && self.growth == RT_TREE_GROWN; at++) {
        rt_dice_enter_step(&tree->pinned, at);
        self.walk = (rt_step_walk){&steps.at[at], .end = steps.at[at].draw_count};
        for (;;) {
            while (next < moves.count && moves.at[next].step == at &&
                   moves.at[next].draws_before <= self.walk.at)
                pass_move(&self, &moves.at[next++]);
            if (!rt_step_walk_on(&self.walk))
                break;
            pass_roll(&self, at);
        }
    }
    free(self.known);
    return self.growth == RT_TREE_GROWN && self.pending ? RT_TREE_UNSTABLE : self.growth;
}

static void multiply(rt_arena *arena, rt_fraction *product, rt_fraction factor)
{
    *product =
        rt_fraction_is_zero(product) ? factor : rt_fraction_combine(arena, product, '*', &factor);
}

rt_fraction rt_tree_weight(rt_arena *arena, rt_tree_path path)
{
    /* Factors are gathered in 64 bits for as long as they fit. */
    rt_fraction weight = {0}; /* which stands for 1, until there is a factor */
    uint64_t numerator = 1, denominator = 1;
    for (; path.fork; path = path.fork->before) {
        uint64_t taken, span;
        if (path.fork->pool) {
            multiply(arena, &weight, result_of(path)->chance);
            continue;
        }
        count_values(path, &taken, &span);
        if (denominator > UINT64_MAX / span) {
            multiply(arena, &weight, rt_fraction_of(arena, numerator, denominator));
            numerator = denominator = 1;
        }
        numerator *= taken;
        denominator *= span;
    }
    if (denominator > 1 || rt_fraction_is_zero(&weight))
        multiply(arena, &weight, rt_fraction_of(arena, numerator, denominator));
    return weight;
}

double rt_tree_ways(rt_tree_path path)
{
    double ways = 1;
    for (; path.fork; path = path.fork->before)
        ways *= path.fork->pool ? result_of(path)->ways : 1;
    return ways;
}

double rt_tree_estimate(rt_tree_path path, uint32_t depth)
{
    double leaves = 1;
    for (const rt_fork *fork = path.fork; fork && fork->depth > depth; fork = fork->before.fork)
        leaves *= (double)rt_draw_branch_count(&fork->draw);
    return leaves;
}

int64_t rt_tree_deviate(rt_tree_path *path, uint32_t depth, uint64_t lots)
{
    while (path->fork && path->fork->depth > depth)
        *path = path->fork->before;
    if (!path->fork || path->fork->depth < depth)
        return 0;
    const rt_draw *draw = &path->fork->draw;
    if (rt_draw_branch_count(draw) == 1) /* a pool with one result */
        return 1;
    int64_t branch =
        (int64_t)rt_dice_scale(rt_dice_mix(lots), (uint64_t)rt_draw_branch_count(draw) - 1);
    int64_t last;
    rt_draw_branch_bounds(draw, branch + (branch >= rt_draw_branch_taken(draw)), &path->value,
                          &last);
    return rt_draw_branch_count(draw);
}

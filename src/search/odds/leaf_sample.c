/* A leaf is played again in full, so a brief one gets the fingerprint that it would have had. */
#include "search/odds/leaf_sample.h"

#include "core/reservoir.h"
#include "search/odds/enumeration_limits.h"

void rt_leaf_sample_offer(rt_leaf_sample *sample, int64_t seen, rt_tree_path path,
                          const rt_leaf *leaf, rt_arena *arena, rt_arena *scratch, rt_buf *text)
{
    size_t slot = rt_reservoir_slot((uint64_t)seen, RT_KEPT_LEAVES, 0);
    if (slot >= RT_KEPT_LEAVES)
        return;
    rt_sampled_leaf *kept =
        slot < sample->count ? &sample->at[slot] : RT_PUSH(arena, sample->at, sample->count);
    rt_trace trace = *leaf->trace;
    if (trace.scenario.is_brief)
        rt_steps_pack(leaf->steps, &trace, scratch, text);
    *kept = (rt_sampled_leaf){
        path, {.seed = trace.scenario.seed, .fingerprint = rt_leaf_fingerprint(&trace)}};
    if (trace.bots.len)
        kept->leaf.all_moves = rt_str_copy(arena, trace.scenario.preferred);
}

rt_kept_leaves rt_leaf_sample_keep(rt_leaf_sample sample, const rt_tree *tree, int64_t runs,
                                   rt_arena *arena)
{
    rt_kept_leaves kept = {.count = RT_MIN(sample.count, (size_t)runs), .runs = runs};
    kept.leaves = RT_NEW(arena, rt_kept_leaf, kept.count);
    for (size_t i = 0; i < kept.count; i++) {
        rt_buf forced = {0}, preferred = {0};
        rt_tree_write_forced(tree, sample.at[i].path, true, &forced);
        rt_tree_write_preferred(sample.at[i].path, &preferred);
        rt_kept_leaf *leaf = &kept.leaves[i];
        *leaf = sample.at[i].leaf;
        leaf->forced = rt_buf_finish(&forced, arena);
        leaf->preferred = rt_buf_finish(&preferred, arena);
        leaf->all_moves = rt_str_copy(arena, leaf->all_moves);
    }
    return kept;
}

rt_kept_leaves rt_keep_crash(const rt_trace *crash, rt_arena *arena)
{
    rt_kept_leaf *leaf = RT_NEW(arena, rt_kept_leaf, 1);
    *leaf = (rt_kept_leaf){rt_str_copy(arena, crash->scenario.forced),
                           rt_str_copy(arena, crash->scenario.preferred), crash->scenario.seed,
                           .fingerprint = rt_leaf_fingerprint(crash)};
    return (rt_kept_leaves){.leaves = leaf, .count = 1, .has_crashed = true};
}

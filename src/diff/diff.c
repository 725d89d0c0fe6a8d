/* The stages of a diff, and its verdict. */
#include "diff/comparison.h"

static bool check_common_ground(const rt_comparison *self, rt_error *err)
{
    const rt_diff *request = self->request;
    if (self->compared || rt_shard_size(request->shard, request->source->total) == 0)
        return rt_census_check(&self->census, err);
    bool has_run = request->sides[RT_BEFORE].run || request->sides[RT_AFTER].run;
    return rt_bad_input(
        err, "`%s` and `%s` have no scenario in common: %s", request->sides[RT_BEFORE].label,
        request->sides[RT_AFTER].label,
        has_run ? "scenarios match by rule, entry and index, and by equal input and seed; "
                  "use the same corpus and --seed for both"
                : "they announce different rules");
}

static void note_problems(rt_comparison *self)
{
    for (size_t i = 0; i < self->lost_rules.count; i++)
        rt_doc_printf(rt_doc_map(self->problems, NULL), "message",
                      "`%s` does not announce the rule \"%s\", which the old side has",
                      self->request->sides[RT_AFTER].label, self->lost_rules.at[i]);
    for (int side = 0; side < 2; side++) {
        rt_error fault;
        if (self->request->sides[side].pool &&
            !rt_pool_finish(self->request->sides[side].pool, &fault)) {
            rt_doc problem = rt_doc_map(self->problems, NULL);
            rt_doc_text(problem, "message", fault.text);
            rt_doc_str(problem, "log", (rt_str){fault.log, fault.log_len});
        }
    }
}

static bool describe_groups(rt_comparison *self, rt_doc result, rt_error *err)
{
    rt_doc groups = rt_doc_list(result, "groups"), shared = rt_doc_list(result, "shared_faults");
    int64_t differing = 0;
    (void)err;
    for (size_t i = 0; i < self->groups.ranked_count; i++) {
        rt_group *group = self->groups.ranked[i];
        bool is_shared = rt_group_is_shared_fault(group);
        rt_comparison_describe_group(self, group, rt_doc_map(is_shared ? shared : groups, NULL));
        differing += is_shared ? 0 : group->count;
    }
    rt_doc_int(result, "differing", differing);
    return true;
}

static bool run_stages(rt_comparison *self, rt_doc result, rt_error *err)
{
    if (!rt_comparison_stream(self, err) || !check_common_ground(self, err))
        return false;
    rt_groups_rank(&self->groups);
    if (!describe_groups(self, result, err))
        return false;
    note_problems(self);
    return true;
}

bool rt_diff_run(const rt_diff *diff, rt_doc result, rt_error *err)
{
    rt_comparison self = {.request = diff,
                          .arena = result.arena,
                          .groups.by_key.arena = result.arena,
                          .problems = rt_doc_list(result, "problems"),
                          .census = rt_census_of(result.arena, diff->source->corpus)};
    bool ok = run_stages(&self, result, err);
    rt_doc_bool(result, "ok", self.groups.ranked_count == 0 && self.problems.value->count == 0);
    rt_doc_text(result, "old", diff->sides[RT_BEFORE].label);
    rt_doc_text(result, "new", diff->sides[RT_AFTER].label);
    rt_doc_int(result, "scenarios", self.compared);
    rt_doc_int(result, "rejected", self.census.by_status[RT_REJECTED]);
    rt_doc_int(result, "only_old", self.only[RT_BEFORE]);
    rt_doc_int(result, "only_new", self.only[RT_AFTER]);
    rt_groups_free(&self.groups);
    rt_arena_free(&self.scratch);
    return ok;
}

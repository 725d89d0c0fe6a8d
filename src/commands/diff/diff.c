/* The stages of a diff, and its verdict. */
#include "commands/diff/comparison.h"

enum { FEWEST_PROBES = 2000, MOST_PROBES = 50000, PROBES_PER_SCENARIO = 16, MOST_SHRUNK = 40 };

static bool are_engines(const rt_diff *request)
{
    return request->sides[RT_BEFORE].pool && request->sides[RT_AFTER].pool;
}

static bool check_common_ground(const rt_comparison *self, rt_error *err)
{
    const rt_diff *request = self->request;
    rt_words wanted = request->compare_options.fields.only;
    for (size_t i = 0; i < wanted.count && self->compared && request->shard.count <= 1; i++)
        if (!rt_words_have(self->seen_fields, rt_str_of(wanted.at[i])))
            return rt_bad_input(err, "--field \"%s\" matches no field of any outcome",
                                wanted.at[i]);
    if (self->compared || rt_shard_size(request->shard, request->source->total) == 0)
        return rt_status_counts_check(&self->statuses, err);
    return rt_bad_input(
        err, "`%s` and `%s` have no scenario in common: %s", request->sides[RT_BEFORE].label,
        request->sides[RT_AFTER].label,
        are_engines(request)
            ? "they announce different rules"
            : "scenarios match by rule, entry and index, and by equal input and seed; "
              "use the same corpus and --seed for both");
}

static bool hunt(rt_comparison *self, rt_doc result, rt_error *err)
{
    const rt_diff *request = self->request;
    int64_t budget = request->hunt_budget;
    if (budget == RT_HUNT_AS_FITS)
        budget = RT_MIN(RT_MAX(self->compared * PROBES_PER_SCENARIO, FEWEST_PROBES), MOST_PROBES);
    if (!are_engines(request) || !request->source->corpus || budget == 0)
        return true;
    bool ok = rt_comparison_hunt(self, budget, err);
    rt_doc doc = rt_doc_map(result, "hunt");
    rt_doc_int(doc, "probes", self->probes);
    rt_doc_int(doc, "edges", self->edges);
    rt_doc_int(doc, "differing", self->differing_probes);
    return ok;
}

/* An engine that disagrees with itself has not changed a rule, and must not be said to. */
static bool check_repeatable(rt_comparison *self, const rt_group *group, bool *repeats,
                             rt_error *err)
{
    rt_scenario scenario =
        group->example[self->request->sides[RT_BEFORE].pool ? RT_BEFORE : RT_AFTER].scenario;
    const rt_trace *again[2];
    *repeats = true;
    if (!rt_comparison_run(self, &scenario, again, err))
        return false;
    for (int side = 0; side < 2; side++) {
        rt_difference difference = {0};
        if (again[side] && !rt_trace_same(again[side], &group->example[side]))
            rt_compare(&self->scratch, &self->request->compare_options, &group->example[side],
                       again[side], &difference);
        if (difference.kind && !self->is_unstable[side])
            rt_doc_printf(rt_doc_map(self->problems, NULL), "message",
                          "`%s` is not deterministic, so these differences may mean nothing\n%s "
                          "was run again, and %s",
                          self->request->sides[side].label,
                          rt_scenario_name(self->arena, &scenario),
                          rt_difference_describe(self->arena, &difference));
        self->is_unstable[side] |= difference.kind != RT_SAME;
        *repeats &= !self->is_unstable[side];
    }
    return true;
}

static bool study_group(rt_comparison *self, rt_group *group, size_t rank, rt_doc doc,
                        rt_error *err)
{
    const rt_diff *request = self->request;
    bool workable = group->kind != RT_TIMEOUT && !group->is_overflow &&
                    !rt_group_is_shared_fault(group) && rank < MOST_SHRUNK;
    if (workable && !check_repeatable(self, group, &workable, err))
        return false;
    workable &= are_engines(request);
    if (workable && !request->keeps_examples && !rt_comparison_shrink(self, group, err))
        return false;
    rt_comparison_describe_group(self, group, doc);
    return (!workable || group->kind != RT_OUTCOME ||
            rt_comparison_describe_odds(self, group, doc, err)) &&
           (!request->casebook || rt_group_is_shared_fault(group) ||
            rt_comparison_save_case(self, group, doc, err));
}

static bool describe_groups(rt_comparison *self, rt_doc result, rt_error *err)
{
    rt_doc groups = rt_doc_list(result, "groups"), shared = rt_doc_list(result, "shared_faults");
    int64_t differing = 0;
    for (size_t i = 0; i < self->groups.ranked_count; i++) {
        rt_group *group = self->groups.ranked[i];
        bool is_shared = rt_group_is_shared_fault(group);
        if (!study_group(self, group, i, rt_doc_map(is_shared ? shared : groups, NULL), err))
            return false;
        differing += is_shared ? 0 : group->count;
    }
    rt_doc_int(result, "differing", differing);
    return true;
}

/* A declaration is stale only if all the scenarios of its rule were compared. */
static void describe_declarations(rt_comparison *self, rt_doc result)
{
    const rt_diff *request = self->request;
    rt_doc list = rt_doc_list(result, "declarations");
    rt_doc_int(result, "declared", self->declared);
    rt_doc_int(result, "knock_on", self->trusted);
    for (size_t i = 0; i < request->allowance->count; i++) {
        const rt_declaration *declaration = &request->allowance->at[i];
        bool covered = rt_words_have(self->rules, declaration->rule) && request->shard.count <= 1;
        bool stale = covered && declaration->matches == 0;
        rt_doc doc = rt_doc_map(stale ? self->problems : list, NULL);
        rt_doc_text(doc, "file", declaration->node->file->path);
        rt_doc_int(doc, "line", declaration->node->line);
        rt_doc_str(doc, "rule", declaration->rule);
        rt_doc_str(doc, "reason", declaration->reason);
        rt_doc_int(doc, "matches", declaration->matches);
        if (stale)
            rt_doc_printf(doc, "message", "this declared change matches nothing\n%s",
                          declaration->reason.at);
    }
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

static bool run_stages(rt_comparison *self, rt_doc result, rt_error *err)
{
    if (!rt_comparison_stream(self, err) || !check_common_ground(self, err) ||
        !hunt(self, result, err) || !rt_comparison_audit(self, err))
        return false;
    rt_groups_rank(&self->groups);
    if (!rt_comparison_explain(self, err) || !describe_groups(self, result, err))
        return false;
    if (self->request->allowance)
        describe_declarations(self, result);
    note_problems(self);
    return !self->request->casebook || rt_casebook_write(self->request->casebook, err);
}

bool rt_diff_run(const rt_diff *diff, rt_doc result, rt_error *err)
{
    rt_comparison self = {.request = diff,
                          .arena = result.arena,
                          .groups.by_key.arena = result.arena,
                          .ledger.stride = rt_shard_stride(diff->shard),
                          .problems = rt_doc_list(result, "problems"),
                          .statuses = rt_status_counts_of(result.arena, diff->source->corpus)};
    bool ok = run_stages(&self, result, err);
    rt_doc_bool(result, "ok", self.groups.ranked_count == 0 && self.problems.value->count == 0);
    rt_doc_text(result, "old", diff->sides[RT_BEFORE].label);
    rt_doc_text(result, "new", diff->sides[RT_AFTER].label);
    rt_doc_int(result, "scenarios", self.compared);
    rt_doc_int(result, "rejected", self.statuses.by_status[RT_REJECTED]);
    rt_doc_int(result, "only_old", self.only[RT_BEFORE]);
    rt_doc_int(result, "only_new", self.only[RT_AFTER]);
    rt_groups_free(&self.groups);
    rt_group_index_free(&self.ledger);
    rt_arena_free(&self.scratch);
    return ok;
}

/* Confirming a change, and saying what it is. Both sides are built from clean, must behave as the
 * search saw them, and must keep doing so in many fresh processes. Then they are diffed. */
#include "commands/bisect/bisection.h"

#include "commands/diff/diff.h"
#include "commands/record/record.h"
#include "core/dice.h"
#include "os/files.h"

#include <inttypes.h>

enum { REPEATS = 20, REPEATS_OF_A_HANG = 2, REPEATED_BUCKETS = 32, SEEDS_PER_CASE = 32 };

typedef struct {
    rt_bisection *self;
    rt_revision *sides[2];
    rt_engine engines[2];
    const rt_behaviour *seen[2]; /* on the clean builds */
    rt_buckets repeated;
    rt_doc doc;
} hearing;

static bool disbelieve(rt_bisection *self, const rt_revision *revision, const char *how)
{
    if (revision->is_certain || self->builds_clean)
        self->doubt =
            rt_format(self->arena, "%s disagrees with itself: a second clean build of it %s",
                      revision->commit.id, how);
    else
        self->is_stale = true;
    return false;
}

static bool build_side(hearing *h, int side)
{
    rt_bisection *self = h->self;
    rt_revision *revision = h->sides[side];
    bool clean = true;
    rt_bisection_announce(self, "confirming", revision);
    return rt_bisection_build(self, revision, side, &clean, &h->engines[side]) &&
           (!revision->failure || disbelieve(self, revision, "fails"));
}

static bool confirm_side(hearing *h, int side)
{
    rt_bisection *self = h->self;
    rt_revision *revision = h->sides[side];
    rt_buckets all = rt_buckets_all();
    if (!build_side(h, side))
        return false;
    const rt_behaviour *seen = h->seen[side] = rt_behaviour_observe(
        &self->request->evidence, &h->engines[side], &all, self->arena, self->err);
    if (!seen)
        return (self->err->kind == RT_ERROR_NO_GREETING || self->err->kind == RT_ERROR_UNFIT) &&
               disbelieve(self, revision, "does not run");
    rt_engine one_process = h->engines[side];
    one_process.jobs = seen->timed_out ? one_process.jobs : 1;
    for (int i = 0; i < (seen->timed_out ? REPEATS_OF_A_HANG : REPEATS); i++)
        if (!rt_bisection_repeat(self, revision, &one_process, seen, &h->repeated))
            return false;
    rt_buckets surprises = rt_behaviour_changes(seen, revision->behaviour, &all);
    return rt_buckets_count(&surprises) == 0 || disbelieve(self, revision, "behaves otherwise");
}

static const rt_verdict *verdict_on(const rt_check *check, const rt_case *golden)
{
    for (size_t i = 0; i < check->row_count; i++)
        if (check->rows[i].verdict.golden == golden)
            return &check->rows[i].verdict;
    return NULL;
}

/* Lists the cases that broke or were fixed, and gives scenarios that should show how. */
static rt_source describe_cases(hearing *h)
{
    rt_arena *arena = h->self->arena;
    rt_doc cases = rt_doc_list(h->doc, "cases");
    rt_scenario *scenarios = NULL;
    size_t count = 0;
    for (size_t i = 0; i < h->seen[RT_AFTER]->check->row_count; i++) {
        const rt_verdict *new = &h->seen[RT_AFTER]->check->rows[i].verdict,
                         *old = verdict_on(h->seen[RT_BEFORE]->check, new->golden);
        if (!old || old->status == new->status ||
            (rt_case_status_fails(old->status) && rt_case_status_fails(new->status)))
            continue;
        const rt_verdict *failure = rt_case_status_fails(new->status) ? new : old;
        rt_doc entry = rt_doc_map(cases, NULL);
        rt_doc_str(entry, "case", new->golden->name);
        rt_doc_text(entry, "old", rt_case_status_names[old->status]);
        rt_doc_text(entry, "new", rt_case_status_names[new->status]);
        rt_doc_text(entry, "message", failure->failure);
        for (int64_t k = 0; k < (failure->example ? 1 : SEEDS_PER_CASE); k++) {
            rt_scenario *scenario = RT_PUSH(arena, scenarios, count);
            *scenario = failure->example ? failure->example->scenario
                                         : rt_case_scenario(arena, new->golden);
            scenario->index = k;
            scenario->seed += (uint64_t)k;
        }
    }
    return rt_source_of_list(scenarios, count);
}

/* Released builds share one folder, so making the new one may have unmade the old. */
static bool is_old_side_intact(hearing *h)
{
    rt_bisection *self = h->self;
    bool intact = self->has_git || !self->request->build.line ||
                  rt_bisection_repeat(self, h->sides[RT_BEFORE], &h->engines[RT_BEFORE],
                                      h->seen[RT_BEFORE], &h->repeated);
    self->doubt = NULL;
    return intact;
}

/* Builds the old side once more, and puts a run of it in the engine's place. */
static bool record_old_side(hearing *h, rt_diff *diff, rt_run *run)
{
    rt_bisection *self = h->self;
    rt_side *side = &diff->sides[RT_BEFORE];
    const char *scratch = rt_bisection_scratch(self);
    rt_record record = {.source = diff->source, .name = "old", .replace = true};
    bool ok = scratch &&
              (side->store = record.store = rt_store_open(
                   rt_path_join(self->arena, scratch, "old.db"), RT_STORE_CREATE, self->err)) &&
              build_side(h, RT_BEFORE) &&
              (record.pool = rt_pool_open(&h->engines[RT_BEFORE], self->err)) &&
              rt_record_run(&record, self->arena, &(rt_record_result){0}, self->err);
    rt_pool_free(record.pool);
    side->run = run;
    return ok && rt_store_find_run(side->store, self->arena, "old", run, self->err) &&
           rt_run_require_complete(run, self->err) && build_side(h, RT_AFTER);
}

static bool compare_sides(hearing *h, rt_source *source)
{
    rt_bisection *self = h->self;
    const rt_evidence *evidence = &self->request->evidence;
    rt_diff diff = {.sides = {{.label = h->sides[RT_BEFORE]->commit.id},
                              {.label = h->sides[RT_AFTER]->commit.id}},
                    .source = source,
                    .compare_options = evidence->compare_options,
                    .ranges = evidence->ranges};
    rt_run run;
    rt_diff_result result = {0};
    bool ok = (is_old_side_intact(h) ? (diff.sides[RT_BEFORE].pool =
                                            rt_pool_open(&h->engines[RT_BEFORE], self->err)) != NULL
                                     : record_old_side(h, &diff, &run)) &&
              (diff.sides[RT_AFTER].pool = rt_pool_open(&h->engines[RT_AFTER], self->err)) &&
              rt_diff_run(&diff, self->arena, &result, self->err);
    rt_pool_free(diff.sides[RT_BEFORE].pool);
    rt_pool_free(diff.sides[RT_AFTER].pool);
    rt_store_close(diff.sides[RT_BEFORE].store);

    static const char *const kept[] = {"groups", "scenarios", "differing", "only_old", "only_new"};
    for (size_t i = 0; ok && i < RT_COUNT(kept); i++)
        rt_doc_value(
            h->doc, kept[i],
            rt_get(rt_schema_write(&rt_diff_result_schema, &result, self->arena), kept[i]));
    if (ok || self->doubt || self->is_stale || self->err->kind == RT_ERROR_SYSTEM)
        return ok;
    rt_doc_text(h->doc, "note", self->err->text); /* the change stands, though it cannot be shown */
    return true;
}

static uint64_t digest_of(const rt_behaviour *behaviour)
{
    uint64_t digest = 0;
    for (size_t i = 0; i < RT_BUCKETS; i++)
        digest = rt_dice_mix(digest + behaviour->digests[i]);
    return digest;
}

const rt_value *rt_bisection_confirm(rt_bisection *self, const rt_change *change)
{
    const rt_behaviour *before = change->before->behaviour, *after = change->after->behaviour;
    const char *subject = self->has_git
                              ? rt_format(self->arena, "%s %s %016" PRIx64 " %016" PRIx64,
                                          change->before->commit.tree, change->after->commit.tree,
                                          digest_of(before), digest_of(after))
                              : "";
    const rt_value *memo;
    if (!rt_bisection_recall(self, subject, &memo) || rt_value_is(memo, RT_MAP))
        return memo;

    rt_buckets all = rt_buckets_all();
    hearing h = {self,
                 {change->before, change->after},
                 .repeated = rt_behaviour_changes(before, after, &all),
                 .doc = rt_doc_new(self->arena)};
    bool hangs = before->timed_out || after->timed_out;
    for (size_t i = 0, count = 0; i < RT_BUCKETS; i++)
        h.repeated.has[i] = h.repeated.has[i] && ++count <= (hangs ? 1 : REPEATED_BUCKETS);
    rt_doc_list(h.doc, "groups");
    if (!confirm_side(&h, RT_BEFORE) || !confirm_side(&h, RT_AFTER))
        return NULL;
    rt_source cases = self->request->evidence.check ? describe_cases(&h) : (rt_source){0};
    rt_source *source = self->request->evidence.check ? &cases : self->request->evidence.source;
    bool ok = (source->total == 0 || compare_sides(&h, source)) &&
              (hangs || rt_bisection_remember(self, subject, h.doc.value));
    return ok ? h.doc.value : NULL;
}

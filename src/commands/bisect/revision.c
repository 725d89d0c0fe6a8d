/* Trying one revision: from the store's memory if it can be, and otherwise by building it.
 * Only behaviour that came out the same twice, with no time-out, is remembered. */
#include "commands/bisect/bisection.h"

#include "core/digest.h"
#include "os/clock.h"

#include <inttypes.h>

enum { SHORT_ID = 10, ALL_REPEATED_UP_TO = 20000, PART_REPEATED = 16 };

rt_revision *rt_bisection_revision(rt_bisection *self, const char *id)
{
    rt_table_entry *entry = rt_table_put(&self->revisions, rt_str_of(id));
    if (!entry->value) {
        rt_revision *revision = entry->value = RT_NEW(self->arena, rt_revision, 1);
        revision->commit.id = entry->key.at;
    }
    return entry->value;
}

bool rt_bisection_describe(rt_bisection *self, rt_revision *revision)
{
    return !self->has_git || revision->commit.tree ||
           rt_git_describe(&self->git, revision->commit.id, &revision->commit, self->err);
}

static const char *name_of(const rt_bisection *self, const rt_revision *revision)
{
    const rt_commit *commit = &revision->commit;
    return self->has_git
               ? rt_format(self->arena, "%.*s (%.50s)", SHORT_ID, commit->id, commit->subject)
               : commit->id;
}

void rt_bisection_announce(rt_bisection *self, const char *doing, const rt_revision *revision)
{
    self->request->announce(doing, name_of(self, revision), self->left,
                            (double)(rt_clock_us() - self->began_us) / 1e6);
}

static const char *memo_key(const rt_bisection *self, const char *subject)
{
    return rt_format(self->arena, "%016" PRIx64 " %s", rt_digest(rt_str_of(self->setting)),
                     subject);
}

bool rt_bisection_recall(rt_bisection *self, const char *subject, const rt_value **value)
{
    *value = NULL;
    return !self->has_git || self->forgets ||
           rt_store_recall(self->request->store, self->arena, memo_key(self, subject), value,
                           self->err);
}

bool rt_bisection_remember(rt_bisection *self, const char *subject, const rt_value *value)
{
    return !self->has_git ||
           rt_store_remember(self->request->store, memo_key(self, subject), value, self->err);
}

static bool have_doubts(rt_bisection *self, const rt_revision *revision)
{
    self->doubt = rt_format(
        self->arena,
        "the engine of %s disagrees with itself: the same scenarios gave other results when they "
        "were run again",
        name_of(self, revision));
    return false;
}

bool rt_bisection_repeat(rt_bisection *self, const rt_revision *revision, const rt_engine *engine,
                         const rt_behaviour *expected, const rt_buckets *chosen)
{
    rt_arena arena = {0};
    const rt_behaviour *again =
        rt_behaviour_observe(&self->request->evidence, engine, chosen, &arena, self->err);
    rt_buckets changes = again ? rt_behaviour_changes(expected, again, chosen) : *chosen;
    bool lost_its_voice = !again && self->err->kind == RT_ERROR_NO_GREETING;
    bool ok = again && !again->nondeterministic && !expected->nondeterministic &&
              rt_buckets_count(&changes) == 0;
    rt_arena_free(&arena);
    return ok || ((again || lost_its_voice) && have_doubts(self, revision));
}

/* A flaky engine would make every revision look like a change, so each is run twice. */
static bool observe_twice(rt_bisection *self, rt_revision *revision, const rt_engine *engine)
{
    const rt_evidence *evidence = &self->request->evidence;
    rt_buckets chosen = rt_buckets_all();
    revision->behaviour = rt_behaviour_observe(evidence, engine, &chosen, self->arena, self->err);
    if (!revision->behaviour) {
        if (self->err->kind != RT_ERROR_NO_GREETING && self->err->kind != RT_ERROR_UNFIT)
            return false;
        rt_bisection_set_aside(self, revision, (rt_str){self->err->log, self->err->log_len});
        return true;
    }
    if (revision->behaviour->timed_out) /* waiting it all out again is left to the confirmation */
        return !revision->behaviour->nondeterministic || have_doubts(self, revision);
    for (size_t i = PART_REPEATED;
         !evidence->check && evidence->source->total > ALL_REPEATED_UP_TO && i < RT_BUCKETS; i++)
        chosen.has[i] = false;
    return rt_bisection_repeat(self, revision, engine, revision->behaviour, &chosen) &&
           rt_bisection_remember(self, revision->commit.tree,
                                 rt_behaviour_describe(self->arena, revision->behaviour));
}

static bool build_and_observe(rt_bisection *self, rt_revision *revision, bool clean)
{
    rt_engine engine;
    if (!rt_bisection_build(self, revision, RT_SEARCH_CHECKOUT, &clean, &engine))
        return false;
    revision->is_certain = clean;
    if (revision->failure)
        return true;
    if (!observe_twice(self, revision, &engine))
        return false;
    self->benches[RT_SEARCH_CHECKOUT].is_reusable = !revision->failure;
    /* What was left over may link into an engine that cannot start. */
    return !revision->failure || clean || build_and_observe(self, revision, true);
}

bool rt_bisection_try(rt_bisection *self, rt_revision *revision, bool clean)
{
    const rt_value *memo;
    if (revision->is_tried)
        return true;
    if (!rt_bisection_describe(self, revision) ||
        !rt_bisection_recall(self, revision->commit.tree, &memo))
        return false;
    revision->is_tried = true;
    revision->is_certain = false;
    if ((revision->behaviour = rt_behaviour_restore(self->arena, memo)))
        return true;
    rt_bisection_announce(self, "trying", revision);
    return build_and_observe(self, revision, clean || self->builds_clean);
}

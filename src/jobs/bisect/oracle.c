/* Trying one revision. Only behaviour that came out the same twice, with no time-out, is
 * remembered. */
#include "jobs/bisect/oracle.h"

#include "jobs/bisect/patterns.h"
#include "search/measure/sample.h"

enum {
    MOST_RUN_TWICE = 20000,   /* at each revision: a moment, beside a build */
    MOST_STARTED_TWICE = 200, /* the same, where each scenario starts a process */
    MOST_REPEATED = 32,       /* scenarios, so that the rounds stay cheap */
    REPEATS = 20,             /* a fault of 1 run in 10 shows in 88% of so many */
    REPEATS_OF_A_HANG = 2,    /* each costs a whole time-out */
};

rt_revision *rt_oracle_revision(rt_bisect_oracle *oracle, size_t commit)
{
    const char *id = oracle->graph->ids.at[commit];
    oracle->revisions.arena = oracle->builder->arena;
    rt_table_entry *entry = rt_table_put(&oracle->revisions, rt_str_of(id));
    if (!entry->value) {
        rt_revision *revision = entry->value = RT_NEW(oracle->builder->arena, rt_revision, 1);
        *revision = (rt_revision){.commit.id = id, .behaviour = RT_UNTRIED};
    }
    return entry->value;
}

const rt_revision *rt_oracle_describe(rt_bisect_oracle *oracle, size_t commit, rt_error *err)
{
    const rt_git *git = oracle->builder->git;
    rt_revision *revision = rt_oracle_revision(oracle, commit);
    bool ok = !git || revision->commit.tree ||
              rt_git_describe(git, revision->commit.id, &revision->commit, err);
    return ok ? revision : NULL;
}

/* rt_behaviour_repeat(), with the revision named in the error if it disagrees with itself. */
RT_MUST_USE static rt_bisect_end repeat_on(const rt_bisect_oracle *oracle,
                                           const rt_revision *revision, const rt_engine *engine,
                                           const rt_behaviour *seen, rt_repeat repeat,
                                           rt_error *err)
{
    const rt_builder *builder = oracle->builder;
    rt_bisect_end end = rt_behaviour_repeat(&builder->request->evidence, engine, seen, repeat, err);
    if (end != RT_BISECT_NONDETERMINISTIC)
        return end;
    const char *cause = rt_format(builder->arena, "%s", err->text);
    rt_error_set(err, RT_ERROR_ENGINE, "the engine of %s disagrees with itself: %s%s",
                 rt_builder_name(builder, revision), cause,
                 rt_engine_starts_often(engine)
                     ? ""
                     : "; if state leaks from one scenario into the next, use --isolate");
    return end;
}

rt_bisect_end rt_oracle_repeat_often(const rt_bisect_oracle *oracle, const rt_revision *revision,
                                     const rt_engine *engine, const rt_behaviour *seen,
                                     const rt_behaviour *other, rt_error *err)
{
    rt_repeat finished = {other, .most = MOST_REPEATED, .rounds = REPEATS},
              hung = {other, .timed_out = true, .most = 1, .rounds = REPEATS_OF_A_HANG};
    rt_engine one_process = *engine;
    one_process.jobs = 1;
    rt_bisect_end end = repeat_on(oracle, revision, &one_process, seen, finished, err);
    return end == RT_BISECT_DONE ? repeat_on(oracle, revision, engine, seen, hung, err) : end;
}

/* RT_UNTRIED if no build has shown it. */
static int find_behaviour(const rt_bisect_oracle *oracle, uint64_t digest)
{
    for (size_t i = 0; i < oracle->behaviours.count; i++)
        if (oracle->behaviours.at[i].summary.digest == digest)
            return (int)i;
    return RT_UNTRIED;
}

/* One revision on its way through a build and its runs. */
typedef struct {
    rt_bisect_oracle *oracle;
    rt_revision *revision;
    bool is_end;
    rt_built built;
    rt_arena scratch;
    const char *path;
    rt_field_writer fields;
    rt_behaviour seen;
} attempt;

RT_MUST_USE static bool open_fields(attempt *self, rt_error *err)
{
    const rt_bisect_oracle *oracle = self->oracle;
    const char *name = rt_format(&self->scratch, "fields-%zu", oracle->behaviours.count);
    self->fields = (rt_field_writer){.total = rt_evidence_size(&oracle->builder->request->evidence),
                                     .baseline = oracle->baseline};
    return (self->path = rt_builder_scratch_file(oracle->builder, name, err)) &&
           (self->fields.output = rt_output_open(self->path, err));
}

static size_t count_values(const rt_bisect_oracle *oracle)
{
    const rt_evidence *evidence = &oracle->builder->request->evidence;
    return rt_evidence_size(evidence) * evidence->measures.count;
}

/* Means can be compared only over the same games, so all must have values where the first did. */
RT_MUST_USE static bool check_values(attempt *self, rt_error *err)
{
    const rt_bisect_oracle *oracle = self->oracle;
    const rt_evidence *evidence = &oracle->builder->request->evidence;
    if (self->seen.unmeasurable)
        return rt_unfit_engine(err, "%s", self->seen.unmeasurable);
    for (size_t i = 0; oracle->behaviours.count && i < count_values(oracle); i++) {
        bool has_value = self->seen.values[i].kind != RT_NO_VALUE;
        if (has_value == (oracle->behaviours.at[0].values[i].kind != RT_NO_VALUE))
            continue;
        rt_scenario scenario;
        size_t count = evidence->measures.count;
        return rt_source_get(evidence->source, (int64_t)(i / count), &scenario, err) &&
               rt_unfit_engine(err, "%s gives `%s` a value %s, as when one side rejects a game",
                               rt_scenario_name(&self->scratch, &scenario),
                               rt_expr_text(evidence->measures.at[i % count].expr),
                               has_value ? "here but not at the old end"
                                         : "at the old end but not here");
    }
    return true;
}

/* Gives the revision the number of what was seen, which is a new one if need be. */
RT_MUST_USE static bool number_behaviour(attempt *self, rt_error *err)
{
    rt_bisect_oracle *oracle = self->oracle;
    rt_arena *arena = oracle->builder->arena;
    self->revision->behaviour = find_behaviour(oracle, self->seen.summary.digest);
    if (self->revision->behaviour != RT_UNTRIED)
        return true;
    self->revision->behaviour = (int)oracle->behaviours.count;
    size_t count = count_values(oracle);
    rt_game_value *values = RT_NEW(arena, rt_game_value, count);
    for (size_t i = 0; i < count; i++)
        values[i] = self->seen.values[i];
    *RT_PUSH(arena, oracle->behaviours.at, oracle->behaviours.count) =
        (rt_known_behaviour){self->seen.summary, self->path, values};
    if (oracle->keeps_fields && !oracle->baseline) {
        size_t size = self->fields.total * sizeof *oracle->baseline;
        oracle->baseline = memcpy(rt_arena_take(arena, size), self->seen.fingerprints, size);
    }
    return !oracle->keeps_fields || rt_field_writer_finish(&self->fields, err);
}

/* A flaky engine would make every revision look like a change, so the evidence is run twice.
 * Golden cases are, in being judged. */
static rt_bisect_end observe(attempt *self, rt_error *err)
{
    rt_bisect_oracle *oracle = self->oracle;
    const rt_evidence *evidence = &oracle->builder->request->evidence;
    const rt_engine *engine = &self->built.engine;
    if (oracle->keeps_fields && !open_fields(self, err))
        return RT_BISECT_FAILED;
    if (!rt_behaviour_observe(evidence, engine, oracle->keeps_fields ? &self->fields : NULL,
                              &self->scratch, &self->seen, err) ||
        !check_values(self, err)) {
        if (err->kind != RT_ERROR_NO_GREETING && err->kind != RT_ERROR_UNFIT)
            return RT_BISECT_FAILED;
        rt_builder_set_aside(oracle->builder, self->revision, err,
                             (rt_str){err->log, err->log_len});
        return RT_BISECT_DONE;
    }
    size_t most = rt_engine_starts_often(engine) ? MOST_STARTED_TWICE : MOST_RUN_TWICE;
    rt_repeat once = {.most = evidence->check ? 0 : most, .rounds = 1};
    rt_bisect_end end = repeat_on(oracle, self->revision, engine, &self->seen, once, err);
    bool ends_agree = self->is_end && find_behaviour(oracle, self->seen.summary.digest) >= 0;
    if (end == RT_BISECT_DONE && ends_agree && self->seen.summary.has_substance)
        end = rt_oracle_repeat_often(oracle, self->revision, engine, &self->seen, NULL, err);
    return end == RT_BISECT_DONE && !number_behaviour(self, err) ? RT_BISECT_FAILED : end;
}

static rt_bisect_end build_and_observe(rt_bisect_oracle *oracle, rt_revision *revision,
                                       int checkout, bool clean, rt_error *err)
{
    rt_builder *builder = oracle->builder;
    attempt self = {
        .oracle = oracle, .revision = revision, .is_end = checkout != RT_SEARCH_CHECKOUT};
    revision->behaviour = RT_UNUSABLE;
    if (!(self.is_end ? rt_builder_provide(builder, revision, checkout, &self.built, err)
                      : rt_builder_build(builder, revision, checkout, clean, &self.built, err)))
        return RT_BISECT_FAILED;
    revision->is_certain = self.built.is_clean;
    if (revision->failure)
        return RT_BISECT_DONE;
    rt_bisect_end end = observe(&self, err);
    rt_field_writer_discard(&self.fields);
    rt_arena_free(&self.scratch);
    builder->places[checkout].checkout.is_reusable = !revision->failure;
    /* What was left over may link into an engine that cannot start. */
    return revision->failure && !self.built.is_clean
               ? build_and_observe(oracle, revision, checkout, true, err)
               : end;
}

/* Holds the old memo to what a build has just shown, and replaces it. */
static rt_bisect_end update_memo(rt_bisect_oracle *oracle, const rt_revision *revision,
                                 rt_bisect_memo old, rt_error *err)
{
    rt_bisect_memo new = {0};
    if (revision->behaviour >= 0) {
        const rt_behaviour_summary *seen = &oracle->behaviours.at[revision->behaviour].summary;
        new = (rt_bisect_memo){seen->timeouts == 0, seen->digest};
    }
    if (!rt_bisect_cache_put(&oracle->cache, revision->commit.tree, new, err))
        return RT_BISECT_FAILED;
    if (!old.exists || (revision->behaviour >= 0 && old.digest == new.digest))
        return RT_BISECT_DONE;
    if (oracle->recalled == 0) {
        oracle->cache_was_stale = oracle->ignores_cache = true;
        return RT_BISECT_DONE;
    }
    rt_error_set(err, RT_ERROR_ENGINE, "%s behaves otherwise than the cache remembers",
                 rt_builder_name(oracle->builder, revision));
    return RT_BISECT_STALE;
}

static rt_bisect_end try_revision(rt_bisect_oracle *oracle, size_t commit, size_t left,
                                  int checkout, rt_error *err)
{
    rt_revision *revision = rt_oracle_revision(oracle, commit);
    rt_bisect_memo memo = {0};
    if (!rt_oracle_describe(oracle, commit, err) ||
        (!oracle->ignores_cache &&
         !rt_bisect_cache_get(&oracle->cache, revision->commit.tree, &memo, err)))
        return RT_BISECT_FAILED;
    if (memo.exists && checkout == RT_SEARCH_CHECKOUT && find_behaviour(oracle, memo.digest) >= 0) {
        revision->behaviour = find_behaviour(oracle, memo.digest);
        oracle->recalled++;
        return RT_BISECT_DONE;
    }
    if (checkout == RT_SEARCH_CHECKOUT || !rt_builder_holds(oracle->builder, revision, checkout))
        rt_builder_announce(oracle->builder, "trying", revision, left);
    rt_bisect_end end = build_and_observe(oracle, revision, checkout, oracle->builds_clean, err);
    const rt_evidence *evidence = &oracle->builder->request->evidence;
    if (checkout == RT_START_CHECKOUT && !evidence->check && evidence->source->pins &&
        evidence->source->pins->digest) {
        oracle->cache = rt_bisect_cache_for(oracle->builder->request, oracle->builder->git);
        memo.exists = false; /* what is remembered holds for the same moves alone */
    }
    return end == RT_BISECT_DONE ? update_memo(oracle, revision, memo, err) : end;
}

rt_bisect_end rt_oracle_try_end(rt_bisect_oracle *oracle, int side, size_t commit, size_t left,
                                rt_error *err)
{
    return try_revision(oracle, commit, left,
                        side == RT_BEFORE ? RT_START_CHECKOUT : RT_END_CHECKOUT, err);
}

static rt_bisect_end try_commit(void *context, size_t commit, size_t left, int *behaviour,
                                rt_error *err)
{
    rt_bisect_end end = try_revision(context, commit, left, RT_SEARCH_CHECKOUT, err);
    *behaviour = rt_oracle_revision(context, commit)->behaviour;
    return end;
}

static bool compare(void *context, const int *behaviours, size_t count, rt_arena *arena,
                    rt_patterns *patterns, rt_error *err)
{
    const rt_bisect_oracle *oracle = context;
    rt_words paths = {0};
    for (size_t i = 0; i < count; i++)
        rt_words_add(arena, &paths, oracle->behaviours.at[behaviours[i]].path);
    return rt_patterns_read(oracle->behaviours.at[0].path, paths, arena, patterns, err);
}

rt_oracle rt_oracle_for_search(rt_bisect_oracle *oracle)
{
    return (rt_oracle){try_commit, compare, oracle};
}

static const rt_game_value *values_of(void *context, int behaviour)
{
    const rt_bisect_oracle *oracle = context;
    return oracle->behaviours.at[behaviour].values;
}

static void add_game(rt_measure_search *search, rt_str entry, size_t number, rt_arena *arena)
{
    size_t count = search->entries.count;
    rt_entry_games *last = count ? &search->entries.at[count - 1] : NULL;
    if (last && last->first + last->count == number && rt_str_equal(last->name, entry))
        last->count++;
    else
        *RT_PUSH(arena, search->entries.at, search->entries.count) =
            (rt_entry_games){rt_str_copy(arena, entry), number, 1};
}

bool rt_oracle_for_measures(rt_bisect_oracle *oracle, rt_measure_search *search, rt_error *err)
{
    const rt_evidence *evidence = &oracle->builder->request->evidence;
    *search = (rt_measure_search){oracle->graph, rt_oracle_for_search(oracle), values_of,
                                  .measures = evidence->measures};
    rt_arena scratch = {0};
    bool ok = true;
    for (size_t number = 0; ok && number < rt_evidence_size(evidence); number++) {
        rt_scenario game;
        rt_arena_reset(&scratch);
        ok = rt_source_get(evidence->source, (int64_t)number, &game, err);
        if (ok && rt_measures_apply(evidence->ranges, &game))
            add_game(search, rt_measure_entry_name(&scratch, &game), number,
                     oracle->builder->arena);
    }
    rt_arena_free(&scratch);
    return ok;
}

bool rt_oracle_forget(const rt_bisect_oracle *oracle, rt_error *err)
{
    for (size_t i = 0; i < oracle->revisions.count; i++) {
        const rt_revision *revision = oracle->revisions.entries[i].value;
        if (revision->behaviour != RT_UNTRIED &&
            !rt_bisect_cache_put(&oracle->cache, revision->commit.tree, (rt_bisect_memo){0}, err))
            return false;
    }
    return true;
}

/* Shards are read side by side, so that the run is written in order. A trace keeps its number and
 * its digest, so the run is the one that a single machine would have made. */
#include "archive/archive.h"

#include "core/progress.h"
#include "input/status_counts.h"
#include "store/reader.h"
#include "store/writer.h"

#include <assert.h>
#include <inttypes.h>
#include <stdlib.h>

enum { TRACES_IN_MEMORY = 16384, NAMED_SHARDS = 10 };

typedef struct {
    rt_store *store;
    rt_run run;
    rt_reader *reader;
    rt_run_sum seen;
} shard_run;

typedef struct {
    rt_arena *arena;
    rt_error *err;
    rt_store **stores;
    size_t store_count;
    shard_run *shards;
    size_t count;
    const rt_origin *origin;
} merger;

static const char *name_of(const merger *self, const shard_run *p)
{
    return rt_format(self->arena, "shard %" PRId64 "/%" PRId64 " of \"%s\" in %s",
                     rt_shard_first(p->run.shard) + 1, rt_shard_stride(p->run.shard), p->run.name,
                     rt_store_path(p->store));
}

/* A store with no shard may hold the whole run, made as shard 1/1. The destination need hold none
 * if there are other stores, since `*.db` takes it in as soon as a first attempt has made it. */
RT_MUST_USE static bool open_store(merger *self, const char *path, bool is_destination)
{
    rt_store *store = rt_store_open(path, RT_STORE_EXISTING, self->err);
    rt_runs runs;
    if (!store)
        return false;
    *RT_PUSH(self->arena, self->stores, self->store_count) = store;
    if (!rt_store_runs(store, self->arena, false, &runs, self->err))
        return false;
    size_t before = self->count;
    for (size_t i = 0; i < runs.count; i++)
        if (runs.at[i].shard.count > 1 || (runs.count == 1 && !is_destination))
            *RT_PUSH(self->arena, self->shards, self->count) =
                (shard_run){.store = store, .run = runs.at[i]};
    return self->count > before || is_destination ||
           rt_bad_input(self->err,
                        "%s holds no shard; make one with `ruletrace record --shard I/N`", path);
}

static int compare_shards(const void *left, const void *right)
{
    int64_t a = rt_shard_first(((const shard_run *)left)->run.shard),
            b = rt_shard_first(((const shard_run *)right)->run.shard);
    return (a > b) - (a < b);
}

/* Keeps the shards that are meant, in order. */
RT_MUST_USE static bool choose(merger *self, const char *from, const char *name)
{
    rt_words names = {0};
    for (size_t i = 0; i < self->count; i++)
        rt_words_add_once(self->arena, &names, rt_str_of(self->shards[i].run.name));
    if (!from && name && rt_words_have(names, rt_str_of(name)))
        from = name;
    if (from ? !rt_words_have(names, rt_str_of(from)) : names.count != 1 && !name)
        return rt_bad_input(self->err, "choose with --run among the shards' names: %s",
                            rt_words_join(self->arena, names, ", "));
    size_t kept = 0;
    for (size_t i = 0; i < self->count; i++)
        if (!from || strcmp(self->shards[i].run.name, from) == 0)
            self->shards[kept++] = self->shards[i];
    qsort(self->shards, self->count = kept, sizeof *self->shards, compare_shards);
    return true;
}

RT_MUST_USE static bool check_same_run(merger *self, const shard_run *p)
{
    const shard_run *first = self->shards;
    rt_arena scratch = {0};
    const rt_origin *origin =
        rt_store_origin(p->store, p == first ? self->arena : &scratch, &p->run, self->err);
    self->origin = p == first ? origin : self->origin;
    const char *other = origin && p != first ? rt_origins_differ(self->origin, origin, true) : NULL;
    rt_arena_free(&scratch);
    if (!other && (rt_shard_stride(p->run.shard) != rt_shard_stride(first->run.shard) ||
                   p->run.total != first->run.total))
        other = "number of shards";
    if (origin && other)
        return rt_bad_input(self->err,
                            "%s was made with another %s than %s, so they are not parts of one run",
                            name_of(self, p), other, name_of(self, first));
    return origin &&
           (p->run.status != RT_RUN_INCOMPLETE || rt_run_require_complete(&p->run, self->err) ||
            rt_error_prefix(self->err, "%s: ", rt_store_path(p->store)));
}

/* Leaves one run for each shard. */
RT_MUST_USE static bool check_set(merger *self)
{
    size_t kept = 0;
    for (size_t i = 0; i < self->count; i++) {
        const shard_run *p = &self->shards[i], *last = kept ? &self->shards[kept - 1] : NULL;
        if (!check_same_run(self, p))
            return false;
        if (!last || compare_shards(last, p) != 0)
            self->shards[kept++] = *p;
        else if (last->run.digest != p->run.digest)
            return rt_bad_input(self->err, "%s differs from %s", name_of(self, p),
                                name_of(self, last));
    }
    self->count = kept;
    int64_t shards = rt_shard_stride(self->shards->run.shard), absent = shards - (int64_t)kept;
    rt_words missing = {0};
    for (int64_t index = 0, at = 0; index < shards && missing.count < NAMED_SHARDS; index++) {
        if (at < (int64_t)kept && rt_shard_first(self->shards[at].run.shard) == index)
            at++;
        else
            rt_words_add(self->arena, &missing,
                         rt_format(self->arena, "%" PRId64 "/%" PRId64, index + 1, shards));
    }
    return absent == 0 || rt_bad_input(self->err, "%" PRId64 " shard%s of \"%s\" missing: %s%s",
                                       absent, rt_plural(absent), self->shards->run.name,
                                       rt_words_join(self->arena, missing, ", "),
                                       absent > NAMED_SHARDS ? " and more" : "");
}

/* No one shard could tell that an entry is rejected throughout, so that is judged here. */
RT_MUST_USE static bool copy_traces(merger *self, rt_writer *writer)
{
    assert(self->count > 0);
    rt_corpus corpus = {0};
    const rt_corpus_description *description = self->origin->corpus;
    int64_t total = self->shards->run.total;
    if (description &&
        !rt_corpus_restore(&(rt_reading){self->arena, self->err}, description, &corpus))
        return false;
    rt_status_counts statuses =
        rt_status_counts_of(self->arena, corpus.total == total ? &corpus : NULL);
    for (size_t i = 0; i < self->count; i++) {
        self->shards[i].reader = rt_reader_open(self->shards[i].store, &self->shards[i].run);
        rt_reader_limit_cache(self->shards[i].reader, TRACES_IN_MEMORY / self->count);
    }
    for (int64_t number = 0; number < total; number++) {
        shard_run *p = &self->shards[(size_t)number % self->count];
        const rt_stored *stored = rt_reader_get(p->reader, number, self->err);
        if (!stored || !rt_writer_add(writer, &stored->trace, self->err))
            return false;
        p->seen = (rt_run_sum){p->seen.traces + 1, p->seen.sum + stored->digest};
        rt_status_counts_add(&statuses, &stored->trace);
        rt_progress("merging", number, total);
    }
    for (size_t i = 0; i < self->count; i++)
        if (!rt_reader_check_sum(self->shards[i].reader, self->shards[i].seen, self->err))
            return false;
    return rt_status_counts_check(&statuses, self->err);
}

RT_MUST_USE static bool write_run(merger *self, rt_destination to, rt_merged *merged)
{
    rt_run plan = self->shards->run;
    plan.name = to.name ? to.name : plan.name;
    plan.shard = (rt_shard){0};
    plan.is_draft = true;
    rt_writer *writer = rt_writer_begin(to.store, &plan, self->origin, to.replace, self->err);
    merged->shards = (int64_t)self->count;
    bool ok =
        rt_writer_conclude(writer, writer && copy_traces(self, writer), &merged->run, self->err);
    for (size_t i = 0; i < self->count; i++)
        rt_reader_close(self->shards[i].reader);
    return ok;
}

bool rt_merge(rt_words stores, const char *from, rt_destination to, rt_arena *arena,
              rt_merged *merged, rt_error *err)
{
    merger self = {.arena = arena, .err = err};
    bool ok = true;
    for (size_t i = 0; ok && i < stores.count; i++)
        ok = open_store(&self, stores.at[i],
                        stores.count > 1 &&
                            rt_path_is_same_file(rt_store_path(to.store), stores.at[i]));
    if (ok && !self.shards)
        ok = rt_bad_input(err, "%s holds no shard", rt_store_path(to.store));
    ok = ok && self.shards && choose(&self, from, to.name) && check_set(&self) &&
         write_run(&self, to, merged);
    for (size_t i = 0; i < self.store_count; i++)
        rt_store_close(self.stores[i]);
    return ok;
}

/* A key starts with the name of this layout, so memos with another layout are never read. */
#include "jobs/bisect/cache.h"

#include "core/dice.h"
#include "core/digest.h"
#include "os/files.h"

#include <inttypes.h>

/* All that a behaviour depends on, other than the source tree. */
typedef struct {
    const char *version;
    const char *build, *build_folder, *engine, *engine_folder;
    rt_words fields, ignored, ignored_draws, measures;
    rt_words only, bases, editions, fail_on_log;
    bool isolates, is_budget_chosen, are_samples_chosen;
    int64_t budget, samples, count;
    uint64_t digest, seed; /* of golden files, a corpus or a run */
    rt_words games;        /* that have joined a corpus */
    const char *created;   /* of a run, since two orders of it have one digest */
    rt_words tolerances;   /* of cases; a scenario's fingerprint is exact whatever they are */
} rt_bisect_setting;

RT_STRUCT_SCHEMA(rt_bisect_setting,
    {RT_FIELD(rt_bisect_setting, version)},
    {RT_FIELD(rt_bisect_setting, build), .optional = true},
    {RT_FIELD(rt_bisect_setting, build_folder)},
    {RT_FIELD(rt_bisect_setting, engine)},
    {RT_FIELD(rt_bisect_setting, engine_folder)},
    {RT_FIELD(rt_bisect_setting, fields)},
    {RT_FIELD(rt_bisect_setting, ignored)},
    {RT_FIELD(rt_bisect_setting, ignored_draws)},
    {RT_FIELD(rt_bisect_setting, measures), .optional = true},
    {RT_FIELD(rt_bisect_setting, tolerances), .optional = true},
    {RT_FIELD(rt_bisect_setting, only)},
    {RT_FIELD(rt_bisect_setting, bases)},
    {RT_FIELD(rt_bisect_setting, editions)},
    {RT_FIELD(rt_bisect_setting, fail_on_log), .optional = true},
    {RT_FIELD(rt_bisect_setting, isolates)},
    {RT_FIELD(rt_bisect_setting, is_budget_chosen)},
    {RT_FIELD(rt_bisect_setting, are_samples_chosen)},
    {RT_FIELD(rt_bisect_setting, budget)},
    {RT_FIELD(rt_bisect_setting, samples)},
    {RT_FIELD(rt_bisect_setting, count), .optional = true},
    {RT_FIELD(rt_bisect_setting, digest)},
    {RT_FIELD(rt_bisect_setting, seed)},
    {RT_FIELD(rt_bisect_setting, games), .optional = true},
    {RT_FIELD(rt_bisect_setting, created), .optional = true});

RT_STRUCT_SCHEMA(rt_bisect_memo,
    {RT_FIELD(rt_bisect_memo, digest), RT_ONLY_IF(rt_bisect_memo, exists)});

static const char *folder_of(const rt_command *command, const rt_git *git, rt_arena *arena)
{
    const char *real = rt_path_real(arena, command->folder ? command->folder : ".");
    return real ? rt_path_relative(arena, git->top, real) : "";
}

static const char *text_of(rt_arena *arena, const rt_scenario *game)
{
    return rt_format(arena, "%.*s %" PRIx64 " %.*s %.*s %.*s %.*s", RT_FMT(game->rule), game->seed,
                     RT_FMT(game->given), RT_FMT(game->steps), RT_FMT(game->forced),
                     RT_FMT(game->preferred));
}

static void describe_evidence(const rt_evidence *evidence, rt_arena *arena,
                              rt_bisect_setting *setting)
{
    const rt_check *check = evidence->check;
    setting->fields = evidence->compare_options.fields.only;
    setting->ignored = evidence->compare_options.fields.ignored;
    setting->ignored_draws = evidence->compare_options.ignored_draws;
    RT_FOR_EACH (rt_measure, measure, evidence->measures)
        rt_words_add(arena, &setting->measures, rt_expr_text(measure->expr));
    if (check) {
        setting->tolerances = rt_tolerances_texts(arena, check->suite->tolerances);
        setting->only = check->only;
        setting->bases = check->bases;
        setting->editions = check->editions;
        setting->budget = check->limits.budget;
        setting->samples = check->limits.samples;
        setting->seed = check->corpus->seed;
        setting->count = check->corpus->count;
        setting->is_budget_chosen = check->limits.is_budget_chosen;
        setting->are_samples_chosen = check->limits.are_samples_chosen;
        for (size_t i = 0; i < check->suite->files.count; i++) {
            const rt_yaml *file = check->suite->files.at[i];
            if (file->sheet) /* its name may be its rule */
                setting->digest += rt_digest(rt_str_of(rt_path_name(file->path)));
            setting->digest = rt_dice_mix(setting->digest + rt_digest(file->text));
        }
    } else if (evidence->source->run) {
        setting->digest = evidence->source->run->digest;
        setting->created = evidence->source->run->created;
    } else {
        const rt_corpus_description *corpus = rt_corpus_describe(arena, evidence->source->corpus);
        setting->digest =
            corpus->digest + (evidence->source->pins ? evidence->source->pins->digest : 0);
        setting->seed = corpus->seed;
        RT_FOR_EACH (rt_diff_example, example, *evidence->examples)
            rt_words_add(arena, &setting->games, text_of(arena, &example->game));
    }
}

rt_bisect_cache rt_bisect_cache_for(const rt_bisect *request, const rt_git *git)
{
    if (!git)
        return (rt_bisect_cache){0};
    rt_arena arena = {0};
    rt_bisect_setting setting = {.version = RT_VERSION,
                                 .build = request->build.line,
                                 .build_folder = folder_of(&request->build, git, &arena),
                                 .engine = request->engine.command.line,
                                 .isolates = request->engine.isolates,
                                 .fail_on_log = request->engine.fail_on_log,
                                 .engine_folder = folder_of(&request->engine.command, git, &arena)};
    describe_evidence(&request->evidence, &arena, &setting);
    const rt_value *value = rt_schema_write(&rt_bisect_setting_schema, &setting, &arena);
    rt_bisect_cache cache = {request->store, rt_digest(rt_value_json(&arena, value))};
    rt_arena_free(&arena);
    return cache;
}

static const char *key_of(const rt_bisect_cache *cache, const char *tree, rt_arena *arena)
{
    return rt_format(arena, "behaviour %016" PRIx64 " %s", cache->setting, tree);
}

bool rt_bisect_cache_get(const rt_bisect_cache *cache, const char *tree, rt_bisect_memo *memo,
                         rt_error *err)
{
    rt_arena arena = {0};
    const rt_value *value = NULL;
    bool ok = !cache->store ||
              rt_store_recall(cache->store, &arena, key_of(cache, tree, &arena), &value, err);
    *memo = (rt_bisect_memo){0};
    if (ok && value && !rt_schema_read(&rt_bisect_memo_schema, value, memo, &arena))
        memo->exists = false;
    rt_arena_free(&arena);
    return ok;
}

bool rt_bisect_cache_put(const rt_bisect_cache *cache, const char *tree, rt_bisect_memo memo,
                         rt_error *err)
{
    rt_arena arena = {0};
    const rt_value *value =
        memo.exists ? rt_schema_write(&rt_bisect_memo_schema, &memo, &arena) : NULL;
    bool ok =
        !cache->store || rt_store_remember(cache->store, key_of(cache, tree, &arena), value, err);
    rt_arena_free(&arena);
    return ok;
}

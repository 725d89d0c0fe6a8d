/* From options and the project file to engines, stores and corpora. */
#include "cli/context.h"

#include "cli/revision.h"
#include "core/limits.h"
#include "core/nearest.h"
#include "os/files.h"
#include "os/system.h"
#include "run/budget.h"
#include "wording/escape.h"

#include <assert.h>
#include <inttypes.h>

enum {
    TIMEOUT_MS = 10000,
    START_TIMEOUT_MS = 60000,
    BUILD_TIMEOUT_MS = 3600 * 1000,
    NAMED_ENTRIES = 5, /* in notes of one kind */
};

void rt_cli_close(rt_cli *cli)
{
    rt_source_free(&cli->source);
    for (size_t i = 0; i < RT_COUNT(cli->pools); i++)
        rt_pool_free(cli->pools[i]);
    rt_store_close(cli->store);
    rt_arena_free(&cli->cases);
}

bool rt_cli_check_logs(rt_cli *cli)
{
    for (size_t i = 0; i < RT_COUNT(cli->pools) && cli->pools[i]; i++)
        rt_pool_abandon(cli->pools[i]);
    if (cli->log_matches.any.text[0])
        *cli->err = cli->log_matches.any;
    return !cli->log_matches.any.text[0];
}

const rt_cli_command *rt_cli_find_command(rt_cli *cli, const char *name)
{
    rt_nearest nearest = {.wrong = rt_str_of(name)};
    for (rt_cli_commands command = cli->commands; *command; command++) {
        if (strcmp(name, (*command)->name) == 0)
            return *command;
        rt_nearest_offer(&nearest, rt_str_of((*command)->name));
    }
    rt_error_set(cli->err, RT_ERROR_INPUT, "there is no command \"%s\"%s; see `ruletrace --help`",
                 name, rt_nearest_hint(&nearest, cli->arena));
    return NULL;
}

void rt_cli_note(rt_cli *cli, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    rt_words_add(cli->arena, &cli->result->notes, rt_vformat(cli->arena, format, arguments));
    va_end(arguments);
}

void rt_cli_note_unread(rt_cli *cli, const rt_yaml_files *files)
{
    for (size_t i = 0; i < files->notes.count; i++)
        rt_words_add_once(cli->arena, &cli->result->notes, rt_str_of(files->notes.at[i]));
}

void rt_cli_note_ignored_count(rt_cli *cli, const rt_corpus *corpus)
{
    int64_t ignoring = 0;
    for (size_t i = 0; i < corpus->entry_count && rt_arg_given(&cli->args, &rt_count_option); i++) {
        const rt_entry *entry = &corpus->entries[i];
        if (!entry->ignores_count || ++ignoring > NAMED_ENTRIES)
            continue;
        const char *cure =
            entry->document ? rt_format(cli->arena, "write count: %" PRId64 " there", corpus->count)
                            : "for more, write it as an entry of a corpus";
        rt_cli_note(cli,
                    "--count does not apply to %s/%s (%s:%u), which %s and still has %" PRId64
                    " scenario%s; %s",
                    entry->rule.at, entry->id.at, entry->node->file->path, entry->node->line,
                    entry->document ? "has no generator" : "is a golden case", entry->count,
                    rt_plural(entry->count), cure);
    }
    if (ignoring > NAMED_ENTRIES)
        rt_cli_note(cli, "--count does not apply to %" PRId64 " more such entries",
                    ignoring - NAMED_ENTRIES);
}

const rt_project *rt_cli_project(rt_cli *cli)
{
    return cli->project.folder || rt_project_load(&cli->in, &cli->project) ? &cli->project : NULL;
}

bool rt_cli_names_store(const rt_cli *cli)
{
    return rt_arg_given(&cli->args, &rt_db_option) || cli->project.names_db;
}

rt_store *rt_cli_store(rt_cli *cli, rt_store_mode mode)
{
    if (!cli->store && (rt_arg_given(&cli->args, &rt_db_option) || rt_cli_project(cli)))
        cli->store =
            rt_store_open(rt_arg_text(&cli->args, &rt_db_option, cli->project.db), mode, cli->err);
    return cli->store;
}

const rt_run *rt_cli_run(rt_cli *cli, const char *name, bool must_be_complete)
{
    rt_run *run = RT_NEW(cli->arena, rt_run, 1);
    bool ok = rt_cli_store(cli, RT_STORE_EXISTING) &&
              rt_store_find_run(cli->store, cli->arena, name, run, cli->err) &&
              (!must_be_complete || rt_run_require_complete(run, cli->err));
    return ok ? run : NULL;
}

bool rt_cli_check_run_name(rt_cli *cli, const char *name)
{
    rt_str rest = rt_str_of(name);
    bool fits = rest.len > 0 && rest.len <= RT_MAX_NAME_BYTES;
    for (size_t len; rest.len && (len = rt_printable_length(rest));)
        rest = (rt_str){rest.at + len, rest.len - len};
    return (fits && rest.len == 0) ||
           rt_bad_input(cli->err,
                        "a run's name is 1 to %d bytes of UTF-8, with no control characters",
                        RT_MAX_NAME_BYTES);
}

bool rt_cli_destination(rt_cli *cli, rt_destination *to)
{
    *to = (rt_destination){.name = rt_arg_text(&cli->args, &rt_name_option, NULL),
                           .replace = rt_arg_given(&cli->args, &rt_replace_option)};
    return (!to->name || rt_cli_check_run_name(cli, to->name)) &&
           (to->store = rt_cli_store(cli, RT_STORE_CREATE));
}

int64_t rt_cli_build_timeout_ms(const rt_cli *cli)
{
    return rt_arg_ms(&cli->args, &rt_build_timeout_option, BUILD_TIMEOUT_MS);
}

/* Once for a command, so that no build replaces a program that is running. */
RT_MUST_USE static bool rebuild_for(rt_cli *cli, const char *definition)
{
    if (!cli->project.rebuilds || cli->skips_rebuild || rt_revision_is_named(definition) ||
        strncmp(definition, "ref:", 4) == 0)
        return true;
    cli->skips_rebuild = true;
    return rt_revision_build_work_tree(&cli->in, &cli->project, rt_cli_build_timeout_ms(cli));
}

RT_MUST_USE static bool read_fail_on_log(rt_cli *cli, rt_engine *engine)
{
    const rt_words lists[] = {cli->project.fail_on_log,
                              rt_arg_all(&cli->args, &rt_fail_on_log_option)};
    for (size_t list = 0; list < RT_COUNT(lists); list++) {
        for (size_t i = 0; i < lists[list].count; i++) {
            rt_str text = rt_str_of(lists[list].at[i]);
            if (text.len == 0 || strpbrk(text.at, "\r\n") || rt_utf8_valid_length(text) < text.len)
                return rt_bad_input(cli->err, "--fail-on-log takes some UTF-8 text of one line");
            rt_words_add_once(cli->arena, &engine->fail_on_log, text);
        }
    }
    engine->log_matches = &cli->log_matches;
    return true;
}

bool rt_cli_engine(rt_cli *cli, const char *spelling, rt_engine *engine)
{
    const rt_project *project = rt_cli_project(cli);
    if (!project)
        return false;
    *engine = (rt_engine){
        .label = spelling,
        .command.line = spelling,
        .jobs =
            (int)rt_arg_count(&cli->args, &rt_jobs_option, RT_MIN(rt_core_count(), RT_MAX_JOBS)),
        .fits_jobs = !rt_arg_given(&cli->args, &rt_jobs_option),
        .isolates = rt_arg_given(&cli->args, &rt_isolate_option),
        .timeout_ms = rt_arg_ms(&cli->args, &rt_timeout_option, TIMEOUT_MS),
        .start_timeout_ms = rt_arg_ms(&cli->args, &rt_start_timeout_option, START_TIMEOUT_MS)};
    const char *defined = rt_project_engine(project, spelling);
    if (!read_fail_on_log(cli, engine) || (defined && !rebuild_for(cli, defined)))
        return false;
    if (defined)
        engine->command = (rt_command){.line = defined, .folder = project->folder};
    engine->definition = engine->command.line;
    const char *home =
        rt_path_real(cli->arena, engine->command.folder ? engine->command.folder : ".");
    if (home) /* as under bisect, so that one command serves both */
        rt_words_add(
            cli->arena, &engine->command.environment,
            rt_format(cli->arena, "RULETRACE_PROJECT=%s", rt_path_for_shell(cli->arena, home)));
    if (rt_revision_is_named(engine->definition) &&
        !rt_revision_build(&cli->in, project, rt_cli_build_timeout_ms(cli), engine))
        return false;
    if (strncmp(engine->command.line, "ref:", 4) == 0) {
        engine->command.line = rt_reference_command(cli->arena, engine->command.line + 4, cli->err);
        engine->control.line = NULL;
    }
    return engine->command.line != NULL;
}

rt_engine *rt_cli_engines(rt_cli *cli, size_t *count)
{
    if (!rt_cli_project(cli))
        return NULL;
    rt_words given = rt_arg_all(&cli->args, &rt_engine_option),
             spellings = given.count ? (rt_words){0} : cli->project.engine_names;
    for (size_t i = 0; i < given.count; i++)
        rt_words_add_once(cli->arena, &spellings, rt_str_of(given.at[i]));
    if (spellings.count == 0) {
        rt_error_set(cli->err, RT_ERROR_INPUT,
                     "no engine: name one with -e, or under \"engines\" in ruletrace.yaml");
        return NULL;
    }
    rt_engine *engines = RT_NEW(cli->arena, rt_engine, *count = spellings.count);
    for (size_t i = 0; i < spellings.count; i++)
        if (!rt_cli_engine(cli, spellings.at[i], &engines[i]))
            return NULL;
    return engines;
}

rt_engine *rt_cli_only_engine(rt_cli *cli)
{
    size_t count;
    rt_engine *engines = rt_cli_engines(cli, &count);
    if (!engines || count == 1)
        return engines;
    rt_words given = rt_arg_all(&cli->args, &rt_engine_option);
    rt_error_set(cli->err, RT_ERROR_INPUT, "%s takes one engine; choose with -e among: %s",
                 cli->command->name,
                 rt_words_join(cli->arena, given.count ? given : cli->project.engine_names, ", "));
    return NULL;
}

rt_pool *rt_cli_start_pool(rt_cli *cli, const rt_engine *engine)
{
    rt_pool **slot = &cli->pools[cli->pools[0] != NULL];
    assert(!*slot);
    return *slot = rt_pool_start(engine);
}

bool rt_cli_await_greeting(rt_cli *cli, rt_pool *pool)
{
    if (rt_pool_await_greeting(pool, cli->err))
        return true;
    return rt_pool_engine(pool)->control.line &&
           rt_error_prefix(cli->err, "a checkout has only what is committed and what \"build\" in "
                                     "ruletrace.yaml makes, and there ");
}

rt_pool *rt_cli_pool(rt_cli *cli, const rt_engine *engine)
{
    rt_pool *pool = rt_cli_start_pool(cli, engine);
    return rt_cli_await_greeting(cli, pool) ? pool : NULL;
}

bool rt_cli_verify_revisions(rt_cli *cli)
{
    for (size_t i = 0; i < RT_COUNT(cli->pools) && cli->pools[i]; i++)
        if (!rt_revision_verify(cli->pools[i], &cli->source, cli->err))
            return false;
    return true;
}

rt_words rt_cli_references(rt_cli *cli, rt_words engines)
{
    rt_words references = {0};
    for (size_t i = 0; i < engines.count; i++)
        if (strncmp(engines.at[i], "ref:", 4) == 0)
            rt_words_add(cli->arena, &references, engines.at[i]);
    return references;
}

bool rt_cli_is_corpus_path(const rt_cli *cli, const char *operand)
{
    bool is_file =
        rt_path_exists(operand) && (rt_glob_match(RT_STR("*.yaml"), rt_str_of(operand)) ||
                                    rt_glob_match(RT_STR("*.yml"), rt_str_of(operand)) ||
                                    rt_glob_match(RT_STR("*.json"), rt_str_of(operand)));
    return !rt_project_engine(&cli->project, operand) && (is_file || rt_path_is_folder(operand));
}

bool rt_cli_paths(rt_cli *cli, rt_words given, rt_file_kind kind, rt_words engines, rt_words *paths)
{
    bool is_golden = kind == RT_GOLDEN_FILES;
    if (!rt_cli_project(cli))
        return false;
    *paths = given;
    if (paths->count == 0)
        *paths = is_golden ? cli->project.golden : cli->project.corpus;
    if (paths->count == 0)
        *paths = rt_cli_references(cli, engines);
    return paths->count ||
           rt_bad_input(cli->err, "no %s: give a PATH, or list one under \"%s\" in ruletrace.yaml",
                        is_golden ? "golden cases" : "corpus", is_golden ? "golden" : "corpus");
}

RT_MUST_USE static bool keep_announced_rules(rt_cli *cli, rt_corpus *corpus)
{
    rt_words all = rt_corpus_rules(cli->arena, corpus), kept = {0}, dropped = {0};
    for (size_t i = 0; i < all.count; i++) {
        bool announced = false;
        for (size_t k = 0; k < RT_COUNT(cli->pools) && cli->pools[k]; k++)
            announced |=
                rt_greeting_has_rule(rt_pool_greeting(cli->pools[k]), rt_str_of(all.at[i]));
        rt_words_add(cli->arena, announced ? &kept : &dropped, all.at[i]);
    }
    if (kept.count == 0)
        return rt_pool_can_run(cli->pools[0], &(rt_scenario){.rule = rt_str_of(all.at[0])},
                               cli->err);
    rt_corpus_keep_rules(cli->arena, corpus, kept);
    if (dropped.count)
        rt_cli_note(cli, "left out, as no engine here announces them: %s",
                    rt_words_join(cli->arena, dropped, ", "));
    return true;
}

bool rt_cli_corpus(rt_cli *cli, rt_words given, const rt_corpus_description *like)
{
    rt_words engines = {0}, paths;
    for (size_t i = 0; i < RT_COUNT(cli->pools) && cli->pools[i]; i++)
        rt_words_add(cli->arena, &engines, rt_pool_engine(cli->pools[i])->label);
    rt_corpus *corpus = RT_NEW(cli->arena, rt_corpus, 1);
    corpus->seed = rt_arg_seed(&cli->args, &rt_seed_option, like ? like->seed : 0);
    corpus->count = rt_arg_count(&cli->args, &rt_count_option, like ? like->count : 0);
    if (!rt_cli_paths(cli, given, RT_CORPUS_FILES, engines, &paths) ||
        !rt_corpus_load(&cli->in, paths, corpus) ||
        (!given.count && engines.count && !keep_announced_rules(cli, corpus)))
        return false;
    rt_cli_note_unread(cli, &corpus->files);
    rt_cli_note_ignored_count(cli, corpus);
    cli->source = rt_source_of_corpus(corpus);
    return true;
}

/* The options that leave out some of what a FIELD may be meant for. */
static bool plays_a_part(const rt_args *args)
{
    static const char *const names[] = {"shard", "number", "only", "basis", "example"};
    RT_FOR_EACH (rt_given_option, given, args->options)
        for (size_t i = 0; i < RT_COUNT(names); i++)
            if (strcmp(given->option->name, names[i]) == 0)
                return true;
    return false;
}

bool rt_cli_read_tolerances(rt_cli *cli)
{
    const rt_words given = rt_arg_all(&cli->args, &rt_tolerance_option);
    if (!given.count && !rt_cli_project(cli))
        return false;
    cli->tolerances = given.count ? (rt_tolerances){0} : cli->project.tolerances;
    for (size_t i = 0; i < given.count; i++) {
        if (!rt_tolerances_add(cli->arena, &cli->tolerances, given.at[i]))
            return rt_bad_input(cli->err, "--tolerance takes %s, not \"%s\"", RT_TOLERANCE_FORMS,
                                given.at[i]);
        cli->tolerances.at[i].is_required = !plays_a_part(&cli->args);
    }
    return true;
}

void rt_cli_note_unused_tolerances(rt_cli *cli)
{
    RT_FOR_EACH (rt_tolerance, it, cli->tolerances)
        if (it->use == RT_COVERS_NO_NUMBER || (it->is_required && it->use == RT_NO_OUTCOME_SEEN))
            rt_cli_note(cli, "the tolerance %s matches no number that was compared", it->text);
}

rt_compare_options rt_cli_compare_options(rt_cli *cli)
{
    rt_compare_options compare_options = {.fields = {rt_arg_all(&cli->args, &rt_field_option),
                                                     rt_arg_all(&cli->args, &rt_ignore_option)},
                                          .ignored_draws =
                                              rt_arg_all(&cli->args, &rt_ignore_draws_option),
                                          .tolerances = cli->tolerances};
    if (compare_options.fields.only.count)
        compare_options.ignored_draws = rt_words_split(cli->arena, RT_STR("*"), ',');
    return compare_options;
}

double rt_cli_effort(const rt_cli *cli)
{
    return rt_arg_real(&cli->args, &rt_effort_option, 1);
}

rt_enumeration_limits rt_cli_enumeration_limits(rt_cli *cli)
{
    /* A lower budget would sample a case that fails on a rare roll, and pass it. */
    double effort = RT_MAX(rt_cli_effort(cli), 1);
    int64_t budget =
        rt_arg_count(&cli->args, &rt_budget_option, rt_with_effort(RT_DEFAULT_BUDGET, effort));
    int64_t rechecks = rt_arg_count(&cli->args, &rt_recheck_option, 0);
    if (rechecks > RT_MAX_RECHECKS)
        rt_cli_note(cli, "--recheck is held to the limit of %d runs for each case",
                    RT_MAX_RECHECKS);
    return (rt_enumeration_limits){
        .budget = budget,
        .samples = rt_arg_count(&cli->args, &rt_samples_option, RT_DEFAULT_SAMPLES),
        .is_budget_chosen = rt_arg_given(&cli->args, &rt_budget_option),
        .are_samples_chosen = rt_arg_given(&cli->args, &rt_samples_option),
        .rechecks = RT_MIN(rechecks, RT_MAX_RECHECKS)};
}

rt_shard rt_cli_shard(const rt_cli *cli)
{
    return rt_arg_shard(&cli->args, &rt_shard_option, (rt_shard){1, 1});
}

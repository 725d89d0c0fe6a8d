/* The test of which lines an engine says have run. It watches whole files first, to learn of some
 * functions, and then a few of those, in two fresh processes. A game's cache may spare it some
 * lines, so games are only compared with others that came in the same place of the same order. */
#include "jobs/doctor/run.h"

#include "os/files.h"

#include <inttypes.h>
#include <stdlib.h>

enum {
    MOST_FUNCTIONS = 8,         /* as many as a typical change has */
    MOST_SOURCE_BYTES = 1 << 28 /* more than a compiler would take */
};

typedef struct {
    rt_watch watch;
    bool tells_lines;
    rt_line_hits *hits; /* of each scenario, in order */
} watched_run;

static bool has_failed(const rt_doctor_run *run)
{
    return rt_doctor_has_failed(run, RT_TELLS_LINES);
}

static int compare_hits(const void *left, const void *right)
{
    const rt_line_hit *a = left, *b = right;
    return a->step != b->step   ? (a->step > b->step) - (a->step < b->step)
           : a->file != b->file ? (a->file > b->file) - (a->file < b->file)
                                : (a->line > b->line) - (a->line < b->line);
}

RT_MUST_USE static bool play_watched(rt_doctor_run *run, const rt_trace *traces, watched_run *self)
{
    rt_engine engine = run->engine;
    engine.watch = &self->watch;
    rt_error problem;
    rt_pool *pool = rt_pool_open(&engine, &problem);
    if (!pool) {
        rt_doctor_note(run, RT_TELLS_LINES, RT_CHECK_FAILED, "when watched, %s", problem.text);
        return true;
    }
    self->tells_lines = rt_pool_greeting(pool)->tells_lines;
    self->hits = RT_NEW(run->arena, rt_line_hits, run->count);
    bool ok = true;
    for (size_t i = 0; self->tells_lines && i < run->count && !has_failed(run); i++) {
        rt_arena_reset(&run->scratch);
        const rt_trace *trace = rt_doctor_play_one(run, pool, &traces[i].scenario);
        if (!(ok = trace != NULL))
            break;
        const char *mismatch = rt_doctor_mismatch(run, &traces[i], trace);
        if (mismatch)
            rt_doctor_fail(run, RT_TELLS_LINES, trace, "watching changes the game: %s", mismatch);
        const rt_line_hits hits = self->hits[i] = rt_trace_copy(run->arena, trace).lines;
        if (hits.count)
            qsort(hits.at, hits.count, sizeof *hits.at, compare_hits);
        if (hits.count && hits.at[hits.count - 1].step >= trace->scenario.step_count)
            rt_doctor_fail(run, RT_TELLS_LINES, trace, "it tells lines of a step after the last");
    }
    rt_pool_free(pool);
    return ok;
}

static bool is_blank(rt_str line)
{
    for (size_t i = 0; i < line.len; i++)
        if (!strchr(" \t\r", line.at[i]))
            return false;
    return true;
}

/* What is wrong with the engine's account of a file that it has loaded, or NULL. */
static const char *fault_in_file(rt_arena *arena, const rt_watched_file *file)
{
    if (file->is_ambiguous || !rt_path_is_same_file(file->path, file->name))
        return rt_format(arena, "it reports another file for %s", file->name);
    rt_buf text = {0};
    rt_error unreadable;
    const char *fault = NULL;
    if (file->marks.count && !rt_file_read(file->path, MOST_SOURCE_BYTES, &text, &unreadable))
        fault = rt_format(arena, "%s", unreadable.text);
    rt_str rest = rt_buf_str(&text);
    for (uint32_t line = 1; !fault && line < file->marks.count; line++) {
        bool has_no_code = is_blank(rt_str_take_line(&rest));
        if (rt_line_is(file, line, RT_LINE_HAS_CODE) &&
            (has_no_code || !rt_function_at(file, line)))
            fault = rt_format(arena, "it tells of %s:%" PRIu32 ", which %s", file->path, line,
                              has_no_code ? "has no code" : "is in none of its functions");
    }
    rt_buf_free(&text);
    return fault;
}

/* Gives `few` the same files, and one line that ran of each of a few functions. Returns how many.
 */
static size_t choose_functions(const rt_watch *whole, rt_watch *few)
{
    size_t count = 0;
    RT_FOR_EACH (rt_watched_file, file, whole->files) {
        rt_watched_file *chosen = rt_watch_add(few, file->name);
        const rt_function *last = NULL;
        for (uint32_t line = 1; line < file->marks.count && count < MOST_FUNCTIONS; line++) {
            if (!rt_line_is(file, line, RT_LINE_RAN) || rt_function_at(file, line) == last)
                continue;
            last = rt_function_at(file, line);
            *RT_PUSH(few->arena, chosen->ranges.at, chosen->ranges.count) =
                (rt_line_range){line, 1};
            count++;
        }
    }
    return count;
}

/* The first hit that only one of the sorted lists has, or NULL. */
static const rt_line_hit *first_difference(rt_line_hits a, rt_line_hits b)
{
    size_t i = 0;
    while (i < a.count && i < b.count && compare_hits(&a.at[i], &b.at[i]) == 0)
        i++;
    if (i < a.count && (i == b.count || compare_hits(&a.at[i], &b.at[i]) < 0))
        return &a.at[i];
    return i < b.count ? &b.at[i] : NULL;
}

static void compare_runs(rt_doctor_run *run, const rt_trace *traces, const watched_run few[2])
{
    for (size_t i = 0; i < run->count; i++) {
        const rt_line_hit *hit = first_difference(few[0].hits[i], few[1].hits[i]);
        if (hit)
            rt_doctor_fail(run, RT_TELLS_LINES, &traces[i],
                           "%s:%" PRIu32 " ran in step %" PRIu32 " in only one of two processes",
                           few[0].watch.files.at[hit->file].name, hit->line, hit->step);
    }
    RT_FOR_EACH (rt_watched_file, file, few[0].watch.files)
        RT_FOR_EACH (rt_line_range, range, file->ranges)
            if (!has_failed(run) && !rt_line_is(file, range->first, RT_LINE_RAN))
                rt_doctor_note(run, RT_TELLS_LINES, RT_CHECK_FAILED,
                               "%s:%" PRIu32 " ran when its whole file was watched, but not when "
                               "its function was",
                               file->name, range->first);
}

RT_MUST_USE static bool test_functions(rt_doctor_run *run, const rt_trace *traces,
                                       const rt_watch *whole)
{
    watched_run few[2] = {{.watch.arena = run->arena}, {.watch.arena = run->arena}};
    for (size_t i = 0; i < RT_COUNT(few) && !has_failed(run); i++) {
        if (choose_functions(whole, &few[i].watch) == 0) {
            rt_doctor_note(run, RT_TELLS_LINES, RT_CHECK_UNTESTED,
                           "it told of no line that ran; name the game's files under \"sources\"");
            return true;
        }
        if (!play_watched(run, traces, &few[i]))
            return false;
    }
    if (!has_failed(run))
        compare_runs(run, traces, few);
    if (!has_failed(run))
        rt_doctor_note(run, RT_TELLS_LINES, RT_CHECK_PASSED,
                       "the same in a fresh process, and watching changes no game");
    return true;
}

/* The project's files of rules, and any file that the engine's command names. */
static void add_files(const rt_doctor_run *run, rt_watch *watch)
{
    rt_arena *arena = run->arena;
    const rt_command *command = &run->engine.command;
    const rt_words words = rt_words_split(arena, rt_str_of(run->engine.definition), ' ');
    rt_words paths = {0};
    for (size_t i = 0; i < run->rule_files.count; i++)
        rt_words_add(arena, &paths, run->rule_files.at[i]);
    for (size_t i = 0; i < words.count; i++) {
        const char *path = rt_path_real(
            arena, rt_path_join(arena, command->folder ? command->folder : ".", words.at[i]));
        if (path && !rt_path_is_folder(path))
            rt_words_add_once(arena, &paths, rt_str_of(path));
    }
    for (size_t i = 0; i < paths.count; i++)
        rt_watch_add(watch, paths.at[i])->is_whole = true;
}

bool rt_doctor_lines(rt_doctor_run *run, const rt_trace *traces)
{
    watched_run whole = {.watch.arena = run->arena};
    add_files(run, &whole.watch);
    if (!play_watched(run, traces, &whole))
        return false;
    RT_FOR_EACH (rt_watched_file, file, whole.watch.files) {
        const char *fault = file->path && !has_failed(run) ? fault_in_file(run->arena, file) : NULL;
        if (fault)
            rt_doctor_note(run, RT_TELLS_LINES, RT_CHECK_FAILED, "%s", fault);
    }
    if (has_failed(run))
        return true;
    if (whole.tells_lines)
        return test_functions(run, traces, &whole.watch);
    rt_doctor_note(run, RT_TELLS_LINES, RT_CHECK_UNTESTED,
                   "it tells none, so diff cannot say whether a change ran");
    return true;
}

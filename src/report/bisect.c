/* `bisect` on the terminal: each change under its commit, as `diff` would show it. */
#include "report/report.h"

#include "core/words.h"

#include <inttypes.h>
#include <unistd.h>

enum { SHORT_ID = 12, SHOWN_LINES = 12, DAY_BYTES = 10 };

rt_str rt_revision_name(const rt_value *commit)
{
    rt_str id = rt_get_str(commit, "revision");
    return (rt_str){id.at, rt_get(commit, "subject") ? RT_MIN(id.len, SHORT_ID) : id.len};
}

/* A version has no subject, so it is shown with the one that it is compared with, if any. */
static void report_commit(rt_text *text, const char *margin, const rt_value *commit, rt_str before)
{
    rt_str date = rt_get_str(commit, "date");
    rt_text_put(text, RT_WARN, "%s%.*s", margin, RT_FMT(rt_revision_name(commit)));
    if (date.len) {
        rt_text_put(text, RT_BOLD, " %.*s", RT_FMT(rt_get_str(commit, "subject")));
        rt_text_put(text, RT_FAINT, "  (%.*s, %.*s)", RT_FMT(rt_get_str(commit, "author")),
                    (int)RT_MIN(date.len, DAY_BYTES), date.at);
    } else if (before.len) {
        rt_text_put(text, RT_FAINT, "  (compared with %.*s)", RT_FMT(before));
    }
    rt_text_end(text);
}

/* Whether to show the item at `at`. In place of the first that is not shown, says how many are
 * left. */
static bool is_shown(rt_text *text, size_t at, size_t count, bool all)
{
    if (!all && at == SHOWN_LINES)
        rt_text_line(text, RT_FAINT, "  and %zu more; --verbose shows all", count - at);
    return all || at < SHOWN_LINES;
}

const char *rt_case_change_word(const rt_value *entry)
{
    bool passed = rt_str_is(rt_get_str(entry, "old"), "passed"),
         passes = rt_str_is(rt_get_str(entry, "new"), "passed");
    if (rt_str_is(rt_get_str(entry, "new"), "skipped"))
        return "no longer applies";
    if (rt_str_is(rt_get_str(entry, "old"), "skipped"))
        return passes ? "now applies, and passes" : "now applies, and fails";
    return passed ? "broke" : "fixed";
}

static void report_change(rt_text *text, const rt_value *change, bool all)
{
    const rt_value *commits = rt_get(change, "commits"), *cases = rt_get(change, "cases");
    if (rt_length(commits) > 1)
        rt_text_line(text, RT_BAD,
                     "one of these %zu, which cannot be told apart since some do not build or run:",
                     rt_length(commits));
    RT_EACH (commit, commits)
        if (is_shown(text, commit_at, rt_length(commits), all))
            report_commit(text, rt_length(commits) > 1 ? "  " : "", commit,
                          commit_at + 1 == rt_length(commits) ? rt_get_str(change, "before")
                                                              : RT_STR(""));
    RT_EACH (entry, cases) {
        if (!is_shown(text, entry_at, rt_length(cases), all))
            continue;
        rt_text_put(text, rt_str_is(rt_get_str(entry, "new"), "passed") ? RT_GOOD : RT_BAD, "  %s",
                    rt_case_change_word(entry));
        rt_text_put(text, RT_PLAIN, " %.*s", RT_FMT(rt_get_str(entry, "case")));
        rt_text_line(text, RT_FAINT, "  %.*s", RT_FMT(rt_get_str(entry, "message")));
    }
    rt_text_block(text, RT_PLAIN, "  ", rt_get_str(change, "note"));
    if (rt_get_int(change, "only_old") || rt_get_int(change, "only_new"))
        rt_text_line(text, RT_PLAIN, "  it changes which rules the engine announces");
    rt_report_groups(text, "  ", rt_get(change, "groups"), 1, all);
    if (rt_length(rt_get(change, "groups")) == 0)
        rt_text_end(text);
}

const char *rt_bisect_summary(rt_arena *arena, const rt_value *result)
{
    rt_str verdict = rt_get_str(result, "verdict");
    int64_t changes = (int64_t)rt_length(rt_get(result, "changes")),
            builds = rt_get_int(result, "builds");
    int64_t revisions = rt_get_int(result, "revisions");
    if (rt_str_is(verdict, "inconclusive"))
        return rt_format(arena, "%.*s; no commit is blamed", RT_FMT(rt_get_str(result, "message")));
    if (rt_str_is(verdict, "ends-agree"))
        return "the two ends agree on this evidence, so there is nothing to find";
    return rt_format(
        arena, "%" PRId64 " change%s in %" PRId64 " revision%s, found with %" PRId64 " build%s%s",
        changes, rt_plural(changes), revisions, rt_plural(revisions), builds, rt_plural(builds),
        rt_str_is(verdict, "hidden") ? ", but not all could be pinned to one" : "");
}

void rt_report_bisect(rt_text *text, const rt_value *result)
{
    bool ok = rt_get_bool(result, "ok"), all = rt_get_bool(result, "verbose");
    RT_EACH (change, rt_get(result, "changes"))
        report_change(text, change, all);
    RT_EACH (revision, rt_get(result, "skipped")) {
        rt_str reason = rt_get_str(revision, "reason");
        reason = rt_str_take_line(&reason);
        if (is_shown(text, revision_at, rt_length(rt_get(result, "skipped")), all))
            rt_text_line(text, RT_FAINT, "skipped %.*s: %.*s; log: %.*s",
                         RT_FMT(rt_revision_name(revision)), RT_FMT(reason),
                         RT_FMT(rt_get_str(revision, "log_file")));
    }
    RT_EACH (note, rt_get(result, "notes"))
        rt_text_block(text, RT_PLAIN, "", rt_value_str(note));
    rt_text_put(text, ok ? RT_GOOD : RT_BAD, "%s",
                ok                                                       ? "ok"
                : rt_str_is(rt_get_str(result, "verdict"), "ends-agree") ? "no change"
                                                                         : "inconclusive");
    rt_text_line(text, RT_PLAIN, ": %s", rt_bisect_summary(text->arena, result));
}

void rt_bisect_announce(const char *doing, const char *revision, int64_t left, double seconds)
{
    rt_arena arena = {0};
    rt_text text = rt_text_for(STDERR_FILENO, &arena);
    rt_progress_clear();
    rt_text_line(&text, RT_FAINT, "%s %s; %s left to search, %s so far", doing, revision,
                 rt_thousands(&arena, left), rt_duration(&arena, seconds));
    rt_text_flush(&text, STDERR_FILENO);
    rt_arena_free(&arena);
}

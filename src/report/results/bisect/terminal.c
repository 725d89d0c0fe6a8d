/* `bisect` on the terminal: each change under its commit, as `diff` would show it. */
#include "report/results/bisect/report.h"

#include "report/results/diff/measure_report.h"
#include "report/results/diff/report.h"
#include "report/terminal/parts.h"
#include "report/terminal/progress.h"

enum { SHOWN_LINES = 12, DAY_BYTES = 10 };

static size_t shown_of(const rt_text *text, size_t count)
{
    return text->verbose ? count : RT_MIN(count, SHOWN_LINES);
}

static void put_how_many_more(rt_text *text, size_t count)
{
    if (shown_of(text, count) < count)
        rt_text_line(text, RT_FAINT, "  and %zu more; --verbose shows all", count - SHOWN_LINES);
}

/* A version has no subject, so it is shown with `before`, unless that is NULL. */
static void put_commit(rt_text *text, const char *margin, const rt_bisect_commit *commit,
                       const char *before)
{
    rt_text_put(text, RT_WARN, "%s%.*s", margin, RT_FMT(rt_bisect_short_name(commit)));
    if (commit->date) {
        rt_text_put(text, RT_BOLD, " %s", commit->subject);
        rt_text_put(text, RT_FAINT, "  (%s, %.*s)", commit->author, DAY_BYTES, commit->date);
    } else if (before) {
        rt_text_put(text, RT_FAINT, "  (compared with %s)", before);
    }
    rt_text_end(text);
}

static void put_candidates(rt_text *text, const rt_bisect_change *change)
{
    size_t count = change->commits.count;
    if (count > 1)
        rt_text_line(text, RT_BAD, "one %sof these %zu, which cannot be told apart:",
                     change->effect.measures.count ? "or more " : "", count);
    for (size_t i = 0; i < shown_of(text, count); i++)
        put_commit(text, count > 1 ? "  " : "", &change->commits.at[i],
                   i + 1 == count ? change->ids[RT_BEFORE] : NULL);
    put_how_many_more(text, count);
}

static void put_effect(rt_text *text, const rt_bisect_effect *effect)
{
    for (size_t i = 0; i < shown_of(text, effect->cases.count); i++) {
        const rt_bisect_case *entry = &effect->cases.at[i];
        rt_text_put(text, entry->statuses[RT_AFTER] == RT_PASSED ? RT_GOOD : RT_BAD, "  %s",
                    rt_bisect_case_word(entry));
        rt_text_put(text, RT_PLAIN, " %.*s", RT_FMT(entry->name));
        rt_str rest = rt_str_of(entry->message), first_line = rt_str_take_line(&rest);
        rt_text_line(text, RT_FAINT, "  %.*s", RT_FMT(first_line));
        rt_text_block(text, RT_FAINT, "    ", rest);
    }
    put_how_many_more(text, effect->cases.count);
    rt_text_block(text, RT_PLAIN, "  ", rt_str_of(effect->note));
    if (effect->counts && (effect->counts->only[RT_BEFORE] || effect->counts->only[RT_AFTER]))
        rt_text_line(text, RT_PLAIN, "  it changes which rules the engine announces");
    rt_measures_put(text, "  ", effect->measures);
    rt_diff_put_groups(text, "  ", effect->groups, 1);
    if (effect->groups.count == 0 && effect->measures.count == 0)
        rt_text_end(text);
}

static void put_skip(rt_text *text, const rt_bisect_skip *skip)
{
    rt_str lines = rt_str_of(skip->reason), reason = rt_str_take_line(&lines);
    rt_text_line(text, RT_FAINT, "skipped %.*s: %.*s; log: %.*s",
                 RT_FMT(rt_bisect_short_name(&skip->commit)), RT_FMT(reason),
                 RT_FMT(rt_str_of(skip->log_file)));
}

void rt_bisect_terminal(rt_text *text, const void *result)
{
    const rt_bisect_result *bisect = result;
    if (bisect->measures.count)
        rt_text_line(text, RT_BOLD, "from %s to %s", bisect->labels[RT_BEFORE],
                     bisect->labels[RT_AFTER]);
    rt_measures_put(text, "  ", bisect->measures);
    RT_FOR_EACH (rt_bisect_change, change, bisect->changes) {
        put_candidates(text, change);
        put_effect(text, &change->effect);
    }
    RT_FOR_EACH (rt_bisect_range, range, bisect->unsettled) {
        rt_text_line(text, RT_WARN, "not settled: from %.*s to %.*s",
                     RT_FMT(rt_bisect_short_name(&range->ends[RT_BEFORE])),
                     RT_FMT(rt_bisect_short_name(&range->ends[RT_AFTER])));
        rt_measures_put(text, "  ", range->measures);
        RT_FOR_EACH (rt_bisect_case, entry, range->cases)
            rt_text_line(text, RT_PLAIN, "  %s", rt_bisect_doubt(text->arena, entry));
    }
    for (size_t i = 0; i < shown_of(text, bisect->skipped.count); i++)
        put_skip(text, &bisect->skipped.at[i]);
    put_how_many_more(text, bisect->skipped.count);
    rt_text_notes(text, RT_PLAIN, &bisect->head);
    rt_text_verdict(text, &bisect->head, rt_bisect_failure_word(bisect), "%s",
                    rt_bisect_summary(text->arena, bisect));
}

void rt_bisect_announce(const char *doing, const char *revision, int64_t left, double seconds)
{
    rt_arena arena = {0};
    rt_text text = rt_text_for_errors(&arena);
    rt_progress_clear();
    rt_text_line(&text, RT_FAINT, "%s %s; %s left to search, %s so far", doing, revision,
                 rt_thousands(&arena, left), rt_duration(&arena, seconds));
    rt_text_print_to_errors(&text);
    rt_arena_free(&arena);
}

/* `bisect` as HTML: a strip of commits, and below it each change as `diff` would show it. */
#include "report/results/bisect/report.h"

#include "report/results/diff/measure_report.h"
#include "report/results/diff/report.h"

enum { BEHAVIOUR_COLOURS = 6, MAX_CASES = 200 };

static bool is_candidate(const rt_bisect_result *bisect, const rt_bisect_commit *commit)
{
    RT_FOR_EACH (rt_bisect_change, change, bisect->changes)
        if (rt_words_have(change->candidates, rt_str_of(commit->id)))
            return true;
    return false;
}

/* An untried revision is drawn faint, in the colour of the last tried one before it. */
static void write_strip(rt_page *page, const rt_bisect_result *bisect)
{
    int64_t behaviour = 0;
    rt_page_put(page, "<ol class=strip>");
    RT_FOR_EACH (rt_bisect_mark, mark, bisect->strip) {
        const char *state = rt_bisect_state_names[mark->state];
        bool moved = mark->has_behaviour && mark->behaviour != behaviour;
        bool is_culprit = is_candidate(bisect, &mark->commit) ||
                          (moved && bisect->changes.count && !bisect->measures.count);
        behaviour = moved ? mark->behaviour : behaviour;
        rt_page_put(page, "<li class='%s b%d%s' title=\"%S %s (%s)\">", state,
                    behaviour % BEHAVIOUR_COLOURS, is_culprit ? " culprit" : "",
                    rt_bisect_short_name(&mark->commit), mark->commit.subject, state);
    }
    rt_page_put(page,
                "</ol><small>Oldest first. Each colour is one behaviour; solid revisions were "
                "tried, hatched ones did not build, and tall ones %s.</small>\n",
                bisect->measures.count ? "may have moved a measure" : "changed it");
}

static void write_effect(rt_page *page, const rt_bisect_effect *effect)
{
    for (size_t i = 0; i < RT_MIN(effect->cases.count, MAX_CASES); i++) {
        const rt_bisect_case *entry = &effect->cases.at[i];
        rt_page_put(page,
                    "<p class='item bad'><span class='badge %s'>%s</span> <code>%S</code> "
                    "<code class=faint>%s</code></p>",
                    rt_case_status_names[entry->statuses[RT_AFTER]], rt_bisect_case_word(entry),
                    entry->name, entry->message);
    }
    if (effect->cases.count > MAX_CASES)
        rt_page_put(page, "<p>And %d more cases.</p>", (int64_t)(effect->cases.count - MAX_CASES));
    if (effect->note)
        rt_page_put(page, "<p>%s</p>", effect->note);
    rt_measures_write(page, effect->measures);
    rt_diff_write_groups(page, effect->groups);
}

static void write_change(rt_page *page, const rt_bisect_change *change)
{
    rt_page_put(page, "<div class=change>");
    if (change->commits.count > 1)
        rt_page_put(page, "One %sof these, which cannot be told apart:",
                    change->effect.measures.count ? "or more " : "");
    RT_FOR_EACH (rt_bisect_commit, commit, change->commits)
        rt_page_put(page, "<h3><code>%S</code> %s <span class=faint>%s %s</span></h3>",
                    rt_bisect_short_name(commit), commit->subject, commit->author, commit->date);
    write_effect(page, &change->effect);
    rt_page_put(page, "</div>\n");
}

static void write_unsettled(rt_page *page, const rt_bisect_range *range)
{
    rt_page_put(page,
                "<div class=change><h3>Not settled: from <code>%S</code> to <code>%S</code></h3>",
                rt_bisect_short_name(&range->ends[RT_BEFORE]),
                rt_bisect_short_name(&range->ends[RT_AFTER]));
    rt_measures_write(page, range->measures);
    RT_FOR_EACH (rt_bisect_case, entry, range->cases)
        rt_page_put(page, "<p>%s</p>", rt_bisect_doubt(page->arena, entry));
    rt_page_put(page, "</div>\n");
}

void rt_bisect_html(rt_page *page, const void *results, size_t count)
{
    while (count--) {
        const rt_bisect_result *bisect = (const rt_bisect_result *)results + count;
        rt_diff_write_heading(page, "Bisect", bisect->labels, &bisect->head,
                              rt_bisect_failure_word(bisect),
                              rt_bisect_summary(page->arena, bisect));
        rt_measures_write(page, bisect->measures);
        write_strip(page, bisect);
        RT_FOR_EACH (rt_bisect_change, change, bisect->changes)
            write_change(page, change);
        RT_FOR_EACH (rt_bisect_range, range, bisect->unsettled)
            write_unsettled(page, range);
        for (size_t i = 0; i < bisect->head.notes.count; i++)
            rt_page_put(page, "<p class=faint>%s</p>", bisect->head.notes.at[i]);
        rt_page_put(page, "</section>\n");
    }
}

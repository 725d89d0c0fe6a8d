/* The document of `bisect`: each change under its commit, as `diff` would show it. */
#include "report/results/parts.h"

#include "jobs/bisect/result.h"

enum { SHOWN_LINES = 12, LINES_ON_PAGE = 200, DAY_BYTES = 10 };

static size_t shown_of(const rt_doc *doc, size_t count)
{
    return rt_doc_fit(doc, count, SHOWN_LINES, LINES_ON_PAGE);
}

static bool is_candidate(const rt_bisect_result *bisect, const rt_bisect_commit *commit)
{
    RT_FOR_EACH (rt_bisect_change, change, bisect->changes)
        if (rt_words_have(change->candidates, rt_str_of(commit->id)))
            return true;
    return false;
}

/* An untried revision has the colour of the last tried one before it. */
static void add_strip(rt_doc *doc, const rt_bisect_result *bisect)
{
    rt_strip *strip = RT_NEW(doc->arena, rt_strip, 1);
    int64_t behaviour = 0;
    RT_FOR_EACH (rt_bisect_mark, mark, bisect->strip) {
        const char *state = rt_bisect_state_names[mark->state];
        bool moved = mark->has_behaviour && mark->behaviour != behaviour;
        behaviour = moved ? mark->behaviour : behaviour;
        *RT_PUSH(doc->arena, strip->marks.at, strip->marks.count) =
            (rt_strip_mark){.tip = rt_format(doc->arena, "%.*s %.*s (%s)",
                                             RT_FMT(rt_bisect_short_name(&mark->commit)),
                                             RT_FMT(rt_str_of(mark->commit.subject)), state),
                            .state = state,
                            .colour = behaviour,
                            .is_tall = is_candidate(bisect, &mark->commit) ||
                                       (moved && bisect->changes.count && !bisect->measures.count)};
    }
    strip->caption = rt_format(doc->arena,
                               "Oldest first. Each colour is one behaviour; solid revisions were "
                               "tried, hatched ones did not build, and tall ones %s.",
                               bisect->measures.count ? "may have moved a measure" : "changed it");
    rt_doc_add(doc->body, RT_STRIP, 0)->strip = strip;
}

/* A version has no subject, so it is shown with `before`, unless that is NULL. */
static rt_block *add_commit(rt_block *parent, const rt_bisect_commit *commit, const char *before)
{
    rt_block *line = rt_doc_line(parent, RT_WARN, "%.*s", RT_FMT(rt_bisect_short_name(commit)));
    if (commit->date) {
        rt_doc_put(line, RT_BOLD, " %s", commit->subject);
        rt_doc_put(line, RT_FAINT, "  (%s, %.*s)", commit->author, DAY_BYTES, commit->date);
    } else if (before) {
        rt_doc_put(line, RT_FAINT, "  (compared with %s)", before);
    }
    return line;
}

/* Returns the section that they head. */
static rt_block *add_candidates(rt_doc *doc, const rt_bisect_change *change)
{
    size_t count = change->commits.count, shown = shown_of(doc, count);
    if (count == 1)
        return add_commit(doc->body, change->commits.at, change->ids[RT_BEFORE]);
    rt_block *section =
        rt_doc_line(doc->body, RT_BAD, "one %sof these %zu, which cannot be told apart:",
                    change->effect.measures.count ? "or more " : "", count);
    for (size_t i = 0; i < shown; i++)
        add_commit(section, &change->commits.at[i], i + 1 == count ? change->ids[RT_BEFORE] : NULL);
    rt_doc_more(section, count - shown);
    return section;
}

static void add_effect(rt_block *section, const rt_bisect_effect *effect)
{
    size_t shown = shown_of(section->doc, effect->cases.count);
    for (size_t i = 0; i < shown; i++) {
        const rt_bisect_case *entry = &effect->cases.at[i];
        rt_block *line =
            rt_doc_line(section, entry->statuses[RT_AFTER] == RT_PASSED ? RT_GOOD : RT_BAD, "%s",
                        rt_bisect_case_word(entry));
        rt_doc_put(line, RT_PLAIN, " %.*s  ", RT_FMT(entry->name));
        rt_doc_explain(line, RT_FAINT_CODE, rt_str_of(entry->message), RT_STR(""));
        rt_doc_finding(line, (rt_finding){.kind = RT_FINDING_FAILED, .name = entry->name});
    }
    rt_doc_more(section, effect->cases.count - shown);
    rt_doc_lines(section, RT_PLAIN, rt_str_of(effect->note));
    if (effect->counts && (effect->counts->only[RT_BEFORE] || effect->counts->only[RT_AFTER]))
        rt_doc_line(section, RT_PLAIN, "it changes which rules the engine announces");
    RT_FOR_EACH (rt_diff_cut, cut, effect->cut_short)
        rt_doc_line(section, RT_WARN, "cut short: %s, by %s", cut->phase, cut->cause);
    rt_doc_measures(section, effect->measures);
    rt_doc_groups(section, effect->groups, 1);
    if (effect->groups.count == 0 && effect->measures.count == 0)
        rt_doc_gap(section);
}

static void add_unsettled(rt_doc *doc, const rt_bisect_range *range)
{
    rt_block *section = rt_doc_line(doc->body, RT_WARN, "not settled: from %.*s to %.*s",
                                    RT_FMT(rt_bisect_short_name(&range->ends[RT_BEFORE])),
                                    RT_FMT(rt_bisect_short_name(&range->ends[RT_AFTER])));
    rt_doc_measures(section, range->measures);
    RT_FOR_EACH (rt_bisect_case, entry, range->cases)
        rt_doc_line(section, RT_PLAIN, "%s", rt_bisect_doubt(doc->arena, entry));
}

static void add_skipped(rt_doc *doc, const rt_bisect_result *bisect)
{
    size_t shown = shown_of(doc, bisect->skipped.count);
    for (size_t i = 0; i < shown; i++) {
        const rt_bisect_skip *skip = &bisect->skipped.at[i];
        rt_str lines = rt_str_of(skip->reason), reason = rt_str_take_line(&lines);
        rt_doc_line(doc->remarks, RT_FAINT, "skipped %.*s: %.*s; log: %.*s",
                    RT_FMT(rt_bisect_short_name(&skip->commit)), RT_FMT(reason),
                    RT_FMT(rt_str_of(skip->log_file)));
    }
    rt_doc_more(rt_doc_add(doc->remarks, RT_SECTION, 2), bisect->skipped.count - shown);
}

/* Beside the commits that were found, the list of changes is for those who ask. */
static void add_aim(rt_doc *doc, const rt_bisect_result *bisect)
{
    const rt_bisect_aim *aim = &bisect->aim;
    const char *unreached = rt_diff_unreached(doc->arena, aim->changes);
    if (aim->explored)
        rt_doc_line(doc->remarks, RT_FAINT, "%s", rt_explored_text(doc->arena, aim->explored));
    if (aim->added_games)
        rt_doc_line(doc->remarks, RT_FAINT,
                    "added %s game%s from beyond the corpus to the evidence",
                    rt_thousands(doc->arena, aim->added_games), rt_plural(aim->added_games));
    RT_FOR_EACH (rt_diff_cut, cut, aim->cut_short)
        rt_doc_line(doc->remarks, RT_WARN, "cut short: %s, by %s", cut->phase, cut->cause);
    if (bisect->verdict == RT_BISECT_ENDS_AGREE || doc->is_verbose || doc->medium != RT_SCREEN)
        rt_doc_changes(doc->remarks, aim->changes);
    else if (unreached)
        rt_doc_line(doc->remarks, RT_FAINT, "in the code from end to end, %s; --verbose says which",
                    unreached);
}

void rt_bisect_document(rt_doc *doc, const void *result)
{
    const rt_bisect_result *bisect = result;
    doc->title = "Bisect";
    memcpy(doc->sides, bisect->labels, sizeof doc->sides);
    add_strip(doc, bisect);
    if (bisect->measures.count)
        rt_doc_measures(rt_doc_line(doc->body, RT_BOLD, "from %s to %s", bisect->labels[RT_BEFORE],
                                    bisect->labels[RT_AFTER]),
                        bisect->measures);
    RT_FOR_EACH (rt_bisect_change, change, bisect->changes)
        add_effect(add_candidates(doc, change), &change->effect);
    RT_FOR_EACH (rt_bisect_range, range, bisect->unsettled)
        add_unsettled(doc, range);
    add_skipped(doc, bisect);
    add_aim(doc, bisect);
    rt_doc_conclude(doc, rt_bisect_failure_word(bisect), rt_bisect_summary(doc->arena, bisect));
}

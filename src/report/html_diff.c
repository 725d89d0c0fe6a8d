/* Groups of differences, with old beside new; and a bisect, as a strip of commits above them. */
#include "report/html.h"

#include "core/fraction.h"

enum { BEHAVIOUR_COLOURS = 6, MAX_GROUPS = 60, MAX_CASES = 200 };

static const char *const sides[2] = {"old", "new"};

static void write_condition(rt_page *page, const rt_value *condition)
{
    if (condition)
        rt_page_put(page,
                    "<dt>when<dd><code>%S</code><small>true for %d of %d in this group, and for %d "
                    "of %d that agree</small>",
                    rt_get_str(condition, "text"), rt_get_int(condition, "covers"),
                    rt_get_int(condition, "of"), rt_get_int(condition, "covers_agreeing"),
                    rt_get_int(condition, "of_agreeing"));
}

static void write_ending(rt_page *page, const rt_value *example, const char *side)
{
    const rt_value *outcome = rt_item(rt_get(example, side), (size_t)rt_get_int(example, "step"));
    rt_str status = rt_get_str(example, rt_format(page->arena, "%s_status", side));
    if (outcome)
        rt_page_put(page, "<td class='%s'><code>%v</code>", side, outcome);
    else
        rt_page_put(page, "<td class='%s'><pre>%S\n%S\n%S</pre>", side,
                    rt_str_is(status, "ok") ? RT_STR("the game is over") : status,
                    rt_get_str(example, rt_format(page->arena, "%s_message", side)),
                    rt_get_str(example, rt_format(page->arena, "%s_log", side)));
}

static void write_side_by_side(rt_page *page, const rt_value *group)
{
    const rt_value *example = rt_get(group, "example"), *draw = rt_get(example, "draw");
    rt_page_put(
        page, "<table class=sides><thead><tr><th>step %d<th class=old>old<th class=new>new<tbody>",
        rt_get_int(example, "step"));
    if (draw)
        rt_page_put(page,
                    rt_get_int(draw, "step") == rt_get_int(example, "step")
                        ? "<tr><th>draw"
                        : "<tr><th>draw in step %d",
                    rt_get_int(draw, "step"));
    for (int side = 0; side < 2 && draw; side++)
        rt_page_put(page, "<td class='%s'><code>%S</code>", sides[side],
                    rt_get(draw, sides[side]) ? rt_get_str(draw, sides[side])
                                              : RT_STR("not rolled"));
    RT_EACH (change, rt_get(example, "changes"))
        rt_page_put(
            page,
            "<tr><th><code>%S</code><td class=old><code>%v</code><td class=new><code>%v</code>",
            rt_get_str(change, "field"), rt_get(change, "old"), rt_get(change, "new"));
    if (rt_length(rt_get(example, "changes")) == 0) {
        rt_page_put(page, "<tr><th>result");
        for (int side = 0; side < 2; side++)
            write_ending(page, example, sides[side]);
    }
    RT_EACH (row, rt_get(group, "odds")) {
        rt_page_put(page,
                    rt_get_bool(row, "value") ? "<tr><th>odds of <code>%S</code>"
                                              : "<tr><th>odds of <code>%S = %v</code>",
                    rt_get_str(row, "field"), rt_get(row, "value"));
        for (int side = 0; side < 2; side++) {
            rt_fraction chance;
            rt_page_put(page, "<td>");
            if (rt_fraction_read(rt_get_str(row, sides[side]), &chance))
                rt_page_bar(page, sides[side], rt_fraction_real(&chance),
                            rt_get_str(row, sides[side]));
        }
    }
    rt_page_put(page, "</table>");
}

static void write_group(rt_page *page, const rt_value *group)
{
    const rt_value *example = rt_get(group, "example"), *steps = rt_get(example, "steps");
    rt_page_put(page, "<article class='item bad'><header><h3><span class=faint>%S:</span> %S</h3>",
                rt_get_str(group, "rule"), rt_get_str(group, "title"));
    rt_page_bar(page, "", rt_get_real(group, "share"),
                rt_str_of(rt_group_size(page->arena, group)));
    rt_page_put(page, "</header><dl>");
    write_condition(page, rt_get(group, "condition"));
    rt_page_put(page, "<dt>given<dd><code>%v</code>", rt_get(example, "given"));
    if (rt_length(steps) > 1 || (rt_length(steps) && rt_item(steps, 0)->count))
        rt_page_put(page, "<dt>steps<dd><code>%v</code>", steps);
    if (rt_get_bool(group, "same_odds"))
        rt_page_put(
            page,
            "<dt>odds<dd>The same: outcomes differ seed by seed, but the exact odds are equal.");
    rt_page_put(page, "</dl>");
    write_side_by_side(page, group);
    rt_page_timeline(page, rt_get(example, "old"), rt_get(example, "new"));
    rt_page_put(page, "<small>%s%S, seed 0x%S</small>",
                rt_get_bool(example, "shrunk")   ? "shrunk from "
                : rt_get_bool(example, "hunted") ? "near "
                                                 : "",
                rt_get_str(example, "scenario"), rt_get_str(example, "seed"));
    if (rt_get(group, "again"))
        rt_page_put(page, "<small>again: <code>%S</code></small>", rt_get_str(group, "again"));
    rt_page_put(page, "</article>\n");
}

static void write_groups(rt_page *page, const rt_value *groups)
{
    for (size_t i = 0; i < RT_MIN(rt_length(groups), MAX_GROUPS); i++)
        write_group(page, groups->items[i]);
    if (rt_length(groups) > MAX_GROUPS)
        rt_page_put(page, "<p>And %d smaller groups.</p>",
                    (int64_t)(rt_length(groups) - MAX_GROUPS));
}

static void write_heading(rt_page *page, const char *title, const rt_value *result,
                          const char *summary)
{
    rt_page_put(page,
                "<section><h2>%s <code class=old>%S</code> → <code class=new>%S</code></h2><p "
                "class=summary>",
                title, rt_get_str(result, "old"), rt_get_str(result, "new"));
    rt_page_verdict(page, result);
    rt_page_put(page, "%s <span class=faint>%S</span></p>\n", summary,
                rt_get_str(result, "created"));
}

void rt_page_diff(rt_page *page, const rt_value *result)
{
    write_heading(page, "Differences", result, rt_diff_summary(page->arena, result));
    if (rt_get_int(result, "only_old") || rt_get_int(result, "only_new"))
        rt_page_put(page, "<p>Not compared: %d on the old side only, and %d on the new.</p>",
                    rt_get_int(result, "only_old"), rt_get_int(result, "only_new"));
    rt_page_problems(page, result);
    write_groups(page, rt_get(result, "groups"));
    write_groups(page, rt_get(result, "shared_faults"));
    rt_page_put(page, "</section>\n");
}

static bool is_suspect(const rt_value *result, const rt_value *revision)
{
    RT_EACH (change, rt_get(result, "changes"))
        RT_EACH (candidate, rt_get(change, "candidates"))
            if (rt_value_equal(candidate, rt_get(revision, "revision")))
                return true;
    return false;
}

/* An untried revision is drawn faint, in the colour of the last tried one before it. */
static void write_strip(rt_page *page, const rt_value *result)
{
    int64_t behaviour = 0;
    rt_page_put(page, "<ol class=strip>");
    RT_EACH (revision, rt_get(result, "strip")) {
        rt_str state = rt_get_str(revision, "state");
        bool moved =
            rt_get(revision, "behaviour") && rt_get_int(revision, "behaviour") != behaviour;
        behaviour = moved ? rt_get_int(revision, "behaviour") : behaviour;
        rt_page_put(page, "<li class='%S b%d%s' title=\"%S %S (%S)\">", state,
                    behaviour % BEHAVIOUR_COLOURS,
                    is_suspect(result, revision) || (moved && rt_length(rt_get(result, "changes")))
                        ? " culprit"
                        : "",
                    rt_revision_name(revision), rt_get_str(revision, "subject"), state);
    }
    rt_page_put(page,
                "</ol><small>Oldest first. Each colour is one behaviour; solid revisions were "
                "tried, hatched ones did not build, and tall ones changed it.</small>\n");
}

static void write_change(rt_page *page, const rt_value *change)
{
    const rt_value *commits = rt_get(change, "commits");
    rt_page_put(page, "<div class=change>%s",
                rt_length(commits) > 1 ? "One of these, which cannot be told apart:" : "");
    RT_EACH (commit, commits)
        rt_page_put(page, "<h3><code>%S</code> %S <span class=faint>%S %S</span></h3>",
                    rt_revision_name(commit), rt_get_str(commit, "subject"),
                    rt_get_str(commit, "author"), rt_get_str(commit, "date"));
    RT_EACH (entry, rt_get(change, "cases"))
        if (entry_at < MAX_CASES)
            rt_page_put(page,
                        "<p class='item bad'><span class='badge %S'>%s</span> <code>%S</code> "
                        "<span class=faint>%S</span></p>",
                        rt_get_str(entry, "new"), rt_case_change_word(entry),
                        rt_get_str(entry, "case"), rt_get_str(entry, "message"));
    if (rt_length(rt_get(change, "cases")) > MAX_CASES)
        rt_page_put(page, "<p>And %d more cases.</p>",
                    (int64_t)(rt_length(rt_get(change, "cases")) - MAX_CASES));
    if (rt_get(change, "note"))
        rt_page_put(page, "<p>%S</p>", rt_get_str(change, "note"));
    write_groups(page, rt_get(change, "groups"));
    rt_page_put(page, "</div>\n");
}

void rt_page_bisect(rt_page *page, const rt_value *result)
{
    write_heading(page, "Bisect", result, rt_bisect_summary(page->arena, result));
    write_strip(page, result);
    RT_EACH (change, rt_get(result, "changes"))
        write_change(page, change);
    rt_page_put(page, "</section>\n");
}

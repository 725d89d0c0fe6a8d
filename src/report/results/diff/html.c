/* `diff` as HTML: groups of differences, with old beside new. */
#include "report/results/diff/report.h"

#include "report/html/game.h"
#include "report/results/diff/cells.h"
#include "report/results/diff/measure_report.h"

#include <inttypes.h>

enum { MAX_GROUPS = 60, CELL_WIDTH = 400 };

static void write_cells(rt_page *page, rt_contrast cells)
{
    rt_page_put(page, "<td class=old><code>%s</code><td class=new><code>%s</code>", cells.first,
                cells.second);
}

static void write_change(rt_page *page, const rt_diff_example *example,
                         const rt_field_change *change)
{
    rt_arena *arena = page->arena;
    const rt_value *old = change->values[RT_BEFORE], *new = change->values[RT_AFTER];
    rt_page_put(page, "<tr><th><code>%s</code>", rt_diff_change_name(arena, example, change));
    write_cells(page, rt_contrast_values(arena, old, new, CELL_WIDTH));
    rt_words lines = rt_contrast_lines(arena, old, new);
    if (lines.count)
        rt_page_put(page, "<tr><th>by line<td colspan=2><pre>%s</pre>",
                    rt_words_join(arena, lines, "\n"));
}

static void write_draw(rt_page *page, const rt_diff_example *example)
{
    const rt_diff_draw *draw = example->draw;
    rt_page_put(page, draw->step == example->step ? "<tr><th>draw" : "<tr><th>draw in step %d",
                draw->step);
    write_cells(page, rt_diff_draw_cells(page->arena, draw));
}

static const char *ending_of(const rt_diff_play *play)
{
    return play->status == RT_OK ? "the game is over" : rt_status_names[play->status];
}

static void write_moves(rt_page *page, const rt_move_change *change)
{
    rt_page_put(page, "<tr><th>options of <code>%s</code>", rt_reveal(page->arena, change->name));
    const rt_value *const own[2] = {[RT_BEFORE] = change->lost, [RT_AFTER] = change->gained};
    if (!rt_length(change->lost) && !rt_length(change->gained)) {
        rt_page_put(page, "<td colspan=2>the same, but another was chosen");
        return;
    }
    for (int side = 0; side < 2; side++)
        rt_page_put(page,
                    rt_length(own[side]) ? "<td class=%s>only here: <code>%v</code>"
                                         : "<td class=%s>none that the other lacks",
                    rt_diff_side_names[side], own[side]);
}

static void write_endings(rt_page *page, const rt_diff_example *example)
{
    rt_page_put(page, "<tr><th>result");
    for (int side = 0; side < 2; side++) {
        const rt_diff_play *play = &example->sides[side];
        const rt_value *outcome = rt_diff_example_outcome(example, side);
        rt_page_put(page, "<td class='%s'>", rt_diff_side_names[side]);
        if (outcome)
            rt_page_put(page, "<code>%v</code>", outcome);
        else
            rt_page_put(page, "<pre>%s\n%S\n%S</pre>", ending_of(play), play->message, play->log);
    }
}

static void write_odds(rt_page *page, const rt_diff_group *group, const rt_diff_odds_row *row)
{
    rt_page_put(page,
                rt_value_is_true(row->value) ? "<tr><th>odds of <code>%s</code>"
                                             : "<tr><th>odds of <code>%s = %s</code>",
                row->field, rt_diff_odds_value(page->arena, group, row, CELL_WIDTH));
    for (int side = 0; side < 2; side++) {
        rt_page_put(page, "<td>");
        rt_page_bar(page, rt_diff_side_names[side], row->chances[side].probability,
                    rt_brief_chance(page->arena, row->chances[side]));
    }
}

static void write_side_by_side(rt_page *page, const rt_diff_group *group)
{
    const rt_diff_example *example = &group->example;
    rt_page_put(
        page, "<table class=sides><thead><tr><th>step %d<th class=old>old<th class=new>new<tbody>",
        example->step);
    if (example->draw)
        write_draw(page, example);
    RT_FOR_EACH (rt_field_change, change, example->changes)
        write_change(page, example, change);
    RT_FOR_EACH (rt_move_change, change, example->moves)
        write_moves(page, change);
    if (example->changes.count == 0 && example->moves.count == 0)
        write_endings(page, example);
    RT_FOR_EACH (rt_diff_odds_row, row, group->odds)
        write_odds(page, group, row);
    rt_page_put(page, "</table>");
}

/* Whether there is more to it than the one step that differs. */
static bool is_game(const rt_diff_example *example)
{
    const rt_diff_play *old = &example->sides[RT_BEFORE], *new = &example->sides[RT_AFTER];
    return example->has_choices || old->notes || new->notes || example->step > 0 ||
           rt_length(old->outcomes) > 1 || rt_length(new->outcomes) > 1;
}

static void write_game(rt_page *page, const rt_diff_example *example)
{
    rt_page_game game = {.inputs = example->steps,
                         .has_choices = example->has_choices,
                         .side_count = 2,
                         .step = (size_t)example->step,
                         .remark = "first difference"};
    for (int side = 0; side < 2; side++) {
        const rt_diff_play *play = &example->sides[side];
        game.sides[side] = (rt_game_side){play->outcomes, play->notes, ending_of(play)};
    }
    rt_page_put_game(page, &game);
}

static void write_facts(rt_page *page, const rt_diff_group *group)
{
    const rt_diff_condition *condition = group->condition;
    rt_page_put(page, "<dl>");
    if (condition)
        rt_page_put(page,
                    "<dt>when<dd><code>%s</code>"
                    "<small>true for %d of %d in this group, and for %d of %d that agree</small>",
                    rt_reveal(page->arena, rt_str_of(condition->text)), condition->covers,
                    condition->of, condition->covers_agreeing, condition->of_agreeing);
    rt_page_put(page, "<dt>given<dd><code>%v</code>", group->example.given);
    if (rt_diff_example_has_steps(&group->example) && !is_game(&group->example))
        rt_page_put(page, "<dt>steps<dd><code>%v</code>", group->example.steps);
    if (rt_length(group->example.forced))
        rt_page_put(page, "<dt>forced<dd><code>%s</code>",
                    rt_diff_example_dice(page->arena, &group->example));
    if (group->same_odds)
        rt_page_put(
            page,
            "<dt>odds<dd>Outcomes differ seed by seed, but the exact odds are equal in the %d "
            "scenario%s tried.",
            group->same_odds_in, rt_plural(group->same_odds_in));
    rt_page_put(page, "</dl>");
}

static void write_group(rt_page *page, const rt_diff_group *group)
{
    const rt_diff_example *example = &group->example;
    rt_page_put(page, "<article class='item%s'><header><h3><span class=faint>%S:</span> %s</h3>",
                group->is_tolerated ? "" : " bad", group->rule, group->title);
    rt_page_bar(page, "", group->share, rt_diff_group_size(page->arena, group));
    rt_page_put(page, "</header>");
    write_facts(page, group);
    write_side_by_side(page, group);
    if (is_game(example))
        write_game(page, example);
    rt_page_put(page, "<small>%s%s, seed 0x%s</small>", rt_diff_example_origin(example),
                example->scenario, rt_format(page->arena, "%016" PRIx64, example->seed));
    if (group->again)
        rt_page_put(page, "<small>again: <code>%s</code></small>", group->again);
    rt_page_put(page, "</article>\n");
}

void rt_diff_write_groups(rt_page *page, rt_diff_groups groups)
{
    for (size_t i = 0; i < RT_MIN(groups.count, MAX_GROUPS); i++)
        write_group(page, &groups.at[i]);
    if (groups.count > MAX_GROUPS)
        rt_page_put(page, "<p>And %d smaller groups.</p>", (int64_t)(groups.count - MAX_GROUPS));
}

void rt_diff_write_heading(rt_page *page, const char *title, const char *const labels[2],
                           const rt_result *result, const char *failure, const char *summary)
{
    rt_page_put(page,
                "<section><h2>%s <code class=old>%s</code> → <code class=new>%s</code></h2>"
                "<p class=summary>",
                title, labels[RT_BEFORE], labels[RT_AFTER]);
    rt_page_verdict(page, result, failure);
    rt_page_put(page, "%s <span class=faint>%s</span></p>\n", summary, result->created);
}

static void write_section(rt_page *page, const rt_diff_result *diff)
{
    const int64_t *only = diff->counts.only;
    rt_diff_write_heading(page, "Differences", diff->labels, &diff->head,
                          rt_diff_failure_word(diff, false), rt_diff_summary(page->arena, diff));
    if (only[RT_BEFORE] || only[RT_AFTER])
        rt_page_put(page, "<p>Not compared: %d on the old side only, and %d on the new.</p>",
                    only[RT_BEFORE], only[RT_AFTER]);
    rt_measures_write(page, diff->measures);
    rt_page_problems(page, diff->problems);
    rt_diff_write_groups(page, diff->groups);
    rt_diff_write_groups(page, diff->shared_faults);
    rt_page_put(page, "</section>\n");
}

void rt_diff_html(rt_page *page, const void *results, size_t count)
{
    while (count--)
        write_section(page, (const rt_diff_result *)results + count);
}

/* `diff` on the terminal: one screen, however many scenarios differ. Its findings for CI have the
 * same details. */
#include "report/results/diff/report.h"

#include "report/explored.h"
#include "report/results/diff/cells.h"
#include "report/results/diff/measure_report.h"
#include "report/terminal/game.h"
#include "report/terminal/parts.h"

#include <inttypes.h>

enum {
    DETAILED_GROUPS = 4,
    LISTED_GROUPS = 12,
    TOLERATED_GROUPS = 4,
    DRAWS_BESIDE_NOTES = 6,
    CELL_BYTES = 44,
    LABEL_WIDTH = 9
};

static void put_label(rt_text *text, const char *margin, const char *label)
{
    rt_text_put(text, RT_FAINT, "%s%-*s", margin, LABEL_WIDTH, label);
}

static const char *margin_past_label(rt_text *text, const char *margin)
{
    return rt_format(text->arena, "%s%*s", margin, LABEL_WIDTH, "");
}

static const char *describe_ending(rt_arena *arena, const rt_diff_example *example, int side)
{
    const rt_value *outcome = rt_diff_example_outcome(example, side);
    rt_status status = example->sides[side].status;
    if (outcome)
        return rt_reveal_value(arena, outcome, CELL_BYTES);
    return status == RT_OK ? "the game is over" : rt_status_names[status];
}

static void add_row(rt_arena *arena, rt_words *cells, const char *name, rt_contrast sides)
{
    RT_ADD_ROW(arena, cells, name, sides.first, sides.second);
}

static rt_contrast change_cells(rt_arena *arena, const rt_field_change *change)
{
    return rt_contrast_values(arena, change->values[RT_BEFORE], change->values[RT_AFTER],
                              CELL_BYTES);
}

static void put_side_by_side(rt_text *text, const char *margin, const rt_diff_group *group)
{
    rt_arena *arena = text->arena;
    const rt_diff_example *example = &group->example;
    const rt_diff_draw *draw = example->draw;
    bool is_fault = group->kind == RT_CRASH || group->kind == RT_TIMEOUT;
    rt_words cells = {0};
    RT_ADD_ROW(arena, &cells, is_fault ? "" : rt_format(arena, "step %" PRId64, example->step),
               "old", "new");
    size_t heading = cells.count;
    if (draw)
        add_row(arena, &cells,
                draw->step == example->step ? "draw"
                                            : rt_format(arena, "draw in step %" PRId64, draw->step),
                rt_diff_draw_cells(arena, draw));
    RT_FOR_EACH (rt_field_change, change, example->changes)
        add_row(arena, &cells, rt_diff_change_name(arena, example, change),
                change_cells(arena, change));
    if (example->changes.count == 0 && group->kind != RT_DRAWS && group->kind != RT_MOVES)
        add_row(arena, &cells, "result",
                (rt_contrast){describe_ending(arena, example, RT_BEFORE),
                              describe_ending(arena, example, RT_AFTER)});
    if (cells.count > heading)
        rt_text_table(text, margin_past_label(text, margin), "lll", cells);
}

static void put_earlier_state(rt_text *text, const char *margin, const rt_diff_example *example)
{
    rt_words fields = {0};
    RT_FOR_EACH (rt_field_change, change, example->changes) {
        const rt_value *value = rt_diff_example_earlier(example, change, (size_t)example->step);
        if (value && example->step > 0)
            rt_words_add(text->arena, &fields,
                         rt_format(text->arena, "%s = %s",
                                   rt_diff_change_name(text->arena, example, change),
                                   rt_reveal_value(text->arena, value, CELL_BYTES)));
    }
    if (fields.count) {
        put_label(text, margin, "before");
        rt_text_wrapped(text, rt_words_join(text->arena, fields, ", "));
    }
}

static bool is_narrated(const rt_diff_example *example)
{
    return example->has_choices || example->sides[RT_BEFORE].notes ||
           example->sides[RT_AFTER].notes;
}

/* Whether the row of the step that differs says all, so that no table need follow. */
static bool fits_in_row(const rt_diff_example *example)
{
    return is_narrated(example) && example->changes.count == 1 && !example->draw;
}

/* How the first field that differs got there, and then the difference. */
static const char *remark_on(rt_arena *arena, const rt_diff_example *example, size_t step)
{
    const rt_field_change *change = example->changes.at;
    if (step == (size_t)example->step && example->moves.count) {
        rt_words changes = {0};
        RT_FOR_EACH (rt_move_change, move, example->moves)
            rt_words_add(arena, &changes,
                         rt_reveal(arena, rt_str_of(rt_move_change_describe(arena, move))));
        return rt_words_join(arena, changes, "; ");
    }
    if (example->changes.count == 0 || step > (size_t)example->step)
        return NULL;
    const char *name = rt_diff_change_name(arena, example, change);
    if (step == (size_t)example->step) {
        rt_contrast sides = change_cells(arena, change);
        return rt_format(arena, "%s  old %s, new %s", name, sides.first, sides.second);
    }
    const rt_value *value = rt_diff_example_earlier(example, change, step + 1);
    return !value || (step && rt_value_equal(value, rt_diff_example_earlier(example, change, step)))
               ? NULL
               : rt_format(arena, "%s  %s", name, rt_reveal_value(arena, value, CELL_BYTES));
}

static void put_game(rt_text *text, const char *margin, const rt_diff_example *example)
{
    const rt_value *old = example->sides[RT_BEFORE].notes, *new = example->sides[RT_AFTER].notes;
    size_t count = rt_length(example->steps), last = (size_t)example->step;
    rt_game_rows game = {example->steps, old ? old : new, RT_NEW(text->arena, const char *, count)};
    for (size_t step = 0; step < count; step++)
        game.remarks[step] = remark_on(text->arena, example, step);
    rt_text_game(text, margin_past_label(text, margin), game);
    if (!old || rt_value_equal(rt_item(old, last), rt_item(new, last)))
        return;
    const char *label = "new says";
    RT_EACH (note, rt_item(new, last)) {
        if (rt_value_equal(note, rt_item(rt_item(old, last), note_at)))
            continue;
        put_label(text, margin, label);
        label = "";
        rt_text_str(text, RT_FAINT, rt_value_str(note));
        rt_text_end(text);
    }
}

static void put_line_diffs(rt_text *text, const char *margin, const rt_diff_example *example)
{
    RT_FOR_EACH (rt_field_change, change, example->changes) {
        rt_words lines =
            rt_contrast_lines(text->arena, change->values[RT_BEFORE], change->values[RT_AFTER]);
        if (lines.count)
            rt_text_line(text, RT_FAINT, "%s%s, by line:", margin, change->path);
        for (size_t i = 0; i < lines.count; i++)
            rt_text_line(text, lines.at[i][0] == ' ' ? RT_FAINT : RT_PLAIN, "%s%s", margin,
                         lines.at[i]);
    }
}

static void put_input(rt_text *text, const char *margin, const rt_diff_example *example)
{
    put_label(text, margin, "example");
    rt_text_put(text, RT_PLAIN, "%s%s", rt_diff_example_origin(example), example->scenario);
    rt_text_line(text, RT_FAINT, " (number %" PRId64 ", seed 0x%016" PRIx64 ")", example->number,
                 example->seed);
    put_label(text, margin, "given");
    rt_text_value(text, example->given);
    if (rt_diff_example_has_steps(example) && !is_narrated(example)) {
        put_label(text, margin, "steps");
        rt_text_value(text, example->steps);
    }
    if (rt_length(example->forced)) {
        put_label(text, margin, "forced");
        if (is_narrated(example) && rt_length(example->forced) > DRAWS_BESIDE_NOTES &&
            !text->verbose)
            rt_text_line(text, RT_FAINT, "%zu draws; --verbose shows them",
                         rt_length(example->forced));
        else
            rt_text_wrapped(text, rt_diff_example_dice(text->arena, example));
    }
}

static void put_condition(rt_text *text, const char *margin, const rt_diff_condition *condition)
{
    rt_arena *arena = text->arena;
    put_label(text, margin, "when");
    rt_text_line(text, RT_PLAIN, "%s", rt_reveal(arena, rt_str_of(condition->text)));
    put_label(text, margin, "");
    if (condition->is_partial)
        rt_text_put(text, RT_WARN, "it misses part of the group: ");
    rt_text_line(text, RT_FAINT, "true for %s of %s in this group, and for %s of %s that agree",
                 rt_thousands(arena, condition->covers), rt_thousands(arena, condition->of),
                 rt_thousands(arena, condition->covers_agreeing),
                 rt_thousands(arena, condition->of_agreeing));
}

static void put_odds(rt_text *text, const char *margin, const rt_diff_group *group)
{
    if (group->same_odds) {
        put_label(text, margin, "odds");
        rt_text_line(text, RT_GOOD,
                     "outcomes differ seed by seed, but the exact odds are equal in the "
                     "%" PRId64 " scenario%s tried",
                     group->same_odds_in, rt_plural(group->same_odds_in));
    }
    RT_FOR_EACH (rt_diff_odds_row, row, group->odds) {
        put_label(text, margin, row == group->odds.at ? "odds" : "");
        rt_text_put(text, RT_PLAIN, "%s", row->field);
        if (!rt_value_is_true(row->value))
            rt_text_put(text, RT_PLAIN, " = %s",
                        rt_diff_odds_value(text->arena, group, row, CELL_BYTES));
        rt_text_line(text, RT_PLAIN, ": %s -> %s",
                     rt_brief_chance(text->arena, row->chances[RT_BEFORE]),
                     rt_brief_chance(text->arena, row->chances[RT_AFTER]));
    }
}

/* Why a side did not finish the step that differs. */
static void put_message(rt_text *text, const char *margin, const rt_diff_example *example, int side)
{
    rt_str message = example->sides[side].message;
    if (message.len == 0 || rt_diff_example_outcome(example, side))
        return;
    put_label(text, margin, rt_diff_side_names[side]);
    rt_text_str(text, RT_PLAIN, rt_str_take_line(&message));
    rt_text_end(text);
    rt_text_block(text, RT_PLAIN, margin_past_label(text, margin), message);
    rt_text_log(text, margin_past_label(text, margin), example->sides[side].log);
}

static void put_details(rt_text *text, const char *margin, const rt_diff_group *group)
{
    if (group->condition)
        put_condition(text, margin, group->condition);
    put_input(text, margin, &group->example);
    if (is_narrated(&group->example))
        put_game(text, margin, &group->example);
    if (!fits_in_row(&group->example)) {
        put_earlier_state(text, margin, &group->example);
        put_side_by_side(text, margin, group);
    }
    put_line_diffs(text, margin_past_label(text, margin), &group->example);
    put_odds(text, margin, group);
    put_message(text, margin, &group->example, RT_BEFORE);
    put_message(text, margin, &group->example, RT_AFTER);
    if (group->again) {
        put_label(text, margin, "again");
        rt_text_line(text, RT_FAINT, "%s", group->again);
    }
}

void rt_diff_put_groups(rt_text *text, const char *margin, rt_diff_groups groups,
                        size_t first_number)
{
    size_t failing = 0;
    while (failing < groups.count && !groups.at[failing].is_tolerated)
        failing++;
    size_t detailed = text->verbose ? groups.count : RT_MIN(failing, DETAILED_GROUPS);
    size_t most = text->verbose ? groups.count : RT_MIN(failing + TOLERATED_GROUPS, LISTED_GROUPS);
    size_t listed = RT_MIN(groups.count, most);
    for (size_t i = 0; i < listed; i++) {
        const rt_diff_group *group = &groups.at[i];
        rt_text_put(text, RT_BOLD, "%s%zu. %.*s: %s", margin, first_number + i, RT_FMT(group->rule),
                    group->title);
        rt_text_line(text, group->is_tolerated ? RT_FAINT : RT_WARN, "  %s",
                     rt_diff_group_size(text->arena, group));
        if (i < detailed) {
            put_details(text, rt_format(text->arena, "%s   ", margin), group);
            rt_text_end(text);
        }
    }
    if (detailed < groups.count) {
        rt_text_put(text, RT_FAINT, "%s", margin);
        if (listed < groups.count)
            rt_text_put(text, RT_FAINT, "and %zu smaller groups; ", groups.count - listed);
        rt_text_line(text, RT_FAINT, "--verbose shows an example of each");
        rt_text_end(text);
    }
}

static void put_count(rt_text *text, rt_style style, int64_t count, const char *what)
{
    if (count)
        rt_text_line(text, style, "%s scenario%s %s", rt_thousands(text->arena, count),
                     rt_plural(count), what);
}

static void put_boundaries(rt_text *text, const rt_diff_boundaries *search)
{
    rt_text_line(
        text, RT_FAINT, "searched %s boundaries with %s more scenarios, of which %s differ",
        rt_thousands(text->arena, search->edges), rt_thousands(text->arena, search->probes),
        rt_thousands(text->arena, search->differing));
}

static void put_allowed(rt_text *text, const rt_diff_allowed *allowed)
{
    RT_FOR_EACH (rt_diff_declaration, declaration, allowed->declarations)
        rt_text_line(text, RT_FAINT, "declared, %s: %.*s: %.*s",
                     declaration->matches ? "and seen" : "but not covered here",
                     RT_FMT(declaration->rule), RT_FMT(declaration->reason));
    if (allowed->unjudged)
        rt_text_line(text, RT_WARN, "in %s game%s, what follows a declared change is unjudged",
                     rt_thousands(text->arena, allowed->unjudged), rt_plural(allowed->unjudged));
    if (allowed->knock_on)
        rt_text_line(text, RT_FAINT, "in %s scenario%s, what follows a declared draw was let pass",
                     rt_thousands(text->arena, allowed->knock_on), rt_plural(allowed->knock_on));
}

void rt_diff_terminal(rt_text *text, const void *result)
{
    const rt_diff_result *diff = result;
    if (diff->groups.count || !diff->head.ok) {
        rt_text_line(text, RT_FAINT, "old: %s", diff->labels[RT_BEFORE]);
        rt_text_line(text, RT_FAINT, "new: %s", diff->labels[RT_AFTER]);
        rt_text_end(text);
    }
    rt_diff_put_groups(text, "", diff->groups, 1);
    rt_diff_put_groups(text, "", diff->shared_faults, diff->groups.count + 1);
    rt_measures_put(text, "", diff->measures);
    rt_text_problems(text, diff->problems);
    put_count(text, RT_WARN, diff->counts.only[RT_BEFORE],
              "only on the old side, and not compared");
    put_count(text, RT_WARN, diff->counts.only[RT_AFTER], "only on the new side, and not compared");
    put_count(text, RT_FAINT, diff->rejected, "rejected by both sides");
    if (diff->boundaries && diff->boundaries->probes)
        put_boundaries(text, diff->boundaries);
    if (diff->explored)
        rt_text_line(text, RT_FAINT, "%s", rt_explored_text(text->arena, diff->explored));
    if (diff->allowed)
        put_allowed(text, diff->allowed);
    RT_FOR_EACH (rt_diff_cut, cut, diff->cut_short)
        rt_text_line(text, RT_WARN, "cut short: %s, by %s", cut->phase, cut->cause);
    rt_text_notes(text, RT_PLAIN, &diff->head);
    rt_text_verdict(text, &diff->head, rt_diff_failure_word(diff, true), "%s",
                    rt_diff_summary(text->arena, diff));
}

static void add_findings(rt_findings *findings, rt_diff_groups groups)
{
    rt_arena *arena = findings->arena;
    RT_FOR_EACH (rt_diff_group, group, groups) {
        if (group->is_tolerated)
            continue;
        const char *name = rt_format(arena, "%.*s: %s", RT_FMT(group->rule), group->title);
        const char *summary = rt_format(arena, "%s, %s", name, rt_diff_group_size(arena, group));
        put_details(&findings->details, "", group);
        rt_findings_add(findings, (rt_finding){.kind = RT_FINDING_FAILED,
                                               .suite = rt_str_of(findings->result->command),
                                               .name = rt_str_of(name),
                                               .summary = rt_str_of(summary),
                                               .file = rt_str_of(group->file),
                                               .line = group->line,
                                               .is_headed_by_summary = true});
    }
}

void rt_diff_findings(rt_findings *findings, const void *result)
{
    const rt_diff_result *diff = result;
    findings->summary = rt_diff_summary(findings->arena, diff);
    findings->old = diff->labels[RT_BEFORE];
    findings->new = diff->labels[RT_AFTER];
    rt_measures_add_findings(findings, diff->measures);
    add_findings(findings, diff->groups);
    add_findings(findings, diff->shared_faults);
    rt_findings_add_problems(findings, diff->problems);
    if (diff->head.ok && diff->groups.count == 0)
        rt_findings_add(findings, (rt_finding){.kind = RT_FINDING_PASSED,
                                               .suite = rt_str_of(diff->head.command),
                                               .name = RT_STR("the two sides agree")});
}

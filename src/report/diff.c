/* `diff` and `replay` on the terminal: one screen, however many scenarios differ. */
#include "report/report.h"

#include "core/words.h"
#include "input/yaml.h"

#include <inttypes.h>

enum { DETAILED_GROUPS = 4, LISTED_GROUPS = 12, CELL_BYTES = 44, LABEL_WIDTH = 9 };

static const char *const sides[2] = {"old", "new"};

static void put_label(rt_text *text, const char *margin, const char *label)
{
    rt_text_put(text, RT_FAINT, "%s%-*s", margin, LABEL_WIDTH, label);
}

static rt_str side_field(rt_text *text, const rt_value *example, int side, const char *key)
{
    return rt_get_str(example, rt_format(text->arena, "%s_%s", sides[side], key));
}

static void add_row(rt_text *text, rt_words *cells, const char *name, const char *old,
                    const char *new)
{
    rt_words_add(text->arena, cells, name);
    rt_words_add(text->arena, cells, old);
    rt_words_add(text->arena, cells, new);
}

static const char *describe_ending(rt_text *text, const rt_value *example, int side)
{
    rt_str status = side_field(text, example, side, "status");
    size_t finished = rt_length(rt_get(example, sides[side]));
    if (!rt_str_is(status, "ok") && finished <= (size_t)rt_get_int(example, "step"))
        return rt_str_copy(text->arena, status).at;
    const rt_value *outcome =
        rt_item(rt_get(example, sides[side]), (size_t)rt_get_int(example, "step"));
    return outcome ? rt_yaml_brief(text->arena, outcome, CELL_BYTES) : "the game is over";
}

static void report_side_by_side(rt_text *text, const char *margin, const rt_value *group)
{
    rt_arena *arena = text->arena;
    const rt_value *example = rt_get(group, "example"), *draw = rt_get(example, "draw");
    int64_t step = rt_get_int(example, "step");
    bool faulted = rt_str_is(rt_get_str(group, "kind"), "crash") ||
                   rt_str_is(rt_get_str(group, "kind"), "timeout");
    rt_words cells = {0};
    add_row(text, &cells, faulted ? "" : rt_format(arena, "step %" PRId64, step), sides[0],
            sides[1]);
    if (draw) {
        const char *rolls[2];
        for (int side = 0; side < 2; side++)
            rolls[side] = rt_get(draw, sides[side])
                              ? rt_str_copy(arena, rt_get_str(draw, sides[side])).at
                              : "not rolled";
        add_row(text, &cells,
                rt_get_int(draw, "step") == step
                    ? "draw"
                    : rt_format(arena, "draw in step %" PRId64, rt_get_int(draw, "step")),
                rolls[0], rolls[1]);
    }
    RT_EACH (change, rt_get(example, "changes"))
        add_row(text, &cells, rt_str_copy(arena, rt_get_str(change, "field")).at,
                rt_yaml_brief(arena, rt_get(change, "old"), CELL_BYTES),
                rt_yaml_brief(arena, rt_get(change, "new"), CELL_BYTES));
    if (rt_length(rt_get(example, "changes")) == 0 &&
        !rt_str_is(rt_get_str(group, "kind"), "draws"))
        add_row(text, &cells, "result", describe_ending(text, example, 0),
                describe_ending(text, example, 1));
    rt_text_table(text, rt_format(arena, "%s%*s", margin, LABEL_WIDTH, ""), "lll", cells.at,
                  cells.count);
}

static void report_input(rt_text *text, const char *margin, const rt_value *example)
{
    put_label(text, margin, "example");
    rt_text_put(text, RT_PLAIN, "%s%.*s",
                rt_get_bool(example, "shrunk")   ? "shrunk from "
                : rt_get_bool(example, "hunted") ? "near "
                                                 : "",
                RT_FMT(rt_get_str(example, "scenario")));
    rt_text_line(text, RT_FAINT, " (number %" PRId64 ", seed 0x%.*s)",
                 rt_get_int(example, "number"), RT_FMT(rt_get_str(example, "seed")));
    put_label(text, margin, "given");
    rt_text_value(text, rt_get(example, "given"));
    const rt_value *steps = rt_get(example, "steps");
    if (rt_length(steps) > 1 || (rt_length(steps) && rt_item(steps, 0)->count)) {
        put_label(text, margin, "steps");
        rt_text_value(text, steps);
    }
}

static void report_condition(rt_text *text, const char *margin, const rt_value *condition)
{
    const char *counts[4], *keys[] = {"covers", "of", "covers_agreeing", "of_agreeing"};
    for (size_t i = 0; i < RT_COUNT(keys); i++)
        counts[i] = rt_thousands(text->arena, rt_get_int(condition, keys[i]));
    put_label(text, margin, "when");
    rt_text_line(text, RT_PLAIN, "%.*s", RT_FMT(rt_get_str(condition, "text")));
    put_label(text, margin, "");
    rt_text_line(text, RT_FAINT, "true for %s of %s in this group, and for %s of %s that agree",
                 counts[0], counts[1], counts[2], counts[3]);
}

static void report_odds(rt_text *text, const char *margin, const rt_value *group)
{
    int64_t same = rt_get_int(group, "same_odds_in");
    if (same) {
        put_label(text, margin, "odds");
        rt_text_line(
            text, RT_GOOD,
            "the same: outcomes differ seed by seed, but the exact odds are equal (%" PRId64
            " scenario%s tried)",
            same, rt_plural(same));
    }
    RT_EACH (row, rt_get(group, "odds")) {
        put_label(text, margin, row_at ? "" : "odds");
        rt_text_str(text, RT_PLAIN, rt_get_str(row, "field"));
        if (!rt_get_bool(row, "value"))
            rt_text_put(text, RT_PLAIN, " = %s",
                        rt_yaml_brief(text->arena, rt_get(row, "value"), CELL_BYTES));
        rt_text_line(text, RT_PLAIN, ": %.*s -> %.*s", RT_FMT(rt_get_str(row, "old")),
                     RT_FMT(rt_get_str(row, "new")));
    }
}

void rt_report_group_details(rt_text *text, const char *margin, const rt_value *group)
{
    const rt_value *example = rt_get(group, "example");
    if (rt_get(group, "condition"))
        report_condition(text, margin, rt_get(group, "condition"));
    report_input(text, margin, example);
    report_side_by_side(text, margin, group);
    report_odds(text, margin, group);
    const char *inner = rt_format(text->arena, "%s%*s", margin, LABEL_WIDTH, "");
    for (int side = 0; side < 2; side++) {
        rt_str message = side_field(text, example, side, "message");
        if (message.len == 0 ||
            (rt_length(rt_get(example, sides[side])) > (size_t)rt_get_int(example, "step")))
            continue;
        put_label(text, margin, sides[side]);
        rt_text_str(text, RT_PLAIN, rt_str_take_line(&message));
        rt_text_end(text);
        rt_text_block(text, RT_PLAIN, inner, message);
        rt_text_log(text, inner, side_field(text, example, side, "log"));
    }
    if (rt_get(group, "again")) {
        put_label(text, margin, "again");
        rt_text_line(text, RT_FAINT, "%.*s", RT_FMT(rt_get_str(group, "again")));
    }
}

const char *rt_group_size(rt_arena *arena, const rt_value *group)
{
    int64_t count = rt_get_int(group, "count");
    if (count == 0)
        return "found only at a boundary";
    return rt_format(arena, "%s scenario%s (%s)", rt_thousands(arena, count), rt_plural(count),
                     rt_percent(arena, rt_get_real(group, "share")));
}

static void report_heading(rt_text *text, const char *margin, const rt_value *group, size_t number)
{
    rt_text_put(text, RT_BOLD, "%s%zu. %.*s: %.*s", margin, number,
                RT_FMT(rt_get_str(group, "rule")), RT_FMT(rt_get_str(group, "title")));
    rt_text_line(text, RT_WARN, "  %s", rt_group_size(text->arena, group));
}

void rt_report_groups(rt_text *text, const char *margin, const rt_value *groups,
                      size_t first_number, bool all)
{
    size_t count = rt_length(groups), listed = all ? count : RT_MIN(count, LISTED_GROUPS);
    for (size_t i = 0; i < listed; i++) {
        report_heading(text, margin, rt_item(groups, i), first_number + i);
        if (all || i < DETAILED_GROUPS) {
            rt_report_group_details(text, rt_format(text->arena, "%s   ", margin),
                                    rt_item(groups, i));
            rt_text_end(text);
        }
    }
    if (!all && count > DETAILED_GROUPS) {
        rt_text_put(text, RT_FAINT, "%s", margin);
        if (listed < count)
            rt_text_put(text, RT_FAINT, "and %zu smaller groups; ", count - listed);
        rt_text_line(text, RT_FAINT, "--verbose shows an example of each");
        rt_text_end(text);
    }
}

static int64_t sum_counts(const rt_value *groups)
{
    int64_t sum = 0;
    RT_EACH (group, groups)
        sum += rt_get_int(group, "count");
    return sum;
}

const char *rt_diff_summary(rt_arena *arena, const rt_value *result)
{
    int64_t scenarios = rt_get_int(result, "scenarios"),
            differing = rt_get_int(result, "differing");
    int64_t groups = (int64_t)rt_length(rt_get(result, "groups")),
            shared = sum_counts(rt_get(result, "shared_faults"));
    int64_t declared = rt_get_int(result, "declared");
    rt_buf line = {0};
    if (differing)
        rt_buf_printf(&line, "%s of %s scenario%s differ%s (%s), in %" PRId64 " group%s",
                      rt_thousands(arena, differing), rt_thousands(arena, scenarios),
                      rt_plural(scenarios), differing == 1 ? "s" : "",
                      rt_percent(arena, (double)differing / (double)RT_MAX(scenarios, 1)), groups,
                      rt_plural(groups));
    else
        rt_buf_printf(&line, "%s scenario%s agree%s",
                      rt_thousands(arena, scenarios - shared - declared),
                      rt_plural(scenarios - shared - declared),
                      scenarios - shared - declared == 1 ? "s" : "");
    if (groups && !differing)
        rt_buf_puts(&line, ", but the sides differ at a boundary");
    if (declared)
        rt_buf_printf(&line, "; %s%s differ as declared", rt_thousands(arena, declared),
                      differing ? " more" : "");
    if (shared)
        rt_buf_printf(&line, "; %s crashed or hung on both sides", rt_thousands(arena, shared));
    if (rt_get(result, "shard"))
        rt_buf_printf(&line, ", in shard %.*s alone", RT_FMT(rt_get_str(result, "shard")));
    return rt_buf_finish(&line, arena).at;
}

static void report_counts(rt_text *text, const rt_value *result)
{
    static const char *const keys[][2] = {{"only_old", "only on the old side, and not compared"},
                                          {"only_new", "only on the new side, and not compared"},
                                          {"rejected", "rejected by both sides"}};
    for (size_t i = 0; i < RT_COUNT(keys); i++) {
        int64_t count = rt_get_int(result, keys[i][0]);
        if (count)
            rt_text_line(text, i < 2 ? RT_WARN : RT_FAINT, "%s scenario%s %s",
                         rt_thousands(text->arena, count), rt_plural(count), keys[i][1]);
    }
    const rt_value *hunt = rt_get(result, "hunt");
    if (rt_get_int(hunt, "probes"))
        rt_text_line(text, RT_FAINT,
                     "hunted along %s boundaries with %s more scenarios, of which %s differ",
                     rt_thousands(text->arena, rt_get_int(hunt, "edges")),
                     rt_thousands(text->arena, rt_get_int(hunt, "probes")),
                     rt_thousands(text->arena, rt_get_int(hunt, "differing")));
    RT_EACH (declaration, rt_get(result, "declarations"))
        rt_text_line(text, RT_FAINT, "declared, %s: %.*s: %.*s",
                     rt_get_int(declaration, "matches") ? "and seen" : "but not covered here",
                     RT_FMT(rt_get_str(declaration, "rule")),
                     RT_FMT(rt_get_str(declaration, "reason")));
    int64_t knock_on = rt_get_int(result, "knock_on");
    if (knock_on)
        rt_text_line(text, RT_FAINT, "in %s scenario%s, what follows a declared draw was let pass",
                     rt_thousands(text->arena, knock_on), rt_plural(knock_on));
    RT_EACH (note, rt_get(result, "notes"))
        rt_text_block(text, RT_PLAIN, "", rt_value_str(note));
}

void rt_report_diff(rt_text *text, const rt_value *result)
{
    bool ok = rt_get_bool(result, "ok"), all = rt_get_bool(result, "verbose");
    const rt_value *groups = rt_get(result, "groups");
    if (rt_length(groups) || !ok) {
        rt_text_line(text, RT_FAINT, "old: %.*s", RT_FMT(rt_get_str(result, "old")));
        rt_text_line(text, RT_FAINT, "new: %.*s", RT_FMT(rt_get_str(result, "new")));
        rt_text_end(text);
    }
    rt_report_groups(text, "", groups, 1, all);
    rt_report_groups(text, "", rt_get(result, "shared_faults"), rt_length(groups) + 1, all);
    rt_report_problems(text, result);
    report_counts(text, result);
    rt_text_put(text, ok ? RT_GOOD : RT_BAD, "%s",
                ok                  ? "ok"
                : rt_length(groups) ? "DIFFERENT"
                                    : "FAILED");
    rt_text_line(text, RT_PLAIN, ": %s", rt_diff_summary(text->arena, result));
}

/* A group and its example as a document. */
#include "commands/diff/comparison.h"

static const char *const side_names[2] = {"old", "new"};

static void describe_side(const rt_trace *trace, rt_steps steps, int side, rt_doc example)
{
    rt_arena *arena = example.arena;
    const char *name = side_names[side];
    rt_doc_value(example, name, rt_steps_outcomes(arena, steps));
    rt_doc_text(example, rt_format(arena, "%s_status", name), rt_status_names[trace->status]);
    if (trace->message.len)
        rt_doc_str(example, rt_format(arena, "%s_message", name), trace->message);
    if (trace->log.len)
        rt_doc_str(example, rt_format(arena, "%s_log", name), trace->log);
}

static void describe_changes(const rt_difference *difference, rt_doc example)
{
    rt_doc changes = rt_doc_list(example, "changes");
    for (size_t i = 0; i < difference->change_count; i++) {
        rt_doc change = rt_doc_map(changes, NULL);
        rt_doc_text(change, "field", difference->changes[i].path);
        for (int side = 0; side < 2; side++)
            if (difference->changes[i].values[side])
                rt_doc_value(change, side_names[side], difference->changes[i].values[side]);
    }
    if (!difference->draw.kind)
        return;
    rt_doc draw = rt_doc_map(example, "draw");
    rt_doc_int(draw, "step", (int64_t)difference->draw.step);
    rt_doc_text(draw, "change", rt_draw_change_describe(example.arena, &difference->draw));
    for (int side = 0; side < 2; side++)
        if (difference->draw.draws[side])
            rt_doc_text(draw, side_names[side],
                        rt_draw_describe(example.arena, difference->draw.draws[side]));
}

static void describe_example(rt_comparison *comparison, const rt_group *group, rt_doc doc)
{
    rt_arena *arena = doc.arena;
    const rt_trace *traces = group->example;
    const rt_scenario *scenario = &traces[RT_BEFORE].scenario;
    rt_difference difference;
    rt_comparison_examine(comparison, arena, group, &difference);

    rt_doc example = {arena, rt_scenario_input(arena, scenario)};
    rt_doc_value(doc, "example", example.value);
    rt_doc_text(example, "scenario", rt_scenario_name(arena, scenario));
    rt_doc_int(example, "number", scenario->number);
    rt_doc_hex64(example, "seed", scenario->seed);
    rt_doc_int(example, "step", (int64_t)difference.step);
    rt_doc_bool(example, "shrunk", group->example_is_shrunk);
    rt_doc_bool(example, "hunted", group->example_is_hunted);
    for (int side = 0; side < 2; side++)
        describe_side(&traces[side], difference.steps[side], side, example);
    describe_changes(&difference, example);
}

/* Where the example's entry stands in the corpus. */
static void describe_place(const rt_comparison *comparison, const rt_group *group, rt_doc doc)
{
    const rt_corpus *corpus = comparison->request->source->corpus;
    const rt_entry *entry =
        corpus ? rt_corpus_entry_of(corpus, &group->example[RT_BEFORE].scenario) : NULL;
    if (entry) {
        rt_doc_text(doc, "file", entry->node->file->path);
        rt_doc_int(doc, "line", entry->node->line);
    }
}

void rt_comparison_describe_group(rt_comparison *comparison, const rt_group *group, rt_doc doc)
{
    rt_doc_str(doc, "rule", group->rule);
    rt_doc_text(doc, "kind", rt_difference_kind_names[group->kind]);
    rt_doc_text(doc, "title", rt_group_title(doc.arena, group));
    rt_doc_int(doc, "count", group->count);
    rt_doc_int(doc, "hunted", group->hunted);
    rt_doc_real(doc, "share", (double)group->count / (double)RT_MAX(comparison->compared, 1));
    rt_doc fields = rt_doc_list(doc, "fields");
    for (size_t i = 0; i < group->fields.count; i++)
        rt_doc_text(fields, NULL, group->fields.at[i]);
    describe_example(comparison, group, doc);
    describe_place(comparison, group, doc);
    if (!group->condition)
        return;
    rt_doc condition = rt_doc_map(doc, "condition");
    rt_doc_text(condition, "text", group->condition);
    rt_doc_int(condition, "covers", group->members_covered.count);
    rt_doc_int(condition, "of", group->members_covered.of);
    rt_doc_int(condition, "covers_agreeing", group->agreeing_covered.count);
    rt_doc_int(condition, "of_agreeing", group->agreeing_covered.of);
}

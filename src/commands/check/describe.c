/* A finished check as a document. */
#include "commands/check/check.h"

enum { SHOWN_DRAWS = 24 };

static void describe_example(const rt_verdict *verdict, rt_doc entry)
{
    const rt_trace *trace = verdict->example;
    rt_arena *arena = entry.arena;
    rt_doc example = {arena, rt_scenario_input(arena, &trace->scenario)};
    rt_doc_value(entry, "example", example.value);
    rt_doc_hex64(example, "seed", trace->scenario.seed);
    if (rt_trace_is_fault(trace) && trace->scenario.forced.len > sizeof "[]")
        rt_doc_value(example, "forced", rt_json_parse(arena, trace->scenario.forced));

    rt_steps steps;
    rt_steps_unpack(arena, trace, &steps);
    rt_doc_value(example, "outcomes", rt_steps_outcomes(arena, steps));
    rt_words draws = {0};
    for (size_t i = 0; i < steps.count; i++) {
        for (size_t k = 0; k < steps.at[i].draw_count && draws.count <= SHOWN_DRAWS; k++) {
            const char *draw = rt_draw_describe(arena, &steps.at[i].draws[k]);
            if (k == 0 && trace->scenario.step_count > 1)
                draw = rt_format(arena, "step %zu: %s", i, draw);
            rt_words_add(arena, &draws, draws.count < SHOWN_DRAWS ? draw : "...");
        }
    }
    if (draws.count)
        rt_doc_printf(entry, "message", "%s\nwhen %s", verdict->message,
                      rt_words_join(arena, draws, ", "));
}

static void describe_failure(const rt_check *check, const rt_check_row *row, const char *command,
                             rt_doc entry)
{
    const rt_verdict *verdict = &row->verdict;
    rt_doc_text(entry, "failure", verdict->failure);
    rt_doc_printf(entry, "again", "%s --only %s -e %s", command,
                  rt_shell_quote(entry.arena, verdict->golden->name.at),
                  rt_shell_quote(entry.arena, check->engines[row->engine].label));
    if (verdict->example)
        describe_example(verdict, entry);
    if (verdict->log.len)
        rt_doc_str(entry, "log", verdict->log);
    if (row->reason)
        rt_doc_text(entry, "reason", row->reason);
}

static void describe_row(const rt_check *check, const rt_check_row *row, rt_doc entry)
{
    const rt_verdict *verdict = &row->verdict;
    const rt_case *golden = verdict->golden;
    const struct {
        const char *key;
        rt_str text;
    } optional[] = {{"cite", golden->cite},
                    {"note", golden->note},
                    {"source", golden->source_title},
                    {"url", golden->source_url}};
    rt_doc_text(entry, "basis", rt_basis_names[golden->basis]);
    rt_doc_str(entry, "case", golden->name);
    rt_doc_text(entry, "engine", check->engines[row->engine].label);
    rt_doc_bool(entry, "exact", verdict->exact);
    rt_doc_text(entry, "file", golden->node->file->path);
    rt_doc_int(entry, "line", golden->node->line);
    rt_doc_text(entry, "message", verdict->message);
    rt_doc_str(entry, "rule", golden->rule);
    rt_doc_int(entry, "samples", verdict->exact ? 0 : verdict->leaves);
    rt_doc_text(entry, "status", rt_case_status_names[verdict->status]);
    if (verdict->odds)
        rt_doc_value(entry, "odds", verdict->odds);
    if (verdict->timeline)
        rt_doc_value(entry, "timeline", verdict->timeline);
    for (size_t i = 0; i < RT_COUNT(optional); i++)
        if (optional[i].text.len)
            rt_doc_str(entry, optional[i].key, optional[i].text);
}

/* What each status counts as, and how many of the passes were sampled. */
typedef struct {
    int64_t passed, failed, known, skipped, sampled;
} counts;

static void count_row(counts *sum, const rt_verdict *verdict)
{
    sum->passed += verdict->status == RT_PASSED;
    sum->sampled += verdict->status == RT_PASSED && !verdict->exact;
    sum->failed += rt_case_status_fails(verdict->status);
    sum->known += verdict->status == RT_KNOWN;
    sum->skipped += verdict->status == RT_SKIPPED;
}

static void describe_counts(counts sum, rt_doc owner)
{
    rt_doc doc = rt_doc_map(owner, "counts");
    rt_doc_int(doc, "passed", sum.passed);
    rt_doc_int(doc, "failed", sum.failed);
    rt_doc_int(doc, "known", sum.known);
    rt_doc_int(doc, "skipped", sum.skipped);
    rt_doc_int(doc, "sampled", sum.sampled);
}

void rt_check_describe(const rt_check *check, const char *command, rt_doc result)
{
    counts all = {0}, *each = RT_NEW(result.arena, counts, check->engine_count);
    rt_doc cases = rt_doc_list(result, "cases"), engines = rt_doc_list(result, "engines");
    for (size_t i = 0; i < check->row_count; i++) {
        const rt_check_row *row = &check->rows[i];
        rt_doc entry = rt_doc_map(cases, NULL);
        describe_row(check, row, entry);
        if (row->verdict.failure)
            describe_failure(check, row, command, entry);
        count_row(&all, &row->verdict);
        count_row(&each[row->engine], &row->verdict);
    }
    for (size_t i = 0; i < check->engine_count; i++) {
        rt_doc engine = rt_doc_map(engines, NULL);
        rt_doc_text(engine, "engine", check->engines[i].label);
        rt_doc_value(engine, "greeting", check->greetings[i]);
        describe_counts(each[i], engine);
    }
    describe_counts(all, result);
    rt_doc_value(result, "problems", check->problems);
    rt_doc_bool(result, "ok", all.failed == 0 && check->problems->count == 0);
    rt_shard_describe(check->shard, result);
}

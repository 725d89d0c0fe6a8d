/* From the verdicts of a finished check to its result. */
#include "jobs/check/check.h"

#include "model/moves.h"
#include "wording/input.h"

#include <assert.h>

enum { SHOWN_DRAWS = 24 };

/* "move: strike, hit = 14 (85/100), damage = 3 (1..6)", or NULL if nothing was chosen or rolled. */
static const char *describe_draws(rt_arena *arena, rt_steps steps, bool names_steps)
{
    rt_words draws = {0};
    for (size_t i = 0; i < steps.count; i++) {
        const rt_step *step = &steps.at[i];
        size_t moves = step->choices != NULL;
        for (size_t k = 0; k < moves + step->draw_count && draws.count <= SHOWN_DRAWS; k++) {
            const char *draw = k < moves ? rt_step_input_text(arena, step->choices)
                                         : rt_draw_describe(arena, &step->draws[k - moves]);
            if (k == 0 && names_steps)
                draw = rt_format(arena, "step %zu: %s", i, draw);
            rt_words_add(arena, &draws, draws.count < SHOWN_DRAWS ? draw : "...");
        }
    }
    return draws.count ? rt_words_join(arena, draws, ", ") : NULL;
}

static void describe_example(rt_arena *arena, const rt_verdict *verdict, rt_case_result *entry)
{
    const rt_trace *trace = verdict->example;
    const rt_scenario *scenario = &trace->scenario;
    rt_steps steps;
    bool unpacked = rt_steps_unpack(arena, trace, &steps);
    assert(unpacked); /* we packed it ourselves */

    const rt_steps known = steps.count ? steps : verdict->steps_before_crash;
    rt_case_example *example = RT_NEW(arena, rt_case_example, 1);
    *example = (rt_case_example){
        .given = rt_json_parse(arena, scenario->given),
        .steps = rt_trace_inputs(arena, trace, NULL),
        .seed = scenario->seed,
        .outcomes = rt_steps_outcomes(arena, steps),
        .notes = rt_json_parse(arena, trace->notes),
        .has_state = verdict->state != NULL,
        .state = verdict->state,
        .saved_at = verdict->saved_at,
        .key_steps =
            verdict->is_shrunk ? rt_key_steps(arena, known, verdict->is_out_of_budget) : NULL,
        .is_lost = verdict->is_lost,
        .lost_at = verdict->lost_at,
        .is_only_last_change = verdict->is_only_last_change,
        .position = verdict->position,
        .game = *scenario,
        .has_bots = verdict->has_bots};
    bool has_forced = scenario->forced.len > sizeof "[]";
    if (entry->property || (has_forced && rt_trace_is_fault(trace)))
        example->forced = rt_json_parse(arena, has_forced ? scenario->forced : RT_STR("[]"));
    entry->example = example;
    if (entry->property) { /* its reports show the whole game */
        example->draws = rt_steps_describe_draws(arena, steps);
        return;
    }

    const char *draws = describe_draws(arena, steps, scenario->step_count > 1);
    if (draws)
        entry->message = rt_format(arena, "%s\nwhen %s", entry->message, draws);
}

static rt_case_result describe_row(const rt_check *check, const rt_check_row *row)
{
    rt_arena *arena = check->arena;
    const rt_verdict *verdict = &row->verdict;
    const rt_case *golden = verdict->golden;
    rt_case_result entry = {.name = golden->name,
                            .rule = golden->rule,
                            .engine = check->engines[row->engine].label,
                            .file = golden->node->file->path,
                            .line = golden->node->line,
                            .is_row = golden->node->file->sheet != NULL,
                            .row = rt_node_row(golden->node),
                            .property =
                                golden->stated ? rt_stated_kind_names[golden->stated->kind] : NULL,
                            .basis = golden->basis,
                            .cite = golden->cite,
                            .note = golden->note,
                            .source = golden->source_title,
                            .url = golden->source_url,
                            .status = verdict->status,
                            .exact = verdict->exact,
                            .has_near_miss = verdict->has_near_miss,
                            .samples = verdict->exact || verdict->unfollowed ? 0 : verdict->leaves,
                            .unfollowed = verdict->unfollowed,
                            .held = golden->stated ? verdict->leaves : 0,
                            .message = verdict->message,
                            .odds = {verdict->odds.at, verdict->odds.count},
                            .chances = {verdict->chances.at, verdict->chances.count},
                            .timeline = verdict->timeline};
    if (!verdict->failure)
        return entry;
    entry.failure = verdict->failure;
    entry.reason = row->reason;
    entry.saved_as = row->saved_as;
    entry.log = verdict->log;
    if (verdict->example)
        describe_example(arena, verdict, &entry);
    return entry;
}

static void count_verdict(rt_case_counts *counts, const rt_verdict *verdict)
{
    counts->passed += verdict->status == RT_PASSED;
    counts->sampled += verdict->status == RT_PASSED && !verdict->exact;
    counts->failed += rt_case_status_fails(verdict->status);
    counts->known += verdict->status == RT_KNOWN;
    counts->skipped += verdict->status == RT_SKIPPED;
}

static const rt_line_coverage *describe_code(const rt_check *check)
{
    rt_line_coverage *code = RT_NEW(check->arena, rt_line_coverage, 1);
    *code = rt_line_coverage_of(check->watch);
    for (size_t i = 0; i < check->engine_count; i++)
        if (rt_check_has_lines_of(check, i))
            rt_words_add(check->arena, &code->engines, check->engines[i].label);
    return code->files.count ? code : NULL;
}

void rt_check_describe(const rt_check *check, rt_check_result *result)
{
    for (size_t i = 0; i < check->engine_count; i++)
        *RT_PUSH(check->arena, result->engines.at, result->engines.count) =
            (rt_checked_engine){.label = check->engines[i].label, .greeting = check->greetings[i]};
    result->cases.at = RT_NEW(check->arena, rt_case_result, result->cases.count = check->row_count);
    for (size_t i = 0; i < check->row_count; i++) {
        const rt_check_row *row = &check->rows[i];
        result->cases.at[i] = describe_row(check, row);
        count_verdict(&result->counts, &row->verdict);
        count_verdict(&result->engines.at[row->engine].counts, &row->verdict);
    }
    result->shard = check->shard;
    result->coverage = check->coverage;
    result->code = check->watch ? describe_code(check) : NULL;
    result->problems = check->problems;
    result->head.ok = result->counts.failed == 0 && result->problems.count == 0;
}

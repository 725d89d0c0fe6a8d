/* `check` on the terminal: each failure in full, then a table of engines, then the verdict. Its
 * findings for CI have the same details. */
#include "report/results/check/report.h"

#include "report/terminal/game.h"
#include "report/terminal/parts.h"

#include <inttypes.h>

enum { SHOWN_FAILURES = 40, SHOWN_NOTES = 10, SHOWN_DRAWS = 8 };

static void put_citation(rt_text *text, const char *margin, const rt_case_result *entry)
{
    bool documented = entry->basis == RT_DOCUMENTED, derived = entry->basis == RT_DERIVED;
    if (documented && !entry->source.len && !entry->cite.len)
        return;
    rt_text_put(text, RT_FAINT, "%s%s", margin, rt_basis_names[entry->basis]);
    if (entry->source.len && (documented || derived))
        rt_text_put(text, RT_FAINT, " %s \"%.*s\"", derived ? "from" : "in", RT_FMT(entry->source));
    if (entry->cite.len)
        rt_text_put(text, RT_FAINT, ", %.*s", RT_FMT(entry->cite));
    rt_text_end(text);
}

/* For each step, "hit = 0, damage = 3" or NULL. */
static const char **draws_by_step(rt_arena *arena, const rt_case_example *example)
{
    size_t count = rt_length(example->steps);
    rt_words *draws = RT_NEW(arena, rt_words, count);
    const char **lines = RT_NEW(arena, const char *, count);
    RT_EACH (draw, example->forced) {
        const rt_value *step = rt_item(draw, 0), *value = rt_item(draw, 3);
        if (!rt_value_is(step, RT_INT) || (uint64_t)step->integer >= count || !value ||
            draws[step->integer].count > SHOWN_DRAWS)
            continue;
        rt_words_add(arena, &draws[step->integer],
                     draws[step->integer].count == SHOWN_DRAWS
                         ? "..."
                         : rt_format(arena, "%.*s = %s", RT_FMT(rt_value_str(rt_item(draw, 1))),
                                     rt_value_json(arena, value).at));
    }
    for (size_t i = 0; i < count; i++)
        lines[i] = draws[i].count ? rt_words_join(arena, draws[i], ", ") : NULL;
    return lines;
}

static void put_game(rt_text *text, const char *margin, const rt_case_example *example)
{
    const rt_game_rows rows = {example->steps, example->notes, draws_by_step(text->arena, example)};
    const rt_value *first = rt_item(example->steps, 0);
    const rt_value *last = rt_item(example->outcomes, rt_length(example->outcomes) - 1);
    if (!example->given || !first)
        return;
    rt_text_put(text, RT_FAINT, "%sgiven    ", margin);
    rt_text_value(text, example->given);
    if (example->steps->count > 1 || first->count || rows.notes || rows.remarks[0])
        rt_text_game(text, rt_format(text->arena, "%s  ", margin), rows);
    if (last) {
        rt_text_put(text, RT_FAINT, "%soutcome  ", margin);
        rt_text_value(text, last);
    }
    if (rt_length(example->forced) == 0)
        rt_text_line(text, RT_FAINT, "%sseed     0x%016" PRIx64, margin, example->seed);
}

static void put_details(rt_text *text, const char *margin, const rt_case_result *entry)
{
    put_citation(text, margin, entry);
    rt_text_block(text, RT_FAINT, margin, entry->note);
    rt_text_block(text, RT_PLAIN, margin, rt_str_of(entry->message));
    if (entry->example && entry->property) {
        put_game(text, margin, entry->example);
    } else if (entry->example && entry->example->forced) {
        rt_text_put(text, RT_PLAIN, "%swith these draws forced: ", margin);
        rt_text_value(text, entry->example->forced);
    }
    rt_text_log(text, margin, entry->log);
    if (entry->saved_as)
        rt_text_line(text, RT_PLAIN, "%ssaved as %s", margin, entry->saved_as);
    if (entry->again)
        rt_text_line(text, RT_FAINT, "%sagain: %s", margin, entry->again);
}

/* One crash fails every property over its game. `previous` was shown in full, or is NULL. */
static bool repeats_fault(const rt_case_result *entry, const rt_case_result *previous)
{
    return previous && entry->property && entry->status != RT_FAILED &&
           strcmp(entry->engine, previous->engine) == 0 &&
           strcmp(entry->message, previous->message) == 0;
}

static void put_failure(rt_text *text, const rt_case_result *entry, const rt_case_result **fault,
                        bool names_engine)
{
    rt_text_put(text, RT_BAD, "%s ",
                entry->status == RT_FAILED         ? "FAIL"
                : entry->status == RT_CASE_CRASHED ? "CRASH"
                                                   : "TIMEOUT");
    rt_text_str(text, RT_BOLD, entry->name);
    rt_text_put(text, RT_PLAIN, "  %s:%" PRId64, entry->file, entry->line);
    if (entry->is_row)
        rt_text_put(text, RT_PLAIN, ", row %" PRId64, entry->row);
    if (names_engine)
        rt_text_put(text, RT_PLAIN, "  on %s", entry->engine);
    rt_text_end(text);
    if (repeats_fault(entry, *fault)) {
        rt_text_line(text, RT_PLAIN, "  in the same game as %.*s", RT_FMT((*fault)->name));
    } else {
        put_details(text, "  ", entry);
        *fault = entry->property && entry->status != RT_FAILED ? entry : *fault;
    }
    rt_text_end(text);
}

static void put_in_one_line(rt_text *text, const rt_case_result *entry, bool names_engine)
{
    const char *remark = entry->status == RT_KNOWN ? entry->reason : entry->message;
    rt_text_put(text, entry->status == RT_PASSED ? RT_GOOD : RT_WARN, "%-8s",
                rt_case_status_names[entry->status]);
    rt_text_str(text, RT_PLAIN, entry->name);
    if (names_engine)
        rt_text_put(text, RT_PLAIN, " on %s", entry->engine);
    if (remark && remark[0])
        rt_text_put(text, RT_FAINT, "  %s", remark);
    if (entry->samples && !entry->property)
        rt_text_put(text, RT_FAINT, "; %s samples", rt_thousands(text->arena, entry->samples));
    rt_text_end(text);
}

/* An exact pass, or a case for another edition. One skipped for the engine's dice is a gap. */
static bool is_routine(const rt_case_result *entry)
{
    return entry->status == RT_PASSED
               ? entry->exact && !entry->has_near_miss
               : entry->status == RT_SKIPPED && !strstr(entry->message, "dice");
}

static void put_cases(rt_text *text, const rt_check_result *result)
{
    bool names_engine = result->engines.count > 1, all = text->verbose;
    size_t failures = 0, notes = 0;
    const rt_case_result *fault = NULL;
    RT_FOR_EACH (rt_case_result, entry, result->cases)
        if (rt_case_status_fails(entry->status) && (++failures <= SHOWN_FAILURES || all))
            put_failure(text, entry, &fault, names_engine);
    RT_FOR_EACH (rt_case_result, entry, result->cases)
        if (!rt_case_status_fails(entry->status) &&
            (all || (!is_routine(entry) && ++notes <= SHOWN_NOTES)))
            put_in_one_line(text, entry, names_engine);
    size_t hidden =
        failures - RT_MIN(failures, SHOWN_FAILURES) + notes - RT_MIN(notes, SHOWN_NOTES);
    if (hidden && !all)
        rt_text_line(text, RT_FAINT, "and %zu more; --verbose shows all", hidden);
    if (notes || hidden || all)
        rt_text_end(text);
}

static void put_engines(rt_text *text, const rt_check_result *result)
{
    rt_arena *arena = text->arena;
    rt_words cells = {0};
    RT_ADD_ROW(arena, &cells, "engine", "passed", "failed", "known", "skipped");
    RT_FOR_EACH (rt_checked_engine, engine, result->engines)
        RT_ADD_ROW(arena, &cells, engine->label, rt_thousands(arena, engine->counts.passed),
                   rt_thousands(arena, engine->counts.failed),
                   rt_thousands(arena, engine->counts.known),
                   rt_thousands(arena, engine->counts.skipped));
    rt_text_table(text, "", "lrrrr", cells);
    rt_text_end(text);
}

void rt_check_terminal(rt_text *text, const void *result)
{
    const rt_check_result *check = result;
    put_cases(text, check);
    rt_check_put_coverage(text, check);
    rt_text_problems(text, check->problems);
    if (check->engines.count > 1)
        put_engines(text, check);
    rt_text_notes(text, RT_PLAIN, &check->head);
    rt_text_verdict(text, &check->head, "FAILED", "%s", rt_check_summary(text->arena, check));
}

static void add_finding(rt_findings *findings, const rt_case_result *entry, bool names_engine)
{
    static const rt_finding_kind kinds[] = {
        [RT_PASSED] = RT_FINDING_PASSED,      [RT_FAILED] = RT_FINDING_FAILED,
        [RT_CASE_CRASHED] = RT_FINDING_ERROR, [RT_CASE_TIMED_OUT] = RT_FINDING_ERROR,
        [RT_KNOWN] = RT_FINDING_SKIPPED,      [RT_SKIPPED] = RT_FINDING_SKIPPED};
    rt_arena *arena = findings->arena;
    rt_finding finding = {.kind = kinds[entry->status],
                          .suite = rt_str_of(entry->engine),
                          .name = entry->name,
                          .summary = rt_str_of(entry->message),
                          .file = rt_str_of(entry->file),
                          .line = entry->line};
    if (names_engine)
        finding.name =
            rt_str_of(rt_format(arena, "%.*s on %s", RT_FMT(entry->name), entry->engine));
    if (entry->status == RT_KNOWN)
        finding.summary = rt_str_of(rt_format(arena, "known failure: %s", entry->reason));
    if (rt_case_status_fails(entry->status))
        put_details(&findings->details, "", entry);
    rt_findings_add(findings, finding);
}

void rt_check_findings(rt_findings *findings, const void *result)
{
    const rt_check_result *check = result;
    findings->summary = rt_check_summary(findings->arena, check);
    RT_FOR_EACH (rt_checked_engine, engine, check->engines)
        *RT_PUSH(findings->arena, findings->engines.at, findings->engines.count) =
            (rt_engine_totals){engine->label, engine->counts.passed, engine->counts.failed,
                               engine->counts.known, engine->counts.skipped};
    RT_FOR_EACH (rt_case_result, entry, check->cases)
        add_finding(findings, entry, check->engines.count > 1);
    rt_findings_add_problems(findings, check->problems);
}

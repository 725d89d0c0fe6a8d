/* The document of `check`: each failure in full, a line for each case that is not routine, and then
 * the coverage and a table of engines. */
#include "report/game_items.h"
#include "report/results/parts.h"

#include "wording/contrast.h"

#include <inttypes.h>

enum { SHOWN_FAILURES = 40, SHOWN_NOTES = 10 };
enum { EXPECTED_BYTES = 2000 };

static void add_citation(rt_block *section, const rt_case_result *entry)
{
    bool documented = entry->basis == RT_DOCUMENTED, derived = entry->basis == RT_DERIVED;
    if (documented && !entry->source.len && !entry->cite.len)
        return;
    rt_block *line = rt_doc_line(section, RT_FAINT, "%s", rt_basis_names[entry->basis]);
    if (entry->source.len && (documented || derived))
        rt_doc_put(line, RT_FAINT, " %s \"%.*s\"", derived ? "from" : "in", RT_FMT(entry->source));
    if (entry->cite.len)
        rt_doc_put(line, RT_FAINT, ", %.*s", RT_FMT(entry->cite));
}

static void add_game(rt_block *section, const rt_case_result *entry)
{
    const rt_case_example *example = entry->example;
    const rt_value *first = rt_item(example->steps, 0);
    const rt_value *last = rt_item(example->outcomes, rt_length(example->outcomes) - 1);
    if (!example->given || !first)
        return;
    const rt_game_dice dice = rt_game_dice_of(section->doc, example->forced, example->steps->count);
    rt_game_picture *game = RT_NEW(section->doc->arena, rt_game_picture, 1);
    *game = (rt_game_picture){
        .inputs = example->steps,
        .sides = {{example->outcomes, example->notes, rt_case_status_names[entry->status],
                   example->draws, NULL}},
        .side_count = 1,
        .step = example->steps->count - 1,
        .remark = "fails here",
        .failure = entry->message,
        .is_key = rt_game_key_steps(section->doc->arena, example->key_steps, example->steps->count),
        .is_lost = example->is_lost,
        .lost_at = (size_t)example->lost_at,
        .draws = dice.by_step};
    rt_doc_value(rt_doc_row(section, RT_LABEL_WIDTH, "given"), example->given);
    if (game->step || first->count || example->notes || game->draws[0])
        rt_doc_add(rt_doc_add(section, RT_SECTION, 2), RT_GAME, 0)->game = game;
    rt_doc_set_up(section, dice);
    if (example->is_lost)
        rt_doc_line(
            rt_doc_row(section, RT_LABEL_WIDTH, "lost"), RT_PLAIN, "in step %" PRId64 "%s",
            example->lost_at,
            example->is_only_last_change
                ? ", which last made it false; whether later steps could make it true is not known"
                : "; from there on, it held in no game that was tried");
    rt_doc_position(section, example->position, game,
                    rt_game_blamed_fields(section->doc->arena, game->failure, last));
    if (last)
        rt_doc_value(rt_doc_row(section, RT_LABEL_WIDTH, "outcome"), last);
    if (rt_length(example->forced) == 0)
        rt_doc_line(rt_doc_row(section, RT_LABEL_WIDTH, "seed"), RT_FAINT_CODE, "0x%016" PRIx64,
                    example->seed);
}

static void add_details(rt_block *section, const rt_case_result *entry)
{
    add_citation(section, entry);
    rt_doc_lines(section, RT_FAINT, entry->note);
    rt_doc_lines(section, RT_PLAIN, rt_str_of(entry->message));
    if (entry->example && entry->property)
        add_game(section, entry);
    else if (entry->example && entry->example->forced)
        rt_doc_value(rt_doc_row(section, 0, "with these draws forced:"), entry->example->forced);
    rt_doc_log(section, entry->log);
    if (entry->saved_as)
        rt_doc_line(section, RT_PLAIN, "saved as %s", entry->saved_as);
    if (entry->again)
        rt_doc_put(rt_doc_line(section, RT_FAINT, "again: "), RT_COMMAND, "%s", entry->again);
}

/* What has been said of the cases so far. */
typedef struct {
    rt_block *cases;
    bool names_engine;
    size_t failures, notes, left_out;
    const rt_case_result
        *fault; /* the last crash or time-out of a property that was told in full */
} case_list;

/* One crash fails every property over its game. Only a screen is read as a whole. */
static bool repeats_fault(const case_list *list, const rt_case_result *entry)
{
    return list->cases->doc->medium == RT_SCREEN && list->fault && entry->property &&
           entry->status != RT_FAILED && strcmp(entry->engine, list->fault->engine) == 0 &&
           strcmp(entry->message, list->fault->message) == 0;
}

static void tell_failure(case_list *list, rt_block *section, const rt_case_result *entry)
{
    rt_doc_str(section, RT_BAD,
               rt_str_of(entry->status == RT_FAILED         ? "FAIL "
                         : entry->status == RT_CASE_CRASHED ? "CRASH "
                                                            : "TIMEOUT "));
    rt_doc_str(section, RT_BOLD, entry->name);
    rt_doc_put(section, RT_PLAIN, "  %s:%" PRId64, entry->file, entry->line);
    if (entry->is_row)
        rt_doc_put(section, RT_PLAIN, ", row %" PRId64, entry->row);
    if (list->names_engine)
        rt_doc_put(section, RT_PLAIN, "  on %s", entry->engine);
    if (repeats_fault(list, entry)) {
        rt_doc_line(section, RT_PLAIN, "in the same game as %.*s", RT_FMT(list->fault->name));
    } else {
        add_details(section, entry);
        list->fault = entry->property && entry->status != RT_FAILED ? entry : list->fault;
    }
}

static void tell_in_one_line(const case_list *list, rt_block *line, const rt_case_result *entry)
{
    const char *remark = entry->status == RT_KNOWN ? entry->reason : entry->message;
    rt_doc_put(line, entry->status == RT_PASSED ? RT_GOOD : RT_WARN, "%-8s",
               rt_case_status_names[entry->status]);
    rt_doc_str(line, RT_PLAIN, entry->name);
    if (list->names_engine)
        rt_doc_put(line, RT_PLAIN, " on %s", entry->engine);
    if (remark && remark[0])
        rt_doc_put(line, RT_FAINT, "  %s", remark);
    if (entry->samples && !entry->property)
        rt_doc_put(line, RT_FAINT, "; %s samples", rt_thousands(line->doc->arena, entry->samples));
    if (entry->failure && line->doc->medium == RT_PAGE) /* there the details are folded away */
        add_details(line, entry);
}

/* An exact pass, or a case for another edition. One skipped for the engine's dice is a gap. */
static bool is_routine(const rt_case_result *entry)
{
    return entry->status == RT_PASSED
               ? entry->exact && !entry->has_near_miss
               : entry->status == RT_SKIPPED && !(entry->message && strstr(entry->message, "dice"));
}

static bool has_room(case_list *list, const rt_case_result *entry)
{
    const rt_doc *doc = list->cases->doc;
    bool fails = rt_case_status_fails(entry->status);
    if (doc->is_verbose || (fails && doc->medium == RT_CI))
        return true;
    if (is_routine(entry))
        return false;
    size_t count = fails ? ++list->failures : ++list->notes;
    bool fits = rt_doc_fit(doc, count, fails ? SHOWN_FAILURES : SHOWN_NOTES, SIZE_MAX) == count;
    list->left_out += !fits;
    return fits;
}

static void add_finding(const case_list *list, rt_block *section, const rt_case_result *entry)
{
    static const rt_finding_kind kinds[] = {
        [RT_PASSED] = RT_FINDING_PASSED,      [RT_FAILED] = RT_FINDING_FAILED,
        [RT_CASE_CRASHED] = RT_FINDING_ERROR, [RT_CASE_TIMED_OUT] = RT_FINDING_ERROR,
        [RT_KNOWN] = RT_FINDING_SKIPPED,      [RT_SKIPPED] = RT_FINDING_SKIPPED};
    rt_arena *arena = section->doc->arena;
    rt_finding finding = {.kind = kinds[entry->status],
                          .is_unlisted = section->spans.count == 0,
                          .suite = entry->engine,
                          .name = entry->name,
                          .summary = rt_str_of(entry->message)};
    if (list->names_engine && section->doc->medium == RT_CI)
        finding.name =
            rt_str_of(rt_format(arena, "%.*s on %s", RT_FMT(entry->name), entry->engine));
    if (entry->status == RT_KNOWN)
        finding.summary = rt_str_of(rt_format(arena, "known failure: %s", entry->reason));
    rt_doc_finding(section, finding);
    rt_doc_place(section, (rt_place){.file = entry->file, .line = entry->line});
}

static void add_chance(rt_block *table, const char *of, rt_chance chance)
{
    rt_doc_str(table, RT_CODE, rt_str_of(of));
    rt_doc_bar(table, RT_PLAIN, rt_brief_chance(table->doc->arena, chance), chance.probability);
}

/* What a page shows of a case beside its failures, or NULL. */
static const rt_block *about_case(rt_doc *doc, const rt_case_result *entry)
{
    bool has_odds = entry->odds.count || entry->chances.count;
    if (!has_odds && (entry->failure || (!entry->note.len && !entry->property)))
        return NULL;
    rt_block *about = rt_doc_add(&(rt_block){.doc = doc}, RT_SECTION, 0);
    if (!entry->failure)
        rt_doc_lines(about, RT_FAINT, entry->note);
    if (!entry->failure && entry->property)
        rt_doc_line(about, RT_PLAIN, "%s: %s", entry->property, entry->message);
    if (!has_odds)
        return about;
    rt_block *table = rt_doc_table(
        about, (rt_table_layout){.name = "odds", .alignment = "ll", .is_headless = true});
    RT_FOR_EACH (rt_case_odds, odds, entry->odds)
        add_chance(table, rt_reveal_value(doc->arena, odds->expect, EXPECTED_BYTES), odds->chance);
    RT_FOR_EACH (rt_found_chance, found, entry->chances)
        add_chance(table, found->that, found->chance);
    return about;
}

static const rt_matrix_cell *cell_of(rt_doc *doc, const rt_check_result *check,
                                     const rt_case_result *entry)
{
    rt_matrix_cell *cell = RT_NEW(doc->arena, rt_matrix_cell, 1);
    *cell = (rt_matrix_cell){.entry = entry, .about = about_case(doc, entry)};
    RT_FOR_EACH (rt_checked_engine, engine, check->engines)
        if (strcmp(engine->label, entry->engine) == 0)
            cell->build = engine;
    return cell;
}

static void add_cases(rt_doc *doc, const rt_check_result *check)
{
    case_list list = {.cases = rt_doc_add(doc->body, RT_CASES, 0),
                      .names_engine = check->engines.count > 1 || doc->medium == RT_PAGE};
    RT_FOR_EACH (rt_case_result, entry, check->cases) {
        bool is_listed = has_room(&list, entry);
        if (!is_listed && doc->medium == RT_SCREEN)
            continue;
        rt_block *section = rt_doc_add(list.cases, RT_SECTION, 2);
        if (rt_case_status_fails(entry->status))
            tell_failure(&list, section, entry);
        else if (is_listed)
            tell_in_one_line(&list, section, entry);
        add_finding(&list, section, entry);
        if (doc->medium == RT_PAGE)
            section->cell = cell_of(doc, check, entry);
    }
    rt_doc_more(list.cases, list.left_out); /* a page leaves none out */
}

static void add_engines(rt_doc *doc, const rt_check_result *check)
{
    rt_arena *arena = doc->arena;
    rt_block *table = rt_doc_table(doc->remarks, (rt_table_layout){.alignment = "lrrrr"});
    RT_DOC_CELLS(table, "engine", "passed", "failed", "known", "skipped");
    RT_FOR_EACH (rt_checked_engine, engine, check->engines) {
        const rt_case_counts *counts = &engine->counts;
        rt_doc_str(table, RT_CODE, rt_str_of(engine->label));
        RT_DOC_CELLS(table, rt_thousands(arena, counts->passed),
                     rt_thousands(arena, counts->failed), rt_thousands(arena, counts->known),
                     rt_thousands(arena, counts->skipped));
    }
    rt_doc_gap(doc->remarks);
}

void rt_check_document(rt_doc *doc, const void *result)
{
    const rt_check_result *check = result;
    doc->title = check->coverage.count ? "Golden cases and properties" : "Golden cases";
    add_cases(doc, check);
    rt_doc_coverage(doc->body, check);
    rt_doc_problems(doc, check->problems);
    if (check->engines.count > 1 || doc->medium == RT_CI) /* where nothing else names the engine */
        add_engines(doc, check);
    rt_doc_conclude(doc, "FAILED", rt_check_summary(doc->arena, check));
}

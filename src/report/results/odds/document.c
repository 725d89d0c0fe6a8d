/* The document of `odds`. Each value gets a bar, and what all outcomes share is said once. */
#include "report/results/odds/parts.h"

#include "core/lookup.h"
#include "wording/contrast.h"

enum { GIVEN_BYTES = 2000 };

/* The fields that are the same in the only step of every outcome. */
static const rt_value *shared_fields(rt_arena *arena, const rt_odds_result *odds)
{
    rt_value *shared = rt_value_new(arena, RT_MAP);
    const rt_value *first =
        odds->outcomes.count > 1 ? rt_item(odds->outcomes.at[0].steps, 0) : NULL;
    for (size_t i = 0; first && i < first->count; i++) {
        const rt_member *field = &first->members[i];
        bool same = true;
        RT_FOR_EACH (rt_odds_outcome, outcome, odds->outcomes)
            same &=
                rt_length(outcome->steps) == 1 &&
                rt_value_equal(rt_map_get(rt_item(outcome->steps, 0), field->key), field->value);
        if (same)
            rt_map_append(arena, shared, field->key, field->value);
    }
    return shared;
}

static const rt_value *own_fields(rt_arena *arena, const rt_value *step, const rt_value *shared)
{
    rt_value *own = rt_value_new(arena, RT_MAP);
    for (size_t i = 0; i < step->count; i++)
        if (!rt_map_find(shared, step->members[i].key))
            rt_map_append(arena, own, step->members[i].key, step->members[i].value);
    return own;
}

static const char *describe_outcome(rt_arena *arena, const rt_odds_outcome *outcome,
                                    const rt_value *shared)
{
    rt_words parts = {0};
    RT_EACH (step, outcome->steps)
        rt_words_add(
            arena, &parts,
            rt_reveal_value(arena, own_fields(arena, step, shared), RT_ODDS_OUTCOME_BYTES));
    if (outcome->is_rejected)
        rt_words_add(arena, &parts, rt_format(arena, "rejected: %.*s", RT_FMT(outcome->rejection)));
    return rt_words_join(arena, parts, ", then ");
}

/* The first values, of which the likeliest gets a full bar. With `shared`, they are whole outcomes.
 */
static rt_block *add_bars(rt_block *parent, const rt_odds_result *odds, const rt_odds_of *of,
                          const rt_value *shared)
{
    rt_arena *arena = parent->doc->arena;
    size_t shown = rt_doc_fit(parent->doc, of->values.count, RT_ODDS_ROWS, RT_ODDS_ROWS_ON_PAGE);
    rt_block *table = rt_doc_table(
        parent, (rt_table_layout){.name = "chances", .alignment = "rrbl", .is_headless = true});
    double likeliest = 0;
    for (size_t i = 0; i < shown; i++)
        likeliest = RT_MAX(likeliest, of->values.at[i].chance.probability);
    for (size_t i = 0; i < shown; i++) {
        const rt_odds_value *row = &of->values.at[i];
        rt_doc_str(table, RT_BOLD, rt_str_of(rt_odds_chance_text(arena, row)));
        rt_doc_put(table, RT_PLAIN, "%6s", rt_percent(arena, row->chance.probability));
        rt_doc_bar(table, RT_PLAIN, "", likeliest > 0 ? row->chance.probability / likeliest : 0);
        if (shared)
            rt_doc_put(table, RT_CODE, "%s",
                       describe_outcome(arena, &odds->outcomes.at[i], shared));
        else
            rt_doc_put(table, RT_CODE, "%s%s%.*s", rt_odds_value_text(arena, row),
                       row->is_rejected ? ": " : "", RT_FMT(row->rejection));
    }
    if (shared && shown < of->values.count && parent->doc->medium == RT_SCREEN)
        rt_doc_line(table, RT_FAINT, "and %zu more; --field narrows them, and --verbose shows all",
                    of->values.count - shown);
    else
        rt_doc_more(table, of->values.count - shown);
    if (of->has_mean)
        rt_doc_line(table, RT_PLAIN, "mean %s", rt_odds_mean_text(arena, of));
    return table;
}

/* A plot has a table of its own, with all its values. */
static bool is_plotted(const rt_doc *doc, const rt_odds_of *const of[2])
{
    return doc->medium == RT_PAGE && of[0]->values.count <= RT_ODDS_ROWS_ON_PAGE &&
           (!of[1] || of[1]->values.count <= RT_ODDS_ROWS_ON_PAGE);
}

static void add_whole_outcomes(rt_doc *doc, const rt_odds_result *odds)
{
    const rt_value *shared = shared_fields(doc->arena, odds);
    const rt_odds_of *const of[2] = {rt_odds_side(doc->arena, odds, 0).of.at};
    rt_block *parent = doc->body;
    if (is_plotted(doc, of)) {
        for (size_t i = 0; i < of[0]->values.count && shared->count; i++)
            of[0]->values.at[i].value = own_fields(doc->arena, of[0]->values.at[i].value, shared);
        rt_odds_plot_distribution(doc, odds, of);
    } else {
        parent = add_bars(doc->body, odds, of[0], shared);
    }
    if (shared->count)
        rt_doc_value(rt_doc_row(parent, 0, "in all:"), shared);
}

static void add_distributions(rt_doc *doc, const rt_odds_result *odds)
{
    const rt_odds_point *first = odds->engines.count ? odds->points.at : &odds->whole;
    for (size_t i = 0; i < first->of.count; i++) {
        const rt_odds_of *const of[2] = {&first->of.at[i],
                                         odds->engines.count ? &first[1].of.at[i] : NULL};
        if (is_plotted(doc, of))
            rt_odds_plot_distribution(doc, odds, of);
        else if (of[1])
            rt_odds_add_side_by_side(doc, odds, of);
        else
            add_bars(rt_doc_line(doc->body, RT_BOLD, "%s", of[0]->expression), odds, of[0], NULL);
    }
}

void rt_odds_document(rt_doc *doc, const void *result)
{
    const rt_odds_result *odds = result;
    doc->title = rt_format(doc->arena, "Odds of %.*s", RT_FMT(odds->rule));
    doc->summary =
        rt_format(doc->arena, "given %s", rt_reveal_value(doc->arena, odds->given, GIVEN_BYTES));
    if (odds->axes.count)
        (doc->medium == RT_PAGE ? rt_odds_plot_sweep : rt_odds_add_sweep)(doc, odds);
    else
        (odds->has_outcomes ? add_whole_outcomes : add_distributions)(doc, odds);
    rt_odds_add_remarks(doc, odds);
    rt_doc_notes(doc, odds->head.notes);
}

/* The matrices, one for each rule: a row for each case, and a column for each build that had any of
 * them to judge. A build is one engine in one check. */
#include "report/results/check/report.h"

#include "core/table.h"
#include "report/html/chart.h"
#include "report/html/game.h"

#include <inttypes.h>

enum { MAX_COLUMNS = 12 };

typedef struct {
    const rt_check_result *check;
    const rt_checked_engine *engine;
} column;

typedef struct {
    const rt_case_result *cells[MAX_COLUMNS]; /* NULL where a build did not have the case */
    const rt_case_result *newest;
} row;

typedef struct {
    column columns[MAX_COLUMNS];
    size_t count, left_out;
    rt_table rows;
} matrix;

/* Makes the build the last column, at the cost of the oldest if there is no room. */
static void open_column(matrix *m, column build)
{
    if (m->count && m->columns[m->count - 1].engine == build.engine)
        return;
    if (m->count == MAX_COLUMNS) {
        m->count--;
        m->left_out++;
        for (size_t i = 0; i < m->count; i++)
            m->columns[i] = m->columns[i + 1];
        for (size_t k = 0; k < m->rows.count; k++) {
            row *r = m->rows.entries[k].value;
            for (size_t i = 0; i < MAX_COLUMNS; i++)
                r->cells[i] = i < m->count ? r->cells[i + 1] : NULL;
        }
    }
    m->columns[m->count++] = build;
}

static void add_build(rt_table *matrices, column build)
{
    rt_arena *arena = matrices->arena;
    RT_FOR_EACH (rt_case_result, entry, build.check->cases) {
        if (strcmp(entry->engine, build.engine->label) != 0)
            continue;
        rt_table_entry *slot = rt_table_put(matrices, entry->rule);
        matrix *m = slot->value = slot->value ? slot->value : RT_NEW(arena, matrix, 1);
        m->rows.arena = arena;
        open_column(m, build);
        slot = rt_table_put(&m->rows, entry->name);
        row *r = slot->value = slot->value ? slot->value : RT_NEW(arena, row, 1);
        r->cells[m->count - 1] = entry;
        if (!r->newest || entry->status != RT_SKIPPED)
            r->newest = entry;
    }
}

static void write_heading(rt_page *page, const matrix *m)
{
    rt_page_put(page, "<thead><tr><th>case<th>basis");
    for (const column *c = m->columns; c < m->columns + m->count; c++) {
        rt_str commit = rt_str_of(c->check->head.commit),
               created = rt_str_of(c->check->head.created);
        rt_page_put(page, "<th class=build>%s<small>%S %S</small><small><span>%S</span> %S</small>",
                    c->engine->label,
                    c->engine->greeting ? c->engine->greeting->version : RT_STR(""),
                    (rt_str){commit.at, RT_MIN(commit.len, 8)},
                    (rt_str){created.at, RT_MIN(created.len, 10)},
                    created.len > 16 ? (rt_str){created.at + 11, 5} : RT_STR(""));
    }
    rt_page_put(page, "</thead>\n");
}

static void write_citation(rt_page *page, const rt_case_result *entry)
{
    rt_str source = entry->source, url = entry->url, cite = entry->cite;
    bool links = url.len > 8 && (!memcmp(url.at, "https://", 8) || !memcmp(url.at, "http://", 7));
    rt_page_put(page, "<small>");
    if (links)
        rt_page_put(page, "<a href=\"%S\" rel=noreferrer>%S</a>", url, source.len ? source : url);
    else
        rt_page_put(page, "%S", source);
    rt_page_put(page, "%s%S</small>", cite.len && (source.len || links) ? ", " : "", cite);
}

static bool has_odds(const rt_case_result *entry)
{
    return entry->odds.count || entry->chances.count;
}

static void write_odds(rt_page *page, const rt_case_result *entry)
{
    rt_page_put(page, "<table class=odds>");
    RT_FOR_EACH (rt_case_odds, odds, entry->odds) {
        rt_page_put(page, "<tr><td><code>%v</code><td>", odds->expect);
        rt_page_bar(page, "", odds->chance.probability, rt_brief_chance(page->arena, odds->chance));
    }
    RT_FOR_EACH (rt_found_chance, found, entry->chances) {
        rt_page_put(page, "<tr><td><code>%s</code><td>", found->that);
        rt_page_bar(page, "", found->chance.probability,
                    rt_brief_chance(page->arena, found->chance));
    }
    rt_page_put(page, "</table>");
}

static void write_game(rt_page *page, const rt_case_result *entry)
{
    const rt_case_example *example = entry->example;
    size_t count = rt_length(example->steps);
    if (count == 0)
        return;
    rt_page_put(page, "<p>given <code>%v</code></p>", example->given);
    rt_page_put_game(page, &(rt_page_game){.inputs = example->steps,
                                           .has_choices = true,
                                           .sides = {{example->outcomes, example->notes,
                                                      rt_case_status_names[entry->status]}},
                                           .side_count = 1,
                                           .step = count - 1,
                                           .remark = "fails here"});
    if (rt_length(example->forced))
        rt_page_put(page, "<small>forced: %v</small>", example->forced);
}

static void write_failure(rt_page *page, const rt_case_result *entry)
{
    rt_str log = entry->log;
    rt_page_put(page, "<pre><b>%s</b>\n%s", entry->engine, entry->message);
    if (entry->reason)
        rt_page_put(page, "\nknown: %s", entry->reason);
    rt_page_put(page, "\n<span class=faint>%S%sagain: %s</span></pre>", log,
                log.len && log.at[log.len - 1] != '\n' ? "\n" : "", entry->again);
    if (entry->property && entry->example)
        write_game(page, entry);
}

static void write_details(rt_page *page, const matrix *m, const row *r)
{
    rt_page_put(page, "<small>%s:%s</small>", r->newest->file,
                rt_format(page->arena, "%" PRId64, r->newest->line));
    if (r->newest->note.len)
        rt_page_put(page, "<p>%S</p>", r->newest->note);
    if (r->newest->property && !r->newest->failure)
        rt_page_put(page, "<p>%s: %s</p>", r->newest->property, r->newest->message);
    for (size_t i = 0; i < m->count; i++)
        if (r->cells[i] && r->cells[i]->failure)
            write_failure(page, r->cells[i]);
    if (has_odds(r->newest))
        write_odds(page, r->newest);
}

static void write_cell(rt_page *page, const rt_case_result *entry)
{
    if (!entry) {
        rt_page_put(page, "<td>");
        return;
    }
    const char *status = rt_case_status_names[entry->status];
    rt_page_put(page, "<td class=build><span class='badge %s'>%s%s</span>", status, status,
                entry->status != RT_PASSED || entry->exact ? ""
                : entry->unfollowed                        ? ", not exact"
                                                           : ", sampled");
}

static bool fails(const rt_case_result *entry)
{
    return entry && rt_case_status_fails(entry->status);
}

/* Whether any build that is still shown had the case. */
static bool is_judged(const row *r)
{
    for (size_t i = 0; i < MAX_COLUMNS; i++)
        if (r->cells[i])
            return true;
    return false;
}

static bool has_failure(const row *r)
{
    for (size_t i = 0; i < MAX_COLUMNS; i++)
        if (fails(r->cells[i]))
            return true;
    return false;
}

/* A case is two rows of the table. The second, as wide as it, shows while the first is open. */
static void write_row(rt_page *page, const matrix *m, const row *r)
{
    const rt_case_result *newest = r->newest;
    rt_buf charts = {0};
    rt_page_timeline(&(rt_page){.out = &charts, .arena = page->arena}, NULL, newest->timeline);
    bool open = false; /* if it fails in the newest check */
    for (size_t i = 0; i < m->count; i++)
        open |= fails(r->cells[i]) && m->columns[i].check == m->columns[m->count - 1].check;
    rt_page_put(page, "<tbody class='item%s'><tr><td><details%s><summary><code>%S</code>%s%s",
                has_failure(r) ? " bad" : "", open ? " open" : "", newest->name,
                has_odds(newest) ? " · odds" : "", charts.len ? " · timeline" : "");
    write_citation(page, newest);
    rt_page_put(page, "</summary></details><td class=faint>%s", rt_basis_names[newest->basis]);
    for (size_t i = 0; i < m->count; i++)
        write_cell(page, r->cells[i]);
    rt_page_put(page, "<tr class=more><td colspan=%d>", (int64_t)m->count + 2);
    write_details(page, m, r);
    rt_buf_add(page->out, rt_buf_str(&charts));
    rt_page_put(page, "\n");
    rt_buf_free(&charts);
}

static void write_matrix(rt_page *page, rt_str rule, const matrix *m)
{
    rt_page_put(page, "<div class=rule><h3>%S</h3>", rule);
    if (m->left_out)
        rt_page_put(page, "<small>The last %d builds are shown.</small>", (int64_t)m->count);
    rt_page_put(page, "<div class=scroll><table class=matrix>");
    write_heading(page, m);
    for (int failing = 1; failing >= 0; failing--) {
        for (size_t i = 0; i < m->rows.count; i++) {
            const row *r = m->rows.entries[i].value;
            if (is_judged(r) && has_failure(r) == failing)
                write_row(page, m, r);
        }
    }
    rt_page_put(page, "</table></div></div>\n");
}

static bool holds_failure(const matrix *m)
{
    for (size_t i = 0; i < m->rows.count; i++)
        if (has_failure(m->rows.entries[i].value))
            return true;
    return false;
}

void rt_check_html(rt_page *page, const void *results, size_t count)
{
    const rt_check_result *checks = results, *newest = &checks[count - 1];
    rt_table matrices = {.arena = page->arena};
    for (const rt_check_result *check = checks; check <= newest; check++)
        RT_FOR_EACH (rt_checked_engine, engine, check->engines)
            add_build(&matrices, (column){check, engine});

    rt_page_put(page, "<section><h2>Golden cases%s</h2><p class=summary>",
                newest->coverage.count ? " and properties" : "");
    rt_page_verdict(page, &newest->head, "failed");
    rt_page_put(page, "%s%s</p>\n", rt_check_summary(page->arena, newest),
                count > 1 ? " in the newest check" : "");
    rt_page_problems(page, newest->problems);
    for (int failing = 1; failing >= 0; failing--)
        for (size_t i = 0; i < matrices.count; i++)
            if (holds_failure(matrices.entries[i].value) == failing)
                write_matrix(page, matrices.entries[i].key, matrices.entries[i].value);
    rt_page_put(page, "</section>\n");
    rt_check_write_coverage(page, newest);
}

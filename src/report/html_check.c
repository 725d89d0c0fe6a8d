/* The matrix: a row for each case, and a column for each engine of each check. */
#include "report/html.h"

#include "base/table.h"

enum { MAX_COLUMNS = 12 };

typedef struct {
    const rt_value *check, *engine;
} column;

typedef struct {
    const rt_value *cells[MAX_COLUMNS]; /* entries of "cases" */
    const rt_value *newest;
} row;

typedef struct {
    column columns[MAX_COLUMNS];
    size_t count;
    rt_table rows;
} matrix;

static void add_column(matrix *m, const rt_value *check, const rt_value *engine)
{
    RT_EACH (entry, rt_get(check, "cases")) {
        if (!rt_value_equal(rt_get(entry, "engine"), rt_get(engine, "engine")))
            continue;
        rt_table_entry *slot = rt_table_put(&m->rows, rt_get_str(entry, "case"));
        row *r = slot->value = slot->value ? slot->value : RT_NEW(m->rows.arena, row, 1);
        r->cells[m->count] = entry;
        if (!r->newest || !rt_str_is(rt_get_str(entry, "status"), "skipped"))
            r->newest = entry;
    }
    m->columns[m->count++] = (column){check, engine};
}

static void write_heading(rt_page *page, const matrix *m)
{
    rt_page_put(page, "<thead><tr><th>case<th>basis");
    for (size_t i = 0; i < m->count; i++) {
        const column *c = &m->columns[i];
        rt_str commit = rt_get_str(c->check, "commit"), created = rt_get_str(c->check, "created");
        rt_page_put(page, "<th class=build>%S<small>%S %S</small><small>%S %S</small>",
                    rt_get_str(c->engine, "engine"),
                    rt_get_str(rt_get(c->engine, "greeting"), "version"),
                    (rt_str){commit.at, RT_MIN(commit.len, 8)},
                    (rt_str){created.at, RT_MIN(created.len, 10)},
                    created.len > 16 ? (rt_str){created.at + 11, 5} : RT_STR(""));
    }
    rt_page_put(page, "<tbody>\n");
}

static void write_citation(rt_page *page, const rt_value *entry)
{
    rt_str source = rt_get_str(entry, "source"), url = rt_get_str(entry, "url"),
           cite = rt_get_str(entry, "cite");
    bool links = url.len > 8 && (!memcmp(url.at, "https://", 8) || !memcmp(url.at, "http://", 7));
    rt_page_put(page, "<small>");
    if (links)
        rt_page_put(page, "<a href=\"%S\" rel=noreferrer>%S</a>", url, source.len ? source : url);
    else
        rt_page_put(page, "%S", source);
    rt_page_put(page, "%s%S</small>", cite.len && (source.len || links) ? ", " : "", cite);
}

static void write_odds(rt_page *page, const rt_value *odds)
{
    rt_page_put(page, rt_length(odds) ? "<table class=odds>" : "");
    RT_EACH (outcome, odds) {
        rt_page_put(page, "<tr><td><code>%v</code><td>", rt_get(outcome, "expect"));
        rt_page_bar(page, "", rt_get_real(outcome, "probability"), rt_get_str(outcome, "chance"));
    }
    rt_page_put(page, rt_length(odds) ? "</table>" : "");
}

static void write_details(rt_page *page, const matrix *m, const row *r)
{
    rt_page_put(page, "<small>%S:%s</small>", rt_get_str(r->newest, "file"),
                rt_format(page->arena, "%d", (int)rt_get_int(r->newest, "line")));
    if (rt_get(r->newest, "note"))
        rt_page_put(page, "<p>%S</p>", rt_get_str(r->newest, "note"));
    for (size_t i = 0; i < m->count; i++) {
        const rt_value *entry = r->cells[i];
        if (!rt_get(entry, "failure"))
            continue;
        rt_page_put(page, "<pre><b>%S</b>\n%S", rt_get_str(entry, "engine"),
                    rt_get_str(entry, "message"));
        if (rt_get(entry, "reason"))
            rt_page_put(page, "\nknown: %S", rt_get_str(entry, "reason"));
        rt_page_put(page, "\n<span class=faint>%Sagain: %S</span></pre>", rt_get_str(entry, "log"),
                    rt_get_str(entry, "again"));
    }
    write_odds(page, rt_get(r->newest, "odds"));
    rt_page_timeline(page, NULL, rt_get(r->newest, "timeline"));
}

static bool has_failure(const row *r)
{
    for (size_t i = 0; i < MAX_COLUMNS; i++)
        if (r->cells[i] && rt_entry_fails(r->cells[i]))
            return true;
    return false;
}

static void write_row(rt_page *page, const matrix *m, const row *r)
{
    const rt_value *newest = r->newest;
    rt_page_put(page, "<tr class='item%s'><td><details%s><summary><code>%S</code>%s%s",
                has_failure(r) ? " bad" : "", rt_entry_fails(newest) ? " open" : "",
                rt_get_str(newest, "case"), rt_get(newest, "odds") ? " · odds" : "",
                rt_get(newest, "timeline") ? " · timeline" : "");
    write_citation(page, newest);
    rt_page_put(page, "</summary>");
    write_details(page, m, r);
    rt_page_put(page, "</details><td class=faint>%S", rt_get_str(newest, "basis"));
    for (size_t i = 0; i < m->count; i++) {
        rt_str status = rt_get_str(r->cells[i], "status");
        bool sampled = rt_str_is(status, "passed") && !rt_get_bool(r->cells[i], "exact");
        rt_page_put(page,
                    status.len ? "<td class=build><span class='badge %S'>%S%s</span>" : "<td>",
                    status, status, sampled ? ", sampled" : "");
    }
    rt_page_put(page, "\n");
}

void rt_page_checks(rt_page *page, const rt_value *checks)
{
    size_t count = rt_length(checks), builds = 0;
    if (count == 0)
        return;
    matrix m = {.rows.arena = page->arena};
    RT_EACH (check, checks)
        builds += rt_length(rt_get(check, "engines"));
    size_t left_out = builds - RT_MIN(builds, MAX_COLUMNS), passed_over = 0;
    RT_EACH (check, checks)
        RT_EACH (engine, rt_get(check, "engines"))
            if (passed_over++ >= left_out)
                add_column(&m, check, engine);

    const rt_value *newest = checks->items[count - 1];
    rt_page_put(page, "<section><h2>Golden cases</h2><p class=summary>");
    rt_page_verdict(page, newest);
    rt_page_put(page, "%s%s%s</p>\n", rt_check_summary(page->arena, newest),
                count > 1 ? " in the newest check" : "",
                left_out ? rt_format(page->arena, "; the last %d builds are shown", MAX_COLUMNS)
                         : "");
    rt_page_problems(page, newest);
    rt_page_put(page, "<div class=scroll><table class=matrix>");
    write_heading(page, &m);
    for (size_t i = 0; i < 2 * m.rows.count; i++) { /* failures first */
        const row *r = m.rows.entries[i % m.rows.count].value;
        if (has_failure(r) == (i < m.rows.count))
            write_row(page, &m, r);
    }
    rt_page_put(page, "</table></div></section>\n");
}

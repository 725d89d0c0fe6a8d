/* The matrices, one for each rule: a row for each case, and a column for each build that had any of
 * them to judge. A build is one engine in one check. */
#include "report/html.h"

#include "core/table.h"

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
    RT_EACH (entry, rt_get(build.check, "cases")) {
        if (!rt_value_equal(rt_get(entry, "engine"), rt_get(build.engine, "engine")))
            continue;
        rt_table_entry *slot = rt_table_put(matrices, rt_get_str(entry, "rule"));
        matrix *m = slot->value = slot->value ? slot->value : RT_NEW(arena, matrix, 1);
        m->rows.arena = arena;
        open_column(m, build);
        slot = rt_table_put(&m->rows, rt_get_str(entry, "case"));
        row *r = slot->value = slot->value ? slot->value : RT_NEW(arena, row, 1);
        r->cells[m->count - 1] = entry;
        if (!r->newest || !rt_str_is(rt_get_str(entry, "status"), "skipped"))
            r->newest = entry;
    }
}

static void write_heading(rt_page *page, const matrix *m)
{
    rt_page_put(page, "<thead><tr><th>case<th>basis");
    for (size_t i = 0; i < m->count; i++) {
        const column *c = &m->columns[i];
        rt_str commit = rt_get_str(c->check, "commit"), created = rt_get_str(c->check, "created");
        rt_page_put(page, "<th class=build>%S<small>%S %S</small><small><span>%S</span> %S</small>",
                    rt_get_str(c->engine, "engine"),
                    rt_get_str(rt_get(c->engine, "greeting"), "version"),
                    (rt_str){commit.at, RT_MIN(commit.len, 8)},
                    (rt_str){created.at, RT_MIN(created.len, 10)},
                    created.len > 16 ? (rt_str){created.at + 11, 5} : RT_STR(""));
    }
    rt_page_put(page, "</thead>\n");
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
        rt_str log = rt_get_str(entry, "log");
        rt_page_put(page, "\n<span class=faint>%S%sagain: %S</span></pre>", log,
                    log.len && log.at[log.len - 1] != '\n' ? "\n" : "", rt_get_str(entry, "again"));
    }
    write_odds(page, rt_get(r->newest, "odds"));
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
        if (r->cells[i] && rt_entry_fails(r->cells[i]))
            return true;
    return false;
}

/* A case is two rows of the table. The second, as wide as it, shows while the first is open. */
static void write_row(rt_page *page, const matrix *m, const row *r)
{
    const rt_value *newest = r->newest;
    rt_buf charts = {0};
    rt_page_timeline(&(rt_page){&charts, page->arena}, NULL, rt_get(newest, "timeline"));
    bool open = false; /* if it fails in the newest check */
    for (size_t i = 0; i < m->count; i++)
        open |=
            rt_entry_fails(r->cells[i]) && m->columns[i].check == m->columns[m->count - 1].check;
    rt_page_put(page, "<tbody class='item%s'><tr><td><details%s><summary><code>%S</code>%s%s",
                has_failure(r) ? " bad" : "", open ? " open" : "", rt_get_str(newest, "case"),
                rt_get(newest, "odds") ? " · odds" : "", charts.len ? " · timeline" : "");
    write_citation(page, newest);
    rt_page_put(page, "</summary></details><td class=faint>%S", rt_get_str(newest, "basis"));
    for (size_t i = 0; i < m->count; i++) {
        rt_str status = rt_get_str(r->cells[i], "status");
        bool sampled = rt_str_is(status, "passed") && !rt_get_bool(r->cells[i], "exact");
        rt_page_put(page,
                    status.len ? "<td class=build><span class='badge %S'>%S%s</span>" : "<td>",
                    status, status, sampled ? ", sampled" : "");
    }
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

void rt_page_checks(rt_page *page, const rt_value *checks)
{
    size_t count = rt_length(checks);
    if (count == 0)
        return;
    rt_table matrices = {.arena = page->arena};
    RT_EACH (check, checks)
        RT_EACH (engine, rt_get(check, "engines"))
            add_build(&matrices, (column){check, engine});

    const rt_value *newest = checks->items[count - 1];
    rt_page_put(page, "<section><h2>Golden cases</h2><p class=summary>");
    rt_page_verdict(page, newest);
    rt_page_put(page, "%s%s</p>\n", rt_check_summary(page->arena, newest),
                count > 1 ? " in the newest check" : "");
    rt_page_problems(page, newest);
    for (int failing = 1; failing >= 0; failing--)
        for (size_t i = 0; i < matrices.count; i++)
            if (holds_failure(matrices.entries[i].value) == failing)
                write_matrix(page, matrices.entries[i].key, matrices.entries[i].value);
    rt_page_put(page, "</section>\n");
}

/* The matrices, one for each rule: a row for each case, and a column for each build that had any of
 * them to judge. */
#include "report/html/page.h"

#include <inttypes.h>

enum { MAX_COLUMNS = 12 };

typedef struct {
    const rt_block *cells[MAX_COLUMNS]; /* NULL where a build did not have the case */
    const rt_block *newest;
} row;

typedef struct {
    const rt_block *columns[MAX_COLUMNS]; /* the first case of each build */
    size_t count, left_out;
    rt_table rows;
} matrix;

/* Makes the case's build the last column, at the cost of the oldest if there is no room. */
static void open_column(matrix *m, const rt_block *block)
{
    if (m->count && m->columns[m->count - 1]->cell->build == block->cell->build)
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
    m->columns[m->count++] = block;
}

/* The oldest document first. */
static void add_cases(rt_table *matrices, const rt_doc *doc)
{
    rt_arena *arena = matrices->arena;
    if (doc->next && doc->next->cases)
        add_cases(matrices, doc->next);
    RT_EACH_CHILD (block, doc->cases) {
        if (!block->cell->build) /* a stored result may be damaged */
            continue;
        rt_table_entry *slot = rt_table_put(matrices, block->cell->entry->rule);
        matrix *m = slot->value = slot->value ? slot->value : RT_NEW(arena, matrix, 1);
        m->rows.arena = arena;
        open_column(m, block);
        slot = rt_table_put(&m->rows, block->cell->entry->name);
        row *r = slot->value = slot->value ? slot->value : RT_NEW(arena, row, 1);
        r->cells[m->count - 1] = block;
        if (!r->newest || block->cell->entry->status != RT_SKIPPED)
            r->newest = block;
    }
}

static void write_heading(rt_page *page, const matrix *m)
{
    rt_page_put(page, "<thead><tr><th>case<th>basis");
    for (size_t i = 0; i < m->count; i++) {
        const rt_checked_engine *build = m->columns[i]->cell->build;
        const rt_result *result = m->columns[i]->doc->result;
        rt_str commit = rt_str_of(result->commit), created = rt_str_of(result->created);
        rt_page_put(page, "<th class=build>%s<small>%S %S</small><small><span>%S</span> %S</small>",
                    build->label, build->greeting ? build->greeting->version : RT_STR(""),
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

/* Whether any build that is still shown had the case. */
static bool is_judged(const row *r)
{
    for (size_t i = 0; i < MAX_COLUMNS; i++)
        if (r->cells[i])
            return true;
    return false;
}

/* In that document, or with NULL in any. */
static bool has_failure(const row *r, const rt_doc *doc)
{
    for (size_t i = 0; i < MAX_COLUMNS; i++)
        if (r->cells[i] && rt_block_fails(r->cells[i]) && (!doc || r->cells[i]->doc == doc))
            return true;
    return false;
}

static void write_details(rt_page *page, const matrix *m, const row *r)
{
    const rt_place *place = r->newest->finding->places.at;
    if (place && !rt_block_fails(r->newest)) /* a failure names its own */
        rt_page_put(page, "<small>%s:%s</small>", place->file,
                    rt_format(page->arena, "%" PRId64, place->line));
    for (size_t i = 0; i < m->count; i++)
        if (r->cells[i])
            rt_page_block(page, r->cells[i], true);
    if (r->newest->cell->about)
        rt_page_block(page, r->newest->cell->about, true);
}

static void write_cell(rt_page *page, const rt_case_result *entry)
{
    const char *status = entry ? rt_case_status_names[entry->status] : NULL;
    rt_page_put(page, entry ? "<td class=build><span class='badge %s'>%s%s</span>" : "<td>", status,
                status,
                !entry || entry->status != RT_PASSED || entry->exact ? ""
                : entry->unfollowed                                  ? ", not exact"
                                                                     : ", sampled");
}

/* A case is two rows of the table. The second, as wide as it, shows while the first is open. */
static void write_row(rt_page *page, const matrix *m, const row *r)
{
    const rt_case_result *newest = r->newest->cell->entry;
    rt_buf charts = {0};
    rt_page_timeline(&(rt_page){.out = &charts, .arena = page->arena}, NULL, newest->timeline, 0);
    rt_page_put(page, "<tbody class='item%s'><tr><td><details%s><summary><code>%S</code>%s%s",
                has_failure(r, NULL) ? " bad" : "",
                has_failure(r, m->columns[m->count - 1]->doc) ? " open" : "", newest->name,
                newest->odds.count || newest->chances.count ? " · odds" : "",
                charts.len ? " · timeline" : "");
    write_citation(page, newest);
    rt_page_put(page, "</summary></details><td class=faint>%s", rt_basis_names[newest->basis]);
    for (size_t i = 0; i < m->count; i++)
        write_cell(page, r->cells[i] ? r->cells[i]->cell->entry : NULL);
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
            if (is_judged(r) && has_failure(r, NULL) == failing)
                write_row(page, m, r);
        }
    }
    rt_page_put(page, "</table></div></div>\n");
}

static bool holds_failure(const matrix *m)
{
    for (size_t i = 0; i < m->rows.count; i++)
        if (has_failure(m->rows.entries[i].value, NULL))
            return true;
    return false;
}

void rt_page_matrices(rt_page *page, const rt_doc *doc)
{
    rt_table matrices = {.arena = page->arena};
    add_cases(&matrices, doc);
    for (int failing = 1; failing >= 0; failing--)
        for (size_t i = 0; i < matrices.count; i++)
            if (holds_failure(matrices.entries[i].value) == failing)
                write_matrix(page, matrices.entries[i].key, matrices.entries[i].value);
}

/* Each row becomes a case, and each run of rows with one rule a document. Every cell from the
 * header down is used, refused, or part of a comment. */
#include "input/sheet/sheet.h"

#include "core/limits.h"
#include "input/sheet/cell.h"
#include "input/sheet/columns.h"
#include "input/sheet/reserved.h"
#include "input/spelling.h"
#include "os/files.h"

#include <assert.h>

typedef struct {
    rt_reading in;
    rt_yaml *file;
    rt_columns header;
    const rt_row *row;
    const rt_node **cells; /* of that row, by column; NULL where it is empty */
    rt_node *cases;        /* of the last document */
} builder;

bool rt_sheet_is_named(const char *path)
{
    rt_arena arena = {0};
    rt_str name = rt_str_of(rt_lower_case(&arena, rt_str_of(path)));
    bool is_sheet = rt_glob_match(RT_STR("*.csv"), name) || rt_glob_match(RT_STR("*.tsv"), name);
    rt_arena_free(&arena);
    return is_sheet;
}

bool rt_sheet_has_cases(rt_str start)
{
    rt_buf text = {0};
    rt_encoding encoding;
    rt_error broken; /* for whoever reads it in earnest to report */
    bool has_text = rt_encoding_decode("", start, &encoding, &text, &broken) || text.len;
    rt_header_place place = has_text ? rt_header_find(rt_buf_str(&text)) : (rt_header_place){0};
    rt_buf_free(&text);
    return place.has_given || place.has_expect;
}

/* A node that stands for the row, and not for one of its cells. */
static rt_node *row_node(const builder *self, const char *text)
{
    return rt_cell_node(self->in.arena, self->file, self->row, &(rt_cell){.text = rt_str_of(text)});
}

static void add_member(const builder *self, rt_node *map, const char *key, const rt_node *value)
{
    map->kind = RT_NODE_MAP;
    rt_node_add(self->in.arena, map, (rt_pair){row_node(self, key), value});
}

static rt_column_kind kind_at(const builder *self, const rt_cell *cell)
{
    return cell->column < self->header.width ? self->header.kinds[cell->column] : RT_COLUMN_UNNAMED;
}

/* A heading such as #Missiles. An error such as #SPILL! is none, though it leaves cells empty. */
static bool is_comment(const builder *self, const rt_row *row)
{
    const rt_cell *first = row->cells.at;
    bool has_content = false, claims = false;
    RT_FOR_EACH (rt_cell, cell, row->cells) {
        has_content |= kind_at(self, cell) != RT_COLUMN_COMMENT;
        claims |= rt_column_claims(kind_at(self, cell));
    }
    return !has_content || (!claims && first->column <= self->header.first &&
                            first->text.at[0] == '#' && !rt_is_spreadsheet_error(first->text));
}

/* Sets `node` to what the row has at and below the branch, which may be NULL. */
RT_MUST_USE static bool gather(builder *self, const rt_branch *branch, const rt_node **node)
{
    const rt_node *own = branch->name ? self->cells[branch->name->column - 1] : NULL;
    rt_node *parent = NULL;
    for (size_t i = 0; i < branch->children.count; i++) {
        const rt_branch *child = branch->children.at[i];
        const rt_node *value;
        if (!gather(self, child, &value))
            return false;
        if (!value)
            continue;
        if (own)
            return rt_node_fail(own, self->in.err, "another cell of this row sets a part of %s",
                                branch->name->text.at);
        parent = parent ? parent : row_node(self, "");
        if (!child->key && parent->count < i)
            return rt_node_fail(value, self->in.err, "item [%zu] of a list follows an empty one",
                                i);
        parent->kind = child->key ? RT_NODE_MAP : RT_NODE_LIST;
        rt_node_add(self->in.arena, parent, (rt_pair){child->key, value});
    }
    *node = own ? own : parent;
    return true;
}

RT_MUST_USE static bool read_cells(builder *self)
{
    memset(self->cells, 0, self->header.width * sizeof *self->cells);
    RT_FOR_EACH (rt_cell, cell, self->row->cells) {
        rt_node *node = rt_cell_node(self->in.arena, self->file, self->row, cell);
        rt_column_kind kind = kind_at(self, cell);
        if (kind == RT_COLUMN_UNNAMED)
            return rt_node_fail(node, self->in.err,
                                "the header names no column for this; a cell that holds the "
                                "separator must stand in double quotes, and a column that is not "
                                "to be read needs a name that starts with #");
        if (kind == RT_COLUMN_COMMENT)
            continue;
        bool is_text = kind == RT_COLUMN_TEXT || cell->has_bare_quote;
        self->cells[cell->column] = is_text ? node : rt_cell_read(&self->in, node);
        if (!self->cells[cell->column])
            return false;
    }
    return true;
}

static void add_case(builder *self, const rt_node *rule, const rt_node *golden)
{
    rt_yaml *file = self->file;
    const rt_node *last = self->cases ? file->documents[file->document_count - 1] : NULL;
    if (!last || !rt_str_equal(rt_node_get(last, "rule")->text, rule->text)) {
        rt_node *document = row_node(self, "");
        self->cases = row_node(self, "");
        self->cases->kind = RT_NODE_LIST;
        add_member(self, document, "rule", rule);
        add_member(self, document, "cases", self->cases);
        *RT_PUSH(self->in.arena, file->documents, file->document_count) = document;
    }
    rt_node_add(self->in.arena, self->cases, (rt_pair){.value = golden});
}

RT_MUST_USE static bool read_row(builder *self, const rt_node *rule)
{
    rt_arena *arena = self->in.arena;
    const rt_node *row;
    if (!read_cells(self) || !gather(self, &self->header.root, &row))
        return false;
    assert(row); /* it has a cell, and each cell has a column */
    if (!rt_node_get(row, "expect") && !rt_node_get(row, "offers") && !rt_node_get(row, "rejected"))
        return rt_node_fail(row, self->in.err,
                            "this row expects nothing; fill in an expect. cell, or remove the row");
    if (row->height > RT_MAX_DEPTH)
        return rt_node_fail(row, self->in.err, "nested more than %d deep", RT_MAX_DEPTH);

    rt_node *golden = (rt_node *)row; /* it and its values were made for this row alone */
    const rt_pair *end = row->pairs + row->count;
    golden->count = 0;
    for (const rt_pair *pair = row->pairs; pair < end; pair++) {
        rt_node *value = (rt_node *)pair->value;
        if (rt_str_is(pair->key->text, "basis"))
            value->text = rt_str_of(rt_lower_case(arena, value->text));
        if (rt_str_is(pair->key->text, "rule"))
            rule = value;
        else
            golden->pairs[golden->count++] = *pair;
    }
    if (!rt_node_get(golden, "id"))
        add_member(self, golden, "id", row_node(self, rt_format(arena, "%u", self->row->number)));
    add_case(self, rule, golden);
    return true;
}

/* Sorting a sheet can move its header down, and the cases above it must not pass for a title. */
RT_MUST_USE static bool check_title(builder *self)
{
    size_t filled = 0;
    bool is_case = false;
    RT_FOR_EACH (rt_cell, cell, self->row->cells)
        filled += kind_at(self, cell) != RT_COLUMN_COMMENT;
    RT_FOR_EACH (rt_cell, cell, self->row->cells)
        is_case |= kind_at(self, cell) == RT_COLUMN_EXPECT && filled > 1 &&
                   (rt_cell_is_yaml(cell->text) || rt_spelling_of(cell->text) != RT_SPELT_AS_TEXT ||
                    (filled >= self->header.named && filled > 2));
    return !is_case || rt_node_fail(row_node(self, ""), self->in.err,
                                    "this looks like a case, but stands above the header; move it "
                                    "below, or keep a title to one cell");
}

/* With tabs, two bare quotes may look like one pair, and would hide the cells between them. That
 * leaves the row short, unless they are in different lines. */
RT_MUST_USE static bool check_quotes(const builder *self, const rt_row *row, const rt_row *header)
{
    RT_FOR_EACH (rt_cell, cell, row->cells)
        if (cell->spans_cells && (cell->spans_lines || row->width < header->width))
            return rt_node_fail(rt_cell_node(self->in.arena, self->file, row, cell), self->in.err,
                                "the quote that starts this cell is closed only after a tab, so "
                                "this could be one cell or several; remove the quote or the tab");
    return true;
}

RT_MUST_USE static bool read_rows(builder *self, rt_sheet *sheet, const rt_rows *rows,
                                  size_t header)
{
    const rt_row *first = rows->filled.at, *end = first + rows->filled.count;
    if (!rt_columns_read(&self->in, self->file, first + header, &self->header))
        return false;
    for (self->row = first; self->row < first + header; self->row++)
        if (!check_title(self))
            return false;
    for (const rt_row *row = first + header + 1; row < end; row++) {
        if (sheet->separator == '\t' && !sheet->is_stored &&
            !check_quotes(self, row, first + header))
            return false;
        if (is_comment(self, row))
            continue;
        RT_FOR_EACH (rt_cell, cell, row->cells)
            if (kind_at(self, cell) != RT_COLUMN_TEXT && kind_at(self, cell) != RT_COLUMN_COMMENT)
                rt_cell_learn_mark(sheet, cell->text);
    }

    const char *name = rt_path_name(self->file->path);
    rt_str rule = rt_str_copy(self->in.arena, (rt_str){name, strlen(name) - strlen(".csv")});
    self->cells = RT_NEW(self->in.arena, const rt_node *, self->header.width);
    const rt_node *default_rule = row_node(self, rule.at);
    for (self->row = first + header + 1; self->row < end; self->row++)
        if (!is_comment(self, self->row) && !read_row(self, default_rule))
            return false;
    return true;
}

RT_MUST_USE static bool read_sheet(rt_reading in, rt_arena *scratch, rt_yaml *file, bool is_stored)
{
    rt_header_place place = rt_header_find(file->text);
    rt_rows rows = rt_rows_read(scratch, in.arena, file->text, place.separator, SIZE_MAX);
    rt_sheet *sheet = RT_NEW(in.arena, rt_sheet, 1);
    sheet->separator = place.separator;
    sheet->is_stored = is_stored;
    RT_FOR_EACH (rt_row, row, rows.filled)
        *RT_PUSH(in.arena, sheet->rows, sheet->row_count) = (rt_sheet_row){row->line, row->number};
    file->sheet = sheet;
    if (rows.is_broken) {
        const rt_row *row = &rows.filled.at[rows.filled.count - 1];
        return rt_node_fail(rt_cell_node(in.arena, file, row, &row->cells.at[row->cells.count - 1]),
                            in.err,
                            "a cell that starts with a double quote must end with one, "
                            "and have each one within it doubled");
    }
    builder self = {.in = in, .file = file};
    if (place.has_expect)
        return read_rows(&self, sheet, &rows, place.row);
    if (place.known && !rt_columns_read(&in, file, &rows.filled.at[place.row], &self.header))
        return false;
    return rt_bad_input(in.err,
                        "%s: a table of cases needs a header with a column expect.FIELD, "
                        "below at most %d rows",
                        file->path, RT_MAX_TITLE_ROWS);
}

const rt_yaml *rt_sheet_parse(rt_arena *arena, const char *path, rt_str bytes, bool is_stored,
                              rt_error *err)
{
    rt_yaml *file = rt_yaml_decode(arena, path, bytes, err);
    rt_arena scratch = {0};
    bool ok = file && read_sheet((rt_reading){arena, err}, &scratch, file, is_stored);
    rt_arena_free(&scratch);
    return ok ? file : NULL;
}

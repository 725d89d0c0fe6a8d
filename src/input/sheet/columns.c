/* The header is the first row with an `expect.` or `offers.` column, and the separator is the one
 * that gives it the most columns of ours. Nothing is guessed from the rows of cases. */
#include "input/sheet/columns.h"

#include "core/limits.h"
#include "core/nearest.h"
#include "model/field_path.h"

static const struct {
    const char *word;
    rt_column_kind kind;
} columns[] = {{"id", RT_COLUMN_TEXT},           {"rule", RT_COLUMN_TEXT},
               {"cite", RT_COLUMN_TEXT},         {"note", RT_COLUMN_TEXT},
               {"basis", RT_COLUMN_TEXT},        {"seed", RT_COLUMN_SEED},
               {"rejected", RT_COLUMN_REJECTED}, {"given", RT_COLUMN_GIVEN},
               {"expect", RT_COLUMN_EXPECT},     {"offers", RT_COLUMN_EXPECT}};

static bool takes_path(rt_column_kind kind)
{
    return kind == RT_COLUMN_GIVEN || kind == RT_COLUMN_EXPECT;
}

static rt_str first_word(rt_arena *arena, rt_str name)
{
    return rt_str_of(rt_lower_case(arena, (rt_str){name.at, strcspn(name.at, ".")}));
}

static rt_column_kind kind_of(rt_arena *arena, rt_str name)
{
    rt_str word = first_word(arena, name);
    for (size_t i = 0; i < RT_COUNT(columns); i++)
        if (rt_str_is(word, columns[i].word) &&
            takes_path(columns[i].kind) == (word.len < name.len))
            return columns[i].kind;
    return RT_COLUMN_UNNAMED;
}

static bool is_better(rt_header_place place, rt_header_place best)
{
    return place.has_expect != best.has_expect ? place.has_expect : place.known > best.known;
}

rt_header_place rt_header_find(rt_str text)
{
    rt_header_place best = {.separator = ','};
    rt_arena arena = {0};
    for (const char *separator = ",;\t"; *separator; separator++) {
        rt_rows rows = rt_rows_read(&arena, &arena, text, *separator, RT_MAX_TITLE_ROWS + 1);
        rt_header_place place = {0};
        for (size_t i = 0; i < rows.filled.count && !place.has_expect; i++) {
            place = (rt_header_place){.separator = *separator, .row = i};
            RT_FOR_EACH (rt_cell, cell, rows.filled.at[i].cells) {
                rt_column_kind kind = kind_of(&arena, cell->text);
                place.known += kind != RT_COLUMN_UNNAMED;
                place.has_given |= kind == RT_COLUMN_GIVEN;
                place.has_expect |= kind == RT_COLUMN_EXPECT;
            }
            best = is_better(place, best) ? place : best;
        }
        rt_arena_reset(&arena);
    }
    rt_arena_free(&arena);
    return best;
}

rt_node *rt_cell_node(rt_arena *arena, const rt_yaml *file, const rt_row *row, const rt_cell *cell)
{
    rt_node *node = RT_NEW(arena, rt_node, 1);
    *node = (rt_node){.file = file,
                      .line = row->line,
                      .column = cell->column + 1,
                      .start = cell->start,
                      .end = cell->end,
                      .weight = RT_NODE_WEIGHT + (uint32_t)cell->text.len,
                      .text = cell->text};
    return node;
}

static bool fail_unknown(rt_reading *in, const rt_node *name)
{
    rt_str word = first_word(in->arena, name->text);
    rt_nearest nearest = {.wrong = word};
    for (size_t i = 0; i < RT_COUNT(columns); i++)
        rt_nearest_offer(&nearest, rt_str_of(columns[i].word));
    const char *rest = name->text.at + word.len, *meant = nearest.best.at;
    if (!rt_nearest_is_close(&nearest))
        meant = rt_format(in->arena, "given.%s\" or \"expect.%s", name->text.at, name->text.at);
    else if (kind_of(in->arena, nearest.best) == RT_COLUMN_UNNAMED)
        meant = rt_format(in->arena, "%s%s", meant, *rest ? rest : ".FIELD");
    return rt_node_fail(
        name, in->err,
        "unknown column \"%s\" (did you mean \"%s\"?); the columns are id, rule, "
        "cite, note, basis, seed, rejected, given.PATH, expect.PATH and offers.NAME, and one "
        "whose name starts with # is not read",
        name->text.at, meant);
}

/* `known` leads from a branch's address and a key to that child. */
RT_MUST_USE static rt_branch *child_of(rt_reading *in, rt_table *known, rt_branch *parent,
                                       const rt_path_part *part, const rt_node *name)
{
    bool is_item = part->key.len == 0;
    if (parent->children.count && is_item != !parent->children.at[0]->key) {
        rt_node_error(name, in->err, "one column takes this for a list, and another for a map");
        return NULL;
    }
    if (is_item && part->index > parent->children.count) {
        rt_node_error(name, in->err, "a column for [%zu] must come first", parent->children.count);
        return NULL;
    }
    const char *id =
        rt_format(in->arena, "%p %zu %.*s", (void *)parent, part->index, RT_FMT(part->key));
    rt_table_entry *entry = rt_table_put(known, rt_str_of(id));
    if (entry->value)
        return entry->value;
    rt_branch *child = entry->value = RT_NEW(in->arena, rt_branch, 1);
    *RT_PUSH(in->arena, parent->children.at, parent->children.count) = child;
    if (!is_item) {
        rt_node *key = memcpy(RT_NEW(in->arena, rt_node, 1), name, sizeof *name);
        key->text = rt_str_copy(in->arena, part->key);
        child->key = key;
    }
    return child;
}

RT_MUST_USE static bool add_column(rt_reading *in, rt_table *known, const rt_node *name,
                                   rt_columns *header)
{
    rt_column_kind kind = header->kinds[name->column - 1] = kind_of(in->arena, name->text);
    rt_field_path path;
    if (kind == RT_COLUMN_UNNAMED)
        return fail_unknown(in, name);
    if (!rt_field_path_read(in->arena, name->text, &path))
        return rt_node_fail(name, in->err, "\"%s\" is no path, such as given.team[0].hp",
                            name->text.at);
    path.at[0].key = first_word(in->arena, name->text);
    rt_branch *branch = &header->root;
    RT_FOR_EACH (rt_path_part, part, path) {
        if (part->key.len && (part->key.at[0] == ' ' || part->key.at[part->key.len - 1] == ' '))
            return rt_node_fail(name, in->err, "\"%s\" has a space beside a dot", name->text.at);
        if (!(branch = child_of(in, known, branch, part, name)))
            return false;
    }
    if (branch->name)
        return rt_node_fail(name, in->err, "the column \"%s\" occurs twice", name->text.at);
    branch->name = name;
    return true;
}

/* A # must not turn a claim off unseen: some programs put one in front of every header. */
RT_MUST_USE static bool add_comment(rt_reading *in, const rt_node *name, rt_columns *header)
{
    rt_str rest = rt_str_of(name->text.at + strspn(name->text.at, "# "));
    header->kinds[name->column - 1] = RT_COLUMN_COMMENT;
    return !rt_column_claims(kind_of(in->arena, rest)) ||
           rt_node_fail(name, in->err,
                        "\"%s\" could be a claim or a comment; remove the #, or give the comment "
                        "another name",
                        name->text.at);
}

bool rt_columns_read(rt_reading *in, const rt_yaml *file, const rt_row *row, rt_columns *header)
{
    rt_table known = {.arena = in->arena};
    *header = (rt_columns){.width = row->cells.at[row->cells.count - 1].column + (size_t)1};
    header->kinds = RT_NEW(in->arena, rt_column_kind, header->width);
    RT_FOR_EACH (rt_cell, cell, row->cells) {
        const rt_node *name = rt_cell_node(in->arena, file, row, cell);
        bool is_comment = cell->text.at[0] == '#';
        if (!(is_comment ? add_comment(in, name, header) : add_column(in, &known, name, header)))
            return false;
        if (!is_comment && header->named++ == 0)
            header->first = cell->column;
    }
    return true;
}

/* A spreadsheet writes numbers as its user's country does, and does not say which that is. So 1,234
 * and 1.234 are read only where the separator or another cell settles what they mean. */
#include "input/sheet/cell.h"

#include "input/sheet/reserved.h"
#include "input/spelling.h"

#include <stdlib.h>

static const char digits[] = "0123456789";

bool rt_cell_is_yaml(rt_str text)
{
    return text.len && text.at[0] && strchr("[{\"'", text.at[0]);
}

static size_t group_mark_at(const char *at)
{
    static const char *const marks[] = {",",           ".", " ", "'", "\xc2\xa0", "\xe2\x80\xaf",
                                        "\xe2\x80\x99"};
    for (size_t i = 0; i < RT_COUNT(marks); i++)
        if (strncmp(at, marks[i], strlen(marks[i])) == 0)
            return strlen(marks[i]);
    return 0;
}

/* Whether it could be a number with its thousands set apart: 1,234 or 12 345,5. */
static bool may_be_grouped(rt_str text)
{
    const char *at = text.at + (text.at[0] == '-' || text.at[0] == '+');
    size_t first = strspn(at, digits), mark_len = group_mark_at(at + first);
    if (first < 1 || first > 3 || *at == '0' || mark_len == 0)
        return false;
    const char *mark = at += first;
    while (strncmp(at, mark, mark_len) == 0 && strspn(at + mark_len, digits) == 3)
        at += mark_len + 3;
    if (at > mark && (*at == ',' || *at == '.') && *at != *mark)
        at += 1 + strspn(at + 1, digits);
    return at > mark && at == text.at + text.len;
}

/* The decimal mark, if it is a number that has one; or else 0. */
static char decimal_mark_of(rt_str text)
{
    char spelt[64];
    const char *mark = strpbrk(text.at, ",.");
    if (!mark || text.len >= sizeof spelt || !mark[1] || !strchr(digits, mark[1]))
        return 0;
    memcpy(spelt, text.at, text.len + 1);
    spelt[mark - text.at] = '.';
    return (char)(rt_spelling_of((rt_str){spelt, text.len}) == RT_SPELT_AS_REAL ? *mark : 0);
}

static bool is_number(rt_str text)
{
    rt_spelling spelling = rt_spelling_of(text);
    return spelling == RT_SPELT_AS_INTEGER || spelling == RT_SPELT_AS_REAL || decimal_mark_of(text);
}

void rt_cell_learn_mark(rt_sheet *sheet, rt_str text)
{
    int mark = may_be_grouped(text) ? 0 : decimal_mark_of(text);
    sheet->has_decimal_comma |= mark == ',' && sheet->separator != ',';
    sheet->has_decimal_point |= mark == '.';
}

/* Semicolons are how spreadsheets save a table where the comma is the decimal mark. */
static bool is_ambiguous(const rt_sheet *sheet, rt_str text)
{
    char mark = decimal_mark_of(text);
    if (mark == ',' && sheet->separator == ',')
        return true;
    if (!may_be_grouped(text))
        return false;
    if (mark == ',')
        return !sheet->has_decimal_comma || sheet->has_decimal_point;
    return !mark || sheet->has_decimal_comma ||
           (sheet->separator == ';' && !sheet->has_decimal_point);
}

/* A spreadsheet saves a number of twelve digits or more as it shows it: 1.23457E+11, 1E+016. */
static bool may_be_rounded(rt_str text)
{
    const char *exponent = strstr(text.at, "E+");
    return exponent && is_number(text) && strtol(exponent + 2, NULL, 10) >= 11;
}

/* 005 may be a name, or a number that is shown padded. */
static bool has_leading_zeros(rt_str text)
{
    const char *at = text.at + (text.at[0] == '-' || text.at[0] == '+');
    return at[0] == '0' && strspn(at, digits) > 1 && is_number(text);
}

static bool starts_with(const char *text, const char *start)
{
    return strncmp(text, start, strlen(start)) == 0;
}

/* (30) and 30- as accountants write them, and −30 and –30 as typesetters do. */
static bool has_other_minus(rt_str text)
{
    static const char in_number[] = "0123456789.,";
    if (starts_with(text.at, "\xe2\x88\x92") || starts_with(text.at, "\xe2\x80\x93"))
        return strspn(text.at + 3, digits) > 0;
    bool has_bracket = text.at[0] == '(';
    size_t len = strspn(text.at + has_bracket, in_number);
    /* (2,9) is far more often a square than a sum. */
    return strspn(text.at + has_bracket, digits) && !(has_bracket && strchr(text.at, ',')) &&
           strcmp(text.at + has_bracket + len, has_bracket ? ")" : "-") == 0;
}

/* The full-width forms of East Asian keyboards: U+FF0B to U+FF19, which are + , - . / and digits.
 */
static bool is_wide_number(rt_str text)
{
    bool has_wide_digit = false;
    for (uint32_t code; text.len;) {
        size_t len = rt_utf8_decode(text, &code);
        if (!len || !((code >= 0xff0b && code <= 0xff19) || (code >= '+' && code <= '9')))
            return false;
        has_wide_digit |= code >= 0xff10;
        text = (rt_str){text.at + len, text.len - len};
    }
    return has_wide_digit;
}

/* NULL, or why a cell that is not YAML cannot be taken as it stands. */
static const char *doubt_about(const rt_sheet *sheet, rt_str text)
{
    if (rt_is_spreadsheet_error(text))
        return "is a spreadsheet's error; mend its formula";
    if (text.len >= strlen("###") && strspn(text.at, "#") == text.len)
        return "is what a spreadsheet writes for a value that it cannot show; mend its format";
    if (rt_is_foreign_boolean(text, sheet->separator))
        return "looks like a spreadsheet's TRUE or FALSE in another language; write true or false";
    if (has_other_minus(text))
        return "looks like a negative number; write a plain - in front";
    if (is_wide_number(text))
        return "has full-width digits; write plain ones";
    if (may_be_rounded(text))
        return "may have been rounded by the spreadsheet; have it show all digits, or write a "
               "small e";
    if (has_leading_zeros(text))
        return "could be a number or text; write a number with no zeros in front";
    if (!is_ambiguous(sheet, text))
        return NULL;
    return sheet->separator == ','
               ? "is ambiguous; write a number with a decimal point and no thousands separator"
               : "is ambiguous; write a number with no thousands separator, and add a 0 after "
                 "three decimals";
}

/* The nodes are a tree that nothing else holds, as long as none is anchored. */
static bool move_to_cell(const rt_node *parsed, const rt_node *cell)
{
    rt_node *node = (rt_node *)parsed;
    node->file = cell->file;
    node->line = cell->line;
    node->column = cell->column;
    node->start = cell->start;
    node->end = cell->end;
    bool ok = !node->anchored;
    for (const rt_pair *pair = node->pairs; ok && pair && pair < node->pairs + node->count; pair++)
        ok = (!pair->key || move_to_cell(pair->key, cell)) && move_to_cell(pair->value, cell);
    return ok;
}

RT_MUST_USE static const rt_node *read_yaml(rt_reading *in, const rt_node *cell)
{
    rt_error why;
    const rt_yaml *parsed = rt_yaml_parse(in->arena, "as YAML", cell->text, &why);
    if (!parsed) {
        rt_node_error(cell, in->err,
                      "%s\na cell that starts with [, { or a quote is YAML, and one "
                      "that holds the separator must stand in double quotes",
                      why.text);
        return NULL;
    }
    if (parsed->document_count != 1 || !move_to_cell(parsed->documents[0], cell)) {
        rt_node_error(cell, in->err, "a cell holds one value, with no anchors");
        return NULL;
    }
    rt_node *root = (rt_node *)parsed->documents[0];
    if (root->kind != RT_NODE_SCALAR)
        root->text = cell->text;
    return root;
}

const rt_node *rt_cell_read(rt_reading *in, rt_node *cell)
{
    if (rt_cell_is_yaml(cell->text))
        return read_yaml(in, cell);
    const rt_sheet *sheet = cell->file->sheet;
    const char *doubt = sheet->is_stored ? NULL : doubt_about(sheet, cell->text);
    if (doubt) {
        rt_node_error(cell, in->err, "%s %s, or '%s' for text", cell->text.at, doubt,
                      cell->text.at);
        return NULL;
    }
    cell->plain = true;
    if (decimal_mark_of(cell->text) == ',') {
        cell->text = rt_str_copy(in->arena, cell->text);
        *strchr(cell->text.at, ',') = '.';
    }
    return cell;
}

static bool can_stand_bare(const rt_sheet *sheet, rt_str text)
{
    for (size_t i = 0; i < text.len; i++)
        if ((unsigned char)text.at[i] < ' ')
            return false;
    bool has_safe_ends = text.len && rt_is_ascii_letter(text.at[0]) &&
                         text.at[text.len - 1] != ' ' && text.at[text.len - 1] != '\xa0';
    return has_safe_ends && rt_spelling_of(text) == RT_SPELT_AS_TEXT && !doubt_about(sheet, text);
}

static void write_text(rt_buf *out, const rt_sheet *sheet, rt_str text)
{
    rt_arena arena = {0};
    if (can_stand_bare(sheet, rt_str_copy(&arena, text))) {
        rt_buf_add(out, text);
    } else {
        size_t start = out->len;
        rt_yaml_write_text(out, text);
        if (out->at[start] != '"') { /* a word that is safe in YAML, but not here */
            out->len = start;
            rt_buf_printf(out, "'%.*s'", RT_FMT(text));
        }
    }
    rt_arena_free(&arena);
}

static void write_real(rt_buf *out, const rt_sheet *sheet, const rt_value *real)
{
    rt_buf spelt = {0};
    rt_yaml_write_pattern(&spelt, real);
    char *point = strchr(rt_buf_cstr(&spelt), '.');
    if (point &&
        (sheet->has_decimal_comma || (sheet->separator == ';' && !sheet->has_decimal_point)))
        *point = ',';
    rt_buf_add(out, rt_buf_str(&spelt));
    if (sheet->separator != ',' && may_be_grouped(rt_buf_str(&spelt)))
        rt_buf_putc(out, '0');
    rt_buf_free(&spelt);
}

void rt_cell_write(rt_buf *out, const rt_sheet *sheet, const rt_value *pattern)
{
    if (pattern->type == RT_TEXT)
        write_text(out, sheet, rt_value_str(pattern));
    else if (pattern->type == RT_REAL)
        write_real(out, sheet, pattern);
    else
        rt_yaml_write_pattern(out, pattern);
}

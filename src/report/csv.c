/* Quotes do not stop a spreadsheet from reading a cell as a formula, a number or a date. An
 * apostrophe in front does, so text that is in any such danger gets one. */
#include "report/csv.h"

#include "core/json.h"
#include "core/lookup.h"
#include "input/sheet/reserved.h"
#include "wording/contrast.h"

#include <csv.h>

enum { CELL_BYTES = 32000 }; /* Excel takes 32,767 characters */

enum { SHORTEST_ABBREVIATION = 3 };

/* Of a time, an exponent or a sum of money. */
static const char number_words[] = " a p am pm t z e h uhr de kr r ft eur usd chf ";

/* Months and days, as far as they are spelt in ASCII, in the commonest languages. */
static const char date_words[] =
    " january february march april may june july august september october november december"
    " monday tuesday wednesday thursday friday saturday sunday"
    " januari februari mrz maart mrt mars marts mai mei maj juni juli augustus augusti oktober"
    " dezember desember janvier avril juin juillet septembre octobre novembre"
    " enero febrero marzo abril mayo junio julio agosto septiembre octubre noviembre diciembre"
    " gennaio febbraio aprile maggio giugno luglio settembre ottobre dicembre"
    " janeiro fevereiro maio junho julho setembro outubro novembro dezembro"
    " stycznia lutego marca kwietnia czerwca lipca sierpnia wrz listopada grudnia"
    " tammikuuta helmikuuta maaliskuuta huhtikuuta toukokuuta elokuuta syyskuuta lokakuuta"
    " marraskuuta joulukuuta ocak mart nisan haziran temmuz eyl ekim kas ara ";

static bool is_word_byte(char byte)
{
    return rt_is_ascii_letter(byte) || (unsigned char)byte >= 0x80;
}

/* Any word that is not ASCII may be a month or a currency somewhere. */
static bool may_belong_to_number(rt_arena *scratch, rt_str word)
{
    for (size_t i = 0; i < word.len; i++)
        if (!rt_is_ascii_letter(word.at[i]))
            return true;
    return strstr(number_words, rt_format(scratch, " %.*s ", RT_FMT(word))) ||
           (word.len >= SHORTEST_ABBREVIATION &&
            strstr(date_words, rt_format(scratch, " %.*s", RT_FMT(word))));
}

/* 1/2, May 5, 5 AM and 5 €, but not 2d6 or level 5. */
static bool may_be_number(rt_arena *scratch, const char *lower)
{
    if (!strpbrk(lower, "0123456789"))
        return false;
    for (const char *at = lower; *at;) {
        size_t len = 0;
        while (is_word_byte(at[len]))
            len++;
        if (len ? !may_belong_to_number(scratch, (rt_str){at, len})
                : !strchr("0123456789+-.,:/%$()' ", *at))
            return false;
        at += RT_MAX(len, 1);
    }
    return true;
}

static bool may_be_reserved(rt_arena *scratch, const char *lower)
{
    rt_str word = rt_str_of(lower);
    while (word.len && word.at[word.len - 1] == ' ')
        word.len--;
    word = rt_str_of(rt_upper_case(scratch, word));
    return rt_str_is(word, "TRUE") || rt_str_is(word, "FALSE") ||
           rt_is_foreign_boolean(word, ',') || rt_is_spreadsheet_error(word);
}

static bool could_be_misread(rt_arena *scratch, rt_str text)
{
    const char *lower = rt_lower_case(scratch, text), *start = lower + strspn(lower, " ");
    return (*start && strchr("=+-@'\t\r\n", *start)) || may_be_number(scratch, start) ||
           may_be_reserved(scratch, start);
}

static void write_text(rt_buf *out, rt_str text, rt_arena *scratch)
{
    if (could_be_misread(scratch, text))
        text = rt_str_of(rt_format(scratch, "'%.*s", RT_FMT(text)));
    size_t most = 2 * text.len + 2;
    out->len += csv_write(rt_buf_room(out, most), most, text.len ? text.at : "", text.len);
}

static void write_cell(rt_buf *out, const rt_value *cell, rt_arena *scratch)
{
    if (cell->type == RT_TEXT)
        write_text(out, rt_value_str(cell), scratch);
    else if (cell->type == RT_LIST || cell->type == RT_MAP)
        write_text(out, rt_str_of(rt_reveal_value(scratch, cell, CELL_BYTES)), scratch);
    else if (cell->type != RT_NULL)
        rt_json_write(out, cell);
}

void rt_write_csv(rt_buf *out, const rt_value *rows)
{
    rt_arena scratch = {0};
    rt_buf_puts(out, "\xEF\xBB\xBF"); /* without this mark, Excel does not read it as UTF-8 */
    RT_EACH (row, rows) {
        RT_EACH (cell, row) {
            rt_buf_puts(out, cell_at ? "," : "");
            write_cell(out, cell, &scratch);
        }
        rt_buf_puts(out, "\r\n");
        rt_arena_reset(&scratch);
    }
    rt_arena_free(&scratch);
}

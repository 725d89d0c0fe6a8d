/* Building terminal text. Columns are counted in characters, which is near enough for layout. */
#include "report/text.h"

#include "input/yaml.h"
#include "os/system.h"

#include <inttypes.h>
#include <stdlib.h>
#include <unistd.h>

enum { WIDTH = 100, LOG_LINES = 12, MAX_VALUE_BYTES = 1200, MAX_COLUMNS = 12 };

static bool is_set(const char *name)
{
    const char *value = getenv(name);
    return value && value[0];
}

rt_text rt_text_for(int fd, rt_arena *arena)
{
    const char *locale = getenv(is_set("LC_ALL")     ? "LC_ALL"
                                : is_set("LC_CTYPE") ? "LC_CTYPE"
                                                     : "LANG");
    bool terminal = isatty(fd) && !rt_str_is(rt_str_of(getenv("TERM")), "dumb");
    return (rt_text){.arena = arena,
                     .colour = terminal && !is_set("NO_COLOR"),
                     .unicode = terminal && locale &&
                                (strcasestr(locale, "utf-8") || strcasestr(locale, "utf8"))};
}

size_t rt_printable_length(rt_str str)
{
    uint32_t code;
    size_t len = rt_utf8_decode(str, &code);
    if (len == 0 || code < ' ' || (code >= 0x7f && code <= 0x9f) || code == 0xfffe ||
        code == 0xffff)
        return 0;
    bool moves_text = (code >= 0x2028 && code <= 0x202e) || (code >= 0x2066 && code <= 0x2069);
    return moves_text ? 0 : len;
}

size_t rt_escape_unprintable(rt_buf *out, rt_str str)
{
    uint32_t code;
    size_t len = rt_utf8_decode(str, &code);
    if (len > 1)
        rt_buf_printf(out, "\\u%04x", (unsigned)code);
    else if (str.at[0] == '\n')
        rt_buf_puts(out, "\\n");
    else
        rt_buf_printf(out, "\\x%02x", (unsigned char)str.at[0]);
    return RT_MAX(len, 1);
}

/* A CI runner takes "::" at the start of a line, and "##[" anywhere, for a command to itself. */
static bool completes_ci_command(const rt_text *text, char next)
{
    const rt_buf *out = &text->out;
    if (next == '[')
        return out->len >= 2 && memcmp(out->at + out->len - 2, "##", 2) == 0;
    if (next != ':' || out->len == 0 || out->at[out->len - 1] != ':')
        return false;
    size_t at = out->len - 1;
    while (at && (out->at[at - 1] == ' ' || out->at[at - 1] & 0x80)) /* it trims Unicode's spaces */
        at--;
    return at == 0 || out->at[at - 1] == '\n';
}

void rt_text_str(rt_text *text, rt_style style, rt_str str)
{
    static const char *const codes[] = {"",         "\x1b[1m",    "\x1b[2m",
                                        "\x1b[32m", "\x1b[1;31m", "\x1b[33m"};
    bool styled = text->colour && style != RT_PLAIN;
    rt_buf_puts(&text->out, styled ? codes[style] : "");
    for (size_t len; str.len; str.at += len, str.len -= len) {
        size_t before = text->out.len;
        len = completes_ci_command(text, str.at[0]) ? 0 : rt_printable_length(str);
        if (len || str.at[0] == '\t') {
            rt_buf_add(&text->out, len ? (rt_str){str.at, len} : RT_STR(" "));
            len = RT_MAX(len, 1);
            text->column++;
        } else {
            len = rt_escape_unprintable(&text->out, str);
            text->column += text->out.len - before;
        }
    }
    rt_buf_puts(&text->out, styled ? "\x1b[0m" : "");
}

void rt_text_put(rt_text *text, rt_style style, const char *format, ...)
{
    rt_buf line = {0};
    va_list arguments;
    va_start(arguments, format);
    rt_buf_vprintf(&line, format, arguments);
    va_end(arguments);
    rt_text_str(text, style, rt_buf_str(&line));
    rt_buf_free(&line);
}

void rt_text_end(rt_text *text)
{
    while (text->out.len && text->out.at[text->out.len - 1] == ' ')
        text->out.len--;
    rt_buf_putc(&text->out, '\n');
    text->column = 0;
}

void rt_text_tab(rt_text *text, size_t column)
{
    do
        rt_buf_putc(&text->out, ' ');
    while (++text->column < column);
}

void rt_text_block(rt_text *text, rt_style style, const char *margin, rt_str lines)
{
    while (lines.len) {
        rt_str line = rt_str_take_line(&lines);
        line.len -= line.len && line.at[line.len - 1] == '\r';
        rt_text_put(text, RT_FAINT, "%s", margin);
        rt_text_str(text, style, line);
        rt_text_end(text);
    }
}

void rt_text_log(rt_text *text, const char *margin, rt_str log)
{
    size_t start = log.len, lines = 0;
    while (start > 0 && (start == log.len || log.at[start - 1] != '\n' || ++lines < LOG_LINES))
        start--;
    if (log.len)
        rt_text_block(text, RT_FAINT, rt_format(text->arena, "%s| ", margin),
                      (rt_str){log.at + start, log.len - start});
}

void rt_text_value(rt_text *text, const rt_value *value)
{
    rt_str rest = rt_str_of(rt_yaml_brief(text->arena, value, MAX_VALUE_BYTES));
    size_t indent = text->column + 1;
    for (bool first = true; rest.len; first = false) {
        const char *comma = strstr(rest.at, ", ");
        size_t len = comma ? (size_t)(comma + 2 - rest.at) : rest.len;
        if (!first && text->column + len > WIDTH) {
            rt_text_end(text);
            rt_text_tab(text, indent);
        }
        rt_text_str(text, RT_PLAIN, (rt_str){rest.at, len});
        rest = (rt_str){rest.at + len, rest.len - len};
    }
    rt_text_end(text);
}

void rt_text_bar(rt_text *text, double share, size_t width)
{
    static const char *const eighths[] = {"", "▏", "▎", "▍", "▌", "▋", "▊", "▉"};
    size_t filled = (size_t)(RT_MIN(RT_MAX(share, 0), 1) * (double)width * 8 + 0.5),
           end = text->column + width;
    if (share > 0)
        filled = RT_MAX(filled, text->unicode ? 1 : 8);
    rt_buf bar = {0};
    for (size_t i = 0; i < filled / 8; i++)
        rt_buf_puts(&bar, text->unicode ? "█" : "#");
    rt_buf_puts(&bar, text->unicode ? eighths[filled % 8] : "");
    rt_text_str(text, RT_GOOD, rt_buf_str(&bar));
    rt_buf_free(&bar);
    if (text->column < end)
        rt_text_tab(text, end);
}

const char *rt_thousands(rt_arena *arena, int64_t number)
{
    if (number < 1000)
        return rt_format(arena, "%" PRId64, number);
    return rt_format(arena, "%s,%03d", rt_thousands(arena, number / 1000), (int)(number % 1000));
}

const char *rt_percent(rt_arena *arena, double share)
{
    if (share > 0 && share < 0.001)
        return rt_format(arena, "%.2g%%", share * 100);
    return share > 0.999 && share < 1 ? ">99.9%" : rt_format(arena, "%.1f%%", share * 100);
}

static size_t width_of(const char *cell)
{
    size_t width = 0;
    for (; *cell; cell++)
        width += !rt_utf8_is_tail(*cell);
    return width;
}

void rt_text_table(rt_text *text, const char *margin, const char *alignment,
                   const char *const *cells, size_t cell_count)
{
    size_t columns = strlen(alignment), widths[MAX_COLUMNS] = {0};
    for (size_t i = 0; i < cell_count; i++)
        widths[i % columns] = RT_MAX(widths[i % columns], width_of(cells[i]));
    for (size_t i = 0; i < cell_count; i++) {
        size_t column = i % columns;
        int padding = (int)(widths[column] - width_of(cells[i]));
        bool right = alignment[column] == 'r';
        rt_text_put(text, RT_PLAIN, "%s%*s", column ? "  " : margin, right ? padding : 0, "");
        rt_text_put(text, i < columns ? RT_FAINT : RT_PLAIN, "%s", cells[i]);
        rt_text_put(text, RT_PLAIN, "%*s", right ? 0 : padding, "");
        if (column + 1 == columns)
            rt_text_end(text);
    }
}

bool rt_text_flush(rt_text *text, int fd)
{
    rt_error ignored;
    bool ok = rt_stream_write(fd == STDOUT_FILENO ? RT_STANDARD_OUTPUT : RT_STANDARD_ERROR,
                              rt_buf_str(&text->out), &ignored);
    rt_buf_free(&text->out);
    return ok;
}

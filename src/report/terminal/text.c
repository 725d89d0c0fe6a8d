/* Building terminal text. Columns are counted in characters, which is near enough for layout. */
#include "report/terminal/text.h"

#include "os/system.h"
#include "wording/contrast.h"
#include "wording/escape.h"

enum { WIDTH = 100, LOG_LINES = 12, MAX_VALUE_BYTES = 1200 };

static rt_text text_for(rt_stream stream, rt_arena *arena)
{
    bool is_terminal = rt_stream_is_terminal(stream);
    return (rt_text){.arena = arena,
                     .colour = is_terminal && rt_str_of(rt_environment("NO_COLOR")).len == 0,
                     .unicode = is_terminal && rt_terminal_has_unicode()};
}

rt_text rt_text_for_output(rt_arena *arena)
{
    return text_for(RT_STANDARD_OUTPUT, arena);
}

rt_text rt_text_for_errors(rt_arena *arena)
{
    return text_for(RT_STANDARD_ERROR, arena);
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
    rt_text_wrapped(text, rt_reveal_value(text->arena, value, MAX_VALUE_BYTES));
}

void rt_text_wrapped(rt_text *text, const char *line)
{
    rt_str rest = rt_str_of(line);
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

static size_t width_of(const char *cell)
{
    size_t width = 0;
    for (; *cell; cell++)
        width += !rt_utf8_is_tail(*cell);
    return width;
}

void rt_cells_add(rt_arena *arena, rt_words *cells, const char *const *row)
{
    for (; *row; row++)
        rt_words_add(arena, cells, *row);
}

void rt_text_table(rt_text *text, const char *margin, const char *alignment, rt_words cells)
{
    size_t columns = strlen(alignment), *widths = RT_NEW(text->arena, size_t, columns);
    for (size_t i = 0; i < cells.count; i++)
        widths[i % columns] = RT_MAX(widths[i % columns], width_of(cells.at[i]));
    for (size_t i = 0; i < cells.count; i++) {
        size_t column = i % columns;
        int padding = (int)(widths[column] - width_of(cells.at[i]));
        bool right = alignment[column] == 'r';
        rt_text_put(text, RT_PLAIN, "%s%*s", column ? "  " : margin, right ? padding : 0, "");
        rt_text_put(text, i < columns ? RT_FAINT : RT_PLAIN, "%s", cells.at[i]);
        rt_text_put(text, RT_PLAIN, "%*s", right ? 0 : padding, "");
        if (column + 1 == columns)
            rt_text_end(text);
    }
}

bool rt_text_print(rt_text *text, rt_error *err)
{
    bool ok = rt_stream_write(RT_STANDARD_OUTPUT, rt_buf_str(&text->out), err);
    rt_buf_free(&text->out);
    return ok;
}

void rt_text_print_to_errors(rt_text *text)
{
    rt_error nowhere_to_show;
    bool ok = rt_stream_write(RT_STANDARD_ERROR, rt_buf_str(&text->out), &nowhere_to_show);
    (void)ok;
    rt_buf_free(&text->out);
}

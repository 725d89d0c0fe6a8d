/* Building terminal text. */
#include "report/terminal/text.h"

#include "os/system.h"
#include "wording/characters.h"
#include "wording/escape.h"

enum { NARROW_SYMBOL_BYTES = 3 }; /* as of a chess piece; any longer emoji takes two columns */

static rt_text text_for(rt_stream stream)
{
    bool is_terminal = rt_stream_is_terminal(stream);
    return (rt_text){.colour = is_terminal && rt_str_of(rt_environment("NO_COLOR")).len == 0,
                     .unicode = is_terminal && rt_terminal_has_unicode()};
}

rt_text rt_text_for_output(void)
{
    return text_for(RT_STANDARD_OUTPUT);
}

rt_text rt_text_for_errors(void)
{
    return text_for(RT_STANDARD_ERROR);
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

/* Numbers and arrows after right-to-left words would run their way, and `1 -> 2` would read as
 * `2 <- 1`. A left-to-right mark before the next number or word prevents that. Commands and
 * expressions get none, since they must work when they are copied. */
static void keep_direction(rt_text *text, rt_style style, rt_str rest)
{
    if (text->words_left == 0) {
        text->words_left = rt_right_to_left_length(rest);
        bool is_next = text->words_left || (rest.at[0] >= '0' && rest.at[0] <= '9');
        if (text->follows_words && is_next && style != RT_COMMAND && style != RT_CODE)
            rt_buf_puts(&text->out, "\xe2\x80\x8e");
        text->follows_words = text->words_left ||
                              (text->follows_words && !is_next && !rt_is_ascii_letter(rest.at[0]));
    }
    text->words_left -= RT_MIN(text->words_left, RT_MAX(rt_printable_length(rest), 1));
}

void rt_text_str(rt_text *text, rt_style style, rt_str str)
{
    static const char *const codes[RT_NEW_CODE + 1] = {
        [RT_BOLD] = "\x1b[1m",   [RT_FAINT] = "\x1b[2m",  [RT_FAINT_CODE] = "\x1b[2m",
        [RT_GOOD] = "\x1b[32m",  [RT_BAD] = "\x1b[1;31m", [RT_WARN] = "\x1b[33m",
        [RT_COMMAND] = "\x1b[2m"};
    bool styled = text->colour && codes[style] && str.len;
    rt_buf_puts(&text->out, styled ? codes[style] : "");
    for (size_t len; str.len; str.at += len, str.len -= len) {
        if (!text->follows_words && !text->words_left && (len = rt_plain_length(str))) {
            rt_buf_add(&text->out, (rt_str){str.at, len});
            text->column += len;
            continue;
        }
        keep_direction(text, style, str);
        size_t before = text->out.len;
        len = completes_ci_command(text, str.at[0]) ? 0 : rt_printable_length(str);
        if (len && rt_emoji_length(str) > NARROW_SYMBOL_BYTES) {
            len = rt_emoji_length(str);
            rt_buf_add(&text->out, (rt_str){str.at, len});
            text->column += 2;
        } else if (len || str.at[0] == '\t') {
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
    text->follows_words = false;
}

size_t rt_text_width(rt_str str)
{
    rt_text text = {0};
    rt_text_str(&text, RT_PLAIN, str);
    rt_buf_free(&text.out);
    return text.column;
}

void rt_text_pad(rt_text *text, size_t column)
{
    for (; text->column < column; text->column++)
        rt_buf_putc(&text->out, ' ');
}

void rt_text_lines(rt_text *text, size_t indent, const char *mark, rt_style style, rt_str lines)
{
    while (lines.len) {
        rt_str line = rt_str_take_line(&lines);
        line.len -= line.len && line.at[line.len - 1] == '\r';
        rt_text_pad(text, indent);
        rt_text_str(text, RT_FAINT, rt_str_of(mark));
        rt_text_str(text, style, line);
        rt_text_end(text);
    }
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
    rt_text_pad(text, end);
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

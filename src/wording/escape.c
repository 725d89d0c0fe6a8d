/* Escaping text, for terminals, markup and shells. */
#include "wording/escape.h"

#include "os/process.h"
#include "os/system.h"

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

bool rt_is_hard_to_see(uint32_t code)
{
    static const uint32_t ranges[][2] = {
        /* Unicode's spaces and default-ignorable characters, and the blank of Braille */
        {0xa0, 0xa0},
        {0xad, 0xad},
        {0x61c, 0x61c},
        {0x1680, 0x1680},
        {0x17b4, 0x17b5},
        {0x180b, 0x180f},
        {0x2000, 0x200f},
        {0x2028, 0x202f},
        {0x205f, 0x206f},
        {0x2800, 0x2800},
        {0x3000, 0x3000},
        {0x3164, 0x3164},
        {0xfe00, 0xfe0f},
        {0xfeff, 0xfeff},
        {0xffa0, 0xffa0},
        {0xfff0, 0xfffb},
        {0x1bca0, 0x1bca3},
        {0x1d173, 0x1d17a},
        {0xe0000, 0xe0fff},
        /* What decomposed text is made of: accents, parts of Hangul, and the voicing of kana */
        {0x300, 0x36f},
        {0x1100, 0x11ff},
        {0x1ab0, 0x1aff},
        {0x1dc0, 0x1dff},
        {0x20d0, 0x20ff},
        {0x3099, 0x309a},
        {0xfe20, 0xfe2f}};
    for (size_t i = 0; code >= 0x80 && i < RT_COUNT(ranges); i++)
        if (code >= ranges[i][0] && code <= ranges[i][1])
            return true;
    return false;
}

/* The length of the first character if it can be shown and copied as it is, and otherwise 0. The
 * terminal escapes the bracket of "##[", which is a command to a CI runner. */
static size_t copyable_length(const char *at)
{
    uint32_t code = 0;
    rt_str rest = {at, strnlen(at, 4)};
    rt_utf8_decode(rest, &code);
    return rt_is_hard_to_see(code) || strncmp(at, "##[", 3) == 0 ? 0 : rt_printable_length(rest);
}

/* printf spells the odd bytes, since not every sh has $'...'. Only line breaks at the end need that
 * form, for a command substitution drops them. */
const char *rt_shell_word(rt_arena *arena, const char *word)
{
    const char *at = word, *end = word + strlen(word);
    for (size_t len; (len = copyable_length(at));)
        at += len;
    if (at == end || RT_ON_WINDOWS) /* cmd.exe has no way to spell a character */
        return rt_command_quote(arena, word);
    while (end > word && end[-1] == '\n')
        end--;
    rt_buf out = {0};
    rt_buf_puts(&out, "\"$(printf '");
    for (at = word; at < end;) {
        size_t len = strchr("'\\%", *at) || (at == word && *at == '-') ? 0 : copyable_length(at);
        if (len)
            rt_buf_add(&out, (rt_str){at, len});
        else
            rt_buf_printf(&out, "\\%03o", (unsigned char)*at);
        at += RT_MAX(len, 1);
    }
    rt_buf_puts(&out, "')\"");
    for (; *at; at++)
        rt_buf_puts(&out, "$'\\n'");
    return rt_buf_finish(&out, arena).at;
}

void rt_markup_text(rt_buf *out, rt_str text)
{
    for (size_t len; text.len; text.at += len, text.len -= len) {
        char c = text.at[0];
        const char *entity = c == '<'                                          ? "&lt;"
                             : c == '>'                                        ? "&gt;"
                             : c == '&'                                        ? "&amp;"
                             : c == '"'                                        ? "&quot;"
                             : c == '\''                                       ? "&#39;"
                             : c == '\r' && text.len > 1 && text.at[1] == '\n' ? ""
                                                                               : NULL;
        len = entity || c == '\n' || c == '\t' ? 1 : rt_printable_length(text);
        if (len == 0)
            len = rt_escape_unprintable(out, text);
        else
            rt_buf_add(out, entity ? rt_str_of(entity) : (rt_str){text.at, len});
    }
}

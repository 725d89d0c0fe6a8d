/* Escaping text, for terminals, markup and shells. */
#include "wording/escape.h"

#include "os/process.h"
#include "os/system.h"
#include "wording/characters.h"

enum { LONGEST_EMOJI = 64 }; /* in bytes; a couple with two skin tones takes 35 */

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

/* The length of the first character if it can be shown and copied as it is, and otherwise 0. The
 * terminal escapes the bracket of "##[", which is a command to a CI runner. */
static size_t copyable_length(const char *at)
{
    uint32_t code = 0;
    rt_str rest = {at, strnlen(at, 4)};
    size_t emoji = rt_emoji_length((rt_str){at, strnlen(at, LONGEST_EMOJI)});
    if (emoji)
        return emoji;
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
        if ((len = rt_plain_length(text))) {
            rt_buf_add(out, (rt_str){text.at, len});
            continue;
        }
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

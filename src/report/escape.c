/* Escaping text, for terminals and for markup. */
#include "report/escape.h"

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

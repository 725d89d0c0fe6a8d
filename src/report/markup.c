/* Escaping for XML and HTML. */
#include "report/markup.h"

#include "report/text.h"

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

/* Canonical text. Maps are sorted already, so writing is one walk. */
#include "core/json.h"

#include "core/number.h"

static void write_escape(rt_buf *out, char c)
{
    static const char meanings[] = "\"\\\b\f\n\r\t", letters[] = "\"\\bfnrt";
    const char *meaning = memchr(meanings, c, sizeof meanings - 1);
    if (meaning)
        rt_buf_add(out, (rt_str){(char[]){'\\', letters[meaning - meanings]}, 2});
    else
        rt_buf_printf(out, "\\u%04x", (unsigned)c);
}

void rt_json_write_text(rt_buf *out, rt_str text)
{
    const char *at = text.at ? text.at : "", *end = at + text.len;
    const char *special = rt_json_skip_plain(at, end);
    if (special == end) {
        char *quoted = rt_buf_room(out, text.len + 2);
        quoted[0] = quoted[text.len + 1] = '"';
        memcpy(quoted + 1, at, text.len);
        out->len += text.len + 2;
        return;
    }
    rt_buf_putc(out, '"');
    for (; special < end; special = rt_json_skip_plain(at, end)) {
        rt_buf_add(out, (rt_str){at, (size_t)(special - at)});
        uint32_t code;
        size_t len = rt_utf8_decode((rt_str){special, (size_t)(end - special)}, &code);
        if (len == 1)
            write_escape(out, *special);
        else
            rt_buf_add(out, len ? (rt_str){special, len} : RT_STR("\xef\xbf\xbd"));
        at = special + RT_MAX(len, 1);
    }
    rt_buf_add(out, (rt_str){at, (size_t)(end - at)});
    rt_buf_putc(out, '"');
}

void rt_json_write_hex64(rt_buf *out, uint64_t number)
{
    char *at = rt_buf_room(out, 18);
    at[0] = at[17] = '"';
    rt_number_hex64(number, at + 1);
    out->len += 18;
}

void rt_json_write(rt_buf *out, const rt_value *value)
{
    switch (value->type) {
    case RT_NULL:
        rt_buf_puts(out, "null");
        break;
    case RT_BOOL:
        rt_buf_add(out, value->flag ? RT_STR("true") : RT_STR("false"));
        break;
    case RT_INT:
        rt_number_write_int(out, value->integer);
        break;
    case RT_REAL:
        rt_number_write_real(out, value->real);
        break;
    case RT_TEXT:
        rt_json_write_text(out, rt_value_str(value));
        break;
    case RT_LIST:
        rt_buf_putc(out, '[');
        for (size_t i = 0; i < value->count; i++) {
            if (i)
                rt_buf_putc(out, ',');
            rt_json_write(out, value->items[i]);
        }
        rt_buf_putc(out, ']');
        break;
    case RT_MAP:
        rt_buf_putc(out, '{');
        for (size_t i = 0; i < value->count; i++) {
            if (i)
                rt_buf_putc(out, ',');
            rt_json_write_text(out, value->members[i].key);
            rt_buf_putc(out, ':');
            rt_json_write(out, value->members[i].value);
        }
        rt_buf_putc(out, '}');
        break;
    }
}

/* We decode files ourselves, so that a bad byte gets a line and a column, and so that every offset
 * that libyaml gives refers to text that we hold. Other encodings are never guessed at. */
#include "input/encoding.h"

bool rt_encoding_fail(const char *path, rt_str text, size_t offset, const char *cause,
                      rt_error *err)
{
    size_t line = 1, column = 1;
    for (size_t i = 0; i < offset && i < text.len; i++) {
        char c = text.at[i];
        if (c == '\n' || (c == '\r' && (i + 1 == text.len || text.at[i + 1] != '\n'))) {
            line++;
            column = 1;
        } else {
            column += !rt_utf8_is_tail(c);
        }
    }
    return rt_bad_input(err, "%s:%zu:%zu: %s", path, line, column, cause);
}

static bool starts_with(rt_str bytes, rt_str mark)
{
    return bytes.len >= mark.len && memcmp(bytes.at, mark.at, mark.len) == 0;
}

size_t rt_encoding_detect(rt_str bytes, rt_encoding *encoding)
{
    bool little = starts_with(bytes, RT_STR("\xff\xfe")),
         big = starts_with(bytes, RT_STR("\xfe\xff"));
    size_t mark = little || big ? 2 : starts_with(bytes, RT_STR("\xef\xbb\xbf")) ? 3 : 0;
    if (!mark && bytes.len >= 2) { /* our files start with ASCII, whose other half is NUL */
        big = !bytes.at[0];
        little = !bytes.at[1];
    }
    *encoding = (rt_encoding){big ? RT_UTF16_BIG : little ? RT_UTF16_LITTLE : RT_UTF8, mark > 0};
    return mark;
}

static uint32_t unit_at(rt_str bytes, size_t at, bool big)
{
    return (uint32_t)(unsigned char)bytes.at[at + !big] << 8 | (unsigned char)bytes.at[at + big];
}

size_t rt_utf16_decode(rt_str bytes, bool big, rt_buf *text)
{
    size_t at = 0;
    for (; at + 2 <= bytes.len; at += 2) {
        uint32_t code = unit_at(bytes, at, big);
        if (code >= 0xd800 && code <= 0xdfff) {
            uint32_t low = at + 4 <= bytes.len ? unit_at(bytes, at + 2, big) : 0;
            if (code >= 0xdc00 || low < 0xdc00 || low > 0xdfff)
                break;
            code = 0x10000 + ((code - 0xd800) << 10) + (low - 0xdc00);
            at += 2;
        }
        text->len += rt_utf8_encode(code, rt_buf_room(text, 4));
    }
    return at;
}

bool rt_encoding_decode(const char *path, rt_str bytes, rt_encoding *encoding, rt_buf *text,
                        rt_error *err)
{
    if (starts_with(bytes, RT_STR("\xff\xfe\0\0")) || starts_with(bytes, RT_STR("\0\0")))
        return rt_bad_input(err, "%s:1:1: this is UTF-32, or no text at all; save it as UTF-8",
                            path);
    size_t mark = rt_encoding_detect(bytes, encoding);
    if (mark)
        bytes = (rt_str){bytes.at + mark, bytes.len - mark};
    if (encoding->form != RT_UTF8)
        return rt_utf16_decode(bytes, encoding->form == RT_UTF16_BIG, text) == bytes.len ||
               rt_encoding_fail(path, rt_buf_str(text), text->len, "broken UTF-16", err);
    size_t valid = rt_utf8_valid_length(bytes);
    rt_buf_add(text, bytes);
    return valid == bytes.len ||
           rt_encoding_fail(path, bytes, valid,
                            "this is not UTF-8 (Latin-1 or Windows-1252?); save it as UTF-8", err);
}

static void put_unit(rt_buf *bytes, uint32_t unit, bool big)
{
    rt_buf_putc(bytes, (char)(big ? unit >> 8 : unit));
    rt_buf_putc(bytes, (char)(big ? unit : unit >> 8));
}

void rt_encoding_encode(rt_encoding encoding, rt_str text, rt_buf *bytes)
{
    if (encoding.form == RT_UTF8) {
        rt_buf_puts(bytes, encoding.has_mark ? "\xef\xbb\xbf" : "");
        rt_buf_add(bytes, text);
        return;
    }
    bool big = encoding.form == RT_UTF16_BIG;
    if (encoding.has_mark)
        put_unit(bytes, 0xfeff, big);
    uint32_t code;
    for (size_t len; (len = rt_utf8_decode(text, &code));) {
        if (code >= 0x10000)
            put_unit(bytes, 0xd800 + ((code - 0x10000) >> 10), big);
        put_unit(bytes, code >= 0x10000 ? 0xdc00 + (code & 0x3ff) : code, big);
        text = (rt_str){text.at + len, text.len - len};
    }
}

/* Files are decoded before libyaml sees them, so that a bad byte gets a line and a column, and so
 * that every offset that libyaml gives refers to text that we hold. Other encodings are never
 * guessed at. */
#include "input/encoding.h"

#include "os/convert.h"

#include <assert.h>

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
    size_t mark = little || big ? 2 : starts_with(bytes, RT_STR(RT_UTF8_MARK)) ? 3 : 0;
    if (!mark && bytes.len >= 2) { /* our files start with ASCII, whose other half is NUL */
        big = !bytes.at[0];
        little = !bytes.at[1];
    }
    *encoding = (rt_encoding){big ? RT_UTF16_BIG : little ? RT_UTF16_LITTLE : RT_UTF8, mark > 0};
    return mark;
}

static const char *const form_names[] = {
    [RT_UTF8] = "UTF-8", [RT_UTF16_LITTLE] = "UTF-16LE", [RT_UTF16_BIG] = "UTF-16BE"};

bool rt_encoding_decode_part(rt_encoding encoding, rt_str *bytes, rt_buf *text, rt_error *err)
{
    return rt_convert(form_names[encoding.form], form_names[RT_UTF8], bytes, text, err);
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
        return rt_encoding_decode_part(*encoding, &bytes, text, err) &&
               (bytes.len == 0 ||
                rt_encoding_fail(path, rt_buf_str(text), text->len, "broken UTF-16", err));
    size_t valid = rt_utf8_valid_length(bytes);
    rt_buf_add(text, bytes);
    return valid == bytes.len ||
           rt_encoding_fail(path, bytes, valid,
                            "this is not UTF-8 (Latin-1 or Windows-1252?); save it as UTF-8", err);
}

void rt_encoding_encode(rt_encoding encoding, rt_str text, rt_buf *bytes)
{
    rt_str parts[] = {encoding.has_mark ? RT_STR(RT_UTF8_MARK) : (rt_str){0}, text};
    rt_error err;
    for (size_t i = 0; i < RT_COUNT(parts); i++) {
        if (encoding.form == RT_UTF8) {
            rt_buf_add(bytes, parts[i]);
            continue;
        }
        /* The system knows the encoding, since the file was read with it. */
        if (!rt_convert(form_names[RT_UTF8], form_names[encoding.form], &parts[i], bytes, &err))
            rt_out_of_memory();
        assert(parts[i].len == 0);
    }
}

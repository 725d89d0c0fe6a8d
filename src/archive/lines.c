/* Bytes are decoded as they come, so memory is bounded by the longest line. */
#include "archive/lines.h"

#include <inttypes.h>

enum { MARK_BYTES = 4 };

RT_MUST_USE static bool decode(rt_lines *lines, rt_error *err)
{
    rt_buf *bytes = &lines->bytes;
    if (!lines->has_begun && bytes->len < MARK_BYTES && !lines->has_ended)
        return true;
    if (!lines->has_begun)
        rt_buf_consume(bytes, rt_encoding_detect(rt_buf_str(bytes), &lines->encoding));
    lines->has_begun = true;
    if (lines->encoding.form == RT_UTF8) {
        rt_buf_add(&lines->text, rt_buf_str(bytes));
        bytes->len = 0;
        return true;
    }
    rt_str rest = rt_buf_str(bytes);
    if (!rt_encoding_decode_part(lines->encoding, &rest, &lines->text, err))
        return false;
    rt_buf_consume(bytes, bytes->len - rest.len);
    return bytes->len < (lines->has_ended ? 1 : MARK_BYTES) ||
           rt_bad_input(err, "%s: broken UTF-16, after line %" PRId64, lines->path, lines->number);
}

RT_MUST_USE static bool refill(rt_lines *lines, rt_error *err)
{
    rt_buf_consume(&lines->text, lines->taken);
    lines->taken = 0;
    size_t before = lines->bytes.len;
    if (!rt_input_read(lines->input, &lines->bytes, err))
        return false;
    lines->has_ended = lines->bytes.len == before;
    return decode(lines, err);
}

static bool is_blank(rt_str line)
{
    while (line.len && (line.at[0] == ' ' || line.at[0] == '\t' || line.at[0] == '\r'))
        line = (rt_str){line.at + 1, line.len - 1};
    return line.len == 0;
}

bool rt_lines_next(rt_lines *lines, rt_str *line, rt_error *err)
{
    for (;;) {
        size_t left = lines->text.len - lines->taken;
        const char *start = left ? lines->text.at + lines->taken : NULL;
        const char *end =
            start ? memchr(start + lines->searched, '\n', left - lines->searched) : NULL;
        *line = (rt_str){start, end ? (size_t)(end - start) : left};
        if (line->len > RT_MAX_LINE_BYTES)
            return rt_bad_input(err, "%s:%" PRId64 ": this line is longer than the limit of %d MiB",
                                lines->path, lines->number + 1, RT_MAX_LINE_BYTES >> 20);
        lines->searched = end || lines->has_ended ? 0 : left;
        if (!end && !lines->has_ended) {
            if (!refill(lines, err))
                return false;
            continue;
        }
        lines->taken += line->len + (end != NULL);
        lines->number += start != NULL;
        if (!start || !is_blank(*line))
            return true;
    }
}

void rt_lines_free(rt_lines *lines)
{
    rt_buf_free(&lines->bytes);
    rt_buf_free(&lines->text);
}

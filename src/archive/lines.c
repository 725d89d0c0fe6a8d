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
    rt_buf_consume(bytes, rt_utf16_decode(rt_buf_str(bytes), lines->encoding.form == RT_UTF16_BIG,
                                          &lines->text));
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

static bool is_space(char c)
{
    return c == ' ' || c == '\t' || c == '\r';
}

/* The line from `offset` on, without the spaces at its start. */
static rt_str text_from(rt_str line, size_t offset)
{
    while (offset < line.len && is_space(line.at[offset]))
        offset++;
    return (rt_str){line.at + offset, line.len - offset};
}

static bool starts_with(rt_str text, const char *start)
{
    return text.len >= strlen(start) && memcmp(text.at, start, strlen(start)) == 0;
}

const char *rt_line_mistake(rt_str line, size_t offset)
{
    rt_str rest = text_from(line, offset);
    while (offset > 0 && is_space(line.at[offset - 1]))
        offset--;
    bool follows_comma = offset > 0 && line.at[offset - 1] == ',';
    if (starts_with(rest, "#") || starts_with(rest, "//") || starts_with(rest, "/*"))
        return "a comment, which JSON does not allow; remove it";
    if (starts_with(rest, "```") || starts_with(rest, "~~~"))
        return "a Markdown code fence; keep only the lines between the fences";
    if ((follows_comma && (starts_with(rest, "]") || starts_with(rest, "}"))) ||
        (starts_with(rest, ",") && text_from(rest, 1).len == 0))
        return "a trailing comma, which JSON does not allow; remove it";
    return NULL;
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
        if (!start || text_from(*line, 0).len > 0)
            return true;
    }
}

void rt_lines_free(rt_lines *lines)
{
    rt_buf_free(&lines->bytes);
    rt_buf_free(&lines->text);
}

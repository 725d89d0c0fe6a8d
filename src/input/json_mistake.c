/* Naming a mistake by what stands around the place of the error. */
#include "input/json_mistake.h"

static bool is_space(char c)
{
    return c == ' ' || c == '\t' || c == '\r' || c == '\n';
}

static rt_str text_from(rt_str text, size_t offset)
{
    while (offset < text.len && is_space(text.at[offset]))
        offset++;
    return (rt_str){text.at + offset, text.len - offset};
}

static bool starts_with(rt_str text, const char *start)
{
    return text.len >= strlen(start) && memcmp(text.at, start, strlen(start)) == 0;
}

const char *rt_json_mistake(rt_str text, size_t offset)
{
    rt_str rest = text_from(text, offset);
    while (offset > 0 && is_space(text.at[offset - 1]))
        offset--;
    bool follows_comma = offset > 0 && text.at[offset - 1] == ',';
    if (starts_with(rest, "#") || starts_with(rest, "//") || starts_with(rest, "/*"))
        return "a comment, which JSON does not allow; remove it";
    if (starts_with(rest, "```") || starts_with(rest, "~~~"))
        return "a Markdown code fence; keep only the lines between the fences";
    if ((follows_comma && (starts_with(rest, "]") || starts_with(rest, "}"))) ||
        (starts_with(rest, ",") && text_from(rest, 1).len == 0))
        return "a trailing comma, which JSON does not allow; remove it";
    if (starts_with(rest, "'") || starts_with(rest, "“") || starts_with(rest, "„"))
        return "single or curly quotes, which JSON does not allow; use \"";
    return NULL;
}

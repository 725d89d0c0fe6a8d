/* A wrong outline costs only a name in the report, or some aimed games. */
#include "code/outline.h"

#include "core/words.h"

enum { LONGEST_NAME = 80, LONGEST_HEADER = 400 }; /* bytes */

static bool is_one_of(rt_str word, const char *words)
{
    for (rt_str rest = rt_str_of(words); rest.len;) {
        const rt_str next = rt_take_name(&rest);
        size_t same = 0;
        while (next.len == word.len && same < word.len &&
               (word.at[same] | 0x20) == (next.at[same] | 0x20))
            same++;
        if (word.len && same == word.len)
            return true;
    }
    return false;
}

/* A quoted text or a word, after any marks that stand between a key and its value. */
static rt_str value_at(rt_str rest)
{
    while (rest.len && strchr("\"']", rest.at[0]))
        rest = (rt_str){rest.at + 1, rest.len - 1};
    rest = rt_trim(rest);
    if (rest.len == 0 || !strchr(":=>", rest.at[0]))
        return (rt_str){0};
    rest = rt_trim((rt_str){rest.at + 1, rest.len - 1});
    bool is_quoted = rest.len && strchr("\"'", rest.at[0]);
    rt_str value = {rest.at + is_quoted, 0};
    while (is_quoted + value.len < rest.len &&
           (is_quoted ? value.at[value.len] != rest.at[0] : !strchr(",<}", value.at[value.len])))
        value.len++;
    for (size_t i = 0; !is_quoted && i < value.len; i++) /* an expression is no name */
        if (!rt_is_name_byte(value.at[i]) && !strchr(" -'", value.at[i]))
            return (rt_str){0};
    return value;
}

/* The value of a key such as `id`, among the line's first so many words. */
static rt_str id_in(rt_str line, size_t words)
{
    for (line.len = RT_MIN(line.len, LONGEST_HEADER); line.len && words--;)
        if (is_one_of(rt_take_name(&line), "id name key title") && value_at(line).len)
            return value_at(line);
    return (rt_str){0};
}

static bool is_section(rt_str line)
{
    return rt_glob_match(RT_STR("[*]"), line) && !memchr(line.at, ',', line.len);
}

/* A lone brace, or the end of a list of parameters, goes on with the header above it. */
static bool goes_on_with(rt_str words, rt_str above)
{
    return above.len && (words.at[0] == ')' ||
                         (rt_str_is(words, "{") && !strchr(",;}[{", above.at[above.len - 1])));
}

/* A section of an INI or TOML file encloses lines that are not indented. */
static size_t depth_of(rt_str line)
{
    return is_section(line) ? 0 : (size_t)(rt_trim(line).at - line.at) + 1;
}

rt_outline rt_outline_of(rt_arena *arena, const char *file_name, rt_file_lines lines)
{
    const rt_str lower = rt_str_of(rt_lower_case(arena, rt_str_of(file_name)));
    rt_outline self = {lines, rt_glob_match(RT_STR("*.?sv"), lower),
                       RT_NEW(arena, struct rt_outline_node, lines.count + 1)};
    uint32_t open = 0;
    for (uint32_t line = 1; line <= lines.count; line++) {
        const rt_str text = lines.at[line - 1], words = rt_trim(text);
        bool has_depth = words.len && !strchr("#\n", words.at[0]) && !self.is_table;
        while (has_depth && open && depth_of(lines.at[open - 1]) > depth_of(text))
            open = self.nodes[open].header;
        if (has_depth && open && depth_of(lines.at[open - 1]) == depth_of(text)) {
            has_depth = !goes_on_with(words, rt_trim(lines.at[open - 1]));
            open = has_depth ? self.nodes[open].header : open;
        }
        self.nodes[line] = (struct rt_outline_node){open, line, 0};
        if (open && !self.nodes[open].id && id_in(words, 1).len)
            self.nodes[open].id = line;
        open = has_depth ? line : open;
    }
    for (size_t line = lines.count; line > 0; line--) {
        uint32_t *last = &self.nodes[self.nodes[line].header].last;
        if (self.nodes[line].header && rt_trim(lines.at[line - 1]).len)
            *last = RT_MAX(*last, self.nodes[line].last);
    }
    return self;
}

/* The last word, or quoted text, before what opens a body, a list of parameters or a value. */
static rt_str defined_name(rt_str line)
{
    rt_str name = {0};
    for (size_t at = 0; at < line.len;) {
        rt_str rest = {line.at + at, line.len - at};
        const char *end =
            strchr("\"'", rest.at[0]) ? memchr(rest.at + 1, rest.at[0], rest.len - 1) : NULL;
        bool ends_key = rest.at[0] == ':' && (rest.len == 1 || !rt_is_ascii_letter(rest.at[1])) &&
                        (rest.len == 1 || rest.at[1] != ':');
        if (name.len && (ends_key || strchr("(={[,<>", rest.at[0])))
            return name;
        if (end)
            name = (rt_str){rest.at + 1, (size_t)(end - rest.at) - 1};
        else if (rt_is_name_byte(rest.at[0]))
            name = rt_take_name(&rest);
        at = end ? (size_t)(end - line.at) + 1 : RT_MAX((size_t)(rest.at - line.at), at + 1);
    }
    return is_section(line) ? name : (rt_str){0};
}

static rt_str first_word(const rt_outline *outline, uint32_t line)
{
    rt_str text = rt_file_line(outline->lines, line);
    return rt_take_name(&text);
}

rt_str rt_outline_name(const rt_outline *outline, uint32_t line)
{
    static const char statements[] = "if elif elseif else for foreach while do repeat until switch "
                                     "match case default try catch except finally with return";
    rt_str text = rt_trim(rt_file_line(outline->lines, line));
    text.len = RT_MIN(text.len, LONGEST_HEADER);
    if (is_one_of(first_word(outline, line), statements))
        return (rt_str){0};
    rt_str name = {text.at, 0};
    while (outline->is_table && name.len < text.len && !strchr(",;\t", text.at[name.len]))
        name.len++;
    if (name.len == 0 && text.len && strchr("-{<", text.at[0]))
        name = id_in(text, SIZE_MAX);
    if (name.len == 0 && (text.len < 2 || text.at[0] != '<'))
        name = defined_name(text);
    if (name.len == 0)
        name = id_in(rt_file_line(outline->lines, rt_outline_node_at(outline, line).id), 1);
    return name.len <= LONGEST_NAME ? name : (rt_str){0};
}

/* The arguments of a call may be indented below it, as a body is. */
static bool is_call(const rt_outline *outline, uint32_t line, rt_str name)
{
    const rt_str text = rt_trim(rt_file_line(outline->lines, line));
    const rt_str next = rt_trim(rt_file_line(outline->lines, line + 1));
    bool is_defined =
        is_one_of(first_word(outline, line), "def async class function local fn pub static") ||
        (!rt_str_contains(text, RT_STR("=>")) && rt_glob_match(RT_STR("*{"), text)) ||
        rt_str_is(next, "{");
    const char *after = name.at + name.len;
    return !is_defined && after >= text.at && after < text.at + text.len && *after == '(';
}

const char *rt_outline_place(rt_arena *arena, const rt_outline *outline, uint32_t line)
{
    const char *place = NULL;
    const rt_str text = rt_trim(rt_file_line(outline->lines, line));
    bool is_entry = outline->is_table || rt_outline_node_at(outline, line).last > line ||
                    (text.len && strchr("{<", text.at[0])) ||
                    rt_glob_match(RT_STR("*: {*}"), text) || rt_glob_match(RT_STR("*: {*},"), text);
    for (uint32_t at = is_entry ? line : rt_outline_node_at(outline, line).header; at;
         at = rt_outline_node_at(outline, at).header) {
        const rt_str name = rt_outline_name(outline, at);
        if (name.len == 0 || is_call(outline, at, name))
            continue;
        if (place)
            return rt_format(arena, "%.*s.%s", RT_FMT(name), place);
        place = rt_str_copy(arena, name).at;
    }
    return place;
}

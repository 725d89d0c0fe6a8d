/* To know where a comment starts, one must know where strings are, and no more of a language. Where
 * that may be wrong, text is taken for code. */
#include "code/comments.h"

#include "core/words.h"

typedef struct {
    const char *open, *close; /* a NULL `close` is the end of the line */
    bool is_comment, spans_lines;
    bool is_raw; /* a backslash in it escapes nothing */
} span;

#define LINE_COMMENT(open)             \
    {                                  \
        open, NULL, .is_comment = true \
    }
#define BLOCK_COMMENT(open, close)    \
    {                                 \
        open, close, true, true, true \
    }
#define STRING(quote)                      \
    {                                      \
        quote, quote, .spans_lines = false \
    }
#define LONG_STRING(quote)                \
    {                                     \
        quote, quote, .spans_lines = true \
    }
#define RAW_STRING(open, close)        \
    {                                  \
        open, close, false, true, true \
    }

enum { MOST_SPANS = 10 };

typedef struct {
    const char *endings;
    span spans[MOST_SPANS]; /* the first that fits is taken */
    bool has_patterns;      /* a slash may open a regular expression */
    bool is_yaml;
} language;

static const language languages[] = {
    {" c h cc cpp cxx hh hpp hxx inl m mm cs java kt swift scala go json jsonc json5 glsl ",
     .spans = {LINE_COMMENT("//"), BLOCK_COMMENT("/*", "*/"), RAW_STRING("R\"(", ")\""),
               RAW_STRING("@\"", "\""), LONG_STRING("\"\"\""), LONG_STRING("\""), STRING("'"),
               RAW_STRING("`", "`")}},
    {" rs ", .spans = {LINE_COMMENT("//"),
                       BLOCK_COMMENT("/*", "*/"),
                       RAW_STRING("r#\"", "\"#"),
                       {"'\"", "'", .is_raw = true},
                       LONG_STRING("\"")}},
    {" js cjs mjs jsx ts cts mts tsx ",
     {LINE_COMMENT("//"), BLOCK_COMMENT("/*", "*/"), STRING("\""), STRING("'"), LONG_STRING("`")},
     .has_patterns = true},
    {" gd ", .spans = {LINE_COMMENT("#"), LONG_STRING("\"\"\""), LONG_STRING("'''"),
                       LONG_STRING("\""), LONG_STRING("'")}},
    {" py pyx toml ", .spans = {LINE_COMMENT("#"), LONG_STRING("\"\"\""), LONG_STRING("'''"),
                                STRING("\""), STRING("'")}},
    {" lua ",
     .spans = {BLOCK_COMMENT("--[[", "]]"), BLOCK_COMMENT("--[=[", "]=]"),
               BLOCK_COMMENT("--[==[", "]==]"), LINE_COMMENT("--"), RAW_STRING("[[", "]]"),
               RAW_STRING("[=[", "]=]"), RAW_STRING("[==[", "]==]"), STRING("\""), STRING("'")}},
    {" sql ", .spans = {LINE_COMMENT("--"), BLOCK_COMMENT("/*", "*/"), RAW_STRING("'", "'")}},
    {" xml tmx csproj ", .spans = {BLOCK_COMMENT("<!--", "-->"), RAW_STRING("<![CDATA[", "]]>")}},
    {" yaml yml ", {LINE_COMMENT("#"), LONG_STRING("\""), STRING("'")}, .is_yaml = true},
    {" csv tsv ", .spans = {RAW_STRING("\"", "\"")}},
};

static const span pattern = STRING("/"), pattern_class = {"[", "]", .is_raw = false};

static const language *language_of(rt_arena *arena, const char *name)
{
    const char *dot = strrchr(name, '.');
    const char *ending =
        rt_format(arena, " %s ", rt_lower_case(arena, rt_str_of(dot ? dot + 1 : "")));
    for (size_t i = 0; dot && i < RT_COUNT(languages); i++)
        if (strstr(languages[i].endings, ending))
            return &languages[i];
    return NULL;
}

typedef struct {
    const language *language;
    const span *within;  /* or NULL */
    rt_buf code;         /* of the line in hand */
    size_t block_indent; /* in YAML, a line that is indented so far is part of a text; or 0 */
} scanner;

static bool starts_with(rt_str text, const char *start)
{
    return start && text.at[0] == start[0] && strlen(start) <= text.len &&
           memcmp(text.at, start, strlen(start)) == 0;
}

static const span *span_opened_by(const scanner *self, rt_str rest)
{
    const rt_str before = rt_buf_str(&self->code), last = rt_trim_end(before);
    if (self->language->is_yaml && before.len && last.len == before.len && rest.at[0] == '#')
        return NULL;
    for (const span *it = self->language->spans; it->open; it++)
        if (starts_with(rest, it->open))
            return it;
    bool expects_value = last.len == 0 || strchr("(,=:[!&|?{};>", last.at[last.len - 1]) ||
                         rt_glob_match(RT_STR("*return"), last);
    return self->language->has_patterns && rest.at[0] == '/' && expects_value ? &pattern : NULL;
}

/* Returns how many bytes it took. */
static size_t scan(scanner *self, rt_str rest)
{
    const span *was = self->within;
    size_t len = 1;
    if (!was && (self->within = span_opened_by(self, rest))) {
        len = strlen(self->within->open);
    } else if (was && !was->is_raw && rest.at[0] == '\\') {
        len = RT_MIN(2, rest.len);
    } else if (was == &pattern && rest.at[0] == '[') {
        self->within = &pattern_class;
    } else if (was && starts_with(rest, was->close)) {
        len = strlen(was->close);
        self->within = was == &pattern_class ? &pattern : NULL;
    }
    const span *in = was ? was : self->within;
    if (!in || !in->is_comment)
        rt_buf_add(&self->code, (rt_str){rest.at, len});
    return len;
}

static bool is_in_yaml_text(scanner *self, rt_str line)
{
    const rt_str words = rt_trim(line);
    if (words.len && (size_t)(words.at - line.at) < self->block_indent)
        self->block_indent = 0;
    return self->block_indent > 0;
}

static void note_yaml_text(scanner *self, rt_str code)
{
    rt_str words = rt_trim(code);
    while (words.len && strchr("+-0123456789", words.at[words.len - 1]))
        words.len--;
    if (words.len && strchr("|>", words.at[words.len - 1]))
        self->block_indent = (size_t)(words.at - code.at) + 1;
}

static rt_str as_it_is(rt_str line)
{
    return line.len || !line.at ? line : RT_STR("\n");
}

static rt_str strip_line(scanner *self, rt_arena *arena, rt_str line)
{
    if (is_in_yaml_text(self, line))
        return as_it_is(line);
    self->code.len = 0;
    for (size_t at = 0; at < line.len;)
        at += scan(self, (rt_str){line.at + at, line.len - at});
    bool is_continued = rt_glob_match(RT_STR("*\\\\"), rt_trim_end(line));
    if (self->within && !self->within->spans_lines && (self->within->is_comment || !is_continued))
        self->within = NULL;
    rt_str code = self->code.len == line.len ? line : rt_str_copy(arena, rt_buf_str(&self->code));
    if (self->within && !self->within->is_comment)
        return as_it_is(code);
    if (self->language->is_yaml)
        note_yaml_text(self, code);
    return rt_trim_end(code);
}

rt_file_lines rt_strip_comments(rt_arena *arena, const char *name, rt_file_lines text)
{
    scanner self = {.language = language_of(arena, name)};
    rt_file_lines code = {RT_NEW(arena, rt_str, text.count + 1), text.count};
    for (size_t i = 0; i < text.count; i++) {
        if (!text.at[i].at)
            self.within = NULL;
        code.at[i] = self.language && text.at[i].at ? strip_line(&self, arena, text.at[i])
                                                    : as_it_is(text.at[i]);
    }
    rt_buf_free(&self.code);
    return code;
}

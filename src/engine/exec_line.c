/* Quotes and backslashes group words as in the shell. Nothing else of the shell applies. */
#include "engine/exec_line.h"

#include "core/nearest.h"
#include "model/field_path.h"
#include "os/system.h"

#include <inttypes.h>

typedef struct {
    enum { LITERAL, SEED, SEED31, FIELD } kind;
    rt_str text; /* of a place, what stands between its braces */
    rt_field_path path;
} piece;

typedef RT_ARRAY(piece) word;

struct rt_exec_line {
    RT_ARRAY(word) words;
    bool has_seed, has_seed31;
};

const char *rt_exec_line_text(const char *command)
{
    static const char prefix[] = "exec:";
    return strncmp(command, prefix, strlen(prefix)) == 0 ? command + strlen(prefix) : NULL;
}

static const char spaces[] = " \t\r\n";

/* Whether a backslash before this character only takes its meaning away. On Windows, most are parts
 * of paths. */
static bool is_escaped(char next, char quote)
{
    if (RT_ON_WINDOWS)
        return next == '"' && quote != '\'';
    return !quote || (quote == '"' && strchr("\"\\", next));
}

/* Moves past one word, and appends it without its quotes. False if a quote is left open. */
static bool unquote_word(const char **text, rt_buf *out)
{
    const char *at = *text;
    char quote = 0;
    for (; *at && (quote || !strchr(spaces, *at)); at++) {
        if (*at == '\\' && at[1] && is_escaped(at[1], quote))
            rt_buf_putc(out, *++at);
        else if (*at == quote)
            quote = 0;
        else if (!quote && (*at == '"' || *at == '\''))
            quote = *at;
        else
            rt_buf_putc(out, *at);
    }
    *text = at;
    return !quote;
}

static bool read_place(rt_arena *arena, rt_str name, piece *place)
{
    static const char given[] = "given.";
    size_t skipped = strncmp(name.at, given, strlen(given)) == 0 ? strlen(given) : 0;
    *place = (piece){.kind = rt_str_is(name, "seed")     ? SEED
                             : rt_str_is(name, "seed31") ? SEED31
                                                         : FIELD,
                     .text = name};
    return rt_field_path_read(arena, (rt_str){name.at + skipped, name.len - skipped}, &place->path);
}

RT_MUST_USE static bool read_pieces(rt_arena *arena, const char *text, rt_exec_line *line,
                                    rt_error *err)
{
    word *pieces = RT_APPEND(arena, line->words);
    for (const char *at = text; *at;) {
        piece *next = RT_APPEND(arena, *pieces);
        bool is_doubled = strchr("{}", *at) && at[1] == *at;
        if (is_doubled || *at != '{') {
            next->text = (rt_str){at, is_doubled ? 1 : 1 + strcspn(at + 1, "{}")};
            at += next->text.len + is_doubled;
            continue;
        }
        rt_str name = {at + 1, strcspn(at + 1, "{}")};
        if (name.at[name.len] != '}' || !read_place(arena, name, next))
            return rt_bad_input(err,
                                "in `%s`, a { must begin {seed} or a field of given, such as "
                                "{level} or {team[0].hp}; write {{ for a brace",
                                text);
        line->has_seed |= next->kind == SEED;
        line->has_seed31 |= next->kind == SEED31;
        at += name.len + 2;
    }
    return true;
}

const rt_exec_line *rt_exec_line_read(rt_arena *arena, const char *text, rt_error *err)
{
    rt_exec_line *line = RT_NEW(arena, rt_exec_line, 1);
    bool ok = true;
    while (ok && *(text += strspn(text, spaces))) {
        rt_buf unquoted = {0};
        ok = unquote_word(&text, &unquoted) || rt_bad_input(err, "a quote is not closed");
        const char *whole = rt_buf_finish(&unquoted, arena).at;
        ok = ok && read_pieces(arena, whole, line, err);
    }
    ok = ok && (line->words.count || rt_bad_input(err, "a program must follow exec:"));
    return ok ? line : NULL;
}

const char *rt_exec_line_program(const rt_exec_line *line)
{
    const word *first = line->words.at;
    return first->count == 1 && first->at->kind == LITERAL &&
                   !first->at->text.at[first->at->text.len]
               ? first->at->text.at
               : NULL;
}

bool rt_exec_line_has_seed(const rt_exec_line *line)
{
    return line->has_seed || line->has_seed31;
}

bool rt_exec_line_has_whole_seed(const rt_exec_line *line)
{
    return line->has_seed;
}

RT_MUST_USE static bool put_field(const piece *place, const rt_value *value, rt_arena *arena,
                                  rt_buf *out, rt_error *err)
{
    RT_FOR_EACH (rt_path_part, part, place->path) {
        const rt_value *parent = value;
        value = part->key.len ? rt_map_get(parent, part->key) : rt_item(parent, part->index);
        if (value)
            continue;
        rt_nearest nearest = {.wrong = part->key};
        for (size_t i = 0; rt_value_is(parent, RT_MAP) && i < parent->count; i++)
            rt_nearest_offer(&nearest, parent->members[i].key);
        return rt_bad_input(err, "its given has no field for {%.*s}%s", RT_FMT(place->text),
                            rt_nearest_hint(&nearest, arena));
    }
    if (value->type != RT_TEXT) {
        rt_json_write(out, value);
        return true;
    }
    rt_buf_add(out, rt_value_str(value));
    return !rt_str_contains(rt_value_str(value), RT_STR("\0")) ||
           rt_bad_input(err, "the text for {%.*s} holds a NUL, which no argument can",
                        RT_FMT(place->text));
}

bool rt_exec_line_fill(const rt_exec_line *line, const rt_scenario *scenario, rt_arena *arena,
                       rt_words *words, rt_error *err)
{
    if (scenario->step_count > 1)
        return rt_bad_input(err,
                            "it has %zu steps, and a plain program plays only one; a game of many "
                            "steps needs an adapter",
                            scenario->step_count);
    if (!rt_str_is(scenario->steps, "[{}]"))
        return rt_bad_input(
            err, "its step has input, which a plain program is not given; move that into given");
    const rt_value *given = rt_json_parse(arena, scenario->given);
    bool ok = true;
    *words = (rt_words){0};
    RT_FOR_EACH (word, pieces, line->words) {
        rt_buf text = {0};
        RT_FOR_EACH (piece, next, *pieces) {
            if (next->kind == LITERAL)
                rt_buf_add(&text, next->text);
            else if (next->kind == SEED)
                rt_buf_printf(&text, "%" PRIu64, scenario->seed);
            else if (next->kind == SEED31)
                rt_buf_printf(&text, "%" PRIu64, scenario->seed & INT32_MAX);
            else
                ok = ok && put_field(next, given, arena, &text, err);
        }
        rt_words_add(arena, words, rt_buf_finish(&text, arena).at);
    }
    return ok;
}

/* Both sides are first written out in full, with escapes for what cannot be seen, and then compared
 * as written. Emoji and accents are taken apart into escapes only if the two would look alike.
 * Letters that merely resemble each other stay readable: the first one that is not ASCII where the
 * sides differ is named by its code, so no table of resemblances is needed. */
#include "wording/contrast.h"

#include "core/json.h"
#include "core/table.h"
#include "input/yaml.h"
#include "wording/characters.h"
#include "wording/escape.h"

enum { CONTEXT_LINES = 2, SHOWN_LINES = 24, LINE_WIDTH = 80, ALIGNED_LINES = 256 };

static rt_str rest_of(rt_str text, size_t at)
{
    return (rt_str){text.at + at, text.len - at};
}

/* The text without the code points that are hard to see. */
static rt_str visible_part(rt_arena *arena, rt_str text)
{
    rt_buf out = {0};
    for (size_t at = 0, len; at < text.len; at += len) {
        uint32_t code = 0;
        len = rt_utf8_decode(rest_of(text, at), &code);
        len += len == 0;
        if (!rt_is_hard_to_see(code))
            rt_buf_add(&out, (rt_str){text.at + at, len});
    }
    return rt_buf_finish(&out, arena);
}

/* Whether two of its own characters may look alike, as in a list of options: it has one emoji in
 * two spellings, or both separate accents and letters that may have theirs built in. */
static bool has_twins(rt_str text)
{
    rt_arena scratch = {0};
    rt_table spellings = {.arena = &scratch};
    bool has_accents = false, has_letters = false, has_two_spellings = false;
    for (size_t at = 0, len; at < text.len; at += len) {
        uint32_t code = 0;
        rt_str rest = rest_of(text, at);
        size_t emoji = rt_emoji_length(rest), first = rt_utf8_decode(rest, &code);
        len = emoji ? emoji : RT_MAX(first, 1);
        if (code < 0x80)
            continue;
        has_accents |= rt_is_combining(code);
        has_letters |= !emoji && !rt_is_hard_to_see(code);
        rt_str character = {rest.at, len};
        rt_table_entry *seen = rt_table_put(&spellings, visible_part(&scratch, character));
        if (!seen->value)
            seen->value = (char *)rt_str_copy(&scratch, character).at;
        has_two_spellings |= seen->key.len && !rt_str_is(character, seen->value);
    }
    rt_arena_free(&scratch);
    return has_two_spellings || (has_accents && has_letters);
}

static const char *reveal(rt_arena *arena, rt_str text, bool takes_apart)
{
    rt_buf out = {0};
    for (size_t at = 0, len; at < text.len; at += len) {
        rt_str rest = rest_of(text, at);
        uint32_t code = 0;
        size_t first = rt_utf8_decode(rest, &code);
        len = takes_apart ? first : rt_character_length(rest);
        bool is_outer_space = code == ' ' && (at == 0 || rest.len == 1);
        if (!rt_printable_length(rest))
            len = rt_escape_unprintable(&out, rest);
        else if (len == first && (is_outer_space || rt_is_hard_to_see(code)))
            rt_buf_printf(&out, code > 0xffff ? "\\U%08x" : "\\u%04x", (unsigned)code);
        else
            rt_buf_add(&out, (rt_str){rest.at, len});
    }
    return rt_buf_finish(&out, arena).at;
}

const char *rt_reveal(rt_arena *arena, rt_str text)
{
    return reveal(arena, text, has_twins(text));
}

const char *rt_reveal_value(rt_arena *arena, const rt_value *value, size_t width)
{
    return rt_reveal(arena, rt_str_of(rt_yaml_brief(arena, value, width)));
}

/* Passes one character of revealed text, or one whole escape. */
static const char *next_character(const char *at)
{
    enum { LONGEST_CHARACTER = 64 }; /* in bytes; a longer one counts as several */
    size_t digits = at[0] != '\\' ? 0 : at[1] == 'U' ? 8 : at[1] == 'u' ? 4 : at[1] == 'x' ? 2 : 0;
    if (digits && strspn(at + 2, "0123456789abcdef") >= digits)
        return at + 2 + digits;
    at += at[0] == '\\' && at[1];
    return at + rt_character_length((rt_str){at, strnlen(at, LONGEST_CHARACTER)});
}

rt_texts rt_revealed_characters(rt_arena *arena, const char *text)
{
    rt_texts characters = {0};
    for (const char *next; *text; text = next) {
        next = next_character(text);
        *RT_PUSH(arena, characters.at, characters.count) = (rt_str){text, (size_t)(next - text)};
    }
    return characters;
}

static size_t columns_between(const char *start, const char *end)
{
    size_t columns = 0;
    for (; start < end; start++)
        columns += !rt_utf8_is_tail(*start);
    return columns;
}

/* Where two revealed texts differ, in bytes. */
typedef struct {
    size_t head, tail; /* that they share */
    size_t hidden;     /* of the head, which the window leaves out */
} overlap;

static overlap find_overlap(const char *a, const char *b, size_t width)
{
    size_t a_len = strlen(a), b_len = strlen(b);
    overlap same = {0};
    while (a[same.head]) {
        size_t end = (size_t)(next_character(a + same.head) - a);
        if (strncmp(a + same.head, b + same.head, end - same.head) != 0 ||
            next_character(b + same.head) != b + end)
            break;
        same.head = end;
    }
    while (same.head + same.tail < RT_MIN(a_len, b_len) &&
           a[a_len - 1 - same.tail] == b[b_len - 1 - same.tail])
        same.tail++;

    size_t before = columns_between(a, a + same.head);
    bool both_fit = RT_MAX(columns_between(a, a + a_len), columns_between(b, b + b_len)) <= width;
    if (both_fit || before <= width / 2)
        return same;
    while (before > width / 3) {
        const char *next = next_character(a + same.hidden);
        before -= columns_between(a + same.hidden, next);
        same.hidden = (size_t)(next - a);
    }
    return same;
}

static rt_str character_at(const char *at)
{
    return (rt_str){at, (size_t)(next_character(at) - at)};
}

static bool is_emoji(const char *at)
{
    return rt_emoji_length(character_at(at)) > 0;
}

static const char *show_side(rt_arena *arena, const char *text, overlap same, size_t width)
{
    const char *start = text + same.hidden, *end = start;
    for (size_t columns = 0; *end && columns < width;) {
        const char *next = next_character(end);
        columns += columns_between(end, next);
        end = next;
    }
    rt_buf out = {0};
    rt_buf_printf(&out, "%s%.*s%s", same.hidden ? "..." : "", (int)(end - start), start,
                  *end ? "..." : "");
    const char *differs_until = RT_MIN(end, text + strlen(text) - same.tail),
               *at = text + same.head;
    while (at < differs_until && (!(*at & 0x80) || is_emoji(at)))
        at = is_emoji(at) ? next_character(at) : at + 1;
    uint32_t code;
    size_t len = at < differs_until ? rt_utf8_decode(rt_str_of(at), &code) : 0;
    if (len)
        rt_buf_printf(&out, " (%.*s is U+%04X)", (int)len, at, (unsigned)code);
    return rt_buf_finish(&out, arena).at;
}

/* Whether it is a letter with parts, which another letter may have built in. */
static bool is_decomposed(rt_arena *arena, const char *at)
{
    return !is_emoji(at) && visible_part(arena, character_at(at)).len < character_at(at).len;
}

rt_contrast rt_contrast_texts(rt_arena *arena, rt_str first, rt_str second, size_t width)
{
    const char *a = rt_reveal(arena, first), *b = rt_reveal(arena, second);
    overlap same = find_overlap(a, b, width);
    if (!rt_str_equal(first, second) &&
        (is_decomposed(arena, a + same.head) || is_decomposed(arena, b + same.head) ||
         rt_str_equal(visible_part(arena, rt_str_of(a)), visible_part(arena, rt_str_of(b))))) {
        a = reveal(arena, first, true);
        b = reveal(arena, second, true);
        same = find_overlap(a, b, width);
    }
    return (rt_contrast){show_side(arena, a, same, width), show_side(arena, b, same, width)};
}

static rt_str in_quotes(rt_arena *arena, rt_str text)
{
    rt_buf out = {0};
    rt_json_write_text(&out, text);
    return rt_buf_finish(&out, arena);
}

/* A long word gets quotes that it does not need, or the other's would be the first difference. */
static rt_str written(rt_arena *arena, const rt_value *value, size_t width)
{
    rt_str text = rt_value_str(value);
    return text.len > width / 2 || rt_str_is(text, "nothing")
               ? in_quotes(arena, text)
               : rt_str_of(rt_yaml_brief(arena, value, SIZE_MAX));
}

rt_contrast rt_contrast_values(rt_arena *arena, const rt_value *first, const rt_value *second,
                               size_t width)
{
    return rt_contrast_texts(arena, written(arena, first, width), written(arena, second, width),
                             width);
}

/* A final line break starts an empty line, so that it is a difference like any other. */
static rt_texts split_lines(rt_arena *arena, rt_str text)
{
    rt_texts lines = {0};
    for (bool more = true; more;) {
        size_t before = text.len;
        rt_str line = rt_str_take_line(&text);
        *RT_PUSH(arena, lines.at, lines.count) = line;
        more = line.len < before;
    }
    return lines;
}

typedef struct {
    rt_arena *arena;
    rt_texts a, b;
    size_t i, k; /* the next line of each */
    rt_words out;
} line_diff;

static bool lines_agree(const line_diff *self, size_t i, size_t k)
{
    return i < self->a.count && k < self->b.count && rt_str_equal(self->a.at[i], self->b.at[k]);
}

/* How many lines to pass on each side to reach the nearest pair that agrees. If there is none
 * within reach, the sides are taken to differ line by line. */
static void find_hunk(const line_diff *self, size_t *removed, size_t *added)
{
    for (size_t sum = 1; sum <= ALIGNED_LINES; sum++) {
        for (*removed = 0; *removed <= sum; ++*removed) {
            *added = sum - *removed;
            if (lines_agree(self, self->i + *removed, self->k + *added))
                return;
        }
    }
    *removed = self->a.count - self->i;
    *added = self->b.count - self->k;
}

static rt_contrast contrast_two_lines(rt_arena *arena, rt_str first, rt_str second)
{
    return rt_contrast_texts(arena, in_quotes(arena, first), in_quotes(arena, second), LINE_WIDTH);
}

static void add_line(line_diff *self, char sign, size_t index, const char *text)
{
    rt_words_add(self->arena, &self->out,
                 rt_format(self->arena, "%c %3zu %s", sign, index + 1, text));
}

static void add_lone_line(line_diff *self, char sign, rt_texts lines, size_t index)
{
    rt_str line = in_quotes(self->arena, lines.at[index]);
    const char *text = rt_reveal(self->arena, line);
    add_line(self, sign, index,
             show_side(self->arena, text, (overlap){.head = strlen(text)}, LINE_WIDTH));
}

/* Each removed line stands above the one that took its place. */
static void add_hunk(line_diff *self)
{
    size_t removed, added;
    find_hunk(self, &removed, &added);
    while ((removed || added) && self->out.count < SHOWN_LINES) {
        if (removed && added) {
            rt_contrast pair =
                contrast_two_lines(self->arena, self->a.at[self->i], self->b.at[self->k]);
            add_line(self, '-', self->i++, pair.first);
            add_line(self, '+', self->k++, pair.second);
        } else if (removed) {
            add_lone_line(self, '-', self->a, self->i++);
        } else {
            add_lone_line(self, '+', self->b, self->k++);
        }
        removed -= removed > 0;
        added -= added > 0;
    }
}

/* Passes the lines that agree, and shows those next to a change. Returns whether a change follows.
 */
static bool add_context(line_diff *self)
{
    size_t run = 0;
    while (lines_agree(self, self->i + run, self->k + run))
        run++;
    bool more = self->i + run < self->a.count || self->k + run < self->b.count;
    bool after_change = self->out.count > 0;
    for (size_t n = 0; n < run && self->out.count < SHOWN_LINES; n++)
        if ((after_change && n < CONTEXT_LINES) || (more && run - n <= CONTEXT_LINES))
            add_lone_line(self, ' ', self->a, self->i + n);
    self->i += run;
    self->k += run;
    return more;
}

rt_words rt_contrast_lines(rt_arena *arena, const rt_value *first, const rt_value *second)
{
    if (!rt_value_is(first, RT_TEXT) || !rt_value_is(second, RT_TEXT))
        return (rt_words){0};
    line_diff self = {.arena = arena,
                      .a = split_lines(arena, rt_value_str(first)),
                      .b = split_lines(arena, rt_value_str(second))};
    while ((self.a.count > 1 || self.b.count > 1) && add_context(&self)) {
        if (self.out.count >= SHOWN_LINES) {
            rt_words_add(arena, &self.out, "and more lines differ");
            break;
        }
        add_hunk(&self);
    }
    return self.out;
}

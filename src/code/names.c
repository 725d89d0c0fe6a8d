/* Weights only order the names, so each is a few times the next. */
#include "code/names.h"

#include "os/files.h"

#include <math.h>
#include <stdlib.h>

enum {
    MOST_WORDS = 4,
    LONGEST_TEXT = 256, /* of a game's: a longer one is narration or a board, and no name */
    LONGEST_LINE = 400, /* a longer one holds many entries, so only the edited one counts */
    KEY_BYTES = 40,     /* before such an entry, where its key is */
    OWN_LINES = 200,    /* of a change: a new file has more names than any search could try */
    NEAR_LINES = 24,    /* about the half of a function */
    MOST_NUMBERS = 16,
    MOST_CHANGES = 32, /* a name that more changes have tells none of them apart */
    MOST_USES = 8,     /* likewise, of a function that is used in more places */
    MOST_SHARERS = 96, /* the same, of a word that a change brings in, such as a creature's type */
    MOST_FOUND = 100000, /* texts, whose matches are remembered */
    SEARCHED_BYTES = 32 << 20,
};

static const double NEAR_NAME = 0.2, NAME_OF_A_USE = 0.6;
static const double ALL_SHARERS = 2; /* together, so that they do not crowd out its own name */

/* A text as words in lower case, with where each starts. */
typedef struct {
    char bytes[LONGEST_LINE];
    size_t starts[LONGEST_LINE + 1], count;
} wording;

static bool is_upper(char c)
{
    return c >= 'A' && c <= 'Z';
}

static bool is_digit(char c)
{
    return c >= '0' && c <= '9';
}

static bool is_word_byte(char c)
{
    return rt_is_name_byte(c) && c != '_';
}

static void split(rt_str text, wording *out)
{
    size_t len = 0;
    out->count = 0;
    for (size_t i = 0; i < RT_MIN(text.len, LONGEST_LINE); i++) {
        const char c = text.at[i], *before = i ? &text.at[i - 1] : " ";
        if (!is_word_byte(c))
            continue;
        if (!is_word_byte(*before) || (is_upper(c) && !is_upper(*before)) ||
            is_digit(c) != is_digit(*before))
            out->starts[out->count++] = len;
        out->bytes[len++] = (char)(is_upper(c) ? c | 0x20 : c);
    }
    out->starts[out->count] = len;
}

static rt_str words_from(const wording *text, size_t first, size_t count)
{
    return (rt_str){text->bytes + text->starts[first],
                    text->starts[first + count] - text->starts[first]};
}

/* A lone letter or a small number would match anything. */
static bool can_be_name(rt_str text)
{
    return text.len >= 2;
}

static void add_name(rt_names *self, rt_str text, rt_name_use use)
{
    rt_table_entry *entry = rt_table_put(&self->by_text, text);
    if (!entry->value) {
        entry->value = RT_NEW(self->arena, rt_name, 1);
        ((rt_name *)entry->value)->index = self->by_text.count - 1;
    }
    rt_name *name = entry->value;
    for (size_t i = 0; i < name->uses.count && name->uses.count <= MOST_CHANGES; i++) {
        if (name->uses.at[i].change == use.change) {
            name->uses.at[i].weight = fmax(name->uses.at[i].weight, use.weight);
            return;
        }
    }
    if (name->uses.count <= MOST_CHANGES)
        *RT_PUSH(self->arena, name->uses.at, name->uses.count) = use;
}

static void add_text(rt_names *self, rt_str text, rt_name_use use)
{
    wording words;
    split(text, &words);
    for (size_t first = 0; first < words.count; first++)
        for (size_t count = 1; count <= MOST_WORDS && first + count <= words.count; count++)
            if (can_be_name(words_from(&words, first, count)))
                add_name(self, words_from(&words, first, count), use);
}

static void add_numbers(rt_names *self, rt_str text, size_t change)
{
    rt_numbers *numbers = &self->numbers[change];
    for (rt_str rest = text; rest.len && numbers->count < MOST_NUMBERS;) {
        const rt_str word = rt_take_name(&rest);
        if (word.len == 0 || !is_digit(word.at[0]))
            continue;
        const char *start =
            rt_format(self->arena, "%.*s", (int)RT_MIN(word.len + rest.len, 32), word.at);
        char *end;
        double number = strtod(start, &end);
        if (word.at > text.at && word.at[-1] == '-')
            number = -number;
        size_t taken = RT_MAX((size_t)(end - start), word.len) - word.len;
        rest = (rt_str){rest.at + taken, rest.len - taken};
        if (fabs(number) < 0x1p53)
            *RT_PUSH(self->arena, numbers->at, numbers->count) = number;
    }
}

/* Of a line that holds many entries, the innermost braces around a place, with their key. */
static rt_str entry_around(rt_str line, size_t at)
{
    if (line.len <= LONGEST_LINE)
        return line;
    size_t start = RT_MIN(at, line.len - 1), end = start;
    for (int depth = 0; start > 0 && at - start < LONGEST_LINE / 2 && depth >= 0;) {
        start--;
        depth += (line.at[start] == '}') - (line.at[start] == '{');
    }
    for (size_t key = 0; start > 0 && key < KEY_BYTES && !strchr(",[{}", line.at[start - 1]); key++)
        start--;
    while (end < line.len && line.at[end] != '}' && end - start < LONGEST_LINE)
        end++;
    return (rt_str){line.at + start, end - start};
}

/* The headers around a line, and at less weight the other lines of its function or entry. */
static void add_surroundings(rt_names *self, const rt_outline *code, rt_line_range lines,
                             rt_name_use use, bool with_numbers)
{
    rt_line_range block = {0};
    for (uint32_t at = lines.first; (at = rt_outline_node_at(code, at).header);) {
        const struct rt_outline_node node = rt_outline_node_at(code, at);
        add_text(self, rt_file_line(code->lines, at), use);
        add_text(self, rt_file_line(code->lines, node.id), use);
        if (with_numbers)
            add_numbers(self, rt_file_line(code->lines, at), use.change);
        if (!block.count || node.last - at <= 4 * NEAR_LINES)
            block = (rt_line_range){at, node.last - at + 1};
    }
    uint32_t end = rt_range_end(lines);
    for (uint32_t far = 1; far <= NEAR_LINES && !code->is_table; far++) {
        rt_name_use near = {use.change, use.weight * NEAR_NAME / (1 + far / 4.0)};
        if (far < lines.first && (!block.count || rt_range_has(block, lines.first - far)))
            add_text(self, rt_file_line(code->lines, lines.first - far), near);
        if (with_numbers && far <= 2 && rt_range_has(block, lines.first - far))
            add_numbers(self, rt_file_line(code->lines, lines.first - far), use.change);
        near.weight /= 2;
        if (rt_range_has(block, end + far - 1))
            add_text(self, rt_file_line(code->lines, end + far - 1), near);
    }
}

/* A file may hold one card or one unit, and be named after it. */
static void add_file_name(rt_names *self, const char *path, rt_name_use use)
{
    const char *name = rt_path_name(path);
    add_text(self, (rt_str){name, strcspn(name, ".")}, use);
}

static void add_change(rt_names *self, size_t index)
{
    const rt_code_change *change = &self->edit->changes.at[index];
    const rt_edited_file *file = &self->edit->files.at[change->file];
    const rt_name_use own = {index, RT_OWN_NAME};
    const rt_str old = rt_file_line(file->code[RT_BEFORE].lines, change->lines[RT_BEFORE].first);
    const rt_str new = rt_file_line(file->code[RT_AFTER].lines, change->lines[RT_AFTER].first);
    size_t same = 0;
    while (same < RT_MIN(old.len, new.len) && old.at[same] == new.at[same])
        same++;
    for (int side = 0; side < 2; side++) {
        const rt_line_range lines = change->lines[side];
        for (uint32_t i = 0; i < RT_MIN(lines.count, OWN_LINES); i++) {
            const rt_str text =
                entry_around(rt_file_line(file->code[side].lines, lines.first + i), i ? 0 : same);
            add_text(self, text, own);
            add_numbers(self, text, index);
        }
    }
    int side = rt_change_side(change);
    add_surroundings(self, &file->code[side], change->lines[side], own, true);
    add_file_name(self, rt_patched_name(&file->patched), own);
}

rt_names rt_names_of(rt_arena *arena, const rt_code_edit *edit)
{
    rt_names self = {arena, edit, .by_text.arena = arena, .found.arena = arena,
                     .numbers = RT_NEW(arena, rt_numbers, edit->changes.count + 1)};
    for (size_t i = 0; i < edit->changes.count; i++)
        if (!edit->changes.at[i].is_undone)
            add_change(&self, i);
    return self;
}

typedef struct {
    const rt_outline *code;
    const char *path;
    uint32_t line;
    size_t column;
} place;

/* What some changes define, and where that is used. */
typedef struct {
    rt_change_list changes;
    RT_ARRAY(place) uses;
    size_t most_uses;
} definition;

static rt_str joined(rt_str text, wording *words)
{
    split(text, words);
    return words_from(words, 0, words->count);
}

static bool note_definition(rt_table *defined, rt_str name, size_t change, size_t most_uses)
{
    if (!can_be_name(name))
        return false;
    rt_table_entry *entry = rt_table_put(defined, name);
    definition *it = entry->value =
        entry->value ? entry->value : RT_NEW(defined->arena, definition, 1);
    if (it->changes.count <= MOST_CHANGES && !rt_change_list_has(it->changes, change))
        *RT_PUSH(defined->arena, it->changes.at, it->changes.count) = change;
    it->most_uses = RT_MAX(it->most_uses, most_uses);
    return true;
}

/* What its first line defines, and the innermost headers above that. */
static void note_definitions(rt_table *defined, const rt_code_edit *edit, size_t index)
{
    const rt_code_change *change = &edit->changes.at[index];
    int side = rt_change_side(change);
    const rt_outline *code = &edit->files.at[change->file].code[side];
    size_t count = 0;
    wording words;
    for (uint32_t at = change->lines[side].first; at && count < 3;
         at = rt_outline_node_at(code, at).header)
        count +=
            note_definition(defined, joined(rt_outline_name(code, at), &words), index, MOST_USES);
}

/* A word that a small edit adds may matter only beside other content that looks for it, in just
 * that spelling. */
static void note_added_words(rt_table *defined, const rt_code_edit *edit, size_t index)
{
    enum { FEW_LINES = 3, SHORTEST_WORD = 4 };
    const rt_code_change *change = &edit->changes.at[index];
    const rt_outline *code = edit->files.at[change->file].code;
    const rt_line_range old = change->lines[RT_BEFORE], new = change->lines[RT_AFTER];
    for (uint32_t i = 0; i < new.count &&RT_MAX(old.count, new.count) <= FEW_LINES; i++) {
        rt_str rest = rt_file_line(code[RT_AFTER].lines, new.first + i);
        while (rest.len && rest.len <= LONGEST_LINE) {
            const rt_str word = rt_take_name(&rest);
            bool is_added = word.len >= SHORTEST_WORD && !is_digit(word.at[0]) &&
                            !rt_glob_match(RT_STR("?rue"), word) &&
                            !rt_glob_match(RT_STR("?alse"), word);
            for (uint32_t k = 0; k < old.count; k++)
                is_added &=
                    !rt_str_contains(rt_file_line(code[RT_BEFORE].lines, old.first + k), word);
            if (is_added)
                note_definition(defined, word, index, MOST_SHARERS);
        }
    }
}

static void find_uses(rt_table *defined, const char *path, rt_file_lines lines)
{
    rt_outline *code = NULL;
    for (uint32_t line = 1; line <= lines.count; line++) {
        for (rt_str rest = lines.at[line - 1]; rest.len;) {
            wording words;
            const rt_str word = rt_take_name(&rest);
            definition *it = rt_table_get(defined, word);
            it = it ? it : rt_table_get(defined, joined(word, &words));
            if (!it || it->uses.count > it->most_uses)
                continue;
            if (!code)
                *(code = RT_NEW(defined->arena, rt_outline, 1)) =
                    rt_outline_of(defined->arena, path, lines);
            *RT_PUSH(defined->arena, it->uses.at, it->uses.count) =
                (place){code, path, line, (size_t)(word.at - lines.at[line - 1].at)};
        }
    }
}

void rt_names_add_uses(rt_names *names, rt_words paths)
{
    rt_arena scratch = {0};
    rt_table defined = {.arena = &scratch};
    for (size_t i = 0; i < names->edit->changes.count; i++) {
        if (names->edit->changes.at[i].is_undone)
            continue;
        note_definitions(&defined, names->edit, i);
        note_added_words(&defined, names->edit, i);
    }
    int64_t bytes = 0;
    for (size_t i = 0; i < paths.count && bytes < SEARCHED_BYTES && defined.count; i++) {
        rt_file_lines lines;
        bytes += rt_file_size(paths.at[i]);
        if (rt_file_lines_read(&scratch, paths.at[i], &lines))
            find_uses(&defined, paths.at[i], lines);
    }
    for (size_t i = 0; i < defined.count; i++) {
        const definition *it = defined.entries[i].value;
        for (size_t k = 0; k < it->changes.count && it->uses.count <= it->most_uses; k++) {
            const rt_name_use use = {it->changes.at[k], it->uses.count > MOST_USES
                                                            ? ALL_SHARERS / (double)it->uses.count
                                                            : NAME_OF_A_USE};
            RT_FOR_EACH (place, at, it->uses) {
                add_text(names, entry_around(at->code->lines.at[at->line - 1], at->column), use);
                add_surroundings(names, at->code, (rt_line_range){at->line, 1}, use, false);
                add_file_name(names, at->path, use);
            }
        }
    }
    names->found = (rt_table){.arena = names->arena};
    for (size_t i = 0; i < names->by_text.count; i++)
        ((rt_name *)names->by_text.entries[i].value)->texts = 0;
    rt_arena_free(&scratch);
}

rt_name_matches rt_names_match(rt_names *names, rt_arena *scratch, rt_str text)
{
    static const rt_name_matches none;
    const rt_name_matches *known =
        text.len > LONGEST_TEXT ? &none : rt_table_get(&names->found, text);
    if (known)
        return *known;
    rt_arena *arena = names->found.count < MOST_FOUND ? names->arena : scratch;
    rt_name_matches *matches = RT_NEW(arena, rt_name_matches, 1);
    wording words;
    size_t whole = joined(text, &words).len;
    for (size_t first = 0; first < words.count; first++) {
        for (size_t count = 1; count <= MOST_WORDS && first + count <= words.count; count++) {
            const rt_str part = words_from(&words, first, count);
            rt_name *name = rt_table_get(&names->by_text, part);
            if (!name || name->uses.count > MOST_CHANGES)
                continue;
            name->texts++;
            name->is_a_text |= 2 * part.len > whole;
            *RT_PUSH(arena, matches->at, matches->count) =
                (rt_name_match){name, (double)part.len / (double)whole};
        }
    }
    if (arena == names->arena)
        rt_table_put(&names->found, text)->value = matches;
    return *matches;
}

double rt_name_match_strength(rt_name_match match)
{
    return match.part == 1 ? 1 : match.part / sqrt((double)RT_MAX(match.name->texts, 1));
}

double rt_name_weight(const rt_name *name, size_t change)
{
    RT_FOR_EACH (rt_name_use, use, name->uses)
        if (use->change == change)
            return use->weight;
    return 0;
}

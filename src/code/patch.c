/* Whatever stands between files, such as a commit's message, is passed over. A hunk ends when it
 * has as many lines as its header says, so no line of it is ever taken for a header. */
#include "code/patch.h"

#include "core/table.h"
#include "input/encoding.h"
#include "os/files.h"

#include <stdlib.h>

typedef struct {
    rt_arena *arena;
    const char *path;
    rt_str rest;
    size_t line_number;
    rt_patch *patch;
    rt_patched_file *file; /* that hunks belong to, or NULL */
    rt_table names;
    bool is_from_git, is_renamed; /* the file in hand */
    rt_error *err;
} parser;

static bool take_prefix(rt_str *text, const char *prefix)
{
    size_t len = strlen(prefix);
    bool has = text->len >= len && memcmp(text->at, prefix, len) == 0;
    if (has)
        *text = (rt_str){text->at + len, text->len - len};
    return has;
}

static rt_str take_line(parser *self)
{
    self->line_number++;
    return rt_str_take_line(&self->rest);
}

static bool fail(const parser *self, const char *cause)
{
    return rt_bad_input(self->err, "%s:%zu: %s", self->path, self->line_number, cause);
}

/* A name with unusual bytes is quoted as in C. Any other ends at a tab, before its time. */
static const char *read_name(rt_arena *arena, rt_str text)
{
    static const char escapes[] = "a\ab\bt\tn\nv\vf\fr\r";
    rt_buf name = {0};
    bool is_quoted = take_prefix(&text, "\"");
    const char *at = rt_str_copy(arena, rt_trim_end(text)).at;
    for (; *at && *at != (is_quoted ? '"' : '\t'); at++) {
        char byte = *at;
        if (is_quoted && byte == '\\' && strspn(at + 1, "01234567") >= 3) {
            byte = (char)((at[1] - '0') << 6 | (at[2] - '0') << 3 | (at[3] - '0'));
            at += 3;
        } else if (is_quoted && byte == '\\' && at[1]) {
            const char *escape = rt_is_ascii_letter(*++at) ? strchr(escapes, *at) : NULL;
            byte = *(escape ? escape + 1 : at);
        }
        rt_buf_putc(&name, byte);
    }
    const char *result = rt_buf_finish(&name, arena).at;
    return strcmp(result, "/dev/null") == 0 ? NULL : result;
}

static const char *after_first_folder(const char *name)
{
    return name && strchr(name, '/') ? strchr(name, '/') + 1 : name;
}

/* Git's names start with a/ and b/, or the like. Of two folders, the part that they share counts.
 */
static void strip_prefixes(const parser *self, const char *names[2])
{
    const char *old = names[RT_BEFORE], *new = names[RT_AFTER];
    if (!old || !new || self->is_renamed) {
        for (int side = 0; side < 2; side++)
            if (rt_glob_match(RT_STR("?/*"), rt_str_of(names[side])))
                names[side] += 2;
        return;
    }
    if (self->is_from_git && strcmp(old, new) != 0 &&
        strcmp(after_first_folder(old), after_first_folder(new)) == 0) {
        names[RT_BEFORE] = names[RT_AFTER] = after_first_folder(new);
        return;
    }
    for (const char *tail = new;; tail = after_first_folder(tail)) {
        size_t len = strlen(tail), start = strlen(old) - RT_MIN(len, strlen(old));
        if (strcmp(old + start, tail) == 0 && (start == 0 || old[start - 1] == '/') &&
            strncmp(tail, "./", 2) != 0) {
            names[RT_BEFORE] = names[RT_AFTER] = tail;
            return;
        }
        if (!strchr(tail, '/'))
            return;
    }
}

RT_MUST_USE static bool begin_file(parser *self, rt_str old, rt_str new)
{
    rt_patched_file file = {.names = {read_name(self->arena, old), read_name(self->arena, new)}};
    file.new_path = file.names[RT_AFTER];
    strip_prefixes(self, file.names);
    self->is_from_git = self->is_renamed = false;
    if (!rt_patched_name(&file))
        return fail(self, "neither side has a file");
    const char *key = rt_format(self->arena, "%d%s", !file.new_path, rt_patched_name(&file));
    rt_table_entry *known = rt_table_put(&self->names, rt_str_of(key));
    if (known->value)
        return fail(self, rt_format(self->arena,
                                    "%s comes a second time; give one diff from OLD to NEW, and "
                                    "not one for each commit",
                                    rt_patched_name(&file)));
    known->value = self;
    *(self->file = RT_PUSH(self->arena, self->patch->at, self->patch->count)) = file;
    return true;
}

RT_MUST_USE static bool add_opaque_file(parser *self, rt_str old, rt_str new)
{
    if (!begin_file(self, old, new))
        return false;
    self->file->is_opaque = true;
    self->file = NULL;
    return true;
}

/* The two halves of "A and B", or of "A B". The names are most often equally long. */
RT_MUST_USE static bool add_opaque_pair(parser *self, rt_str both, const char *between)
{
    size_t best = 0, len = strlen(between), middle = (both.len - RT_MIN(len, both.len)) / 2;
    for (size_t at = 1; at + len < both.len; at++)
        if (memcmp(both.at + at, between, len) == 0 && (best == 0 || at == middle))
            best = at;
    return best == 0 || add_opaque_file(self, (rt_str){both.at, best},
                                        (rt_str){both.at + best + len, both.len - best - len});
}

/* "-12,3", where a count of 1 may be left out. An empty range names the line before it. */
static bool read_range(const char **at, char sign, uint64_t *first, uint64_t *count)
{
    char *end;
    if ((*at)[0] != ' ' || (*at)[1] != sign || strspn(*at + 2, "0123456789") == 0)
        return false;
    *first = strtoull(*at + 2, &end, 10);
    *count = *end == ',' ? strtoull(end + 1, &end, 10) : 1;
    *first += *count == 0;
    *at = end;
    return *first >= 1;
}

static void add_line(parser *self, int side, uint64_t number, rt_str text)
{
    rt_file_lines *lines = &self->file->text[side];
    self->file->is_opaque |= number > RT_MAX_SOURCE_LINES;
    if (self->file->is_opaque)
        return;
    while (lines->count < number)
        RT_APPEND(self->arena, *lines);
    lines->at[number - 1] = text;
}

static void extend_run(parser *self, const uint64_t next[2], int side)
{
    rt_patched_file *file = self->file;
    rt_edited_run *run = file->runs.count ? &file->runs.at[file->runs.count - 1] : NULL;
    if (!run || rt_range_end(run->lines[RT_BEFORE]) != next[RT_BEFORE] ||
        rt_range_end(run->lines[RT_AFTER]) != next[RT_AFTER])
        *(run = RT_PUSH(self->arena, file->runs.at, file->runs.count)) =
            (rt_edited_run){{{(uint32_t)next[RT_BEFORE], 0}, {(uint32_t)next[RT_AFTER], 0}}};
    run->lines[side].count++;
}

/* Between two runs, both sides have the same lines. */
static bool follows_last_run(const rt_patched_file *file, const uint64_t next[2])
{
    const rt_edited_run start = {{{1, 0}, {1, 0}}};
    const rt_edited_run *last = file->runs.count ? &file->runs.at[file->runs.count - 1] : &start;
    return file->is_opaque || (next[RT_BEFORE] >= rt_range_end(last->lines[RT_BEFORE]) &&
                               next[RT_BEFORE] - rt_range_end(last->lines[RT_BEFORE]) ==
                                   next[RT_AFTER] - rt_range_end(last->lines[RT_AFTER]));
}

RT_MUST_USE static bool read_hunk(parser *self, rt_str header)
{
    enum { USUAL_CONTEXT = 3 };
    uint64_t next[2], left[2];
    const char *at = rt_str_copy(self->arena, header).at;
    if (!read_range(&at, '-', &next[RT_BEFORE], &left[RT_BEFORE]) ||
        !read_range(&at, '+', &next[RT_AFTER], &left[RT_AFTER]))
        return fail(self, "a hunk must start like \"@@ -12,3 +12,4 @@\", and a merge's diff with "
                          "several old sides will not do");
    if (!self->file)
        return fail(self, "this hunk has no lines \"--- OLD\" and \"+++ NEW\" before it");
    if (!follows_last_run(self->file, next))
        return fail(self, "the numbers of this hunk do not fit those before it");
    while (left[RT_BEFORE] || left[RT_AFTER]) {
        if (self->rest.len == 0) /* an editor may have dropped the blank lines at the end */
            return (left[RT_BEFORE] == left[RT_AFTER] && left[RT_AFTER] <= USUAL_CONTEXT) ||
                   fail(self, "the patch ends within a hunk");
        rt_str line = take_line(self);
        if (take_prefix(&line, "\\"))
            continue;
        bool is_context = take_prefix(&line, " ") || rt_trim_end(line).len == 0;
        const bool has[2] = {is_context || line.at[0] == '-', is_context || line.at[0] == '+'};
        if ((!has[RT_BEFORE] && !has[RT_AFTER]) || has[RT_BEFORE] > left[RT_BEFORE] ||
            has[RT_AFTER] > left[RT_AFTER])
            return fail(self, "the hunk does not have the lines that its header counts");
        if (!is_context)
            extend_run(self, next, has[RT_AFTER]);
        for (int side = 0; side < 2; side++) {
            if (has[side])
                add_line(self, side, next[side]++,
                         (rt_str){line.at + !is_context, line.len - !is_context});
            left[side] -= has[side];
        }
    }
    return true;
}

/* `diff -r` says "Only in FOLDER: NAME", and not which side that is. */
RT_MUST_USE static bool add_lone_file(parser *self, rt_str place)
{
    const char *folder = rt_str_copy(self->arena, place).at, *colon = strstr(folder, ": ");
    const rt_str name = rt_str_of(after_first_folder(
        colon ? rt_format(self->arena, "%.*s/%s", (int)(colon - folder), folder, colon + 2)
              : NULL));
    return !colon || add_opaque_file(self, name, name);
}

RT_MUST_USE static bool read_patch(parser *self)
{
    for (rt_str git_names = {0}; self->rest.len;) {
        rt_str line = rt_trim_end(take_line(self)), next = self->rest;
        bool ok = true;
        if (take_prefix(&line, "diff --git ")) {
            git_names = line;
            self->is_from_git = true;
            self->is_renamed = false;
            self->file = NULL;
        } else if (take_prefix(&line, "rename to ") || take_prefix(&line, "copy to ")) {
            self->is_renamed = true;
        } else if (take_prefix(&line, "--- ") && take_prefix(&next, "+++ ")) {
            take_line(self);
            ok = begin_file(self, line, rt_str_take_line(&next));
        } else if (rt_glob_match(RT_STR("@@* -*"), line)) {
            ok = read_hunk(self, (rt_str){line.at + 2, line.len - 2});
        } else if (rt_glob_match(RT_STR("Binary files * differ"), line) &&
                   take_prefix(&line, "Binary files ")) {
            ok = add_opaque_pair(self, (rt_str){line.at, line.len - strlen(" differ")}, " and ");
        } else if (rt_str_is(line, "GIT binary patch")) {
            ok = add_opaque_pair(self, git_names, " ");
        } else if (take_prefix(&line, "Only in ")) {
            ok = add_lone_file(self, line);
        }
        if (!ok)
            return false;
    }
    return true;
}

bool rt_patch_parse(rt_arena *arena, const char *path, rt_str text, rt_patch *patch, rt_error *err)
{
    return read_patch(
        &(parser){arena, path, text, .patch = patch, .names.arena = arena, .err = err});
}

bool rt_patch_load(rt_arena *arena, const char *path, rt_patch *patch, rt_error *err)
{
    rt_buf bytes = {0}, decoded = {0};
    rt_encoding encoding;
    bool ok = rt_file_read(path, RT_MAX_FILE_BYTES, &bytes, err);
    size_t mark = rt_encoding_detect(rt_buf_str(&bytes), &encoding);
    if (encoding.form != RT_UTF8) /* any other bytes are those of the game's files */
        ok = ok && rt_encoding_decode(path, rt_buf_str(&bytes), &encoding, &decoded, err);
    else if (bytes.len)
        rt_buf_add(&decoded, (rt_str){bytes.at + mark, bytes.len - mark});
    rt_buf_free(&bytes);
    const rt_str text = rt_buf_finish(&decoded, arena);
    bool is_blank = text.at[strspn(text.at, " \t\r\n")] == '\0';
    return ok && rt_patch_parse(arena, path, text, patch, err) &&
           (patch->count || is_blank || rt_str_contains(text, RT_STR("\nrename to ")) ||
            rt_bad_input(err,
                         "%s: this is no unified diff; make one with `git diff --no-color` or "
                         "`diff -ruN OLD NEW`",
                         path));
}

void rt_patch_add_new_file(rt_arena *arena, rt_patch *patch, const char *name, rt_file_lines lines)
{
    rt_patched_file file = {.names[RT_AFTER] = name, .text[RT_AFTER] = lines};
    *RT_PUSH(arena, file.runs.at, file.runs.count) =
        (rt_edited_run){{{1, 0}, {1, (uint32_t)file.text[RT_AFTER].count}}};
    *RT_PUSH(arena, patch->at, patch->count) = file;
}

bool rt_patched_file_fits(const rt_patched_file *file, int side, rt_file_lines lines)
{
    const rt_file_lines shown = file->text[side];
    for (size_t i = 0; i < shown.count; i++)
        if (shown.at[i].at &&
            (i >= lines.count || !rt_str_equal(rt_trim(shown.at[i]), rt_trim(lines.at[i]))))
            return false;
    return true;
}

void rt_patched_file_complete(rt_arena *arena, rt_patched_file *file, rt_file_lines whole)
{
    rt_file_lines old = {0};
    uint32_t next = 1;
    RT_FOR_EACH (rt_edited_run, run, file->runs) {
        for (; next < run->lines[RT_AFTER].first; next++)
            *RT_PUSH(arena, old.at, old.count) = rt_file_line(whole, next);
        for (uint32_t i = 0; i < run->lines[RT_BEFORE].count; i++)
            *RT_PUSH(arena, old.at, old.count) =
                rt_file_line(file->text[RT_BEFORE], run->lines[RT_BEFORE].first + i);
        next = rt_range_end(run->lines[RT_AFTER]);
    }
    for (; next <= whole.count; next++)
        *RT_PUSH(arena, old.at, old.count) = rt_file_line(whole, next);
    file->text[RT_BEFORE] = old;
    file->text[RT_AFTER] = whole;
}

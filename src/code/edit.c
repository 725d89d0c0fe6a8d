/* A line that the patch leaves alone is edited all the same if a comment now takes it in, or no
 * longer does. */
#include "code/edit.h"

#include "code/comments.h"
#include "os/files.h"

bool rt_change_list_has(rt_change_list list, size_t change)
{
    RT_FOR_EACH (size_t, it, list)
        if (*it == change)
            return true;
    return false;
}

static void read_code(rt_arena *arena, rt_edited_file *file, int side)
{
    const char *name = rt_patched_name(&file->patched);
    file->code[side] =
        rt_outline_of(arena, name, rt_strip_comments(arena, name, file->patched.text[side]));
}

/* Takes lines off one end of the change, for as long as they make no difference. */
static void trim(const rt_edited_file *file, rt_line_range lines[2], bool at_end)
{
    for (bool has_trimmed = true; has_trimmed;) {
        rt_str code[2];
        for (int side = 0; side < 2; side++)
            code[side] = rt_file_line(file->code[side].lines,
                                      at_end ? rt_range_end(lines[side]) - 1 : lines[side].first);
        bool are_same = lines[RT_BEFORE].count && lines[RT_AFTER].count &&
                        rt_str_equal(code[RT_BEFORE], code[RT_AFTER]);
        has_trimmed = false;
        for (int side = 0; side < 2; side++) {
            if (lines[side].count && (are_same || code[side].len == 0)) {
                lines[side] = (rt_line_range){lines[side].first + !at_end, lines[side].count - 1};
                has_trimmed = true;
            }
        }
    }
}

static void add_change(rt_arena *arena, rt_code_edit *edit, const rt_edited_file *file,
                       rt_edited_run run)
{
    rt_code_change change = {
        edit->files.count, {run.lines[RT_BEFORE], run.lines[RT_AFTER]}, .run = run};
    trim(file, change.lines, false);
    trim(file, change.lines, true);
    if (change.lines[RT_BEFORE].count || change.lines[RT_AFTER].count || file->patched.is_opaque)
        *RT_PUSH(arena, edit->changes.at, edit->changes.count) = change;
}

static void find_changes(rt_arena *arena, rt_code_edit *edit, const rt_edited_file *file)
{
    const rt_patched_file *patched = &file->patched;
    rt_edited_run open = {{{1, 0}, {1, 0}}};
    for (size_t next_run = 0; !patched->is_opaque;) {
        uint32_t old = rt_range_end(open.lines[RT_BEFORE]),
                 new = rt_range_end(open.lines[RT_AFTER]);
        const rt_edited_run *run =
            next_run < patched->runs.count ? &patched->runs.at[next_run] : NULL;
        if (run && run->lines[RT_BEFORE].first == old) {
            open.lines[RT_BEFORE].count += run->lines[RT_BEFORE].count;
            open.lines[RT_AFTER].count += run->lines[RT_AFTER].count;
            next_run++;
        } else if (!run && new > patched->text[RT_AFTER].count) {
            break;
        } else if (!rt_str_equal(rt_file_line(file->code[RT_BEFORE].lines, old),
                                 rt_file_line(file->code[RT_AFTER].lines, new))) {
            open.lines[RT_BEFORE].count++;
            open.lines[RT_AFTER].count++;
        } else {
            add_change(arena, edit, file, open);
            open = (rt_edited_run){{{old + 1, 0}, {new + 1, 0}}};
        }
    }
    add_change(arena, edit, file, open);
}

static bool holds_rules(rt_code_edit *edit, const rt_rule_files *rules, const char *path)
{
    bool holds = rt_rule_files_judge(rules, path) == RT_HOLDS_RULES;
    edit->is_partial |= !holds;
    return holds;
}

static void add_file(rt_arena *arena, rt_code_edit *edit, rt_edited_file file)
{
    size_t before = edit->changes.count;
    read_code(arena, &file, RT_BEFORE);
    read_code(arena, &file, RT_AFTER);
    find_changes(arena, edit, &file);
    if (edit->changes.count > before)
        *RT_PUSH(arena, edit->files.at, edit->files.count) = file;
}

/* A report, a patch or a file of declarations, which an earlier command may have had. */
static bool is_left_by_a_command(rt_file_lines lines)
{
    static const struct {
        uint32_t line;
        const char *glob;
    } marks[] = {{4, "<title>ruletrace *"},
                 {2, "<testsuites name=\"ruletrace\"*"},
                 {1, "{*\"command\":*\"ok\":*"},
                 {1, "TN:*"},
                 {1, "diff -*"},
                 {1, "allow:*"}};
    for (size_t i = 0; i < RT_COUNT(marks); i++)
        if (rt_glob_match(rt_str_of(marks[i].glob), rt_file_line(lines, marks[i].line)))
            return true;
    return false;
}

/* Plumbing, which no setting of the user's alters. The variable reaches submodules too. */
static const char whole_diff[] =
    "cd \"$GIT_WORK_TREE\" && GIT_DIFF_OPTS=-u100000000 git -c core.bigFileThreshold=32m "
    "$([ \"$B\" ] && echo diff-tree -r || echo diff-index) -p -M --ignore-cr-at-eol "
    "--submodule=diff --src-prefix=a/ --dst-prefix=b/ $A $B";
static const char new_files[] =
    "cd \"$GIT_WORK_TREE\" && git ls-files -z -o --exclude-standard | tr '\\0' '\\n'";

bool rt_code_edit_from_git(const rt_git *git, const char *old, const char *new,
                           const rt_rule_files *rules, rt_code_edit *edit, rt_error *err)
{
    rt_arena *arena = git->arena;
    rt_patch patch = {0};
    const char *text = rt_git_ask(git, whole_diff, old, new, err);
    const char *untracked = text && !new ? rt_git_ask(git, new_files, NULL, NULL, err) : "";
    if (!text || !untracked || !rt_patch_parse(arena, "git's diff", rt_str_of(text), &patch, err))
        return false;
    *edit = (rt_code_edit){0};
    for (rt_str names = rt_str_of(untracked); names.len;) {
        const char *name = rt_str_copy(arena, rt_str_take_line(&names)).at;
        const char *path = rt_path_join(arena, git->top, name);
        rt_file_lines lines;
        if (!rt_path_is_in_package(arena, name) && holds_rules(edit, rules, path) &&
            rt_file_lines_read(arena, path, &lines) && !is_left_by_a_command(lines))
            rt_patch_add_new_file(arena, &patch, name, lines);
    }
    RT_FOR_EACH (rt_patched_file, file, patch) {
        const char *path = rt_path_join(arena, git->top, rt_patched_name(file));
        if (holds_rules(edit, rules, path))
            add_file(arena, edit, (rt_edited_file){*file, .path = path});
    }
    return true;
}

static bool take_text(rt_arena *arena, rt_patched_file *file, const char *path)
{
    rt_file_lines whole;
    bool fits = rt_file_lines_read(arena, path, &whole) && !file->is_opaque &&
                rt_patched_file_fits(file, RT_AFTER, whole);
    if (fits)
        rt_patched_file_complete(arena, file, whole);
    return fits;
}

/* A patch names its files from some folder: this one, the project's, or one above that. */
static const char *find_file(const rt_rule_files *rules, rt_patched_file *file)
{
    rt_arena *arena = rules->arena;
    const char *name = rt_patched_name(file), *home = rt_path_real(arena, rules->project->folder);
    rt_words places = {0};
    rt_words_add(arena, &places, file->new_path ? file->new_path : name);
    rt_words_add(arena, &places, name);
    for (const char *folder = home, *below = ""; strcmp(folder, below) != 0;) {
        rt_words_add(arena, &places, rt_path_join(arena, folder, name));
        below = folder;
        folder = rt_path_folder(arena, folder);
    }
    for (size_t i = 0; i < places.count && file->new_path; i++)
        if (take_text(arena, file, places.at[i]))
            return rt_path_real(arena, places.at[i]);
    return rt_path_join(arena, home, name);
}

bool rt_code_edit_from_patch(const char *path, const rt_rule_files *rules, rt_code_edit *edit,
                             rt_error *err)
{
    rt_arena *arena = rules->arena;
    rt_patch patch = {0};
    if (!rt_patch_load(arena, path, &patch, err))
        return false;
    *edit = (rt_code_edit){0};
    const char *home = rt_path_real(arena, rules->project->folder);
    for (size_t i = 0; i < patch.count; i++) {
        const char *found = find_file(rules, &patch.at[i]);
        const char *at_home = rt_path_join(arena, home, rt_patched_name(&patch.at[i]));
        if (holds_rules(edit, rules,
                        rt_rule_files_judge(rules, found) == RT_NOT_IN_SOURCES ? at_home : found))
            add_file(arena, edit, (rt_edited_file){patch.at[i], .path = found});
    }
    return true;
}

bool rt_code_edit_check_file(rt_arena *arena, rt_edited_file *file, int side, const char *path)
{
    rt_file_lines lines;
    size_t known = file->patched.text[RT_AFTER].count;
    if (side == RT_BEFORE)
        return rt_file_lines_read(arena, path, &lines) &&
               rt_patched_file_fits(&file->patched, side, lines);
    bool lacks_start = !rt_file_line(file->patched.text[RT_AFTER], 1).at;
    if (!take_text(arena, &file->patched, path))
        return false;
    for (int each = 0; each < 2 && (lacks_start || file->patched.text[RT_AFTER].count > known);
         each++)
        read_code(arena, file, each);
    return true;
}

bool rt_change_can_be_undone(const rt_code_edit *edit, size_t change)
{
    return !edit->files.at[edit->changes.at[change].file].patched.is_opaque;
}

static void copy_lines(rt_arena *arena, rt_file_lines *to, rt_file_lines from, uint32_t first,
                       size_t end)
{
    for (; first < end; first++)
        *RT_PUSH(arena, to->at, to->count) = rt_file_line(from, first);
}

/* `changes` are all those of the file, and those that are newly undone still have their new run. */
static void rewrite(rt_arena *arena, rt_edited_file *file, rt_code_change *changes, size_t count)
{
    rt_patched_file *patched = &file->patched;
    rt_file_lines text = {0};
    uint32_t next = 1;
    for (rt_code_change *change = changes; change < changes + count; change++) {
        int side = change->is_undone ? RT_BEFORE : RT_AFTER;
        const rt_line_range was = change->run.lines[RT_AFTER], taken = change->run.lines[side];
        copy_lines(arena, &text, patched->text[RT_AFTER], next, was.first);
        next = rt_range_end(was);
        uint32_t first = (uint32_t)text.count + 1;
        copy_lines(arena, &text, patched->text[side], taken.first, rt_range_end(taken));
        change->run.lines[RT_AFTER] = (rt_line_range){first, taken.count};
        change->lines[RT_AFTER] = (rt_line_range){first + change->lines[side].first - taken.first,
                                                  change->lines[side].count};
    }
    copy_lines(arena, &text, patched->text[RT_AFTER], next, patched->text[RT_AFTER].count + 1);
    patched->text[RT_AFTER] = text;
    patched->names[RT_AFTER] = rt_patched_name(patched);
    read_code(arena, file, RT_AFTER);
}

rt_code_edit rt_code_edit_undo(rt_arena *arena, const rt_code_edit *edit, rt_change_list undone)
{
    rt_code_edit copy = {.is_partial = edit->is_partial};
    bool *is_touched = RT_NEW(arena, bool, edit->files.count);
    copy.files.at = RT_NEW(arena, rt_edited_file, edit->files.count + 1);
    RT_FOR_EACH (rt_edited_file, file, edit->files)
        copy.files.at[copy.files.count++] = *file;
    RT_FOR_EACH (rt_code_change, change, edit->changes)
        *RT_PUSH(arena, copy.changes.at, copy.changes.count) = *change;
    for (size_t i = 0; i < undone.count && copy.changes.count; i++) {
        rt_code_change *change = &copy.changes.at[undone.at[i]];
        is_touched[change->file] = change->is_undone = true;
    }
    for (size_t first = 0, end = 0; first < copy.changes.count; first = end) {
        size_t file = copy.changes.at[first].file;
        while (end < copy.changes.count && copy.changes.at[end].file == file)
            end++;
        if (is_touched[file])
            rewrite(arena, &copy.files.at[file], &copy.changes.at[first], end - first);
    }
    return copy;
}

/* Whatever is in doubt is `unknown`, and gets the reason for that. */
#include "jobs/diff/changes.h"

#include <inttypes.h>

enum { KEPT_LINES = 40, LINE_BYTES = 240 }; /* of each side of a cause; the user has the rest */

/* Less the indentation that all share. Of a long line, the part from a little before `from`. */
static rt_words text_of(rt_arena *arena, rt_file_lines text, rt_line_range range, size_t indent,
                        size_t from)
{
    rt_words lines = {0};
    for (uint32_t i = 0; i < RT_MIN(range.count, KEPT_LINES); i++) {
        const rt_str line = rt_trim_end(rt_file_line(text, range.first + i));
        bool is_cut = i == 0 && line.len > LINE_BYTES && from > indent + LINE_BYTES / 2;
        size_t start = RT_MIN(is_cut ? from - LINE_BYTES / 4 : indent, line.len);
        size_t end = RT_MIN(start + LINE_BYTES, line.len);
        while (start < end && rt_utf8_is_tail(line.at[start]))
            start++;
        while (end < line.len && end > start && rt_utf8_is_tail(line.at[end]))
            end--;
        rt_words_add(arena, &lines,
                     rt_format(arena, "%s%.*s%s", is_cut ? "..." : "", (int)(end - start),
                               line.at ? line.at + start : "", end < line.len ? "..." : ""));
    }
    if (range.count > KEPT_LINES)
        rt_words_add(arena, &lines,
                     rt_format(arena, "... and %" PRIu32 " more lines", range.count - KEPT_LINES));
    return lines;
}

static size_t shared_indent(const rt_patched_file *file, const rt_code_change *change)
{
    size_t indent = SIZE_MAX;
    for (int side = 0; side < 2; side++) {
        for (uint32_t i = 0; i < RT_MIN(change->lines[side].count, KEPT_LINES); i++) {
            const rt_str line = rt_file_line(file->text[side], change->lines[side].first + i);
            if (rt_trim(line).len)
                indent = RT_MIN(indent, (size_t)(rt_trim(line).at - line.at));
        }
    }
    return indent == SIZE_MAX ? 0 : indent;
}

static rt_diff_place place_of(rt_arena *arena, const rt_code_edit *edit, size_t index)
{
    const rt_code_change *change = &edit->changes.at[index];
    const rt_edited_file *file = &edit->files.at[change->file];
    const rt_line_range lines = change->lines[RT_AFTER];
    int side = rt_change_side(change);
    return (rt_diff_place){rt_patched_name(&file->patched), lines.first,
                           lines.first + RT_MAX(lines.count, 1) - 1,
                           rt_outline_place(arena, &file->code[side], change->lines[side].first)};
}

const char *rt_change_place(rt_arena *arena, const rt_code_edit *edit, size_t change)
{
    const rt_diff_place place = place_of(arena, edit, change);
    return rt_format(arena, "%s:%" PRId64, place.file, place.line);
}

void rt_diff_describe_causes(rt_arena *arena, const rt_code_edit *edit, rt_change_list causes,
                             rt_diff_group *group)
{
    group->knows_edit = true;
    RT_FOR_EACH (size_t, index, causes) {
        const rt_code_change *change = &edit->changes.at[*index];
        const rt_patched_file *file = &edit->files.at[change->file].patched;
        const rt_str old = rt_file_line(file->text[RT_BEFORE], change->lines[RT_BEFORE].first);
        const rt_str new = rt_file_line(file->text[RT_AFTER], change->lines[RT_AFTER].first);
        size_t same = 0, indent = shared_indent(file, change);
        while (same < RT_MIN(old.len, new.len) && old.at[same] == new.at[same])
            same++;
        rt_diff_cause cause = {.place = place_of(arena, edit, *index)};
        for (int side = 0; side < 2; side++)
            cause.lines[side] = text_of(arena, file->text[side], change->lines[side], indent, same);
        *RT_PUSH(arena, group->causes.at, group->causes.count) = cause;
        *RT_PUSH(arena, group->code.at, group->code.count) =
            (rt_diff_line){cause.place.file, cause.place.line};
    }
}

/* Lines with no code between them make one range. */
static void add_unrun(rt_arena *arena, rt_diff_change *change, uint32_t line, bool follows)
{
    if (follows)
        change->unrun.at[change->unrun.count - 1].last_line = line;
    else
        *RT_PUSH(arena, change->unrun.at, change->unrun.count) = (rt_diff_lines){line, line};
}

/* Returns why its status is unknown, or NULL. */
static const char *judge(rt_arena *arena, const rt_tracker *tracker, const rt_side sides[2],
                         size_t index, rt_diff_change *described)
{
    const rt_known_edit *known = tracker->known;
    const rt_code_change *change = &known->edit.changes.at[index];
    int side = rt_change_side(change);
    const rt_change_view *view = &tracker->reach.sides[side].views[index];
    if (!sides[side].pool || !rt_pool_greeting(sides[side].pool)->tells_lines)
        return side == RT_BEFORE ? "the old engine does not tell which lines ran"
                                 : "the engine does not tell which lines ran";
    const rt_watched_file *file = &known->watches[side]->files.at[change->file];
    if (rt_known_edit_is_shared(known, RT_BEFORE, change->file))
        return "the old side loads this file too";
    if (!view->is_loaded)
        return !file->path ? "its file was not loaded"
                           : "the file that was loaded is not the patch's";
    bool ran_loading = false, follows = false;
    RT_FOR_EACH (uint32_t, line, view->lines) {
        bool has_run = *rt_tracker_marks(tracker, index, *line) & RT_HAS_RUN;
        bool is_unrun = !has_run && !rt_line_is(file, *line, RT_LINE_RAN_LOADING);
        ran_loading |= !has_run && !is_unrun;
        described->status = is_unrun ? RT_NEVER_RUN : described->status;
        if (is_unrun && side == RT_AFTER && !view->is_borrowed)
            add_unrun(arena, described, *line, follows);
        follows = is_unrun;
    }
    if (described->status == RT_NEVER_RUN)
        return NULL;
    if (ran_loading || view->is_partly_outside || view->lines.count == 0)
        return "it is data, or runs only while loading";
    if (!rt_tracker_has_agreed(tracker, index))
        return "it ran only in steps that could not be compared";
    described->status = RT_AGREES;
    return NULL;
}

void rt_diff_describe_changes(rt_arena *arena, const rt_tracker *tracker, const rt_side sides[2],
                              rt_diff_result *result)
{
    const rt_code_edit *edit = &tracker->known->edit;
    result->knows_edit = true;
    for (size_t i = 0; i < edit->changes.count; i++) {
        const rt_change_record *record = &tracker->records[i];
        rt_diff_change change = {place_of(arena, edit, i),
                                 record->differs ? RT_DIFFERS : RT_UNKNOWN_STATUS,
                                 .games = record->games};
        change.reason = record->differs ? NULL : judge(arena, tracker, sides, i, &change);
        *RT_PUSH(arena, result->changes.at, result->changes.count) = change;
    }
    const char *unreached = rt_diff_unreached(arena, result->changes);
    if (tracker->known->must_be_reached && unreached)
        rt_problems_add(arena, &result->problems, "%s, and --require-reached is given", unreached);
}

/* An engine tells of a file only once it has loaded it, so each file is mapped when that comes. */
#include "search/aim/reach.h"

#include "core/words.h"
#include "os/files.h"

enum { NEAR_LINES = 40 }; /* past which a line of a long function says little of the way there */

typedef struct role {
    uint32_t change;
    uint16_t distance;
    const struct role *next;
} role;

typedef struct rt_reach_file {
    size_t first_change;
    size_t told;        /* how much the engine had told when it was mapped */
    const role **roles; /* for each line */
    size_t line_count;
} mapped_file;

void rt_watch_edit(rt_watch *watch, const rt_code_edit *edit, int side, const char *top)
{
    RT_FOR_EACH (rt_edited_file, file, edit->files) {
        const char *name = file->patched.names[side];
        name = name ? name : rt_patched_name(&file->patched);
        rt_watch_add(watch, top ? rt_path_join(watch->arena, top, name) : name);
    }
    RT_FOR_EACH (rt_code_change, change, edit->changes) {
        rt_watched_file *file = &watch->files.at[change->file];
        if (change->lines[side].count && !change->is_undone)
            *RT_PUSH(watch->arena, file->ranges.at, file->ranges.count) = change->lines[side];
    }
}

rt_reach rt_reach_of(rt_arena *arena, rt_code_edit *edit, rt_watch *const watches[2],
                     bool checks_files)
{
    rt_reach self = {.arena = arena, .edit = edit};
    for (int side = 0; side < 2; side++) {
        mapped_file *files = RT_NEW(arena, mapped_file, edit->files.count + 1);
        for (size_t i = edit->changes.count; i-- > 0;)
            files[edit->changes.at[i].file].first_change = i;
        self.sides[side] = (struct rt_reach_side){
            watches[side], checks_files,
            .views = RT_NEW(arena, rt_change_view, edit->changes.count + 1), .files = files};
    }
    return self;
}

static bool has_words(rt_str code)
{
    return rt_take_name(&code).len > 0;
}

/* Such a line runs when the next one does. Any other goes on with the statement before it. */
static bool opens_a_branch(rt_str code)
{
    static const char *const words[] = {"else", "case", "default", "try", "finally", "do"};
    return rt_words_have((rt_words){(const char **)words, RT_COUNT(words)}, rt_take_name(&code));
}

/* The nearest line with code in the same function, or 0. */
static uint32_t code_beside(const rt_watched_file *file, const rt_function *function, uint32_t line,
                            bool is_below)
{
    for (; rt_range_has(function->lines, line); line = is_below ? line + 1 : line - 1)
        if (rt_line_is(file, line, RT_LINE_HAS_CODE) && rt_function_at(file, line) == function)
            return line;
    return 0;
}

static rt_change_view view_of(rt_arena *arena, const rt_watched_file *file, rt_file_lines code,
                              rt_line_range range)
{
    rt_change_view view = {.is_loaded = true};
    for (uint32_t line = range.first; line < rt_range_end(range); line++) {
        const rt_function *function = rt_function_at(file, line);
        if (rt_line_is(file, line, RT_LINE_HAS_CODE))
            *RT_PUSH(arena, view.lines.at, view.lines.count) = line;
        else
            view.is_partly_outside |= !function && has_words(rt_file_line(code, line));
        view.has_more |= function && function->lines.first == line; /* it may share that line */
    }
    const rt_function *function = range.count ? rt_function_at(file, range.first) : NULL;
    if (view.lines.count == 0 && function) {
        bool is_below = opens_a_branch(rt_file_line(code, range.first));
        uint32_t line = code_beside(file, function, range.first, is_below);
        view.is_partly_outside |= !line && !is_below; /* a default value is worked out before */
        line = line ? line : code_beside(file, function, range.first, !is_below);
        if (line)
            *RT_PUSH(arena, view.lines.at, view.lines.count) = line;
        view.is_borrowed = true;
    }
    view.has_more |=
        view.is_partly_outside || view.is_borrowed || (range.count && !view.lines.count);
    return view;
}

static void add_role(rt_arena *arena, mapped_file *file, uint32_t line, size_t change,
                     uint32_t distance)
{
    if (line >= file->line_count)
        return;
    role *added = RT_NEW(arena, role, 1);
    *added = (role){(uint32_t)change, (uint16_t)distance, file->roles[line]};
    file->roles[line] = added;
}

static void map_file(rt_reach *self, int side, size_t index)
{
    const struct rt_reach_side *of = &self->sides[side];
    const rt_watched_file *told = &of->watch->files.at[index];
    rt_edited_file *edited = &self->edit->files.at[index];
    mapped_file *file = &of->files[index];
    bool is_right =
        !told->is_ambiguous &&
        (!of->checks_files || rt_code_edit_check_file(self->arena, edited, side, told->path));
    file->line_count = told->marks.count;
    file->roles = RT_NEW(self->arena, const role *, file->line_count + 1);
    for (size_t i = file->first_change;
         i < self->edit->changes.count && self->edit->changes.at[i].file == index; i++) {
        const rt_line_range range = self->edit->changes.at[i].lines[side];
        rt_change_view *view = &of->views[i];
        *view = is_right && !self->edit->changes.at[i].is_undone
                    ? view_of(self->arena, told, edited->code[side].lines, range)
                    : (rt_change_view){0};
        RT_FOR_EACH (uint32_t, line, view->lines)
            add_role(self->arena, file, *line, i, 0);
        const rt_function *function = view->lines.count ? rt_function_at(told, range.first) : NULL;
        for (uint32_t far = 1; function && far <= NEAR_LINES && far < range.first; far++)
            if (rt_range_has(function->lines, range.first - far))
                add_role(self->arena, file, range.first - far, i, far);
    }
}

static void update(rt_reach *self, int side)
{
    struct rt_reach_side *of = &self->sides[side];
    for (size_t i = 0; i < self->edit->files.count && of->reports != of->watch->reports; i++) {
        const rt_watched_file *file = &of->watch->files.at[i];
        size_t told = (size_t)(file->path != NULL) + file->is_ambiguous + file->functions.count +
                      file->marks.count;
        if (file->path && told != of->files[i].told)
            map_file(self, side, i);
        of->files[i].told = told;
    }
    of->reports = of->watch->reports;
}

rt_change_hits rt_reach_hits(rt_reach *reach, rt_arena *scratch, const rt_trace *const traces[2])
{
    rt_change_hits hits = {0};
    for (uint16_t side = 0; side < 2; side++) {
        if (!reach->sides[side].watch)
            continue;
        update(reach, side);
        RT_FOR_EACH (rt_line_hit, hit, traces[side]->lines) {
            const mapped_file *file =
                &reach->sides[side].files[RT_MIN(hit->file, reach->edit->files.count)];
            for (const role *it = hit->line < file->line_count ? file->roles[hit->line] : NULL; it;
                 it = it->next)
                *RT_PUSH(scratch, hits.at, hits.count) =
                    (rt_change_hit){it->change, hit->step, hit->line, it->distance, side};
        }
    }
    return hits;
}

/* The watch of a side in a checkout has each file twice: its own copies, and then the work tree's.
 */
#include "jobs/diff/known_edit.h"

#include "search/aim/reach.h"

void rt_known_edit_watch(rt_known_edit *known, int side, const char *checkout, rt_engine *engine)
{
    rt_arena *arena = known->rule_files->arena;
    if (known->edit.changes.count == 0)
        return;
    rt_watch *watch = engine->watch = known->watches[side] = RT_NEW(arena, rt_watch, 1);
    watch->arena = arena;
    rt_watch_edit(watch, &known->edit, side,
                  !known->git ? NULL
                  : checkout  ? checkout
                              : known->git->top);
    for (size_t i = 0; known->git && checkout && i < known->edit.files.count; i++)
        rt_watch_add(watch, known->edit.files.at[i].path);
}

static const char *loaded_path(const rt_watch *watch, size_t entry)
{
    return watch && entry < watch->files.count && !watch->files.at[entry].is_ambiguous
               ? watch->files.at[entry].path
               : NULL;
}

bool rt_known_edit_is_shared(const rt_known_edit *known, int side, size_t file)
{
    const rt_watch *watch = known->watches[side];
    if (known->git) {
        size_t twin = known->edit.files.count + file;
        return loaded_path(watch, twin) && rt_str_equal(rt_str_of(watch->files.at[twin].name),
                                                        rt_str_of(known->edit.files.at[file].path));
    }
    const char *own = loaded_path(watch, file), *other = loaded_path(known->watches[!side], file);
    rt_arena scratch = {0};
    rt_file_lines lines;
    bool is_shared = own && other && strcmp(own, other) == 0 &&
                     rt_file_lines_read(&scratch, own, &lines) &&
                     rt_patched_file_fits(&known->edit.files.at[file].patched, !side, lines);
    rt_arena_free(&scratch);
    return is_shared;
}

bool rt_known_edit_check(const rt_known_edit *known, const char *const labels[2], rt_error *err)
{
    for (size_t i = 0; i < known->edit.files.count; i++) {
        const rt_patched_file *file = &known->edit.files.at[i].patched;
        for (int side = 0; side < 2 && file->names[RT_BEFORE]; side++)
            if (rt_known_edit_is_shared(known, side, i))
                return rt_bad_input(
                    err,
                    "`%s` loads %s from %s, so a change to that file cannot show\n"
                    "have the engine find it by a path from its own folder; or if it holds no "
                    "rules, leave it out of \"sources\" in ruletrace.yaml",
                    labels[side], rt_patched_name(file),
                    known->git ? "the work tree, and not from its checkout"
                               : "the same place as the other side");
    }
    return true;
}

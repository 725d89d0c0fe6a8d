/* A file that was rewritten once is written for each later build too, since the checkout would give
 * it back with a time that `make` takes for built already. */
#include "jobs/diff/undo.h"

#include "core/progress.h"
#include "engine/pool.h"

static rt_replaced_file replacement_for(rt_arena *arena, const rt_patched_file *file)
{
    rt_buf text = {0};
    RT_FOR_EACH (rt_str, line, file->text[RT_AFTER]) {
        rt_buf_add(&text, *line);
        rt_buf_putc(&text, '\n');
    }
    return (rt_replaced_file){rt_patched_name(file), rt_buf_finish(&text, arena)};
}

bool rt_undo(rt_undoer *undoer, rt_arena *arena, rt_change_list changes, bool watches,
             rt_undone_build *build, rt_error *err)
{
    const rt_rebuild *how = undoer->known->rebuild;
    *build = (rt_undone_build){.known = *undoer->known};
    if (!how || --*undoer->builds_left < 0)
        return true;
    const rt_code_edit *edit = &build->known.edit;
    build->known.edit = rt_code_edit_undo(arena, edit, changes);
    if (!undoer->is_rewritten) {
        undoer->is_rewritten = RT_NEW(undoer->arena, bool, edit->files.count + 1);
        undoer->checkout = (rt_checkout){.git = how->git, .is_strict = true};
    }
    RT_FOR_EACH (rt_code_change, change, edit->changes)
        undoer->is_rewritten[change->file] |= change->is_undone;
    rt_build_request request = how->build;
    for (size_t i = 0; i < edit->files.count; i++)
        if (undoer->is_rewritten[i])
            *RT_PUSH(arena, request.replaced.at, request.replaced.count) =
                replacement_for(arena, &edit->files.at[i].patched);

    rt_build built;
    rt_engine engine = how->engine;
    rt_progress("building with a change undone", 0, 0);
    rt_error half_an_edit; /* or a filter that refuses a file as it was rewritten */
    if (!rt_checkout_build(&undoer->checkout, arena, &request, &built, &half_an_edit))
        return true;
    if (!rt_checkout_relocate(&undoer->checkout, arena, request.id, &engine.command, err))
        return false;
    if (how->builds)
        *how->builds += built.attempts;
    if (watches)
        rt_known_edit_watch(&build->known, RT_AFTER, undoer->checkout.folder, &engine);
    build->pool = built.status == RT_BUILT ? rt_pool_open(&engine, &half_an_edit) : NULL;
    return true;
}

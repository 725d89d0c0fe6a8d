/* Both sides are commits, so the work tree has no part in the edit. */
#include "jobs/bisect/edit.h"

#include "os/files.h"

bool rt_bisect_read_edit(const rt_builder *builder, const char *const ids[2], rt_known_edit **known,
                         rt_error *err)
{
    *known = builder->git ? RT_NEW(builder->arena, rt_known_edit, 1) : NULL;
    if (!*known)
        return true;
    **known = (rt_known_edit){.rule_files = builder->request->rule_files, .git = builder->git};
    /* A partial clone fetches the files that it lacks, and only a scratch clone may be written. */
    rt_git scratch = *builder->git;
    scratch.folder =
        rt_path_join(builder->arena, builder->places[RT_END_CHECKOUT].checkout.folder, ".git");
    return rt_code_edit_from_git(&scratch, ids[RT_BEFORE], ids[RT_AFTER], (*known)->rule_files,
                                 &(*known)->edit, err);
}

void rt_bisect_allow_undoing(rt_builder *builder, const char *id, rt_known_edit *known)
{
    const rt_bisect *request = builder->request;
    /* Such an engine finds a revision's build by itself, and so would not run a new one. */
    if (strstr(request->engine.command.line, "RULETRACE_REV"))
        return;
    rt_rebuild *how = RT_NEW(builder->arena, rt_rebuild, 1);
    *how = (rt_rebuild){builder->git,
                        {.id = id,
                         .command = request->build,
                         .timeout_ms = request->build_timeout_ms,
                         .clean = request->builds_clean},
                        request->engine,
                        &builder->builds};
    known->rebuild = how;
}

rt_pool *rt_bisect_open_side(rt_known_edit *known, int side, const rt_built *built,
                             rt_engine *engine, rt_error *err)
{
    *engine = built->engine;
    if (known)
        rt_known_edit_watch(known, side, built->folder, engine);
    return rt_pool_open(engine, err);
}

/* Asking git. Having no answer is no error. */
#include "git/commit.h"

#include "os/process.h"

const char *rt_current_commit(rt_arena *arena, const char *folder)
{
    rt_error no_git;
    /* In a hook, GIT_DIR may be relative to another folder, or name another repository. */
    rt_command git = {.line =
                          "(unset GIT_DIR GIT_WORK_TREE; git rev-parse --verify --quiet HEAD) ||"
                          " git rev-parse --verify --quiet HEAD",
                      .is_for_sh = true,
                      .folder = folder};
    return rt_process_output(arena, &git, &no_git);
}

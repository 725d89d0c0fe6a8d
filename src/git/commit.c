/* Asking git. Having no answer is no error. */
#include "git/commit.h"

#include "os/process.h"

void rt_note_commit(rt_doc doc, const char *folder)
{
    rt_error no_git;
    rt_command git = {.line = "git rev-parse --verify --quiet HEAD", .folder = folder};
    const char *commit = rt_process_output(doc.arena, &git, &no_git);
    if (commit)
        rt_doc_text(doc, "commit", commit);
}

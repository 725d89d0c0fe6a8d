/* Git knows the edit only if both sides are one engine of the project. Two different engines differ
 * by more than their revisions do. */
#include "cli/edit_options.h"

#include "os/system.h"

const rt_option rt_patch_option = {
    .name = "patch",
    .kind = RT_TAKES_FILE,
    .placeholder = "FILE",
    .help = "the edit from OLD to NEW, as a unified diff",
};

const rt_option rt_require_reached_option = {
    .name = "require-reached",
    .kind = RT_TAKES_NOTHING,
    .help = "fail if a change never ran, or is unknown",
};

rt_rule_files *rt_cli_rule_files(rt_cli *cli)
{
    rt_rule_files *files = RT_NEW(cli->arena, rt_rule_files, 1);
    *files = rt_rule_files_of(cli->arena, &cli->project);
    RT_FOR_EACH (rt_given_option, given, cli->args.options)
        for (size_t i = 0; given->option->kind == RT_TAKES_FILE && i < given->values.count; i++)
            rt_rule_files_leave_out(files, given->values.at[i]);
    for (size_t i = 0; i < cli->args.operands.count; i++)
        if (rt_cli_is_corpus_path(cli, cli->args.operands.at[i]))
            rt_rule_files_leave_out(files, cli->args.operands.at[i]);
    return files;
}

static bool is_one_engine(const rt_cli *cli, const rt_engine *old, const rt_engine *new)
{
    if (!old || !new || !old->from_git.revision)
        return false;
    return new->from_git.revision
               ? strcmp(old->from_git.name, new->from_git.name) == 0
               : rt_str_is(rt_str_of(rt_project_engine(&cli->project, old->from_git.name)),
                           new->definition);
}

/* NULL for an engine that finds a revision's build by itself, and so would not run a new one. */
RT_MUST_USE static bool plan_rebuild(rt_cli *cli, const rt_engine *new, rt_known_edit *known)
{
    if (strstr(new->definition, "RULETRACE_REV"))
        return true;
    const char *revision = new->from_git.revision, *folder = cli->project.folder;
    rt_rebuild *how = RT_NEW(cli->arena, rt_rebuild, 1);
    *how = (rt_rebuild){
        known->git,
        {.id = revision ? revision : rt_git_resolve(known->git, "HEAD", cli->err),
         .command = {.line = revision ? new->from_git.build : cli->project.build, .folder = folder},
         .timeout_ms = rt_cli_build_timeout_ms(cli),
         .takes_changes = !revision},
        .engine = *new};
    how->engine.command = (rt_command){.line = new->definition, .folder = folder};
    how->engine.log_matches = NULL; /* half an edit may print anything */
    known->rebuild = how;
    return how->build.id != NULL;
}

RT_MUST_USE static bool read_from_git(rt_cli *cli, rt_engine *const engines[2],
                                      rt_known_edit *known)
{
    rt_git *git = RT_NEW(cli->arena, rt_git, 1);
    known->git = git;
    if (!rt_git_open(git, cli->arena, cli->err))
        return false;
    /* A partial clone would otherwise fetch the files that only the checkouts have. */
    const char *old = engines[RT_BEFORE]->from_git.checkout,
               *new = engines[RT_AFTER]->from_git.checkout;
    git->more_objects = rt_format(cli->arena, "%s/.git/objects%c%s/.git/objects", old,
                                  RT_PATH_LIST_SEPARATOR, new ? new : old);
    return rt_code_edit_from_git(git, engines[RT_BEFORE]->from_git.revision,
                                 engines[RT_AFTER]->from_git.revision, known->rule_files,
                                 &known->edit, cli->err) &&
           plan_rebuild(cli, engines[RT_AFTER], known);
}

/* A slip in `sources` would leave out every change. */
RT_MUST_USE static bool check_sources(rt_cli *cli, const rt_known_edit *known)
{
    return !known->git || !known->edit.is_partial || known->edit.changes.count ||
           rt_rule_files_list(known->rule_files, &(rt_words){0}, cli->err);
}

bool rt_edit_options_read(rt_cli *cli, rt_engine *const engines[2], rt_known_edit **known)
{
    const char *patch = rt_arg_text(&cli->args, &rt_patch_option, NULL);
    bool must_be_reached = rt_arg_given(&cli->args, &rt_require_reached_option);
    if (!patch && !is_one_engine(cli, engines[RT_BEFORE], engines[RT_AFTER]))
        return !must_be_reached ||
               rt_bad_input(
                   cli->err,
                   "--require-reached needs the edit: compare git:REVISION with "
                   "the same engine in another revision or the work tree, or give --patch");
    if (!rt_cli_project(cli))
        return false;
    rt_known_edit *it = *known = RT_NEW(cli->arena, rt_known_edit, 1);
    *it = (rt_known_edit){.rule_files = rt_cli_rule_files(cli), .must_be_reached = must_be_reached};
    if (!(patch ? rt_code_edit_from_patch(patch, it->rule_files, &it->edit, cli->err)
                : read_from_git(cli, engines, it)) ||
        !check_sources(cli, it))
        return false;
    for (int side = 0; side < 2; side++)
        if (engines[side])
            rt_known_edit_watch(it, side, engines[side]->from_git.checkout, engines[side]);
    return true;
}

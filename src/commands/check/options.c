/* From options to a check. */
#include "commands/check/options.h"

const rt_option rt_only_option = {
    .name = "only",
    .kind = RT_TAKES_MANY,
    .placeholder = "GLOB",
    .help = "only the cases whose RULE/ID or ID matches",
};

const rt_option rt_basis_option = {
    .name = "basis",
    .kind = RT_TAKES_CHOICES,
    .placeholder = "LIST",
    .help = "only these: documented, derived, assumed, recorded",
    .choices = "documented derived assumed recorded",
};

const rt_option rt_edition_option = {
    .name = "edition",
    .kind = RT_TAKES_MANY,
    .placeholder = "RULE@EDITION",
    .help = "hold the engines to this edition",
};

bool rt_check_load(rt_cli *cli, rt_words paths, rt_check *check)
{
    const rt_args *args = &cli->args;
    rt_suite *suite = RT_NEW(cli->arena, rt_suite, 1);
    *check = (rt_check){.arena = cli->arena,
                        .suite = suite,
                        .engines = check->engines,
                        .engine_count = check->engine_count,
                        .engines_are_named = rt_arg_given(args, &rt_engine_option),
                        .only = rt_arg_all(args, &rt_only_option),
                        .bases = rt_arg_list(cli->arena, args, &rt_basis_option),
                        .editions = rt_arg_all(args, &rt_edition_option),
                        .shard = rt_cli_shard(cli),
                        .limits = rt_cli_enumeration_limits(cli),
                        .require_exact = check->require_exact};
    if (!rt_suite_load(&cli->in, paths, suite))
        return false;
    rt_cli_note_unread(cli, &suite->files);
    return true;
}

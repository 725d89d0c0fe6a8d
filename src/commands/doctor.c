/* `ruletrace doctor` */
#include "cli/context.h"

#include "code/rule_files.h"
#include "jobs/doctor/doctor.h"
#include "report/results/documents.h"

/* Any scenarios will do: those named, the project's corpus or cases, or a reference rule's. */
RT_MUST_USE static bool load_scenarios(rt_cli *cli)
{
    rt_words paths = cli->args.operands;
    if (paths.count == 0)
        paths = cli->project.corpus.count ? cli->project.corpus : cli->project.golden;
    if (paths.count == 0)
        paths = rt_cli_references(cli, rt_arg_all(&cli->args, &rt_engine_option));
    return paths.count == 0 || rt_cli_corpus(cli, paths, NULL);
}

static bool run_doctor(rt_cli *cli, void *result)
{
    rt_doctor_result *doctor = result;
    size_t count;
    const rt_engine *engines = rt_cli_engines(cli, &count);
    if (!engines || !load_scenarios(cli))
        return false;
    /* With no project, the current folder may be any, and too large to list. */
    const rt_rule_files files = rt_rule_files_of(cli->arena, &cli->project);
    rt_words paths = {0};
    if (cli->project.path && !rt_rule_files_list(&files, &paths, cli->err))
        return false;
    for (size_t i = 0; i < count; i++) {
        rt_doctor_engine *examined = RT_APPEND(cli->arena, doctor->engines);
        if (!rt_doctor_examine(&engines[i], cli->source.corpus, paths, cli->arena, examined,
                               cli->err))
            return false;
        doctor->head.ok &= examined->ok;
    }
    return true;
}

const rt_cli_command rt_doctor_command = {
    .name = "doctor",
    .operands = "[PATH...]",
    .most = SIZE_MAX,
    .summary = "test an adapter, and say how to mend it",
    .description =
        "Tests that an engine keeps to the protocol, rolls the dice right and is deterministic.\n"
        "It plays scenarios from the PATHs or the project's corpus, or else empty ones.",
    .example = "ruletrace doctor -e 'python3 adapter.py'",
    .options =
        RT_TAKES(&rt_engine_option, &rt_jobs_option, &rt_isolate_option, &rt_fail_on_log_option,
                 &rt_timeout_option, &rt_start_timeout_option, &rt_json_option),
    .schema = &rt_doctor_result_schema,
    .run = run_doctor,
    .document = rt_doctor_document,
};

/* `ruletrace doctor` */
#include "cli/cli.h"

#include "commands/doctor/doctor.h"

/* Any scenarios will do: those named, the project's corpus or cases, or a reference rule's. */
static bool load_scenarios(rt_cli *cli)
{
    rt_words paths = cli->args.operands;
    if (paths.count == 0)
        paths = cli->project.corpus.count ? cli->project.corpus : cli->project.golden;
    return !rt_cli_paths(cli, paths, "corpus", cli->args.values[OPT_ENGINE], &paths) ||
           rt_cli_corpus(cli, paths, NULL);
}

static bool run_doctor(rt_cli *cli)
{
    size_t count;
    const rt_engine *engines = rt_cli_engines(cli, &count);
    if (!engines || !load_scenarios(cli))
        return false;
    rt_doc list = rt_doc_list(cli->result, "engines");
    for (size_t i = 0; i < count; i++) {
        rt_doc doc = rt_doc_map(list, NULL);
        if (!rt_doctor_examine(&engines[i], cli->source.corpus, doc, cli->err))
            return false;
        if (!rt_get_bool(doc.value, "ok"))
            rt_doc_bool(cli->result, "ok", false);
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
    .options = RT_TAKES(OPT_ENGINE, OPT_TIMEOUT, OPT_START_TIMEOUT, OPT_JSON),
    .run = run_doctor,
    .report = rt_report_doctor,
};

/* `ruletrace version` */
#include "cli/context.h"

typedef struct {
    rt_result head;
    const char *version;
} rt_version_result;

RT_STRUCT_SCHEMA(rt_version_result,
    RT_RESULT_HEAD(rt_version_result),
    {RT_FIELD(rt_version_result, version)});

static bool run_version(rt_cli *cli, void *result)
{
    rt_version_result *about = result;
    (void)cli;
    about->version = RT_VERSION;
    about->head.message = "ruletrace " RT_VERSION;
    return true;
}

const rt_cli_command rt_version_command = {
    .name = "version",
    .operands = "",
    .summary = "show the version",
    .description = "Shows the version of ruletrace.",
    .example = "ruletrace --version",
    .options = RT_TAKES(&rt_json_option),
    .schema = &rt_version_result_schema,
    .run = run_version,
};

/* `ruletrace verify` */
#include "cli/context.h"

#include "archive/archive.h"

typedef struct {
    rt_result head;
    rt_verification found;
} rt_verify_result;

RT_STRUCT_SCHEMA(rt_damage,
    {RT_FIELD(rt_damage, message)},
    {RT_FIELD(rt_damage, run), .optional = true},
    {RT_FIELD(rt_damage, number), RT_ONLY_IF(rt_damage, has_number)});

RT_STRUCT_SCHEMA(rt_verified_run,
    {RT_FIELD_OF(rt_verified_run, run, rt_run), .flattened = true},
    {RT_FIELD(rt_verified_run, damaged)});

RT_STRUCT_SCHEMA(rt_verify_result,
    RT_RESULT_HEAD(rt_verify_result),
    {RT_ARRAY_OF(rt_verify_result, found.runs, rt_verified_run), .key = "runs"},
    {RT_ARRAY_OF(rt_verify_result, found.damage, rt_damage), .key = "damage"});

static bool run_verify(rt_cli *cli, void *result)
{
    rt_verify_result *verify = result;
    if (!rt_cli_store(cli, RT_STORE_EXISTING) ||
        !rt_verify(cli->store, cli->args.operands, cli->arena, &verify->found, cli->err))
        return false;
    verify->head.ok = verify->found.damage.count == 0;
    return true;
}

static void verify_document(rt_doc *doc, const void *result)
{
    const rt_verify_result *verify = result;
    rt_arena *arena = doc->arena;
    RT_FOR_EACH (rt_damage, damage, verify->found.damage)
        rt_doc_put(rt_doc_line(doc->body, RT_BAD, "DAMAGED "), RT_PLAIN, "%s", damage->message);
    rt_block *table = rt_doc_table(doc->body, (rt_table_layout){.alignment = "llrlr"});
    RT_DOC_CELLS(table, "name", "status", "traces", "digest", "damaged");
    RT_FOR_EACH (rt_verified_run, row, verify->found.runs)
        RT_DOC_CELLS(table, row->run.name, rt_run_status_names[row->run.status],
                     rt_thousands(arena, row->run.sum.traces), rt_run_digest_text(arena, &row->run),
                     rt_thousands(arena, row->damaged));
    rt_doc_conclude(doc, "FAILED",
                    verify->head.ok ? "every digest is right" : "the store is damaged");
}

const rt_cli_command rt_verify_command = {
    .name = "verify",
    .operands = "[RUN...]",
    .most = SIZE_MAX,
    .summary = "recompute every digest in the store",
    .description =
        "Recomputes the digest of every trace and run, or of those named, and has SQLite check\n"
        "the file. It names whatever is damaged, and then exits with 1.",
    .example = "ruletrace verify --db traces.db",
    .options = RT_TAKES(&rt_db_option, &rt_json_option),
    .schema = &rt_verify_result_schema,
    .run = run_verify,
    .document = verify_document,
};

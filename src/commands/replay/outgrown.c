/* Entries are compared by what they make, under the run's own --count, so a comment or a new layout
 * changes nothing. */
#include "commands/replay/outgrown.h"

#include "input/template_query.h"

enum { NAMED_ENTRIES = 5 };

static bool is_covered(const rt_entry *entry, const rt_corpus *recorded)
{
    const rt_entry *twin =
        rt_corpus_entry_of(recorded, &(rt_scenario){.rule = entry->rule, .entry = entry->id});
    return twin && twin->count >= entry->count && twin->has_seed == entry->has_seed &&
           twin->seed == entry->seed && rt_template_equal(twin->given, entry->given) &&
           rt_template_equal(twin->steps, entry->steps);
}

bool rt_note_outgrown_run(rt_cli *cli, const rt_run *run, const rt_greeting *engine)
{
    const rt_origin *origin = rt_store_origin(cli->store, cli->arena, run, cli->err);
    if (!origin || !origin->corpus || cli->project.corpus.count == 0)
        return origin != NULL;

    /* The replay needs neither corpus, so one that cannot be read does not fail it. */
    rt_error unreadable;
    rt_reading in = {cli->arena, &unreadable};
    rt_corpus recorded, present = {.count = origin->corpus->count};
    if (!rt_corpus_restore(&in, origin->corpus, &recorded) ||
        !rt_corpus_load(&in, cli->project.corpus, &present)) {
        rt_cli_note(cli, "cannot tell whether the run covers the project's corpus: %s",
                    unreadable.text);
        return true;
    }
    rt_words names = {0};
    for (const rt_entry *entry = present.entries; entry < present.entries + present.entry_count;
         entry++)
        if (rt_greeting_has_rule(engine, entry->rule) && !is_covered(entry, &recorded))
            rt_words_add(cli->arena, &names,
                         rt_format(cli->arena, "%s/%s", entry->rule.at, entry->id.at));
    if (names.count == 0)
        return true;
    const char *named =
        rt_words_join(cli->arena, (rt_words){names.at, RT_MIN(names.count, NAMED_ENTRIES)}, ", ");
    rt_cli_note(
        cli,
        "not compared: the project's corpus has scenarios that the run \"%s\" lacks, in %s%s\n"
        "to cover them, record it again on a build that you trust, with --replace",
        run->name, named,
        names.count > NAMED_ENTRIES
            ? rt_format(cli->arena, " and %zu more", names.count - NAMED_ENTRIES)
            : "");
    return true;
}

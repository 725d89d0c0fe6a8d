/* Entries are compared by what they make, under the run's own --count, so a comment or a new layout
 * changes nothing. */
#include "jobs/replay/outgrown.h"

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

const char *rt_outgrown_note(rt_arena *arena, const rt_run *run, const rt_origin *origin,
                             rt_words paths, const rt_greeting *engine)
{
    if (!origin->corpus || paths.count == 0)
        return NULL;

    /* The replay needs neither corpus, so one that cannot be read does not fail it. */
    rt_error unreadable;
    rt_reading in = {arena, &unreadable};
    rt_corpus recorded, present = {.count = origin->corpus->count};
    if (!rt_corpus_restore(&in, origin->corpus, &recorded) || !rt_corpus_load(&in, paths, &present))
        return rt_format(arena, "cannot tell whether the run covers the project's corpus: %s",
                         unreadable.text);
    rt_words names = {0};
    for (const rt_entry *entry = present.entries; entry < present.entries + present.entry_count;
         entry++)
        if (rt_greeting_has_rule(engine, entry->rule) && !is_covered(entry, &recorded))
            rt_words_add(arena, &names, rt_format(arena, "%s/%s", entry->rule.at, entry->id.at));
    if (names.count == 0)
        return NULL;
    const char *named =
        rt_words_join(arena, (rt_words){names.at, RT_MIN(names.count, NAMED_ENTRIES)}, ", ");
    return rt_format(
        arena,
        "not compared: the project's corpus has scenarios that the run \"%s\" lacks, in %s%s\n"
        "to cover them, record it again on a build that you trust, with --replace",
        run->name, named,
        names.count > NAMED_ENTRIES ? rt_format(arena, " and %zu more", names.count - NAMED_ENTRIES)
                                    : "");
}

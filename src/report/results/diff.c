/* The document of `diff` and `replay`: one screen, however many scenarios differ. */
#include "report/results/parts.h"

enum { DETAILED_GROUPS = 4, LISTED_GROUPS = 12, TOLERATED_GROUPS = 4, GROUPS_ON_PAGE = 60 };

enum { GROUP_INDENT = 3 }; /* past its number */

static rt_block *add_group(rt_block *parent, const rt_diff_group *group, size_t number)
{
    rt_arena *arena = parent->doc->arena;
    const char *name = rt_format(arena, "%.*s: %s", RT_FMT(group->rule), group->title);
    const char *size = rt_diff_group_size(arena, group);
    rt_block *section = rt_doc_add(parent, RT_SECTION, GROUP_INDENT);
    rt_doc_put(section, RT_BOLD, "%zu. %s", number, name);
    rt_doc_put(section, RT_PLAIN, "  ");
    rt_doc_bar(section, group->is_tolerated ? RT_FAINT : RT_WARN, size, group->share);
    rt_doc_finding(section,
                   (rt_finding){.kind = group->is_tolerated ? RT_FINDING_NOTICE : RT_FINDING_FAILED,
                                .name = rt_str_of(name),
                                .summary = rt_str_of(rt_format(arena, "%s, %s", name, size)),
                                .is_headed_by_summary = true});
    if (group->is_tolerated)
        return section;
    RT_FOR_EACH (rt_diff_cause, it, group->causes)
        rt_doc_place(section,
                     (rt_place){it->place.file, it->place.line, it->place.last_line, true});
    if (group->causes.count == 0)
        rt_doc_place(section, (rt_place){.file = group->file, .line = group->line});
    return section;
}

void rt_doc_groups(rt_block *parent, rt_diff_groups groups, size_t first_number)
{
    const rt_doc *doc = parent->doc;
    size_t failing = 0;
    while (failing < groups.count && !groups.at[failing].is_tolerated)
        failing++;
    bool has_all = doc->medium == RT_CI;
    size_t detailed = rt_doc_fit(
        doc, groups.count, RT_MIN(failing, has_all ? SIZE_MAX : DETAILED_GROUPS), GROUPS_ON_PAGE);
    size_t listed = rt_doc_fit(
        doc, groups.count, RT_MIN(failing + TOLERATED_GROUPS, has_all ? SIZE_MAX : LISTED_GROUPS),
        GROUPS_ON_PAGE);
    for (size_t i = 0; i < listed; i++) {
        rt_block *section = add_group(parent, &groups.at[i], first_number + i);
        if (i < detailed) {
            rt_doc_group_details(section, &groups.at[i]);
            rt_doc_gap(parent);
        } else {
            rt_doc_group_code(section, &groups.at[i], false);
        }
    }
    if (detailed == groups.count)
        return;
    rt_block *line = rt_doc_add(parent, RT_SECTION, 0);
    if (listed < groups.count)
        rt_doc_put(line, RT_FAINT, "and %zu smaller groups; ", groups.count - listed);
    rt_doc_put(line, RT_FAINT, "--verbose shows an example of each");
    rt_doc_gap(parent);
}

static void add_count(rt_doc *doc, rt_style style, int64_t count, const char *what)
{
    if (count)
        rt_doc_line(doc->remarks, style, "%s scenario%s %s", rt_thousands(doc->arena, count),
                    rt_plural(count), what);
}

static void add_allowed(rt_doc *doc, const rt_diff_allowed *allowed)
{
    RT_FOR_EACH (rt_diff_declaration, declaration, allowed->declarations)
        rt_doc_line(doc->remarks, RT_FAINT, "declared, %s: %.*s: %.*s",
                    declaration->matches ? "and seen" : "but not covered here",
                    RT_FMT(declaration->rule), RT_FMT(declaration->reason));
    if (allowed->unjudged)
        rt_doc_line(doc->remarks, RT_WARN,
                    "in %s game%s, what follows a declared change is unjudged",
                    rt_thousands(doc->arena, allowed->unjudged), rt_plural(allowed->unjudged));
    if (allowed->knock_on)
        rt_doc_line(doc->remarks, RT_FAINT,
                    "in %s scenario%s, what follows a declared draw was let pass",
                    rt_thousands(doc->arena, allowed->knock_on), rt_plural(allowed->knock_on));
}

static void add_followed(rt_doc *doc, const rt_diff_followed *followed)
{
    rt_arena *arena = doc->arena;
    rt_block *line = rt_doc_line(doc->remarks, RT_FAINT, "compared the odds of %s step%s",
                                 rt_thousands(arena, followed->steps), rt_plural(followed->steps));
    if (followed->steps && !followed->sampled && !followed->partial)
        rt_doc_put(line, RT_FAINT, ", exactly");
    if (followed->sampled)
        rt_doc_put(line, RT_WARN, "; %s had to be sampled", rt_thousands(arena, followed->sampled));
    if (followed->partial)
        rt_doc_put(line, RT_WARN, "; %s were listed only in part",
                   rt_thousands(arena, followed->partial));
}

static void add_remarks(rt_doc *doc, const rt_diff_result *diff)
{
    rt_arena *arena = doc->arena;
    const rt_diff_boundaries *search = diff->boundaries;
    rt_doc_problems(doc, diff->problems);
    add_count(doc, RT_WARN, diff->counts.only[RT_BEFORE], "only on the old side, and not compared");
    add_count(doc, RT_WARN, diff->counts.only[RT_AFTER], "only on the new side, and not compared");
    add_count(doc, RT_FAINT, diff->rejected, "rejected by both sides");
    add_count(doc, RT_FAINT, diff->within_tolerance, "not the same, but within the tolerance");
    if (search && search->probes)
        rt_doc_line(doc->remarks, RT_FAINT,
                    "searched %s boundaries with %s more scenarios, of which %s %s",
                    rt_thousands(arena, search->edges), rt_thousands(arena, search->probes),
                    diff->followed ? "some" : rt_thousands(arena, search->differing),
                    diff->followed ? "were followed" : "differ");
    if (diff->aiming)
        rt_doc_line(doc->remarks, RT_FAINT, "aimed %s more games, of %s steps, at the changes",
                    rt_thousands(arena, diff->aiming->games),
                    rt_thousands(arena, diff->aiming->steps));
    if (diff->explored)
        rt_doc_line(doc->remarks, RT_FAINT, "%s", rt_explored_text(arena, diff->explored));
    if (diff->followed)
        add_followed(doc, diff->followed);
    if (diff->allowed)
        add_allowed(doc, diff->allowed);
    RT_FOR_EACH (rt_diff_cut, cut, diff->cut_short)
        rt_doc_line(doc->remarks, RT_WARN, "cut short: %s, by %s", cut->phase, cut->cause);
    if (diff->knows_edit && diff->changes.count == 0)
        rt_doc_line(doc->remarks, RT_FAINT, "the edit has no change to the files that hold rules");
    rt_doc_changes(doc->remarks, diff->changes);
}

/* The measures decide the verdict, so they stand next to it. */
void rt_diff_document(rt_doc *doc, const void *result)
{
    const rt_diff_result *diff = result;
    doc->title = "Differences";
    memcpy(doc->sides, diff->labels, sizeof doc->sides);
    doc->opens_with_sides = diff->groups.count || !diff->head.ok;
    if (doc->medium != RT_SCREEN)
        rt_doc_measures(doc->body, diff->measures);
    rt_doc_groups(doc->body, diff->groups, 1);
    rt_doc_groups(doc->body, diff->shared_faults, diff->groups.count + 1);
    if (doc->medium == RT_SCREEN)
        rt_doc_measures(doc->body, diff->measures);
    add_remarks(doc, diff);
    if (diff->head.ok && diff->groups.count == 0)
        rt_doc_finding(rt_doc_add(doc->body, RT_SECTION, 0),
                       (rt_finding){.kind = RT_FINDING_PASSED,
                                    .name = RT_STR("the two sides agree"),
                                    .is_unlisted = true});
    rt_doc_conclude(doc, rt_diff_failure_word(diff), rt_diff_summary(doc->arena, diff));
}

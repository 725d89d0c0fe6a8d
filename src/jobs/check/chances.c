/* A sample is held to the stated chance that suits it best, so `within` only ever helps it. */
#include "jobs/check/chances.h"

#include "core/lookup.h"
#include "search/odds/odds.h"
#include "search/odds/statistics.h"
#include "wording/format.h"

#include <inttypes.h>
#include <math.h>

/* What was not followed may have gone either way. */
static bool may_be_met(rt_arena *arena, const rt_stated_chance *stated, const rt_fraction *chance,
                       const rt_fraction *unfollowed)
{
    const rt_fraction most = rt_fraction_combine(arena, chance, '+', unfollowed);
    return rt_fraction_compare(chance, &stated->high) <= 0 &&
           rt_fraction_compare(&most, &stated->low) >= 0;
}

const char *rt_chance_flaw(rt_arena *arena, const rt_stated_chance *stated,
                           const rt_fraction *chance, const rt_enumerated *enumerated)
{
    double share = rt_fraction_real(chance);
    int64_t hits = llround(share * (double)enumerated->leaves);
    double nearest =
        fmin(fmax(share, rt_fraction_real(&stated->low)), rt_fraction_real(&stated->high));
    if (enumerated->why_sampled ? !rt_sample_excludes(hits, enumerated->leaves, nearest)
                                : may_be_met(arena, stated, chance, &enumerated->unfollowed))
        return NULL;
    const char *got =
        enumerated->why_sampled
            ? rt_format(arena, "%" PRId64 " in %" PRId64 " samples", hits, enumerated->leaves)
        : rt_stated_chance_is_rounded(stated) || !enumerated->exact
            ? rt_format(arena, "%.10g%%", 100 * share)
            : rt_brief_chance(arena, rt_chance_of(arena, chance));
    return rt_format(arena, "expected a chance of %s, got %s", stated->text, got);
}

rt_chance rt_chance_found(rt_arena *arena, const rt_fraction *chance,
                          const rt_enumerated *enumerated)
{
    rt_chance found = rt_chance_of(arena, chance);
    if (enumerated->why_sampled)
        found.text = rt_format(arena, "%s of the sample", found.text);
    return found;
}

static void weigh_entry(rt_arena *arena, const rt_case_chance *entry, const rt_expr_odds *odds,
                        rt_chance_findings *findings)
{
    rt_fraction chance = {0};
    const char *flaw = NULL;
    RT_FOR_EACH (rt_value_chance, row, odds->values) {
        if (!rt_value_is(row->value, RT_BOOL))
            flaw = rt_format(arena, "it can be %.40s, and only what is true or false has a chance",
                             rt_value_json(arena, row->value).at);
        else if (row->value->flag)
            chance = row->chance;
    }
    if (!flaw && odds->values.count == 0)
        flaw = RT_NOTHING_TO_JUDGE;
    if (!flaw && !rt_fraction_is_zero(&odds->passed_over))
        flaw = rt_format(arena,
                         "it is neither true nor false with a chance of %s, where its list is "
                         "empty or the game has no step before; say which with `is empty` or "
                         "`step > 0`",
                         rt_brief_chance(arena, rt_chance_of(arena, &odds->passed_over)));
    if (!flaw)
        flaw = rt_chance_flaw(arena, entry->chance, &chance, &findings->enumerated);
    if (flaw)
        rt_words_add(arena, &findings->flaws,
                     rt_format(arena, "chances[%zu] %s: %s", findings->found.count,
                               rt_expr_text(entry->that), flaw));
    *RT_PUSH(arena, findings->found.at, findings->found.count) = (rt_found_chance){
        rt_expr_text(entry->that), rt_chance_found(arena, &chance, &findings->enumerated)};
}

rt_work_end rt_chances_check(rt_runner *build, rt_enumeration_limits limits, const rt_case *golden,
                             rt_arena *arena, rt_chance_findings *findings, rt_error *err)
{
    rt_odds_question question = {
        .state = golden->state, .ignored_draws = golden->ignored_draws, .limits = limits};
    RT_FOR_EACH (rt_case_chance, entry, golden->chances)
        *RT_PUSH(arena, question.expressions.at, question.expressions.count) = entry->that;
    const rt_scenario scenario = rt_case_scenario(arena, golden);
    rt_odds_answer answer;
    rt_work_end end = rt_odds_find(build, &question, &scenario, 1, arena, &answer, err);
    *findings = (rt_chance_findings){.enumerated = answer.enumerated};
    if (end != RT_WORK_DONE || rt_enumerated_is_spoilt(&answer.enumerated))
        return end;
    if (answer.error)
        rt_words_add(arena, &findings->flaws, rt_format(arena, "chances: %s", answer.error));
    else if (answer.rejection.at)
        rt_words_add(arena, &findings->flaws,
                     rt_format(arena, "the engine rejected it: %.*s", RT_FMT(answer.rejection)));
    else
        for (size_t i = 0; i < golden->chances.count; i++)
            weigh_entry(arena, &golden->chances.at[i], &answer.steps.at->of[i], findings);
    return end;
}

/* Sampled figures always come with their intervals. */
#include "report/results/odds/parts.h"

#include "wording/contrast.h"

const char *rt_odds_value_text(rt_arena *arena, const rt_odds_value *row)
{
    if (row->is_rejected || row->is_passed_over)
        return row->is_rejected ? "rejected" : "no value";
    return row->fraction ? rt_brief_fraction(arena, row->fraction, rt_value_real(row->value))
                         : rt_reveal_value(arena, row->value, RT_ODDS_VALUE_BYTES);
}

const char *rt_odds_chance_text(rt_arena *arena, const rt_odds_value *row)
{
    if (!row)
        return "0";
    return row->is_sampled ? rt_format(arena, "(%s to %s)", rt_percent(arena, row->interval.low),
                                       rt_percent(arena, row->interval.high))
                           : rt_brief_chance(arena, row->chance);
}

const char *rt_odds_mean_text(rt_arena *arena, const rt_odds_of *of)
{
    const rt_odds_value *last = &of->values.at[of->values.count - 1];
    const char *among =
        last->is_rejected || last->is_passed_over ? ", of the games that have a value" : "";
    if (of->is_sampled)
        return rt_format(arena, "%.6g (%.6g to %.6g)%s", of->mean, of->mean_interval.low,
                         of->mean_interval.high, among);
    if (!of->exact_mean)
        return rt_format(arena, "about %.6g%s", of->mean, among);
    const char *brief = rt_brief_fraction(arena, of->exact_mean, of->mean);
    return strchr(brief, '/') ? rt_format(arena, "%s = %.6g%s", brief, of->mean, among)
                              : rt_format(arena, "%s%s", brief, among);
}

/* NULL if every game ends, or if the sweep is over the steps and so shows the game going on. */
static const rt_chance *most_not_ended(const rt_odds_result *odds)
{
    const rt_chance *most = odds->whole.not_ended;
    RT_FOR_EACH (rt_odds_axis, axis, odds->axes)
        if (strcmp(axis->path, "step") == 0)
            return NULL;
    RT_FOR_EACH (rt_odds_point, point, odds->points)
        if (point->not_ended && strcmp(point->not_ended->text, "0") != 0 &&
            (!most || point->not_ended->probability > most->probability))
            most = point->not_ended;
    return most && strcmp(most->text, "0") != 0 ? most : NULL;
}

static const char *exactness(rt_arena *arena, const rt_odds_result *odds)
{
    const rt_odds_method *method = &odds->whole.method;
    if (method->states)
        return rt_format(arena, "exact, from %s state%s", rt_thousands(arena, method->states),
                         rt_plural(method->states));
    if (odds->points.count)
        return "exact, from every way that the dice can fall";
    return rt_format(arena, "exact, from the %s way%s that the dice%s can fall",
                     rt_thousands(arena, method->leaves), rt_plural(method->leaves),
                     method->pools ? " and the pools" : "");
}

void rt_odds_add_remarks(rt_doc *doc, const rt_odds_result *odds)
{
    rt_arena *arena = doc->arena;
    const rt_odds_method *method = &odds->whole.method;
    const rt_chance *not_ended = most_not_ended(odds);
    if (not_ended)
        rt_doc_line(doc->remarks, RT_WARN,
                    "the game has not ended within its steps with a chance of %s%s (%s)",
                    odds->points.count ? "up to " : "", rt_brief_chance(arena, *not_ended),
                    rt_percent(arena, not_ended->probability));
    if (method->open_choices)
        rt_doc_line(doc->remarks, RT_WARN,
                    "each open choice counts as a fair pick among its options");
    if (method->unfollowed)
        rt_doc_line(doc->remarks, RT_WARN, "%s", rt_unfollowed_text(arena, method->unfollowed));
    if (method->samples)
        rt_doc_line(doc->remarks, RT_WARN, "%s from %s seeds, with 95%% intervals, because %s",
                    odds->points.count ? "figures marked ~ are sampled" : "sampled",
                    rt_thousands(arena, method->samples), method->sampled_because);
    if (method->exact)
        rt_doc_line(doc->remarks, RT_FAINT, "%s", exactness(arena, odds));
}

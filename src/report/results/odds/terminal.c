/* `odds` on the terminal: what all outcomes share is said once, and each gets a bar. */
#include "report/results/odds/report.h"

#include "core/lookup.h"
#include "report/results/odds/wording.h"
#include "wording/contrast.h"
#include "wording/format.h"

enum { BAR_WIDTH = 20, SHOWN_OUTCOMES = 60, OUTCOME_BYTES = 400, WIDEST_FRACTION = 25 };

/* The fields that are the same in the only step of every outcome. */
static const rt_value *shared_fields(rt_arena *arena, const rt_odds_result *odds)
{
    rt_value *shared = rt_value_new(arena, RT_MAP);
    const rt_value *first =
        odds->outcomes.count > 1 ? rt_item(odds->outcomes.at[0].steps, 0) : NULL;
    for (size_t i = 0; first && i < first->count; i++) {
        const rt_member *field = &first->members[i];
        bool same = true;
        RT_FOR_EACH (rt_odds_outcome, outcome, odds->outcomes)
            same &=
                rt_length(outcome->steps) == 1 &&
                rt_value_equal(rt_map_get(rt_item(outcome->steps, 0), field->key), field->value);
        if (same)
            rt_map_append(arena, shared, field->key, field->value);
    }
    return shared;
}

static const char *describe_outcome(rt_arena *arena, const rt_odds_outcome *outcome,
                                    const rt_value *shared)
{
    rt_words parts = {0};
    RT_EACH (step, outcome->steps) {
        rt_value *own = rt_value_new(arena, RT_MAP);
        for (size_t i = 0; i < step->count; i++)
            if (!rt_map_find(shared, step->members[i].key))
                rt_map_append(arena, own, step->members[i].key, step->members[i].value);
        rt_words_add(arena, &parts, rt_reveal_value(arena, own, OUTCOME_BYTES));
    }
    if (outcome->is_rejected)
        rt_words_add(arena, &parts, rt_format(arena, "rejected: %.*s", RT_FMT(outcome->rejection)));
    return rt_words_join(arena, parts, ", then ");
}

static const char *describe_chance(rt_arena *arena, const rt_odds_outcome *outcome)
{
    if (!outcome->is_sampled)
        return rt_brief_chance(arena, outcome->chance);
    return rt_format(arena, "(%s to %s)", rt_percent(arena, outcome->interval.low),
                     rt_percent(arena, outcome->interval.high));
}

static void put_outcomes(rt_text *text, const rt_odds_outcome *outcomes, size_t count,
                         const rt_value *shared)
{
    rt_arena *arena = text->arena;
    size_t width = 0;
    double likeliest = 0;
    for (size_t i = 0; i < count; i++) {
        size_t len = strlen(describe_chance(arena, &outcomes[i]));
        width = RT_MAX(width, RT_MIN(len, WIDEST_FRACTION));
        likeliest = RT_MAX(likeliest, outcomes[i].chance.probability);
    }
    for (size_t i = 0; i < count; i++) {
        double probability = outcomes[i].chance.probability;
        rt_text_put(text, RT_BOLD, "%*s", (int)width, describe_chance(arena, &outcomes[i]));
        rt_text_put(text, RT_PLAIN, " %7s  ", rt_percent(arena, probability));
        rt_text_bar(text, likeliest > 0 ? probability / likeliest : 0, BAR_WIDTH);
        rt_text_line(text, RT_PLAIN, "  %s", describe_outcome(arena, &outcomes[i], shared));
    }
}

static void put_whole_outcomes(rt_text *text, const rt_odds_result *odds)
{
    const rt_value *shared = shared_fields(text->arena, odds);
    size_t count = odds->outcomes.count,
           shown = text->verbose ? count : RT_MIN(count, SHOWN_OUTCOMES);
    put_outcomes(text, odds->outcomes.at, shown, shared);
    if (shown < count)
        rt_text_line(text, RT_FAINT, "and %zu more; --field narrows them, and --verbose shows all",
                     count - shown);
    if (shared->count) {
        rt_text_put(text, RT_FAINT, "in all: ");
        rt_text_value(text, shared);
    }
}

void rt_odds_terminal(rt_text *text, const void *result)
{
    const rt_odds_result *odds = result;
    if (odds->has_outcomes)
        put_whole_outcomes(text, odds);
    else
        rt_odds_put_points(text, odds);
    const rt_words warnings = rt_odds_warnings(text->arena, odds);
    for (size_t i = 0; i < warnings.count; i++)
        rt_text_line(text, RT_WARN, "%s", warnings.at[i]);
    if (odds->whole.method.exact)
        rt_text_line(text, RT_FAINT, "%s", rt_odds_exactness(text->arena, odds));
}

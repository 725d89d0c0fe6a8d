/* `odds` on the terminal: what all outcomes share is said once, and each gets a bar. */
#include "report/report.h"

#include "core/words.h"
#include "input/yaml.h"

enum { BAR_WIDTH = 20, SHOWN_OUTCOMES = 60, OUTCOME_BYTES = 400, WIDEST_FRACTION = 25 };

/* The fields that are the same in the only step of every outcome. */
static const rt_value *shared_fields(rt_arena *arena, const rt_value *outcomes)
{
    rt_value *shared = rt_value_new(arena, RT_MAP);
    const rt_value *first = rt_item(rt_get(rt_item(outcomes, 0), "steps"), 0);
    for (size_t i = 0; first && rt_length(outcomes) > 1 && i < first->count; i++) {
        const rt_member *field = &first->members[i];
        bool same = true;
        RT_EACH (outcome, outcomes) {
            const rt_value *steps = rt_get(outcome, "steps");
            same &= rt_length(steps) == 1 &&
                    rt_value_equal(rt_map_get(rt_item(steps, 0), field->key), field->value);
        }
        if (same)
            rt_map_append(arena, shared, field->key, field->value);
    }
    return shared;
}

static const char *describe_outcome(rt_arena *arena, const rt_value *outcome,
                                    const rt_value *shared)
{
    rt_words parts = {0};
    RT_EACH (step, rt_get(outcome, "steps")) {
        rt_value *own = rt_value_new(arena, RT_MAP);
        for (size_t i = 0; i < step->count; i++)
            if (!rt_map_find(shared, step->members[i].key))
                rt_map_append(arena, own, step->members[i].key, step->members[i].value);
        rt_words_add(arena, &parts, rt_yaml_brief(arena, own, OUTCOME_BYTES));
    }
    if (rt_get(outcome, "rejected"))
        rt_words_add(arena, &parts,
                     rt_format(arena, "rejected: %.*s", RT_FMT(rt_get_str(outcome, "rejected"))));
    return rt_words_join(arena, parts, ", then ");
}

static const char *describe_chance(rt_arena *arena, const rt_value *outcome)
{
    const rt_value *interval = rt_get(outcome, "interval");
    if (interval)
        return rt_format(arena, "(%s to %s)",
                         rt_percent(arena, rt_value_real(rt_item(interval, 0))),
                         rt_percent(arena, rt_value_real(rt_item(interval, 1))));
    return rt_str_copy(arena, rt_get_str(outcome, "chance")).at;
}

void rt_report_odds(rt_text *text, const rt_value *result)
{
    rt_arena *arena = text->arena;
    const rt_value *outcomes = rt_get(result, "outcomes"), *shared = shared_fields(arena, outcomes);
    size_t count = rt_length(outcomes),
           shown = rt_get_bool(result, "verbose") ? count : RT_MIN(count, SHOWN_OUTCOMES);
    size_t width = 0;
    double likeliest = 0;
    for (size_t i = 0; i < shown; i++) {
        width = RT_MAX(
            width, RT_MIN(strlen(describe_chance(arena, rt_item(outcomes, i))), WIDEST_FRACTION));
        likeliest = RT_MAX(likeliest, rt_get_real(rt_item(outcomes, i), "probability"));
    }
    for (size_t i = 0; i < shown; i++) {
        const rt_value *outcome = rt_item(outcomes, i);
        double probability = rt_get_real(outcome, "probability");
        rt_text_put(text, RT_BOLD, "%*s", (int)width, describe_chance(arena, outcome));
        rt_text_put(text, RT_PLAIN, " %7s  ", rt_percent(arena, probability));
        rt_text_bar(text, likeliest > 0 ? probability / likeliest : 0, BAR_WIDTH);
        rt_text_line(text, RT_PLAIN, "  %s", describe_outcome(arena, outcome, shared));
    }
    if (shown < count)
        rt_text_line(text, RT_FAINT, "and %zu more; --field narrows them, and --verbose shows all",
                     count - shown);
    if (shared->count) {
        rt_text_put(text, RT_FAINT, "in all: ");
        rt_text_value(text, shared);
    }
    int64_t leaves = rt_get_int(result, "leaves");
    if (rt_get_bool(result, "exact"))
        rt_text_line(text, RT_FAINT, "exact, from the %s way%s that the dice can fall",
                     rt_thousands(arena, leaves), rt_plural(leaves));
    else
        rt_text_line(text, RT_WARN, "sampled from %s seeds, with 95%% intervals, because %.*s",
                     rt_thousands(arena, rt_get_int(result, "samples")),
                     RT_FMT(rt_get_str(result, "sampled_because")));
}

/* The nth --within belongs to the nth --measure, wherever they stand. */
#include "cli/measure_options.h"

#include "core/limits.h"
#include "input/expression.h"

#include <math.h>

const rt_option rt_measure_option = {
    .name = "measure",
    .kind = RT_TAKES_MANY,
    .placeholder = "EXPR",
    .help = "compare the mean of this at the last step, such as a win rate",
};

const rt_option rt_within_option = {
    .name = "within",
    .kind = RT_TAKES_MANY,
    .placeholder = "X",
    .help = "how far a measure may move, as 0.5 or 1%rel; traces may then differ",
};

static const char *limit_text(const rt_cli *cli, size_t measure)
{
    rt_words limits = rt_arg_all(&cli->args, &rt_within_option);
    return limits.count ? limits.at[limits.count > 1 ? measure : 0] : NULL;
}

RT_MUST_USE static bool read_limit(rt_cli *cli, const char *text, rt_measure *measure)
{
    rt_fraction limit;
    rt_str number = rt_str_of(text);
    measure->is_relative = rt_glob_match(RT_STR("*%rel"), number);
    number.len -= measure->is_relative ? strlen("rel") : 0;
    if (rt_fraction_read(cli->arena, number, &limit))
        measure->within = rt_fraction_real(&limit);
    if (measure->is_relative && measure->within > RT_MAX_MEASURE)
        return rt_bad_input(cli->err, "--within %s is more than the limit of 1e50", text);
    return (measure->within > 0 && isfinite(measure->within)) ||
           rt_bad_input(cli->err,
                        "--within needs a number above 0, such as 0.02 or 2%%, or a share of the "
                        "old mean, such as 2%%rel, not \"%s\"",
                        text);
}

bool rt_measure_options_read(rt_cli *cli, rt_measures *measures)
{
    rt_words texts = rt_arg_all(&cli->args, &rt_measure_option);
    size_t limits = rt_arg_all(&cli->args, &rt_within_option).count;
    if (limits && texts.count == 0)
        return rt_bad_input(cli->err,
                            "--within is the limit of a measure; name one with --measure");
    if (limits > 1 && limits != texts.count)
        return rt_bad_input(cli->err,
                            "--within is given %zu times for %zu measure%s; give it once, or once "
                            "for each",
                            limits, texts.count, rt_plural((int64_t)texts.count));
    *measures = (rt_measures){0};
    for (size_t i = 0; i < texts.count; i++) {
        rt_measure *measure = RT_APPEND(cli->arena, *measures);
        measure->expr = rt_option_expression(&cli->in, "--measure", texts.at[i], RT_ANY_VALUE);
        if (!measure->expr || (limits && !read_limit(cli, limit_text(cli, i), measure)))
            return false;
    }
    return true;
}

void rt_measure_options_note(rt_cli *cli, rt_measured_list results)
{
    for (size_t i = 0; i < results.count; i++) {
        const rt_measured *it = &results.at[i];
        const char *limit = limit_text(cli, i);
        if (limit && strchr(limit, '%') && it->has_games && !it->is_test && it->relative <= 0)
            rt_cli_note(cli,
                        "`%s` is a number, so --within %s means %g, and no share of its mean; for "
                        "that, write %srel",
                        it->expression, limit, it->within, limit);
    }
}

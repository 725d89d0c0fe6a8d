/* Measures: the mean of an expression at the last step, and whether it has moved too far. */
#ifndef RT_SEARCH_MEASURE_MEASURE_H
#define RT_SEARCH_MEASURE_MEASURE_H

#include "input/corpus.h"
#include "search/measure/interval.h"

typedef struct {
    const rt_expr *expr;
    double within;    /* how far its mean may move; 0 in every measure if there are no limits */
    bool is_relative; /* so `within` is a share of the old mean */
} rt_measure;

typedef RT_ARRAY(rt_measure) rt_measures;

static inline bool rt_measures_have_limits(rt_measures measures)
{
    return measures.count && measures.at->within > 0;
}

/* Whether a scenario is one of the sample, and not a game that `record --explore` added to it. The
 * corpus may be NULL. */
bool rt_measures_apply(const rt_corpus *corpus, const rt_scenario *scenario);

/* What one game gives one measure. A zeroed one has no value. */
typedef struct {
    enum { RT_NO_VALUE, RT_TEST_VALUE, RT_NUMBER_VALUE } kind;
    double number;
} rt_game_value;

/* Sets a value for each measure. A game that was rejected, crashed or hung has none. */
RT_MUST_USE bool rt_measures_evaluate(rt_measures measures, const rt_trace *trace,
                                      rt_arena *scratch, rt_game_value *values, rt_error *err);

/* From best to worst. With RT_ONE_SIDED, some game has a value on one side only. */
typedef enum { RT_WITHIN, RT_TOO_FEW_GAMES, RT_ONE_SIDED, RT_CHANGED } rt_measure_verdict;

/* Counts of the games that have no value: on the old side only, on the new only, and on both. */
typedef struct {
    int64_t old, new, both;
} rt_valueless;

typedef struct rt_measured rt_measured;
typedef RT_ARRAY(rt_measured) rt_measured_list;

/* A measure's result, over all games or over those of one entry. */
struct rt_measured {
    const char *expression;
    const char *entry; /* RULE/ID, or NULL for all games */
    int64_t games;     /* with a value on both sides */
    rt_valueless no_value;
    bool has_games; /* without any, the figures mean nothing */
    bool is_test;   /* so its means are shares of the games */
    double means[2], change;
    rt_interval interval;
    double reach; /* see rt_paired_reach() */

    bool has_limit;
    double within;   /* for a relative limit, that share of the old mean as it was measured */
    double relative; /* the share, or 0 */
    bool is_past_relative;
    rt_measure_verdict verdict; /* RT_CHANGED also if only an entry has moved */
    int64_t needed;             /* games, if there are too few */
    rt_measured_list entries;   /* if there are several */
};

extern const rt_schema rt_measured_schema;

/* Whether its own mean is shown to have moved past the limit. */
static inline bool rt_measured_has_moved(const rt_measured *it)
{
    if (it->relative > 0)
        return it->is_past_relative;
    return it->has_limit && (it->interval.low > it->within || it->interval.high < -it->within);
}

/* Whether no change could exceed its limit; and what to say then, given its expression and limit.
 */
static inline bool rt_measured_has_idle_limit(const rt_measured *it)
{
    return it->is_test && it->within >= 1 && it->relative <= 0;
}

#define RT_IDLE_LIMIT_FORMAT                                     \
    "the measure `%s` is a rate, so every change is within %g\n" \
    "is a %% sign missing? Each measure can have its own --within"

/* How many games have a value on one side only. */
static inline int64_t rt_measured_one_sided(const rt_measured *it)
{
    return it->no_value.old + it->no_value.new;
}

/* The worst of them. */
rt_measure_verdict rt_measured_verdict(rt_measured_list list);
int64_t rt_measured_games_needed(rt_measured_list list);

#endif

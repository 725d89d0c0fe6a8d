/* Measures: the mean of an expression at the last step, and whether it has moved too far. */
#ifndef RT_SEARCH_MEASURE_MEASURE_H
#define RT_SEARCH_MEASURE_MEASURE_H

#include "input/corpus.h"
#include "search/measure/interval.h"

typedef struct {
    const rt_expr *expr;
    double within; /* how far its mean may move; 0 in every measure if there are no limits */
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

/* Passes over a game unless both sides have a value. */
void rt_measure_add(rt_paired *paired, rt_game_value old, rt_game_value new);

/* From best to worst. */
typedef enum { RT_WITHIN, RT_TOO_FEW_GAMES, RT_CHANGED } rt_measure_verdict;

/* A measure's result. */
typedef struct {
    const char *expression;
    int64_t games;
    bool has_games; /* without any, only `within` and `verdict` mean anything */
    bool is_test;   /* so its means are shares of the games */
    double means[2], change;
    rt_interval interval;
    double reach; /* see rt_paired_reach() */

    bool has_limit;
    double within;
    rt_measure_verdict verdict;
    int64_t needed; /* games, if there are too few */
} rt_measured;

typedef RT_ARRAY(rt_measured) rt_measured_list;

extern const rt_schema rt_measured_schema;

/* `among` is as rt_paired_interval() has it. The result borrows the expression's text. */
rt_measured rt_measure_judge(const rt_measure *measure, const rt_paired *paired, int64_t among);

/* The worst of them. */
rt_measure_verdict rt_measured_verdict(rt_measured_list list);
int64_t rt_measured_games_needed(rt_measured_list list);

#endif

/* Judging the properties of a corpus on one engine. */
#ifndef RT_JOBS_CHECK_PROPERTIES_H
#define RT_JOBS_CHECK_PROPERTIES_H

#include "jobs/check/state.h"

/* Sets `saves` if the engine gives a state for this rule, as it does with play.state. */
RT_MUST_USE bool rt_rule_saves_state(const rt_corpus *corpus, rt_pool *pool, rt_str rule,
                                     bool *saves, rt_error *err);

/* Whether an entry of the rule has games to go on with. */
bool rt_rule_has_second_step(const rt_corpus *corpus, rt_str rule);

/* Fills in the verdicts of the engine's rows that are properties, and adds to the check's coverage.
 */
RT_MUST_USE bool rt_properties_judge(rt_check *check, rt_pool *pool, size_t engine, rt_error *err);

#endif

/* An example as the text of a golden case. */
#ifndef RT_JOBS_DIFF_CASE_TEXT_H
#define RT_JOBS_DIFF_CASE_TEXT_H

#include "model/compare.h"
#include "search/odds/distribution.h"

/* From the most general to the most pinned down. */
typedef enum {
    RT_FORM_EVERY_ROLL,
    RT_FORM_WITH_ODDS,
    RT_FORM_FORCED,
    RT_FORM_ONLY_THESE_DICE,
    RT_FORM_ONE_SEED,
    RT_CASE_FORMS,
} rt_case_form;

typedef struct {
    rt_arena *arena;
    const char *id, *title;
    const rt_trace *old;
    const rt_value *inputs; /* its steps, with the choices that were made */
    rt_difference difference;
    rt_field_filter fields; /* those that count: a case expects nothing of a declared change */
    size_t last_step;
    rt_distribution
        odds; /* for RT_FORM_WITH_ODDS: the old side's, of the fields that are expected */
} rt_case_draft;

/* The pattern to expect of the last step, or NULL if the old side has no outcome there. */
const rt_value *rt_case_expectation(const rt_case_draft *draft);

/* An item of `cases`, in the draft's arena. */
const char *rt_case_text(const rt_case_draft *draft, rt_case_form form);

#endif

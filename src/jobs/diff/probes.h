/* The boundary search, as a diff uses it: every probe is compared like a scenario of the sample. */
#ifndef RT_JOBS_DIFF_PROBES_H
#define RT_JOBS_DIFF_PROBES_H

#include "jobs/diff/sample.h"
#include "search/boundary/boundary.h"

typedef struct {
    rt_boundary_counts counts;
    int64_t differing;
} rt_probes;

/* Whether this diff has such a search. */
bool rt_probes_apply(const rt_diff *diff);

/* `max_steps` holds unless the user chose a number of probes. */
RT_MUST_USE rt_work_end rt_probes_compare(const rt_diff *diff, rt_tally *tally, rt_sample *sample,
                                          int64_t max_steps, rt_probes *probes, rt_error *err);

#endif

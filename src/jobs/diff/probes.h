/* The boundary search, as a diff uses it: every probe is compared like a scenario of the sample. */
#ifndef RT_JOBS_DIFF_PROBES_H
#define RT_JOBS_DIFF_PROBES_H

#include "jobs/diff/sample.h"
#include "search/boundary/boundary.h"

typedef struct {
    rt_boundary_counts counts;
    int64_t differing;
    const char *gave_up; /* NULL, or what ended it before its budget did */
} rt_probes;

/* Whether this diff has such a search. */
bool rt_probes_apply(const rt_diff *diff);

/* It takes `max_steps` of the runner, unless the user chose a number of probes, which cost it
 * nothing. */
RT_MUST_USE rt_work_end rt_probes_compare(const rt_diff *diff, rt_tally *tally, rt_sample *sample,
                                          rt_runner *runner, int64_t max_steps, rt_probes *probes,
                                          rt_error *err);

#endif

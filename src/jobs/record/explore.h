/* --explore: the games that a run gets beyond its corpus. */
#ifndef RT_JOBS_RECORD_EXPLORE_H
#define RT_JOBS_RECORD_EXPLORE_H

#include "jobs/record/record.h"

#include "search/explore/explore.h"

/* Explores each entry of the source's corpus, and adds to the source the games that cover what was
 * reached, and one for each different crash. Those of the entry ID come under "ID:explored", with
 * their moves in their steps and their draws forced. Sets `explored_faults`. All lives in the
 * arena. */
RT_MUST_USE bool rt_record_explore(rt_record *record, int64_t steps, rt_arena *arena,
                                   rt_explored *explored, rt_error *err);

#endif

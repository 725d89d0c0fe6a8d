/* What a command has to say of a build that has followed games, whatever came of those. */
#ifndef RT_JOBS_FOLLOWER_REPORT_H
#define RT_JOBS_FOLLOWER_REPORT_H

#include "jobs/result.h"
#include "search/follow/follower.h"

/* A fault, and a result that does not repeat, are problems. States that were given up are a note.
 */
void rt_follower_report(const rt_follower *follower, rt_arena *arena, rt_problems *problems,
                        rt_words *notes);

#endif

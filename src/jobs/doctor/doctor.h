/* `doctor`: test an adapter, and say how to mend it. */
#ifndef RT_JOBS_DOCTOR_DOCTOR_H
#define RT_JOBS_DOCTOR_DOCTOR_H

#include "engine/pool.h"
#include "input/corpus.h"
#include "jobs/doctor/result.h"

/* The scenarios come from the corpus, or are empty ones if that is NULL. Lines are tested in the
 * files of rules, whose paths are absolute. The result lives in the arena. Fails only if the engine
 * never greets. */
RT_MUST_USE bool rt_doctor_examine(const rt_engine *engine, const rt_corpus *corpus,
                                   rt_words rule_files, rt_arena *arena, rt_doctor_engine *result,
                                   rt_error *err);

#endif

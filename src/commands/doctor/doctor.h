/* `doctor`: test an adapter, and say how to mend it. */
#ifndef RT_COMMANDS_DOCTOR_DOCTOR_H
#define RT_COMMANDS_DOCTOR_DOCTOR_H

#include "engine/pool.h"
#include "input/corpus.h"

/* Adds "ok", "engine", "greeting" and "checks": [{"check", "status", "message", "advice", "log"}],
 * where a status is passed, failed or untested. The scenarios come from the corpus, or are empty
 * ones if that is NULL. Fails only if the engine never greets. */
bool rt_doctor_examine(const rt_engine *engine, const rt_corpus *corpus, rt_doc result,
                       rt_error *err);

#endif

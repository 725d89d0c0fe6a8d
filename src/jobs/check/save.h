/* --save-cases: the example of a broken property as a golden case. */
#ifndef RT_JOBS_CHECK_SAVE_H
#define RT_JOBS_CHECK_SAVE_H

#include "input/casebook.h"
#include "jobs/check/check.h"

/* Adds a case for each example that one can express, and writes the file. Each row's `saved_as`
 * tells of it. */
RT_MUST_USE bool rt_check_save_cases(rt_check *check, rt_casebook *book, rt_error *err);

#endif

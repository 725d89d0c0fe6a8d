/* --save-cases: the example of a broken property as a golden case. */
#ifndef RT_COMMANDS_CHECK_SAVE_H
#define RT_COMMANDS_CHECK_SAVE_H

#include "commands/check/check.h"
#include "input/casebook.h"

/* Adds a case for each example that one can express, and writes the file. Each row's `saved_as`
 * tells of it. */
RT_MUST_USE bool rt_check_save_cases(rt_check *check, rt_casebook *book, rt_error *err);

#endif

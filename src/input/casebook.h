/* The golden file that --save-cases adds to. */
#ifndef RT_INPUT_CASEBOOK_H
#define RT_INPUT_CASEBOOK_H

#include "input/golden.h"

/* Cases are added to the end of a file, and what it holds already is never changed. */
typedef struct {
    const char *path;
    const rt_yaml *file; /* NULL if there is none yet */
    rt_suite existing;
    rt_table added; /* from each rule to the text of its new cases */
} rt_casebook;

/* Fails if the file is there and is no golden file. All lives in the arena. */
RT_MUST_USE bool rt_casebook_open(rt_reading *in, const char *path, rt_casebook *book);
RT_MUST_USE bool rt_casebook_write(const rt_casebook *book, rt_error *err);

#endif

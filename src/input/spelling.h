/* What an unquoted scalar is by its spelling, in the core schema of YAML 1.2. */
#ifndef RT_INPUT_SPELLING_H
#define RT_INPUT_SPELLING_H

#include "core/text.h"

typedef enum {
    RT_SPELT_AS_TEXT,
    RT_SPELT_AS_NULL,
    RT_SPELT_AS_BOOL,
    RT_SPELT_AS_INTEGER, /* in decimal */
    RT_SPELT_WITH_BASE,  /* an integer after 0x or 0o */
    RT_SPELT_AS_REAL,    /* with a point or an exponent */
    RT_SPELT_NOT_FINITE,
} rt_spelling;

/* The text is NUL-terminated. */
rt_spelling rt_spelling_of(rt_str text);

#endif

/* The main() of a reference engine: `ENGINE [EDITION]` serves one edition of one rule. */
#ifndef RT_RULES_EDITIONS_H
#define RT_RULES_EDITIONS_H

#include <ruletrace/kit.h>

/* `editions` runs from the oldest to the newest, which is the default. */
int serve_edition(int argc, char **argv, const rt_rule *editions, size_t count);

#endif

/* The moves that bots have made in the games of a source, by number. They are kept in a temporary
 * file, so that memory does not grow with the length of the games. */
#ifndef RT_SEARCH_PINS_H
#define RT_SEARCH_PINS_H

#include "core/error.h"
#include "core/table.h"
#include "model/trace.h"

#include <stdio.h>

/* A zeroed one is empty. It may not move once it has been added to. */
typedef struct {
    bool is_complete; /* so a game that it lacks had no bot, and is to have none */
    uint64_t digest;  /* of the moves; 0 if there are none */
    rt_table by_number;
    rt_arena arena;
    FILE *file;
    rt_buf text;
} rt_pins;

/* Keeps the moves that a scenario prefers, and how it makes the others. */
RT_MUST_USE bool rt_pins_keep(rt_pins *pins, const rt_scenario *scenario, rt_error *err);
/* The same for the scenario of a trace, if bots played in it or may have. */
RT_MUST_USE bool rt_pins_add(rt_pins *pins, const rt_trace *trace, rt_error *err);

/* Has the scenario played as it was. Its moves last until the next call. */
RT_MUST_USE bool rt_pins_apply(rt_pins *pins, rt_scenario *scenario, rt_error *err);

/* Leaves it empty. */
void rt_pins_free(rt_pins *pins);

#endif

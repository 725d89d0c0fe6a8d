/* Which group each compared scenario fell into. It is kept in a temporary file, as stretches of
 * like scenarios, so that memory does not grow with their number. */
#ifndef RT_DIFF_LEDGER_H
#define RT_DIFF_LEDGER_H

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

typedef struct {
    int32_t first, count;
    int32_t group; /* its id, or 0 where the sides agree */
} rt_stretch;

/* Start with `{.stride = the step from one number to the next}`. */
typedef struct {
    int64_t stride;
    FILE *file;
    rt_stretch open;
    bool lost; /* the file could not be written; nothing else depends on the ledger */
} rt_ledger;

void rt_ledger_add(rt_ledger *ledger, int64_t number, uint8_t group);

/* Goes to the start. Nothing may be added after. False if the ledger was lost. */
bool rt_ledger_rewind(rt_ledger *ledger);
bool rt_ledger_next(rt_ledger *ledger, int64_t *number, uint8_t *group);
void rt_ledger_free(rt_ledger *ledger);

#endif

/* Which group each compared scenario fell into. It is kept in a temporary file, as stretches of
 * like scenarios, so that memory does not grow with their number. */
#ifndef RT_COMMANDS_DIFF_GROUP_INDEX_H
#define RT_COMMANDS_DIFF_GROUP_INDEX_H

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
    bool is_lost; /* the file could not be written, so no group can be explained */
} rt_group_index;

void rt_group_index_add(rt_group_index *index, int64_t number, uint8_t group);

/* Goes to the start. Nothing may be added after. */
void rt_group_index_rewind(rt_group_index *index);
/* Returns whether there is another scenario. An index that is lost has none. */
bool rt_group_index_next(rt_group_index *index, int64_t *number, uint8_t *group);
void rt_group_index_free(rt_group_index *index);

#endif

/* The first line of an export. */
#ifndef RT_ARCHIVE_HEADER_H
#define RT_ARCHIVE_HEADER_H

#include "store/store.h"

enum { RT_EXPORT_FORMAT = 1 };

typedef struct {
    int64_t format;
    rt_run run;
    const rt_origin *origin;
} rt_export_header;

/* Appends the line, with its newline. */
void rt_header_write(rt_buf *out, const rt_run *run, const rt_origin *origin, rt_arena *arena);

typedef enum {
    RT_HEADER_SOUND,
    RT_HEADER_ABSENT,
    RT_HEADER_OF_OTHER_FORMAT,
    RT_HEADER_DAMAGED
} rt_header_state;

/* The header lives in the arena, and is of use only if it is sound. */
RT_MUST_USE rt_header_state rt_header_read(rt_str line, rt_arena *arena, rt_export_header *header);

#endif

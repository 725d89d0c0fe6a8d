/* The first line of an export. */
#ifndef RT_ARCHIVE_HEADER_H
#define RT_ARCHIVE_HEADER_H

#include "store/store.h"

/* Format 1 has no checksums. */
enum { RT_EXPORT_FORMAT = 2 };

typedef struct {
    int64_t format;
    rt_run run;
    const rt_origin *origin;
    int64_t checksummed; /* how many of the lines after it have a checksum */
} rt_export_header;

/* Appends the line, with its checksum and its newline. */
void rt_header_write(rt_buf *out, const rt_export_header *header, rt_arena *arena);

typedef enum {
    RT_HEADER_SOUND,
    RT_HEADER_ABSENT,
    RT_HEADER_OF_OTHER_FORMAT,
    RT_HEADER_DAMAGED,
    RT_HEADER_CHANGED, /* it makes sense, but its checksum is wrong or missing */
} rt_header_state;

/* The header lives in the arena, and is of use only if it is sound. */
RT_MUST_USE rt_header_state rt_header_read(rt_str line, rt_arena *arena, rt_export_header *header);

#endif

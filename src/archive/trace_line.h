/* A trace as one line of an export or an import. */
#ifndef RT_ARCHIVE_TRACE_LINE_H
#define RT_ARCHIVE_TRACE_LINE_H

#include "model/trace.h"

/* Appends the line, with its newline. A trace with parts that its digest leaves out gets a checksum
 * of those. */
void rt_trace_line_write(rt_buf *out, const rt_trace *trace, uint64_t digest);

/* What a line comes from, which decides what it must have and may have. */
typedef struct {
    bool logged;         /* it has no forced draws, since all its draws are */
    bool with_checksums; /* it has one wherever rt_trace_line_write() would give it one */
} rt_line_rules;

/* Sets all of the trace but its number, which is also the default for its index. Text lives in the
 * reader's arena. Any problem is left in the reader. */
void rt_trace_line_read(rt_json *json, rt_line_rules rules, rt_trace *trace, rt_buf *scratch);

#endif

/* One line of an import, as a trace. */
#ifndef RT_ARCHIVE_TRACE_LINE_H
#define RT_ARCHIVE_TRACE_LINE_H

#include "model/trace.h"

/* Sets all of the trace but its number, which is also the default for its index. Text lives in the
 * reader's arena. Any problem is left in the reader. */
void rt_trace_line_read(rt_json *json, rt_trace *trace, rt_buf *scratch);

#endif

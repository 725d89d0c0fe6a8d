/* The renderers, each of which appends a document in one format. */
#ifndef RT_REPORT_FORMATS_H
#define RT_REPORT_FORMATS_H

#include "report/terminal/text.h"

void rt_write_terminal(rt_text *text, const rt_doc *doc);

void rt_write_junit(rt_buf *out, const rt_doc *doc);
void rt_write_markdown(rt_buf *out, const rt_doc *doc);
void rt_write_annotations(rt_buf *out, const rt_doc *doc);
void rt_write_html(rt_buf *out, const rt_doc *doc); /* and those that follow it */

#endif

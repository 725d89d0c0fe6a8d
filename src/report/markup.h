/* Escaping for XML and HTML. */
#ifndef RT_REPORT_MARKUP_H
#define RT_REPORT_MARKUP_H

#include "core/text.h"

/* Safe as an element's text and inside an attribute's quotes. What XML forbids even when escaped,
 * such as ESC, NUL and broken UTF-8, is spelt out as on the terminal. */
void rt_markup_text(rt_buf *out, rt_str text);

#endif

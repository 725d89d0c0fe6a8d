/* Control characters for the punctuation that fills a block's lines, which have none of their own
 * but newlines. db/migrations/003-relative-deltas.sql has the table, and undoes it with replace().
 */
#ifndef RT_STORE_SHORTHAND_H
#define RT_STORE_SHORTHAND_H

#include "core/text.h"

/* Both append to `out`. */
void rt_shorthand_write(rt_buf *out, rt_str lines);
void rt_shorthand_expand(rt_buf *out, rt_str shorthand);

#endif

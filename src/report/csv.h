/* A table as a CSV file that a spreadsheet opens as it was meant. */
#ifndef RT_REPORT_CSV_H
#define RT_REPORT_CSV_H

#include "core/value.h"

/* `rows` is a list of lists. Null is an empty cell, and a list or a map is text in flow style. */
void rt_write_csv(rt_buf *out, const rt_value *rows);

#endif

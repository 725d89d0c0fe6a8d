/* The rows and cells of a CSV or TSV file, as text that has no meaning yet. */
#ifndef RT_INPUT_SHEET_ROWS_H
#define RT_INPUT_SHEET_ROWS_H

#include "core/array.h"
#include "core/text.h"

typedef struct {
    rt_str text;         /* without its quotes and the spaces around it; NUL-terminated */
    uint32_t column;     /* from 0 */
    uint32_t start, end; /* of all that lies between its separators, in characters */
    bool has_bare_quote; /* it starts with a quote that is part of its text */
    /* Its quotes enclose the separator, and a line break. */
    bool spans_cells, spans_lines;
} rt_cell;

typedef struct {
    RT_ARRAY(rt_cell) cells; /* those that are not empty */
    uint32_t width;          /* with those that are */
    uint32_t number;         /* as a spreadsheet counts, from 1 */
    uint32_t line;           /* which is greater once a cell has held a line break */
} rt_row;

typedef struct {
    RT_ARRAY(rt_row) filled;
    bool is_broken; /* by a quote; then the last row ends with the cell that has it */
} rt_rows;

/* Reads up to `most` rows that are not empty. They live in the first arena, and the texts of their
 * cells in the second. */
rt_rows rt_rows_read(rt_arena *arena, rt_arena *texts, rt_str text, char separator, size_t most);

/* Appends a cell's text, in quotes if it needs them. */
void rt_rows_write_cell(rt_buf *out, rt_str text, char separator);

#endif

/* What a cell's text means as a value, and the text that means a value. */
#ifndef RT_INPUT_SHEET_CELL_H
#define RT_INPUT_SHEET_CELL_H

#include "input/node.h"

/* Whether it starts with a bracket or a quote. */
bool rt_cell_is_yaml(rt_str text);

/* Notes the decimal mark of a cell whose number can be read in only one way. Every cell of the
 * sheet must have been through this before any is read. */
void rt_cell_learn_mark(rt_sheet *sheet, rt_str text);

/* `cell` is a scalar with the cell's place and text, and may be changed. All the nodes that it
 * becomes have that place, and a list or a map at their top keeps that text. NULL on error. */
RT_MUST_USE const rt_node *rt_cell_read(rt_reading *in, rt_node *cell);

/* Appends text that rt_cell_read() reads as this pattern, and no spreadsheet takes for a formula.
 */
void rt_cell_write(rt_buf *out, const rt_sheet *sheet, const rt_value *pattern);

#endif

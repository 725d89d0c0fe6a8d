/* The words that spreadsheets keep for their own values, in each of their languages. The text is
 * NUL-terminated. */
#ifndef RT_INPUT_SHEET_RESERVED_H
#define RT_INPUT_SHEET_RESERVED_H

#include "core/text.h"

/* Such as #DIV/0!, #WERT!, #NV and Err:502. */
bool rt_is_spreadsheet_error(rt_str text);

/* TRUE or FALSE in a language other than English, in capitals. `separator` is the table's. */
bool rt_is_foreign_boolean(rt_str text, char separator);

#endif

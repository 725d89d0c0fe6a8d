/* Passing over JSON without making values of it. */
#ifndef RT_CORE_JSON_SCAN_H
#define RT_CORE_JSON_SCAN_H

#include "core/json.h"

/* Passes over the value that starts at the reader's place, if it is plain to see that it is valid
 * and canonical. Otherwise it leaves the place, and the value is for the reader to judge. */
bool rt_json_skip_canonical(rt_json *json);

/* The length of the first item of a list in canonical text that has lost its brackets. Any other
 * text gives some length within it. */
size_t rt_json_item_length(rt_str items);

/* Reads any value, and returns its canonical text, which may be in `scratch`. Empty on a problem.
 */
rt_str rt_json_canonical(rt_json *json, rt_buf *scratch);

#endif

/* What people write in JSON that it does not allow. The reader says only what it expected. */
#ifndef RT_INPUT_JSON_MISTAKE_H
#define RT_INPUT_JSON_MISTAKE_H

#include "core/text.h"

/* NULL, or a better name for a syntax error at this place: a comment, a code fence, a trailing
 * comma or the wrong quotes. */
const char *rt_json_mistake(rt_str text, size_t offset);

#endif

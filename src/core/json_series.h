/* A series of maps within one text, such as the outcomes of a game, of which each is mostly the one
 * before. What is spelt as it was there is compared, and not read again.
 *
 * Results and problems are exactly those of rt_json_map(). Values share the parts that have not
 * changed, so none may be edited. */
#ifndef RT_CORE_JSON_SERIES_H
#define RT_CORE_JSON_SERIES_H

#include "core/json.h"

/* Start with a zeroed one, and use it with one reader, at one depth. */
typedef struct {
    /* If this is set, each map is given as an RT_TEXT value that holds its canonical text. */
    rt_buf *scratch;
    struct rt_json_part *last;
} rt_json_series;

const rt_value *rt_json_series_next(rt_json_series *series, rt_json *json, const char *what);

#endif

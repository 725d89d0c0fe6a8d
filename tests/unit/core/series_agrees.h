/* Holds a series to the plain reader. The fuzz target of JSON uses it too. */
#ifndef RT_TESTS_SERIES_AGREES_H
#define RT_TESTS_SERIES_AGREES_H

#include "core/json_series.h"
#include "core/lookup.h"

/* Whether each item of the list gives the same value, or text, and the same problem. */
static inline bool series_agrees(rt_arena *memory, rt_str list, bool as_text)
{
    rt_buf scratch = {0};
    rt_json_series series = {.scratch = as_text ? &scratch : NULL};
    rt_json plain = rt_json_reader(memory, list), quick = plain;
    bool agrees = rt_json_open(&plain, '[') == rt_json_open(&quick, '[');
    while (agrees && rt_json_next_item(&plain) + rt_json_next_item(&quick) > 0) {
        const rt_value *due = rt_json_map(&plain, "it");
        if (due && as_text)
            due = rt_value_text(memory, rt_value_json(memory, due));
        agrees =
            rt_value_equal(rt_json_series_next(&series, &quick, "it"), due) && quick.at == plain.at;
    }
    rt_buf_free(&scratch);
    return agrees && quick.problem_offset == plain.problem_offset &&
           rt_str_equal(rt_str_of(quick.problem), rt_str_of(plain.problem));
}

#endif

/* Whatever is read must read back the same from its canonical text, and from its YAML. Its lines
 * must read the same in a series as they do alone. */
#include "fuzz.h"

#include "../unit/core/series_agrees.h"
#include "core/json.h"
#include "core/lookup.h"
#include "input/node.h"

enum { LONGEST_YAML_KEY = 1024 }; /* which libyaml reads without a "?" before it */

/* Each line comes often enough to be read in parts, and is made long enough too. */
static rt_str series_of_lines(rt_arena *arena, rt_str text)
{
    rt_buf list = {0};
    while (text.len) {
        const rt_str line = rt_str_take_line(&text);
        for (int i = 0; i < 4; i++)
            rt_buf_printf(&list, "%c{\"a\":[\"%0100d\",%.*s],\"i\":%d}", list.len ? ',' : '[', 0,
                          RT_FMT(line), i);
    }
    rt_buf_putc(&list, ']');
    return rt_buf_finish(&list, arena);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    rt_arena arena = {0};
    const rt_str series = series_of_lines(&arena, fuzz_text(data, size));
    assert(series_agrees(&arena, series, false) && series_agrees(&arena, series, true));
    const rt_value *value = rt_json_parse(&arena, fuzz_text(data, size));
    if (value) {
        rt_str canonical = rt_value_json(&arena, value);
        const rt_value *again = rt_json_parse(&arena, canonical);
        assert(rt_value_equal(value, again));
        assert(rt_str_equal(canonical, rt_value_json(&arena, again)));

        rt_buf text = {0};
        rt_error err;
        rt_yaml_write(&text, value);
        const rt_yaml *file = rt_yaml_parse(&arena, "fuzz", rt_buf_str(&text), &err);
        if (file)
            assert(rt_value_equal(value,
                                  rt_node_value(&(rt_reading){&arena, &err}, file->documents[0])));
        else
            assert(strstr(err.text, "nested deeper") || text.len > LONGEST_YAML_KEY);
        rt_buf_free(&text);
    }
    rt_arena_free(&arena);
    return 0;
}

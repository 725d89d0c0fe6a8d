/* The one reader of users' files, and the writer of values as YAML. Text that is JSON is read as
 * JSON, since libyaml alters or refuses some of it. */
#ifndef RT_INPUT_YAML_H
#define RT_INPUT_YAML_H

#include "core/value.h"
#include "input/tree.h"

RT_MUST_USE const rt_yaml *rt_yaml_load(rt_arena *arena, const char *path, rt_error *err);

/* The same from memory. `name` stands for the path in errors. */
RT_MUST_USE const rt_yaml *rt_yaml_parse(rt_arena *arena, const char *name, rt_str bytes,
                                         rt_error *err);

/* Appends the value in flow style, `{a: 1, b: [x, "5"]}`, so that our readers read it back the
 * same: a map with a key that starts with `$` is wrapped in `$literal`. */
void rt_yaml_write(rt_buf *out, const rt_value *value);

/* The same with no wrapping, for values whose `$` keys are operators. */
void rt_yaml_write_pattern(rt_buf *out, const rt_value *pattern);
void rt_yaml_write_text(rt_buf *out, rt_str text);

/* For messages: flow style, cut short past about `width` bytes, and "nothing" for NULL. */
const char *rt_yaml_brief(rt_arena *arena, const rt_value *value, size_t width);

#endif

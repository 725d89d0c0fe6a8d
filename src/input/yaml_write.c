/* Values as flow-style YAML. Text goes unquoted only where no YAML version could misread it. */
#include "input/yaml.h"

#include "core/json.h"

#include "core/words.h"

static bool is_reserved_word(rt_str text)
{
    static const char *const reserved[] = {"true", "false", "null", "yes", "no",
                                           "on",   "off",   "y",    "n"};
    rt_arena arena = {0};
    bool is_reserved = text.len <= strlen("false") &&
                       rt_words_have((rt_words){(const char **)reserved, RT_COUNT(reserved)},
                                     rt_str_of(rt_lower_case(&arena, text)));
    rt_arena_free(&arena);
    return is_reserved;
}

static bool is_simple_word(rt_str text)
{
    if (is_reserved_word(text))
        return false;
    for (size_t i = 0; i < text.len; i++) {
        char c = text.at[i];
        bool later_mark = (c >= '0' && c <= '9') || c == '-' || c == '.' || c == '/';
        if (!rt_is_ascii_letter(c) && c != '_' && c != '$' && !(i && later_mark))
            return false;
    }
    return text.len > 0;
}

/* JSON leaves these as they are, but YAML forbids them or takes them for line breaks. */
static bool needs_escape(uint32_t code)
{
    return (code >= 0x7f && code <= 0x9f) || code == 0x2028 || code == 0x2029 || code == 0xfeff ||
           code == 0xfffe || code == 0xffff;
}

void rt_yaml_write_text(rt_buf *out, rt_str text)
{
    if (is_simple_word(text)) {
        rt_buf_add(out, text);
        return;
    }
    rt_buf quoted = {0};
    rt_json_write_text(&quoted, text);
    uint32_t code;
    rt_str rest = rt_buf_str(&quoted);
    for (size_t len; (len = rt_utf8_decode(rest, &code)); rest.at += len, rest.len -= len) {
        if (needs_escape(code))
            rt_buf_printf(out, "\\u%04x", (unsigned)code);
        else
            rt_buf_add(out, (rt_str){rest.at, len});
    }
    rt_buf_free(&quoted);
}

static bool has_operator_key(const rt_value *map)
{
    for (size_t i = 0; i < map->count; i++)
        if (map->members[i].key.len && map->members[i].key.at[0] == '$')
            return true;
    return false;
}

static void write_value(rt_buf *out, const rt_value *value, bool wrap)
{
    if (value->type == RT_TEXT) {
        rt_yaml_write_text(out, rt_value_str(value));
    } else if (value->type == RT_LIST) {
        rt_buf_putc(out, '[');
        for (size_t i = 0; i < value->count; i++) {
            rt_buf_puts(out, i ? ", " : "");
            write_value(out, value->items[i], wrap);
        }
        rt_buf_putc(out, ']');
    } else if (value->type != RT_MAP) {
        rt_json_write(out, value);
    } else if (wrap && has_operator_key(value)) {
        rt_buf_puts(out, "{$literal: ");
        write_value(out, value, false);
        rt_buf_putc(out, '}');
    } else {
        rt_buf_putc(out, '{');
        for (size_t i = 0; i < value->count; i++) {
            rt_buf_puts(out, i ? ", " : "");
            rt_yaml_write_text(out, value->members[i].key);
            rt_buf_puts(out, ": ");
            write_value(out, value->members[i].value, wrap);
        }
        rt_buf_putc(out, '}');
    }
}

void rt_yaml_write(rt_buf *out, const rt_value *value)
{
    write_value(out, value, true);
}

void rt_yaml_write_pattern(rt_buf *out, const rt_value *pattern)
{
    write_value(out, pattern, false);
}

const char *rt_yaml_brief(rt_arena *arena, const rt_value *value, size_t width)
{
    if (!value)
        return "nothing";
    rt_buf text = {0};
    write_value(&text, value, false);
    if (text.len > width) {
        text.len = rt_utf8_valid_length((rt_str){text.at, width});
        rt_buf_puts(&text, "...");
    }
    return rt_buf_finish(&text, arena).at;
}

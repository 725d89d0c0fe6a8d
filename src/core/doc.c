/* Building values. */
#include "core/doc.h"

#include "core/number.h"

rt_doc rt_doc_new(rt_arena *arena)
{
    return (rt_doc){arena, rt_value_new(arena, RT_MAP)};
}

rt_doc rt_doc_new_list(rt_arena *arena)
{
    return (rt_doc){arena, rt_value_new(arena, RT_LIST)};
}

void rt_doc_value(rt_doc doc, const char *key, const rt_value *value)
{
    if (!value)
        value = rt_value_new(doc.arena, RT_NULL);
    if (key)
        rt_map_put(doc.arena, doc.value, rt_str_of(key), value);
    else
        rt_list_add(doc.arena, doc.value, value);
}

void rt_doc_bool(rt_doc doc, const char *key, bool flag)
{
    rt_doc_value(doc, key, rt_value_bool(doc.arena, flag));
}

void rt_doc_int(rt_doc doc, const char *key, int64_t integer)
{
    rt_doc_value(doc, key, rt_value_int(doc.arena, integer));
}

void rt_doc_real(rt_doc doc, const char *key, double finite)
{
    rt_doc_value(doc, key, rt_value_number(doc.arena, finite));
}

void rt_doc_str(rt_doc doc, const char *key, rt_str text)
{
    rt_doc_value(doc, key, rt_value_text(doc.arena, text));
}

void rt_doc_text(rt_doc doc, const char *key, const char *text)
{
    rt_doc_str(doc, key, rt_str_of(text));
}

void rt_doc_printf(rt_doc doc, const char *key, const char *format, ...)
{
    rt_buf text = {0};
    va_list arguments;
    va_start(arguments, format);
    rt_buf_vprintf(&text, format, arguments);
    va_end(arguments);
    rt_doc_str(doc, key, rt_buf_str(&text));
    rt_buf_free(&text);
}

void rt_doc_hex64(rt_doc doc, const char *key, uint64_t number)
{
    char digits[16];
    rt_number_hex64(number, digits);
    rt_doc_str(doc, key, (rt_str){digits, sizeof digits});
}

rt_doc rt_doc_map(rt_doc doc, const char *key)
{
    rt_doc map = rt_doc_new(doc.arena);
    rt_doc_value(doc, key, map.value);
    return map;
}

rt_doc rt_doc_list(rt_doc doc, const char *key)
{
    rt_doc list = rt_doc_new_list(doc.arena);
    rt_doc_value(doc, key, list.value);
    return list;
}

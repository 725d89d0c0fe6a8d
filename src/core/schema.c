/* Each schema has a function for each direction. Those of a struct walk its table, and reach its
 * members by offset. Reading recurses along the schema and never along the document, so the depth
 * of a damaged one does not matter. */
#include "core/schema.h"

#include "core/number.h"

#include <assert.h>

const rt_value *rt_schema_write(const rt_schema *schema, const void *from, rt_arena *arena)
{
    return schema->write(schema, from, arena);
}

bool rt_schema_read(const rt_schema *schema, const rt_value *value, void *to, rt_arena *arena)
{
    bool is_missing = rt_value_is(value, RT_NULL) && schema != &rt_value_schema;
    return schema->read(schema, is_missing ? NULL : value, to, arena);
}

/* Basic types. */

static const rt_value *write_basic(const rt_schema *schema, const void *from, rt_arena *arena)
{
    if (schema == &rt_bool_schema)
        return rt_value_bool(arena, *(const bool *)from);
    if (schema == &rt_int_schema)
        return rt_value_int(arena, *(const int64_t *)from);
    if (schema == &rt_real_schema)
        return rt_value_number(arena, *(const double *)from);
    if (schema == &rt_str_schema)
        return rt_value_text(arena, *(const rt_str *)from);
    if (schema == &rt_c_string_schema)
        return rt_value_text(arena, rt_str_of(*(const char *const *)from));
    if (schema == &rt_hex_schema) {
        char digits[16];
        rt_number_hex64(*(const uint64_t *)from, digits);
        return rt_value_text(arena, (rt_str){digits, sizeof digits});
    }
    const rt_value *value = *(const rt_value *const *)from;
    return value ? value : rt_value_new(arena, RT_NULL);
}

static bool read_basic(const rt_schema *schema, const rt_value *value, void *to, rt_arena *arena)
{
    if (schema == &rt_c_string_schema && !*(const char **)to)
        *(const char **)to = "";
    if (!value)
        return true;
    if (schema == &rt_bool_schema && value->type == RT_BOOL)
        *(bool *)to = value->flag;
    else if (schema == &rt_int_schema && value->type == RT_INT)
        *(int64_t *)to = value->integer;
    else if (schema == &rt_real_schema && rt_value_is_number(value))
        *(double *)to = rt_value_real(value);
    else if (schema == &rt_str_schema && value->type == RT_TEXT)
        *(rt_str *)to = rt_value_str(value);
    else if (schema == &rt_c_string_schema && value->type == RT_TEXT)
        *(const char **)to = rt_str_copy(arena, rt_value_str(value)).at;
    else if (schema == &rt_value_schema)
        *(const rt_value **)to = value;
    else
        return schema == &rt_hex_schema && rt_number_read_hex64(rt_value_str(value), to);
    return true;
}

#define BASIC_SCHEMA(type)                                             \
    {                                                                  \
        .size = sizeof(type), .write = write_basic, .read = read_basic \
    }

const rt_schema rt_bool_schema = BASIC_SCHEMA(bool);
const rt_schema rt_int_schema = BASIC_SCHEMA(int64_t);
const rt_schema rt_hex_schema = BASIC_SCHEMA(uint64_t);
const rt_schema rt_real_schema = BASIC_SCHEMA(double);
const rt_schema rt_str_schema = BASIC_SCHEMA(rt_str);
const rt_schema rt_c_string_schema = BASIC_SCHEMA(const char *);
const rt_schema rt_value_schema = BASIC_SCHEMA(const rt_value *);

/* Enums. */

const rt_value *rt_schema_write_enum(const rt_schema *schema, const void *from, rt_arena *arena)
{
    int constant = *(const int *)from;
    assert(constant >= 0 && (size_t)constant < schema->count);
    return rt_value_text(arena, rt_str_of(schema->names[constant]));
}

bool rt_schema_read_enum(const rt_schema *schema, const rt_value *value, void *to, rt_arena *arena)
{
    (void)arena;
    for (size_t i = 0; i < schema->count; i++) {
        if (rt_str_is(rt_value_str(value), schema->names[i])) {
            *(int *)to = (int)i;
            return true;
        }
    }
    return !value;
}

/* Fields. Pointers are moved as bytes, since their members have other types than void *. */

static const char *pointer_in(const rt_field *field, const char *owner)
{
    const char *pointer;
    memcpy(&pointer, owner + field->offset, sizeof pointer);
    return pointer;
}

static size_t count_in(const rt_field *field, const char *owner)
{
    return *(const size_t *)(owner + field->count_offset);
}

static rt_str key_of(const rt_field *field)
{
    return rt_str_of(field->key ? field->key : field->name);
}

static bool is_unset(const rt_field *field, const char *owner)
{
    const char *member = owner + field->offset;
    if (field->held == RT_HELD_IN_ARRAY)
        return count_in(field, owner) == 0;
    if (field->held == RT_HELD_BY_POINTER)
        return !pointer_in(field, owner);
    if (field->schema == &rt_str_schema)
        return ((const rt_str *)member)->len == 0;
    if (field->schema == &rt_words_schema)
        return ((const rt_words *)member)->count == 0;
    for (size_t i = 0; i < field->schema->size; i++)
        if (member[i])
            return false;
    return true;
}

static const rt_value *write_array(const rt_field *field, const char *owner, rt_arena *arena)
{
    const rt_schema *schema = field->schema;
    rt_value *list = rt_value_new(arena, RT_LIST);
    for (size_t i = 0; i < count_in(field, owner); i++)
        rt_list_add(arena, list,
                    rt_schema_write(schema, pointer_in(field, owner) + i * schema->size, arena));
    return list;
}

/* NULL if the field is left out. */
static const rt_value *write_field(const rt_field *field, const char *owner, rt_arena *arena)
{
    if (field->has_flag && !*(const bool *)(owner + field->flag_offset))
        return NULL;
    if (field->null_if_unset && is_unset(field, owner))
        return rt_value_new(arena, RT_NULL);
    if ((field->optional || field->held == RT_HELD_BY_POINTER) && is_unset(field, owner))
        return NULL;
    if (field->held == RT_HELD_IN_ARRAY)
        return write_array(field, owner, arena);
    const char *from =
        field->held == RT_HELD_BY_POINTER ? pointer_in(field, owner) : owner + field->offset;
    return rt_schema_write(field->schema, from, arena);
}

/* The array is grown item by item, so that its owner may go on appending to it. */
static bool read_array(const rt_field *field, const rt_value *list, char *owner, rt_arena *arena)
{
    if (!rt_value_is(list, RT_LIST))
        return !list;
    size_t size = field->schema->size;
    char *items = NULL;
    bool ok = true;
    for (size_t i = 0; i < list->count; i++) {
        items = rt_arena_grow(arena, items, i, size);
        ok &=
            rt_schema_read(field->schema, list->items[i], memset(items + i * size, 0, size), arena);
    }
    memcpy(owner + field->offset, &items, sizeof items);
    *(size_t *)(owner + field->count_offset) = list->count;
    return ok;
}

static bool read_field(const rt_field *field, const rt_value *value, char *owner, rt_arena *arena)
{
    if (rt_value_is(value, RT_NULL) && field->schema != &rt_value_schema)
        value = NULL;
    if (field->held == RT_HELD_IN_ARRAY)
        return read_array(field, value, owner, arena);
    if (!value && (field->optional || field->null_if_unset || field->held == RT_HELD_BY_POINTER))
        return true;
    void *to = owner + field->offset;
    if (field->held == RT_HELD_BY_POINTER) {
        to = rt_arena_zeroed(arena, 1, field->schema->size);
        memcpy(owner + field->offset, &to, sizeof to);
    }
    return rt_schema_read(field->schema, value, to, arena);
}

/* Lists of words. */

static const rt_field words_field = {.schema = &rt_c_string_schema,
                                     .held = RT_HELD_IN_ARRAY,
                                     .offset = offsetof(rt_words, at),
                                     .count_offset = offsetof(rt_words, count)};

static const rt_value *write_words(const rt_schema *schema, const void *from, rt_arena *arena)
{
    (void)schema;
    return write_array(&words_field, from, arena);
}

static bool read_words(const rt_schema *schema, const rt_value *value, void *to, rt_arena *arena)
{
    (void)schema;
    return read_array(&words_field, value, to, arena);
}

const rt_schema rt_words_schema = {
    .size = sizeof(rt_words), .write = write_words, .read = read_words};

/* Structs. */

const rt_value *rt_schema_write_struct(const rt_schema *schema, const void *from, rt_arena *arena)
{
    rt_value *map = rt_value_new(arena, RT_MAP);
    for (const rt_field *field = schema->fields; field < schema->fields + schema->count; field++) {
        const rt_value *value = write_field(field, from, arena);
        if (value && !field->flattened)
            rt_map_append(arena, map, key_of(field), value);
        for (size_t i = 0; value && field->flattened && i < value->count; i++)
            rt_map_append(arena, map, value->members[i].key, value->members[i].value);
    }
    const rt_member *repeated = rt_map_sort(map);
    assert(!repeated);
    return map;
}

/* The field's value in its owner's map, or NULL. A flattened one is there if any of its keys is. */
static const rt_value *find_field(const rt_field *field, const rt_value *map)
{
    if (!field->flattened)
        return rt_map_get(map, key_of(field));
    for (size_t i = 0; i < field->schema->count; i++)
        if (find_field(&field->schema->fields[i], map))
            return map;
    return NULL;
}

bool rt_schema_read_struct(const rt_schema *schema, const rt_value *value, void *to,
                           rt_arena *arena)
{
    bool ok = !value || value->type == RT_MAP;
    for (const rt_field *field = schema->fields; field < schema->fields + schema->count; field++) {
        const rt_value *found = find_field(field, value);
        if (found && field->has_flag)
            *(bool *)((char *)to + field->flag_offset) = true;
        ok &= read_field(field, found, to, arena);
    }
    return ok;
}

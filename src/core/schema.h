/* Structs to JSON values and back, driven by a table of fields.
 *
 * Parts pass each other plain structs. JSON is for the edge (--json, the store, an export), and one
 * table serves both directions there. The schema of `type` is named `type_schema`:
 *
 *     RT_STRUCT_SCHEMA(rt_fault,
 *         {RT_FIELD(rt_fault, number)},
 *         {RT_FIELD(rt_fault, name), .key = "scenario"},
 *         {RT_FIELD(rt_fault, log), .optional = true},
 *         {RT_FIELD_OF(rt_fault, status, rt_status)});
 *
 * A row whose member has another type than it says does not compile. */
#ifndef RT_CORE_SCHEMA_H
#define RT_CORE_SCHEMA_H

#include "core/array.h"
#include "core/error.h"
#include "core/value.h"
#include "core/words.h"

typedef struct rt_schema rt_schema;

typedef struct {
    /* A row may add these. "Unset" is NULL, 0, false, an empty rt_str or an empty array. */
    const char *key;    /* if it is not the member's name */
    bool optional;      /* left out when unset */
    bool null_if_unset; /* written as null when unset */
    bool flattened;     /* a struct whose keys stand among its owner's */

    /* The macros below set these. */
    bool has_flag;
    enum { RT_HELD_DIRECTLY, RT_HELD_BY_POINTER, RT_HELD_IN_ARRAY } held;
    const char *name;
    const rt_schema *schema;
    size_t offset, count_offset, flag_offset;
} rt_field;

/* A type with a JSON form of its own sets `size`, `write` and `read` alone. */
struct rt_schema {
    size_t size;
    /* NULL leaves the field out. */
    const rt_value *(*write)(const rt_schema *schema, const void *from, rt_arena *arena);
    /* `value` is NULL if the field is missing. False if it is damaged. */
    bool (*read)(const rt_schema *schema, const rt_value *value, void *to, rt_arena *arena);
    const rt_field *fields;   /* of a struct */
    const char *const *names; /* of an enum */
    size_t count;             /* of either */
};

/* The value lives in the arena, and borrows the rt_values that `from` points to. */
const rt_value *rt_schema_write(const rt_schema *schema, const void *from, rt_arena *arena);

/* Fills `to`, which starts zeroed, with memory in the arena and pointers into `value`.
 *
 * Documents outlive releases, so an unknown key is ignored, and a missing or null one leaves its
 * member alone. Fails if a value has the wrong type or is no name of its enum. Even then the rest
 * is read, and `to` is safe to use: a C string is NULL only where its row lets it be unset. */
RT_MUST_USE bool rt_schema_read(const rt_schema *schema, const rt_value *value, void *to,
                                rt_arena *arena);

/* NOLINTBEGIN(bugprone-macro-parentheses): `owner` and `type` are types */
/* clang-format off */

/* A member of a basic type. A uint64_t is a seed or a digest, and is written as 16 hex digits. */
#define RT_FIELD(owner, member)                                     \
    .name = #member, .offset = offsetof(owner, member),             \
    .schema = _Generic(RT_MEMBER(owner, member),                    \
                       bool: &rt_bool_schema,                       \
                       int64_t: &rt_int_schema,                     \
                       uint64_t: &rt_hex_schema,                    \
                       double: &rt_real_schema,                     \
                       const char *: &rt_c_string_schema,           \
                       rt_str: &rt_str_schema,                      \
                       rt_words: &rt_words_schema,                  \
                       const rt_value *: &rt_value_schema)

/* A struct or an enum. */
#define RT_FIELD_OF(owner, member, type)                            \
    .name = #member, .offset = offsetof(owner, member),             \
    .schema = _Generic(&RT_MEMBER(owner, member), type *: &type##_schema)

/* A pointer to const, which is left out when NULL. */
#define RT_POINTER_TO(owner, member, type)                          \
    .name = #member, .offset = offsetof(owner, member),             \
    .held = RT_HELD_BY_POINTER,                                     \
    .schema = _Generic(RT_MEMBER(owner, member), const type *: &type##_schema)

/* An RT_ARRAY. */
#define RT_ARRAY_OF(owner, member, type)                            \
    .name = #member, .offset = offsetof(owner, member.at),          \
    .held = RT_HELD_IN_ARRAY,                                       \
    .count_offset = offsetof(owner, member.count),                  \
    .schema = _Generic(RT_MEMBER(owner, member).at, type *: &type##_schema)

/* Added to a row: the field is written only if this bool is true, and reading the field sets it. */
#define RT_ONLY_IF(owner, flag)                                     \
    .has_flag = true,                                               \
    .flag_offset = _Generic(RT_MEMBER(owner, flag), bool: offsetof(owner, flag))

#define RT_STRUCT_SCHEMA(type, ...)                                 \
    static const rt_field type##_fields[] = {__VA_ARGS__};          \
    const rt_schema type##_schema = {                               \
        sizeof(type), rt_schema_write_struct, rt_schema_read_struct, \
        .fields = type##_fields, .count = RT_COUNT(type##_fields)}

/* `array` has the name of each constant, from 0. */
#define RT_ENUM_SCHEMA(type, array)                                 \
    _Static_assert(sizeof(type) == sizeof(int), "an enum is read as an int"); \
    const rt_schema type##_schema = {                               \
        sizeof(type), rt_schema_write_enum, rt_schema_read_enum,    \
        .names = array, .count = RT_COUNT(array)}

/* What those macros expand to. */
#define RT_MEMBER(owner, member) (((owner *)0)->member)

/* clang-format on */
/* NOLINTEND(bugprone-macro-parentheses) */

extern const rt_schema rt_bool_schema, rt_int_schema, rt_hex_schema, rt_real_schema,
    rt_c_string_schema, rt_str_schema, rt_words_schema, rt_value_schema;

const rt_value *rt_schema_write_struct(const rt_schema *schema, const void *from, rt_arena *arena);
const rt_value *rt_schema_write_enum(const rt_schema *schema, const void *from, rt_arena *arena);
bool rt_schema_read_struct(const rt_schema *schema, const rt_value *value, void *to,
                           rt_arena *arena);
bool rt_schema_read_enum(const rt_schema *schema, const rt_value *value, void *to, rt_arena *arena);

#endif

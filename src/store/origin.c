/* Origins as JSON, and comparing them. */
#include "store/origin.h"

/* The keys that this release knows. */
typedef rt_origin rt_known_origin;

RT_STRUCT_SCHEMA(rt_known_origin,
    {RT_FIELD(rt_origin, command), .optional = true},
    {RT_POINTER_TO(rt_origin, greeting, rt_greeting)},
    {RT_FIELD(rt_origin, commit), .optional = true},
    {RT_POINTER_TO(rt_origin, corpus, rt_corpus_description)});

static const rt_value *write_origin(const rt_schema *schema, const void *from, rt_arena *arena)
{
    const rt_origin *origin = from;
    (void)schema;
    return origin->document ? origin->document
                            : rt_schema_write(&rt_known_origin_schema, origin, arena);
}

static bool read_origin(const rt_schema *schema, const rt_value *value, void *to, rt_arena *arena)
{
    (void)schema;
    ((rt_origin *)to)->document = value;
    return rt_schema_read(&rt_known_origin_schema, value, to, arena);
}

const rt_schema rt_origin_schema = {
    .size = sizeof(rt_origin), .write = write_origin, .read = read_origin};

static const rt_value *greeting_of(const rt_origin *origin)
{
    return origin->greeting ? origin->greeting->value : NULL;
}

static bool is_reference(const rt_origin *origin)
{
    return origin->command && strncmp(origin->command, "ref:", 4) == 0;
}

const char *rt_origins_differ(const rt_origin *a, const rt_origin *b, bool strictly)
{
    if (!a->corpus && !b->corpus)
        return "corpus";
    if (!a->corpus || !b->corpus || a->corpus->seed != b->corpus->seed)
        return "seed";
    if (a->corpus->digest != b->corpus->digest)
        return "corpus";
    if (!rt_value_equal(greeting_of(a), greeting_of(b)))
        return "engine";
    if (!strictly || (is_reference(a) && is_reference(b)))
        return NULL;
    if (!rt_str_equal(rt_str_of(a->command), rt_str_of(b->command)))
        return "engine command";
    return a->commit && b->commit && strcmp(a->commit, b->commit) != 0 ? "commit of the engine"
                                                                       : NULL;
}

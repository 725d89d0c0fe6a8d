/* The JSON forms of the model's types, for the results that hold them. */
#ifndef RT_MODEL_SCHEMAS_H
#define RT_MODEL_SCHEMAS_H

#include "core/schema.h"
#include "model/compare.h"

extern const rt_schema rt_status_schema, rt_difference_kind_schema, rt_field_change_schema;

/* "I/N", and left out when the shard is the whole. */
extern const rt_schema rt_shard_schema;

/* The same text, or NULL. */
const char *rt_shard_text(rt_arena *arena, rt_shard shard);

#endif

/* The harness's side of the protocol: the text of messages, with no processes in sight. */
#ifndef RT_ENGINE_PROTOCOL_H
#define RT_ENGINE_PROTOCOL_H

#include "core/schema.h"
#include "engine/watch.h"
#include "model/trace.h"

typedef struct {
    rt_str name, version;
    const rt_value *editions; /* from each rule's name to its edition, which may be empty */
    bool takes_offset;        /* it can go on from a state with the dice of a later step */
    bool tells_lines;         /* it has read its watch */
    bool own_dice;
    bool is_plain;         /* a plain program, which stands for any rule */
    const rt_value *value; /* the keys that we know, for keeping and comparing */
} rt_greeting;

/* Returns NULL, or what is wrong with the message. The greeting lives in the arena. */
const char *rt_greeting_read(rt_arena *arena, rt_str message, rt_greeting *greeting);

/* What stands for the greeting of a program that gives none. */
rt_greeting rt_greeting_of_plain_program(rt_arena *arena);

/* A copy that borrows nothing. */
const rt_greeting *rt_greeting_copy(rt_arena *arena, const rt_greeting *greeting);

/* For results and origins. */
extern const rt_schema rt_greeting_schema;

static inline bool rt_greeting_has_rule(const rt_greeting *greeting, rt_str rule)
{
    return greeting->is_plain || rt_map_find(greeting->editions, rule) != NULL;
}

/* The names of its rules, for a message. */
const char *rt_greeting_rules(rt_arena *arena, const rt_greeting *greeting);

void rt_request_write(rt_buf *out, int64_t id, const rt_scenario *scenario, bool asks_lines);

/* Working memory for reading replies. A zeroed one is ready. */
typedef struct {
    bool own_dice;   /* then draws are taken as reported */
    rt_watch *watch; /* NULL unless the engine tells which lines ran */
    rt_arena arena;
    rt_buf text;
} rt_reply_reader;

/* Fills in what the reply says of `trace->scenario`, with text in `keep`. An `error` reply, and a
 * draw that the dice function does not give, make it a crash. Returns NULL, or what is wrong with
 * the message; that text lasts until the next call. */
const char *rt_reply_read(rt_reply_reader *reader, rt_str message, int64_t id, rt_trace *trace,
                          rt_arena *keep);
void rt_reply_reader_free(rt_reply_reader *reader);

#endif

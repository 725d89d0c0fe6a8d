/* The steps of a long game, kept as blocks of deltas beside its trace's row. The layout is in
 * db/migrations/003-relative-deltas.sql, whose views read it too. */
#ifndef RT_STORE_BLOCKS_H
#define RT_STORE_BLOCKS_H

#include "store/delta.h"
#include "store/sql.h"

/* Start with `{.store = store, .run_id = id}`. */
typedef struct {
    rt_store *store;
    int64_t run_id;
    sqlite3_stmt *insert, *select;
    rt_history frames;
    rt_buf lines, shorthand, inputs, notes, played;
    rt_arena scratch;
} rt_blocks;

/* False for a trace that its row can hold: a short one with no choices, notes or forced draws. */
bool rt_trace_needs_blocks(const rt_trace *trace);

/* Inserts the trace's blocks. Its `steps` and `played` become what its row is to hold, with text
 * that lasts until the next call. */
RT_MUST_USE bool rt_blocks_write(rt_blocks *blocks, rt_trace *trace, rt_error *err);

/* The reverse, for a trace as its row has it, with text in the arena. Damage is no error: it
 * leaves `played` empty, which no digest matches. */
RT_MUST_USE bool rt_blocks_read(rt_blocks *blocks, rt_trace *trace, rt_arena *arena, rt_error *err);

void rt_blocks_free(rt_blocks *blocks);

/* The number of items of a list in canonical text. */
size_t rt_count_items(rt_str list);

#endif

/* A text as pieces of the two texts before it, in a form that plain SQL can put together.
 *
 * A delta is a JSON list of texts, copies and moves of a cursor, which
 * db/migrations/003-relative-deltas.sql describes. Two texts are kept because players take turns.
 *
 * The stock sqlite3 shell can read this form. Merge patches and lists of changed paths took at
 * least 3 to 22 times the room for Pokémon battles, and zstd needs an extension. */
#ifndef RT_STORE_DELTA_H
#define RT_STORE_DELTA_H

#include "core/error.h"

/* SQLite's limit on a text. What unpacks to more is damaged. */
enum { RT_MAX_STORED_BYTES = 1000000000 };

/* The last two texts, newest first. A zeroed history is empty. */
typedef struct {
    rt_buf texts[2];
    rt_buf next;      /* the caller's, to build the coming text in */
    bool is_format_2; /* its deltas are, which can only be applied */
} rt_history;

/* Makes `next` the last text, and empties it. */
void rt_history_advance(rt_history *history);
void rt_history_clear(rt_history *history);
void rt_history_free(rt_history *history);

/* Appends the delta that makes `next`, which must be UTF-8. The arena is for scratch. */
void rt_delta_write(rt_buf *out, const rt_history *history, rt_arena *scratch);

/* Sets `next` from a delta. False if that is damaged. */
RT_MUST_USE bool rt_delta_apply(rt_str delta, rt_history *history, rt_arena *scratch);

#endif
